"""Every message: queueing it, and finding what is due."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from msgspec import structs
from sqlalchemy import ColumnElement, delete, func, or_, select, update

from seekcat.domain.messages import Card, Fit, Message
from seekcat.settings import Subscriber
from seekcat.store.database import Db, batches, insert_new
from seekcat.store.stays import is_listed
from seekcat.store.tables import outbox


class Entry(NamedTuple):
    id: int
    subscriber: str
    channel: str
    address: str
    content: Message
    writer: str | None
    state: str
    bundle: str | None
    attempts: int
    error: str | None


ENTRY = select(*(outbox.c[name] for name in Entry._fields))
PENDING = outbox.c.state == "pending"


def entries_where(db: Db, *conditions: ColumnElement[bool]) -> list[Entry]:
    # Fewest attempts first, so that a message which always fails blocks no other.
    query = ENTRY.where(*conditions).order_by(outbox.c.attempts, outbox.c.id)
    return [Entry(*row) for row in db.execute(query)]


def change(db: Db, ids: Collection[int], *conditions: ColumnElement[bool], **values: Any) -> int:
    statement = update(outbox).where(*conditions).values(**values)
    return sum(db.execute(statement.where(outbox.c.id.in_(batch))).rowcount for batch in batches(ids))


def queue(
    db: Db, topic: str, message: Message, subscribers: Sequence[Subscriber], now: float, only: str | None = None
) -> None:
    """A topic reaches each subscriber, and each address, once per channel."""
    animal = message.animal.key if isinstance(message, Card) else None
    shared = {"topic": topic, "kind": message.kind, "animal": animal, "content": message, "queued_at": now}
    rows = [
        shared | {"subscriber": subscriber.name, "channel": channel, "address": address}
        for subscriber in subscribers
        for channel, address in subscriber.addresses.items()
        if only in (None, channel)
    ]
    insert_new(db, outbox, rows)


def pending(db: Db, kinds: Collection[str]) -> list[Entry]:
    return [entry for entry in entries_where(db, PENDING, outbox.c.bundle.is_(None)) if entry.content.kind in kinds]


def mark_digested(db: Db, ids: Collection[int]) -> None:
    change(db, ids, state="digested")


def last_digest(db: Db, subscriber: Subscriber) -> float | None:
    theirs = or_(outbox.c.subscriber == subscriber.name, outbox.c.address.in_(subscriber.addresses.values()))
    query = select(outbox.c.queued_at).where(outbox.c.kind == "digest", theirs)
    last: float | None = db.scalar(query.order_by(outbox.c.queued_at.desc()).limit(1))
    return last


def sent_as(db: Db, message_id: str) -> tuple[str, str | None]:
    """The topic and the animal of a Telegram message."""
    row = db.execute(select(outbox.c.topic, outbox.c.animal).where(outbox.c.message_id == message_id)).first()
    return (row.topic, row.animal) if row else ("", None)


def cards_about(db: Db, animal: str) -> list[Entry]:
    return entries_where(db, outbox.c.animal == animal, outbox.c.kind != "test")


def discard_unsent_cards(db: Db, animal: str, *, except_topic: str) -> None:
    """A card that waited through an absence gives way to the one about the return."""
    stale = (outbox.c.animal == animal, outbox.c.topic != except_topic, outbox.c.kind != "test")
    db.execute(delete(outbox).where(*stale, outbox.c.state.in_(("pending", "failed"))))


def discard_heartbeats(db: Db, sent_before: float) -> None:
    stale = or_(outbox.c.state != "sent", outbox.c.queued_at < sent_before)
    db.execute(delete(outbox).where(outbox.c.kind == "heartbeat", stale))


def last_queued(db: Db, kinds: Collection[str]) -> float | None:
    times = (db.scalar(select(func.max(outbox.c.queued_at)).where(outbox.c.kind == kind)) for kind in kinds)
    return max(filter(None, times), default=None)


def due(db: Db, now: float, *, animal: str | None = None) -> list[Entry]:
    """Unsent and unclaimed. A card waits while its animal is not listed."""
    timely = or_(outbox.c.animal.is_(None), outbox.c.kind == "test", is_listed(outbox.c.animal))
    about = [outbox.c.animal == animal] if animal else []
    return entries_where(db, PENDING, outbox.c.claimed_until <= now, timely, *about)


def take_for_writing(db: Db, ids: Collection[int]) -> set[int]:
    """The agent gets one chance at a card, so neither a retry nor a concurrent run pays for it again."""
    taking = update(outbox).where(outbox.c.writer.is_(None), outbox.c.attempts == 0, PENDING)
    taking = taking.values(writer="template").returning(outbox.c.id)
    return {one for batch in batches(ids) for one in db.scalars(taking.where(outbox.c.id.in_(batch)))}


def set_note(db: Db, entries: Sequence[Entry], note: str, quote: str | None, fit: Fit) -> None:
    for entry in entries:
        noted = structs.replace(entry.content, note=note, quote=quote, fit=fit)
        change(db, [entry.id], PENDING, outbox.c.bundle.is_(None), content=noted, writer="agent")
