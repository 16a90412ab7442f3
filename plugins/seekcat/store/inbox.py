"""Telegram's updates, kept from before they are confirmed until their replies are sent."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import delete, select, update

from seekcat.domain.clock import DAY
from seekcat.store.database import Db, insert_new
from seekcat.store.tables import bot_updates

Json = dict[str, Any]


class StoredUpdate(NamedTuple):
    id: int
    update: Json
    replies: list[Json] | None


def add(db: Db, updates: Sequence[tuple[str, Json]], now: float) -> None:
    """Keep (chat, update) pairs. Telegram repeats an update for a day at most."""
    db.execute(delete(bot_updates).where(bot_updates.c.at < now - 2 * DAY, bot_updates.c.chat.is_(None)))
    rows = [{"id": body["update_id"], "at": now, "chat": chat, "update": body} for chat, body in updates]
    insert_new(db, bot_updates, rows)


def waiting_chats(db: Db) -> set[str]:
    return set(db.scalars(select(bot_updates.c.chat).where(bot_updates.c.chat.is_not(None))))


def next_for(db: Db, chat: str) -> StoredUpdate | None:
    query = select(bot_updates.c.id, bot_updates.c["update"], bot_updates.c.replies).where(bot_updates.c.chat == chat)
    row = db.execute(query.order_by(bot_updates.c.at, bot_updates.c.id).limit(1)).first()
    return StoredUpdate(*row) if row else None


def set_replies(db: Db, update_id: int, replies: list[Json]) -> None:
    values: Json = {"update": None, "replies": replies}
    if not replies:
        values["chat"] = None
    db.execute(update(bot_updates).where(bot_updates.c.id == update_id).values(values))
