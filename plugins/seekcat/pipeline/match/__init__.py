"""Step 4: decide who is told what, and queue it in the outbox."""

from seekcat.delivery import addressing, health
from seekcat.domain.text import count
from seekcat.logs import log
from seekcat.pipeline.match import cards, edits, notices
from seekcat.store import attempts
from seekcat.watch import Outcome, Run, Watch


def match(watch: Watch, run: Run, *, test_cat: str | None = None, retry_failed: bool = False) -> Outcome:
    watch.sync_audience()
    log.info("Matching the news against %s.", count(len(watch.subscribers), "subscriber"))
    notices.queue_summaries(watch)
    matched = cards.queue_arrivals(watch)
    with watch.store.writing() as db:
        edits.follow_cats(db, watch)
        notices.queue_saved_departures(db, watch)
        health.queue_alerts(db, watch)
        if retry_failed:
            log.info("Trying %s again.", count(attempts.retry(db), "failed message"))
    if not run.replay:
        notices.queue_heartbeat(watch)
    if test_cat:
        cards.queue_test_card(watch, run, test_cat)
    due = addressing.count_messages(addressing.due(watch))
    return Outcome(f"Matched {count(matched, 'arrival')}: {count(due, 'message')} due.", idle=not due)
