"""Cards in the outbox whose cat has changed."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import bindparam, delete, or_, update

from seekcat.domain.messages import Card, Edit
from seekcat.store.database import Db, batches
from seekcat.store.outbox import PENDING, QUEUED, QueuedMessage, change
from seekcat.store.tables import outbox


class StaleCard(NamedTuple):
    queued: QueuedMessage
    card: Card
    """As its latest edit left it."""
    message_id: str | None


_MARK = update(outbox).where(
    outbox.c.cat_id.in_(bindparam("cats", expanding=True)),
    outbox.c.kind != "test",
    or_(PENDING, outbox.c.inbox.startswith("telegram:")),
)


def mark_stale(db: Db, cat_ids: Collection[int]) -> None:
    for batch in batches(cat_ids):
        db.execute(_MARK, {"cats": batch, "stale": True})


def take_stale(db: Db) -> list[StaleCard]:
    """Take the stale cards. One that may be on its way stays stale."""
    is_settled = or_(outbox.c.claimed_until == 0, outbox.c.state == "sent")
    query = QUEUED.add_columns(outbox.c.shown, outbox.c.message_id).where(outbox.c.stale.is_not(None), is_settled)
    found = []
    for *columns, shown, message_id in db.execute(query).all():
        queued = QueuedMessage(*columns)
        assert isinstance(queued.content, Card), "only a card is about a cat"
        found.append(StaleCard(queued, shown or queued.content, message_id))
    change(db, [stale.queued.id for stale in found], stale=None)
    return found


def rewrite(db: Db, queued: QueuedMessage, card: Card) -> None:
    change(db, [queued.id], outbox.c.bundle.is_(None), content=card)


def set_shown(db: Db, queued: QueuedMessage, card: Card) -> None:
    change(db, [queued.id], shown=card)


def remove_edit(db: Db, topic: str) -> Edit | None:
    """Delete the edit on a topic, to make room for the next. Returns it if it was never sent."""
    removing = delete(outbox).where(outbox.c.topic == topic).returning(outbox.c.content, outbox.c.state)
    row = db.execute(removing).first()
    return row.content if row and row.state != "sent" else None
