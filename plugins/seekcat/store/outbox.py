"""Every message: queueing it, and finding what is due."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

from msgspec import structs
from sqlalchemy import ColumnElement, Executable, Text, bindparam, cast, delete, func, or_, select, update

from seekcat.domain.messages import Address, Edit, Fit, Message
from seekcat.store import tables
from seekcat.store.among import among, one_of
from seekcat.store.cats import CatKey
from seekcat.store.database import Db, batches, insert_new
from seekcat.store.stays import is_listed
from seekcat.store.tables import outbox


class QueuedMessage(NamedTuple):
    id: int
    topic: str
    address_id: int
    cat_id: int | None
    shelter_id: int | None
    content: Message
    state: str
    bundle: str | None
    attempts: int
    strikes: int
    error: str | None


class Scope(NamedTuple):
    """Narrows down which of the due messages are meant."""

    kinds: Collection[str] | None = None
    cat_id: int | None = None
    after_id: int = 0


class DueCount(NamedTuple):
    address_id: int
    kind: str
    messages: int


EVERYTHING = Scope()
QUEUED = select(*outbox.c[QueuedMessage._fields])
PENDING = outbox.c.state == "pending"
FAILED = outbox.c.state == "failed"
UNSENT = PENDING | FAILED
HAS_ITS_CAT = or_(outbox.c.cat_id.is_(None), outbox.c.kind == "test", is_listed(outbox.c.cat_id))
OPEN = UNSENT | outbox.c.may_reopen.is_not(None)
_DUE = PENDING & (outbox.c.claimed_until <= bindparam("now")) & HAS_ITS_CAT
"""Unsent and unclaimed. A card waits while its cat is not listed."""
_COUNTS = select(outbox.c.address_id, outbox.c.kind, func.count()).group_by(outbox.c.address_id, outbox.c.kind)
_PENDING_AT = QUEUED.where(
    PENDING, outbox.c.address_id == bindparam("address"), outbox.c.kind.in_(bindparam("kinds", expanding=True))
)
_DUE_AT = _PENDING_AT.where(_DUE)
_OF_CAT = outbox.c.cat_id == bindparam("cat")
_DUE_AT_OF_CAT = _DUE_AT.where(_OF_CAT)
_WITH_IDS = QUEUED.where(among(outbox.c.id, "ids"))
_UNWRITTEN = QUEUED.where(_DUE, outbox.c.writer.is_(None), outbox.c.attempts == 0).order_by(outbox.c.id)


def messages_where(db: Db, *conditions: ColumnElement[bool]) -> list[QueuedMessage]:
    # Fewest attempts first, so that a message which always fails blocks no other.
    query = QUEUED.where(*conditions).order_by(outbox.c.attempts, outbox.c.id)
    return [QueuedMessage(*row) for row in db.execute(query)]


def change(db: Db, ids: Collection[int], *conditions: ColumnElement[bool], **values: Any) -> None:
    if ids:
        db.execute(update(outbox).where(one_of(outbox.c.id, ids), *conditions).values(**values))


def queue(
    db: Db, topic: str, message: Message, addresses: Iterable[Address], now: float, about: CatKey | None = None
) -> None:
    """Queue a message for each address that has none on this topic."""
    shared = {"topic": topic, "kind": message.kind, "content": message, "queued_at": now}
    if about:
        shared |= about._asdict()
    takers = [address for address in addresses if address.takes(message)]
    insert_new(db, outbox, [shared | {"address_id": address.id, "inbox": address.inbox} for address in takers])


def last_id(db: Db) -> int:
    return db.scalar(select(func.max(outbox.c.id))) or 0


def pending_at(db: Db, address_id: int, kinds: Collection[str]) -> list[QueuedMessage]:
    """Load an address's unsent messages of these kinds, oldest first, but for those in a mail that has been tried."""
    rows = db.execute(_PENDING_AT, {"address": address_id, "kinds": list(kinds)})
    return sorted((QueuedMessage(*row) for row in rows if row.bundle is None), key=lambda queued: queued.id)


def with_ids(db: Db, ids: Collection[int]) -> list[QueuedMessage]:
    """Load those of a few messages that are still pending, in the order given."""
    found = {row.id: QueuedMessage(*row) for row in db.execute(_WITH_IDS, {"ids": list(ids)}) if row.state == "pending"}
    return [found[message_id] for message_id in ids if message_id in found]


def mark_digested(db: Db, ids: Collection[int]) -> None:
    change(db, ids, state="digested")


def sent_as(db: Db, message_id: str) -> QueuedMessage | None:
    """Find a message by the id that its channel gave it."""
    found = messages_where(db, outbox.c.message_id == message_id)
    return found[0] if found else None


def close(db: Db, ids: Collection[int], reason: str) -> None:
    """Give up unsent messages for good. They give up their topics too, which can then be queued again."""
    spent_topic = "closed:" + cast(outbox.c.id, Text)
    change(db, ids, OPEN, state="closed", error=reason, topic=spent_topic, may_reopen=None, stale=None)


def _other_cards(cat_id: int, topic: str) -> ColumnElement[bool]:
    return (outbox.c.cat_id == cat_id) & (outbox.c.topic != topic) & (outbox.c.kind != "test")


def discard_unsent_cards(db: Db, cat_id: int, *, except_topic: str) -> None:
    ids = db.scalars(select(outbox.c.id).where(_other_cards(cat_id, except_topic), OPEN)).all()
    close(db, ids, "The cat left before this card could be sent. Its return is announced afresh.")


def subscribers_reached(db: Db, cat_id: int, told: Collection[int], *, except_topic: str) -> set[int]:
    """Find those who have had a cat before. Sent cards are pruned, so being `told` counts unless a card was closed."""
    readers = select(tables.addresses.c.subscriber_id).join(outbox).where(_other_cards(cat_id, except_topic))
    missed = db.scalars(readers.where(outbox.c.state == "closed"))
    return set(told).difference(missed).union(db.scalars(readers.where(outbox.c.state != "closed")))


def addresses_sent(db: Db, topic: str) -> set[int]:
    """Find the addresses whose message on a topic has gone, by itself or in a list."""
    has_gone = outbox.c.state.in_(("sent", "digested"))
    return set(db.scalars(select(outbox.c.address_id).where(outbox.c.topic == topic, has_gone)))


def remove(db: Db, message_id: int) -> None:
    close(db, [message_id], "The cat no longer fitted when its card could be sent.")


def discard_heartbeats(db: Db, sent_before: float) -> None:
    stale = or_(outbox.c.state != "sent", outbox.c.queued_at < sent_before)
    db.execute(delete(outbox).where(outbox.c.kind == "heartbeat", stale))


def last_heartbeat(db: Db, address_ids: Collection[int]) -> float:
    """Give the time of the latest heartbeat for any of these addresses, or 0."""
    latest = select(func.max(outbox.c.queued_at)).where(outbox.c.kind == "heartbeat")
    return db.scalar(latest.where(one_of(outbox.c.address_id, address_ids))) or 0


def last_queued(db: Db, kinds: Collection[str]) -> float:
    """Give the time of the latest message of these kinds, or 0."""
    # One query a kind, because only then does SQLite go straight to the end of the index.
    return max(db.scalar(select(func.max(outbox.c.queued_at)).where(outbox.c.kind == kind)) or 0 for kind in kinds)


def count_due(db: Db, now: float, scope: Scope = EVERYTHING) -> list[DueCount]:
    query = _COUNTS.where(_DUE)
    if scope.kinds is not None:
        query = query.where(outbox.c.kind.in_(scope.kinds))
    if scope.cat_id:
        query = query.where(outbox.c.cat_id == scope.cat_id)
    if scope.after_id:
        query = query.where(outbox.c.id > scope.after_id)
    return [DueCount(*row) for row in db.execute(query, {"now": now})]


def due_at(db: Db, now: float, address_id: int, kinds: Collection[str], cat_id: int | None) -> Iterator[QueuedMessage]:
    which = {"now": now, "address": address_id, "kinds": list(kinds), "cat": cat_id}
    return _one_by_one(db, _DUE_AT_OF_CAT if cat_id else _DUE_AT, which)


def unwritten(db: Db, now: float) -> Iterator[QueuedMessage]:
    """Yield what is due, untried, and has not been offered to the agent."""
    return _one_by_one(db, _UNWRITTEN, {"now": now})


def _one_by_one(db: Db, query: Executable, values: dict[str, Any]) -> Iterator[QueuedMessage]:
    with db.execute(query, values, execution_options={"yield_per": 200}) as rows:
        for row in rows:
            yield QueuedMessage(*row)


def _take(db: Db, ids: Collection[int], condition: ColumnElement[bool], **values: Any) -> set[int]:
    """Change those of these messages that nobody has tried to send, and that meet a condition."""
    taking = update(outbox).where(PENDING, outbox.c.attempts == 0, condition).values(**values).returning(outbox.c.id)
    return set(db.scalars(taking.where(one_of(outbox.c.id, ids))))


def take_for_list(db: Db, ids: Collection[int]) -> set[int]:
    return _take(db, ids, (outbox.c.claimed_until == 0) & outbox.c.bundle.is_(None), state="digested")


def take_for_writing(db: Db, ids: Collection[int]) -> set[int]:
    """Take the cards that the agent has not been offered, so that no retry or concurrent run pays for one again."""
    return _take(db, ids, outbox.c.writer.is_(None), writer="template")


def set_note(db: Db, ids: Collection[int], note: str, quote: str | None, fit: Fit) -> None:
    for batch in batches(ids):
        ids_by_content = defaultdict(list)
        for queued in with_ids(db, batch):
            content = queued.content
            if isinstance(content, Edit):
                card = structs.replace(content.card, note=note, quote=quote, fit=fit)
                content = structs.replace(content, card=card, wants_note=False)
                change(db, [int(queued.topic.removeprefix("edit:"))], shown=card)
            else:
                content = structs.replace(content, note=note, quote=quote, fit=fit)
            ids_by_content[content].append(queued.id)
        for content, alike in ids_by_content.items():
            change(db, alike, outbox.c.bundle.is_(None), content=content, writer="agent")
