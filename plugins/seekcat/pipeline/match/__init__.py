"""Step 4: decide who is told what, and queue it in the outbox."""

from seekcat.delivery import addressing
from seekcat.domain.messages import Card
from seekcat.domain.text import count, some
from seekcat.errors import SettingsError
from seekcat.logs import log
from seekcat.pipeline.match import cards, notices
from seekcat.pipeline.match.edits import follow_up
from seekcat.pipeline.match.profiles import read_profiles
from seekcat.store import animals, attempts, stays
from seekcat.watch import Outcome, Run, Watch


def match(watch: Watch, run: Run, *, test_cat: str | None = None, retry_failed: bool = False) -> Outcome:
    log.info("Matching the news against %s.", count(len(watch.subscribers), "subscriber"))
    notices.queue_summaries(watch)
    matched = cards.queue_arrivals(watch)
    with watch.store.writing() as db:
        follow_up(db, watch)
        notices.queue_alerts(db, watch)
        if retry_failed:
            log.info("Trying %s again.", count(attempts.retry(db), "failed message"))
    if not run.replay:
        notices.queue_heartbeat(watch)
    if test_cat:
        _queue_test(watch, run, test_cat)
    due = sum(map(len, addressing.due(watch).values()))
    return Outcome(f"Matched {count(matched, 'arrival')}: {count(due, 'message')} due.", idle=not due)


def _queue_test(watch: Watch, run: Run, id_or_name: str) -> None:
    with watch.store.reading() as db:
        found = animals.called(db, id_or_name)
        if len(found) != 1:
            problem = f"could be {some([a.id for a in found])}" if found else "is no cat that Seekcat has seen"
            raise SettingsError(f'The test cat "{id_or_name}" {problem}. Give an id from `seekcat cats`.')
        [animal] = found
        name, host = stays.latest_shelter(db, animal.key)
    read_profiles(watch, [(host, animal)])
    with watch.store.writing() as db:
        card = Card("test", animals.get(db, [animal.key])[animal.key], name, host)
        cards.queue_card(db, watch, f"test:{run.id}", card, watch.operators)
