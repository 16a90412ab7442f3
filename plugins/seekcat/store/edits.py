"""Cards in the outbox whose animal has changed."""

from collections.abc import Collection

from msgspec import structs
from sqlalchemy import bindparam, delete, or_, update

from seekcat.domain.messages import Card, Edit
from seekcat.store.database import Db, batches, insert_new
from seekcat.store.outbox import ENTRY, PENDING, Entry, change, entries_where
from seekcat.store.tables import outbox

_MARK = update(outbox).where(
    outbox.c.animal.in_(bindparam("animals", expanding=True)),
    outbox.c.kind != "test",
    or_(PENDING, outbox.c.channel == "telegram"),
)


def mark_stale(db: Db, animals: Collection[str]) -> None:
    for batch in batches(animals):
        db.execute(_MARK, {"animals": batch, "stale": True})


def take_stale(db: Db) -> list[tuple[Entry, str | None, Card | None]]:
    """With each card's message id and its latest edit. One that may be on its way stays stale."""
    stale = (outbox.c.stale.is_not(None), or_(outbox.c.claimed_until == 0, outbox.c.state == "sent"))
    rows = db.execute(ENTRY.add_columns(outbox.c.message_id, outbox.c.shown).where(*stale)).all()
    change(db, [row.id for row in rows], stale=None)
    return [(Entry(*row[:-2]), row.message_id if row.channel == "telegram" else None, row.shown) for row in rows]


def rewrite(db: Db, entry_id: int, card: Card) -> None:
    change(db, [entry_id], outbox.c.bundle.is_(None), content=card)


def queue_edit(db: Db, original: Entry, edit: Edit, subscriber: str, now: float) -> None:
    """Replaces any earlier edit of the same card."""
    topic = f"edit:{original.id}"
    for earlier in entries_where(db, outbox.c.topic == topic):
        if earlier.state != "sent" and isinstance(earlier.content, Edit) and earlier.content.adds_photo:
            edit = structs.replace(edit, adds_photo=True)
    db.execute(delete(outbox).where(outbox.c.topic == topic))
    route = {"subscriber": subscriber, "channel": original.channel, "address": original.address}
    insert_new(db, outbox, [route | {"topic": topic, "kind": "edit", "content": edit, "queued_at": now}])
    change(db, [original.id], shown=edit.card)
