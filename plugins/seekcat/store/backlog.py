"""Messages that have not gone: where they wait, and how they are passed on, closed and opened again."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from sqlalchemy import select

from seekcat.domain.messages import NEWS, Address
from seekcat.store.database import Db, insert_new
from seekcat.store.outbox import FAILED, UNSENT, QueuedMessage, change, close, messages_where
from seekcat.store.stays import is_listed
from seekcat.store.tables import addresses, outbox, subscribers

_IS_CARD = outbox.c.cat_id.is_not(None) & (outbox.c.kind != "test")
_COPIED = ("topic", "kind", "cat_id", "shelter_id", "content", "queued_at", "writer", "stale")


class Queue(NamedTuple):
    """The unsent messages that were addressed to one inbox through one address."""

    address_id: int
    inbox: str
    subscriber_id: int
    is_removed: bool
    """The address is, or its subscriber."""


class WaitingCard(NamedTuple):
    id: int
    address_id: int
    kind: str


def queues(db: Db) -> list[Queue]:
    used = select(outbox.c.address_id, outbox.c.inbox).where(UNSENT).distinct().subquery()
    is_removed = addresses.c.removed_at.is_not(None) | subscribers.c.removed_at.is_not(None)
    query = select(used, subscribers.c.id, is_removed).select_from(addresses.join(subscribers))
    return [Queue(*row) for row in db.execute(query.where(addresses.c.id == used.c.address_id))]


def in_queue(db: Db, queue: Queue, now: float) -> list[QueuedMessage]:
    """Load a queue's messages, apart from any that is on its way."""
    same = (outbox.c.address_id == queue.address_id, outbox.c.inbox == queue.inbox)
    return sorted(messages_where(db, UNSENT, outbox.c.claimed_until <= now, *same), key=lambda queued: queued.id)


def pass_on(db: Db, queued: QueuedMessage, heirs: Sequence[Address]) -> None:
    """Move a message to the first of these addresses that has none on its topic, and copy it to the others."""
    others = select(outbox.c.address_id, outbox.c.inbox).where(outbox.c.topic == queued.topic, outbox.c.id != queued.id)
    taken = db.execute(others).all()
    for heir in heirs:
        if not any(heir.id == address_id or heir.inbox == inbox for address_id, inbox in taken):
            fresh = {"state": "pending", "bundle": None, "strikes": 0, "error": None}
            change(db, [queued.id], address_id=heir.id, inbox=heir.inbox, **fresh)
            change(db, [queued.id], _IS_CARD, stale=True)  # So that it is judged again, for its new reader.
            copy(db, queued.id, heirs)
            return
    close(db, [queued.id], "Its address is no longer in use, and the subscriber has it at another.")


def copy(db: Db, message_id: int, recipients: Sequence[Address]) -> None:
    """Queue a message, with any note that it has, for each of these addresses that has none on its topic."""
    values = dict(db.execute(select(*outbox.c[_COPIED]).where(outbox.c.id == message_id)).mappings().one())
    insert_new(db, outbox, [values | {"address_id": address.id, "inbox": address.inbox} for address in recipients])


def news_missing_elsewhere(db: Db) -> list[tuple[int, int]]:
    """Pair each unsent card with each of its subscriber's addresses that has none like it."""
    sibling = addresses.alias()
    twin = outbox.alias()
    has_twin = select(twin.c.id).where(twin.c.topic == outbox.c.topic, twin.c.address_id == sibling.c.id).exists()
    is_sibling = (sibling.c.subscriber_id == addresses.c.subscriber_id) & (sibling.c.id != addresses.c.id)
    query = select(outbox.c.id, sibling.c.id).select_from(outbox.join(addresses).join(sibling, is_sibling))
    query = query.where(UNSENT, outbox.c.kind.in_(NEWS), sibling.c.removed_at.is_(None), ~has_twin)
    return [(message_id, address_id) for message_id, address_id in db.execute(query)]


def cats_waiting(db: Db) -> set[int]:
    return set(db.scalars(select(outbox.c.cat_id).where(UNSENT, _IS_CARD).distinct()))


def cards_of(db: Db, cat_id: int, now: float) -> list[WaitingCard]:
    # `|| ''` keeps SQLite from reading all that is unsent through the other index.
    is_unsent = outbox.c.state.concat("").in_(("pending", "failed"))
    query = select(*outbox.c[WaitingCard._fields]).where(is_unsent, _IS_CARD, outbox.c.claimed_until <= now)
    return [WaitingCard(*row) for row in db.execute(query.where(outbox.c.cat_id == cat_id))]


def close_for_now(db: Db, ids: Collection[int], reason: str) -> None:
    """Close cards that will be owed again if their cat, or their reader, comes back."""
    change(db, ids, UNSENT, state="closed", may_reopen=True, error=reason, stale=None)


def reopenable(db: Db) -> dict[int, int]:
    """Find the cards that are closed for now and whose cat is listed, each with its subscriber."""
    query = select(outbox.c.id, addresses.c.subscriber_id).join(addresses)
    return dict(db.execute(query.where(outbox.c.may_reopen.is_not(None), is_listed(outbox.c.cat_id))).all())


def reopen(db: Db, ids: Collection[int]) -> None:
    change(db, ids, state="pending", may_reopen=None, error=None, bundle=None, stale=True)


def refused_notices(db: Db, queued_before: float) -> list[int]:
    is_old_notice = outbox.c.cat_id.is_(None) & (outbox.c.queued_at < queued_before)
    return list(db.scalars(select(outbox.c.id).where(FAILED, is_old_notice)))


def unsent_alerts(db: Db, topic_prefix: str) -> list[QueuedMessage]:
    return messages_where(db, UNSENT, outbox.c.kind == "alert", outbox.c.topic.startswith(topic_prefix))


def blame(db: Db, ids: Collection[int]) -> None:
    """Count a refusal against the messages themselves."""
    change(db, ids, strikes=outbox.c.strikes + 1)
