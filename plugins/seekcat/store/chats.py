"""What people have asked the bot to remember."""

from typing import NamedTuple

from sqlalchemy import delete, select, update

from seekcat.store.database import Db, insert_new
from seekcat.store.tables import pauses, saved_cats


class SavedCat(NamedTuple):
    person: str
    chat: str
    cat_id: int
    told_gone: bool


def paused(db: Db) -> set[str]:
    return set(db.scalars(select(pauses.c.chat)))


def set_paused(db: Db, chat: str, *, paused: bool) -> None:
    if paused:
        insert_new(db, pauses, [{"chat": chat}])
    else:
        db.execute(delete(pauses).where(pauses.c.chat == chat))


def saved(db: Db, person: str | None = None) -> list[SavedCat]:
    query = select(saved_cats).order_by(saved_cats.c.cat_id)
    if person:
        query = query.where(saved_cats.c.person == person)
    return [SavedCat(*row) for row in db.execute(query)]


def save(db: Db, cat: SavedCat) -> None:
    insert_new(db, saved_cats, [cat._asdict()])


def unsave(db: Db, person: str, cat_id: int) -> None:
    db.execute(delete(saved_cats).where(saved_cats.c.person == person, saved_cats.c.cat_id == cat_id))


def unsave_all(db: Db, person: str) -> None:
    db.execute(delete(saved_cats).where(saved_cats.c.person == person))


def set_told(db: Db, cat: SavedCat, *, told_gone: bool) -> None:
    same = (saved_cats.c.person == cat.person, saved_cats.c.cat_id == cat.cat_id)
    db.execute(update(saved_cats).where(*same).values(told_gone=told_gone))
