"""What was decided about each animal that turned up: news, or not."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, bindparam, delete, select, update

from seekcat.domain.arrivals import Arrival
from seekcat.store.database import Db, batches, insert_new
from seekcat.store.tables import arrivals, imported_ids


class News(NamedTuple):
    animal: str
    shelter_id: int
    telling: int


_OF = select(arrivals.c.animal, arrivals.c.shelter_id, arrivals.c.telling, arrivals.c.at).where(
    arrivals.c.animal.in_(bindparam("animals", expanding=True))
)
_IMPORTED = select(imported_ids.c.id).where(imported_ids.c.shelter_id == bindparam("shelter"))


def of(db: Db, animals: Collection[str]) -> dict[str, list[Arrival]]:
    found = defaultdict(list)
    for batch in batches(animals):
        for animal, *arrival in db.execute(_OF, {"animals": batch}):
            found[animal].append(Arrival(*arrival))
    return found


def add(db: Db, met: Sequence[News], at: float, announced_by: str | None) -> None:
    shared = {"at": at, "run": announced_by, "todo": "match" if announced_by else None}
    insert_new(db, arrivals, [one._asdict() | shared for one in met])


def _news(db: Db, condition: ColumnElement[bool]) -> list[News]:
    query = select(arrivals.c.animal, arrivals.c.shelter_id, arrivals.c.telling).where(condition)
    return sorted(News(*row) for row in db.execute(query))


def announced_by(db: Db, run: str) -> list[News]:
    return _news(db, arrivals.c.run == run)


def unmatched(db: Db) -> list[tuple[News, bool]]:
    """With whether the news is only that a reservation has ended."""
    waiting = arrivals.c.todo.is_not(None)
    return [
        (news, todo == "release")
        for todo in ("match", "release")
        for news in _news(db, waiting & (arrivals.c.todo == todo))
    ]


def release(db: Db, shelter_id: int, animal: str) -> None:
    latest = max((one.telling for one in of(db, [animal])[animal]), default=0)
    same = (arrivals.c.animal == animal, arrivals.c.shelter_id == shelter_id, arrivals.c.telling == latest)
    db.execute(update(arrivals).where(*same, arrivals.c.todo.is_(None)).values(todo="release"))


def take(db: Db, news: News) -> bool:
    """False if another run has matched it meanwhile."""
    same = (arrivals.c[name] == value for name, value in news._asdict().items())
    return bool(db.execute(update(arrivals).where(*same, arrivals.c.todo.is_not(None)).values(todo=None)).rowcount)


def undo_silent(db: Db, shelter_id: int, animals: Collection[str]) -> list[str]:
    """Forget that a baseline passed over these animals. Returns those that it had."""
    silent = delete(arrivals).where(arrivals.c.shelter_id == shelter_id, arrivals.c.run.is_(None))
    return [
        animal
        for batch in batches(animals)
        for animal in db.scalars(silent.where(arrivals.c.animal.in_(batch)).returning(arrivals.c.animal))
    ]


def import_ids(db: Db, shelter_id: int, ids: Collection[str]) -> None:
    insert_new(db, imported_ids, [{"shelter_id": shelter_id, "id": one} for one in ids])


def imported(db: Db, shelter_id: int) -> set[str]:
    return set(db.scalars(_IMPORTED, {"shelter": shelter_id}))
