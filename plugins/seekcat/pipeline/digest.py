"""Daily and weekly digests, for subscribers who want them instead of instant cards."""

from contextlib import closing
from functools import partial

from msgspec.structs import replace

from seekcat.delivery.addressing import NEWS, AddressBook
from seekcat.delivery.sender import Sender
from seekcat.domain.clock import DAY
from seekcat.domain.messages import Card, Notice
from seekcat.domain.text import clip, count, some
from seekcat.locales import translator
from seekcat.logs import log
from seekcat.pipeline.match.notices import concerns
from seekcat.pipeline.notify import wind_up
from seekcat.settings import Subscriber
from seekcat.store import Db, catalog, outbox, shelters, stays
from seekcat.store.database import batches
from seekcat.store.outbox import Entry
from seekcat.watch import Outcome, Run, Watch, roster

CARDS_PER_MESSAGE = 10
LONGEST_WAITING = 3


def digest(watch: Watch, run: Run) -> Outcome:
    if run.replay:
        return Outcome("A digest for a past period would be stale, so a backfill sends none.", idle=True)
    log.info("Looking for subscribers whose digest is due.")
    queued = queue_digests(watch)
    with closing(Sender(watch, run)) as sender:
        sender.deliver(only="digest")
        outcome = wind_up(watch, sender)
    return outcome if queued or sender.fates else Outcome("No digest is due.", idle=True)


def queue_digests(watch: Watch) -> int:
    readers = [subscriber for subscriber in watch.subscribers if subscriber.digest]
    if not readers or not watch.shelters:
        return 0
    book, queued = AddressBook(watch.subscribers), 0
    with watch.store.writing() as db:
        held = [(book.subscriber(entry), entry) for entry in outbox.pending(db, NEWS)]
        for subscriber in readers:
            due = subscriber.digest_time(watch.time_for(subscriber)).timestamp()
            last = outbox.last_digest(db, subscriber)
            if last is None or last < due:
                since = last or due - (DAY if subscriber.digest == "daily" else 7 * DAY)
                _queue(db, watch, subscriber, [entry for owner, entry in held if owner is subscriber], since, due)
                queued += 1
    return queued


def _queue(db: Db, watch: Watch, subscriber: Subscriber, held: list[Entry], since: float, due: float) -> None:
    """The cards that `match` queued for the subscriber are the digest's arrivals, so each is told once."""
    t, now = translator(subscriber.language), watch.clock.now()
    cards = {entry.content.animal.key: entry.content for entry in held if isinstance(entry.content, Card)}
    left = {one.animal.key: one.animal for one in catalog.departures(db, since) if roster.suits(watch, subscriber, one)}
    staying = stays.staying(db, {*cards, *left})
    listed = roster.browse(db, watch, oldest_first=True)
    longest, _ = roster.page(listed, LONGEST_WAITING, partial(roster.suits, watch, subscriber))

    lines = [] if cards else [t("No new cats.")]
    if gone := [clip(animal.name, 30) for key, animal in left.items() if key not in staying and key not in cards]:
        lines.append(t("No longer listed: {names}.", names=some(gone, 30, more=t("{names} and {number} more"))))
    if waits := [
        t("{name} ({days} d)", name=clip(one.animal.name, 30), days=int((now - one.since) / DAY)) for one in longest
    ]:
        lines.append(t("Waiting longest: {names}.", names=some(waits)))
    lines += concerns(t, shelters.states(db, watch.shelters).values())
    title = t("📬 Your daily cat digest" if subscriber.digest == "daily" else "📬 Your weekly cat digest")
    parts = list(
        batches((replace(card, gone=key not in staying) for key, card in cards.items()), CARDS_PER_MESSAGE)
    ) or [[]]
    for number, part in enumerate(parts, 1):
        notice = Notice("digest", title, "\n".join(lines) if number == len(parts) else "", tuple(part))
        outbox.queue(db, f"digest:{due}:{number}", notice, [subscriber], now)
    outbox.mark_digested(db, [entry.id for entry in held])
    log.info("%s: a digest with %s.", subscriber.name, count(len(cards), "arrival"))
