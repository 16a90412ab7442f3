"""Cards in the outbox whose cat has changed."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import bindparam, delete, or_, update

from seekcat.domain.messages import Card, Edit
from seekcat.store import direct
from seekcat.store.among import among, one_of
from seekcat.store.cats import CatKey
from seekcat.store.database import Db
from seekcat.store.outbox import QUEUED, UNSENT, QueuedMessage, change
from seekcat.store.tables import outbox


class StaleCard(NamedTuple):
    queued: QueuedMessage
    card: Card
    """As its latest edit left it."""
    message_id: str | None
    about: CatKey


_STATE = outbox.c.state + ""  # Or SQLite may go by the state's index, and read all that waits.
_IS_UNSENT = (_STATE == "pending") | (_STATE == "failed")
_OF_CATS = update(outbox).where(among(outbox.c.cat_id, "cats"), outbox.c.kind != "test")
_MARK = _OF_CATS.where(_IS_UNSENT | ((_STATE == "sent") & outbox.c.inbox.startswith("telegram:")))
_MARK_UNSENT = _OF_CATS.where(_IS_UNSENT)
_IS_SETTLED = or_(outbox.c.claimed_until <= bindparam("now"), outbox.c.state == "sent")
_STALE = (
    QUEUED.add_columns(outbox.c.shown, outbox.c.message_id)
    .where(outbox.c.stale.is_not(None), _IS_SETTLED)
    .limit(bindparam("limit"))
)
_CHANGE = update(outbox).where(outbox.c.id == bindparam("message"))
_REMOVE = delete(outbox).where(outbox.c.topic == bindparam("topic")).returning(outbox.c.content, outbox.c.state)


def mark_stale(db: Db, cat_ids: Collection[int], *, only_unsent: bool = False) -> None:
    if cat_ids:
        direct.execute(db, _MARK_UNSENT if only_unsent else _MARK, {"cats": cat_ids, "stale": True})


def mark_waiting_stale(db: Db, address_ids: Collection[int]) -> None:
    cards = update(outbox).where(UNSENT, outbox.c.cat_id.is_not(None), outbox.c.kind != "test").values(stale=True)
    if address_ids:
        db.execute(cards.where(one_of(outbox.c.address_id, address_ids)))


def take_stale(db: Db, now: float, limit: int) -> list[StaleCard]:
    """Take some of the stale cards. One that may be on its way stays stale."""
    found = []
    taken = []
    for *columns, shown, message_id in db.execute(_STALE, {"now": now, "limit": limit}).all():
        queued = QueuedMessage(*columns)
        taken.append(queued.id)
        assert isinstance(queued.content, Card), "only a card is about a cat"
        about = CatKey(queued.cat_id or 0, queued.shelter_id or 0)
        found.append(StaleCard(queued, shown or queued.content, message_id, about))
    change(db, taken, stale=None)
    return found


def rewrite(db: Db, queued: QueuedMessage, card: Card, *, wants_note: bool) -> None:
    changes: dict[str, object] = {"content": card}
    if wants_note:
        changes["writer"] = None
    db.execute(_CHANGE, {"message": queued.id} | changes)


def set_shown(db: Db, message_id: int, card: Card) -> None:
    db.execute(_CHANGE, {"message": message_id, "shown": card})


def remove_edit(db: Db, topic: str) -> Edit | None:
    """Delete the edit on a topic, to make room for the next. Returns it if it was never sent."""
    row = db.execute(_REMOVE, {"topic": topic}).first()
    return row.content if row and row.state != "sent" else None
