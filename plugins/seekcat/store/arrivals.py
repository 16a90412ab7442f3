"""What was decided about each cat that turned up, and who has been told."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from sqlalchemy import ColumnElement, bindparam, delete, func, select, update

from seekcat.domain.arrivals import Arrival, ArrivalKind
from seekcat.store.database import Db, batches, insert_new, upsert
from seekcat.store.tables import announcements, arrivals, imported_ids

_ARRIVAL = select(*arrivals.c[Arrival._fields])
_OF = _ARRIVAL.where(arrivals.c.cat_id.in_(bindparam("cats", expanding=True)))
_IMPORTED = select(imported_ids.c.id).where(imported_ids.c.shelter_id == bindparam("shelter"))
_TAKE = (
    update(arrivals)
    .where(arrivals.c.cat_id == bindparam("cat"), arrivals.c.shelter_id == bindparam("shelter"))
    .where(arrivals.c.number == bindparam("nth"), arrivals.c.todo.is_not(None))
    .values(todo=None)
)
_TOLD = select(announcements.c.subscriber_id, announcements.c.number).where(announcements.c.cat_id == bindparam("cat"))


def of(db: Db, cat_ids: Collection[int]) -> dict[int, list[Arrival]]:
    found = defaultdict(list)
    for batch in batches(cat_ids):
        for row in db.execute(_OF, {"cats": batch}).all():
            found[row.cat_id].append(Arrival(*row))
    return dict(found)


def latest_number(db: Db, cat_id: int) -> int:
    return db.scalar(select(func.max(arrivals.c.number)).where(arrivals.c.cat_id == cat_id)) or 1


def add(db: Db, decided: Sequence[Arrival], run: str) -> None:
    rows = []
    for arrival in decided:
        if arrival.kind == ArrivalKind.SILENT:
            rows.append(arrival._asdict() | {"run": None, "todo": None})
        else:
            rows.append(arrival._asdict() | {"run": run, "todo": "match"})
    insert_new(db, arrivals, rows)


def _where(db: Db, *conditions: ColumnElement[bool]) -> list[Arrival]:
    return sorted(Arrival(*row) for row in db.execute(_ARRIVAL.where(*conditions)))


def announced_by(db: Db, run: str) -> list[Arrival]:
    return _where(db, arrivals.c.run == run)


def waiting(db: Db, todo: str) -> list[Arrival]:
    return _where(db, arrivals.c.todo.is_not(None), arrivals.c.todo == todo)


def release(db: Db, shelter_id: int, cat_id: int) -> None:
    same = (arrivals.c.cat_id == cat_id, arrivals.c.shelter_id == shelter_id)
    latest = arrivals.c.number == latest_number(db, cat_id)
    db.execute(update(arrivals).where(*same, latest, arrivals.c.todo.is_(None)).values(todo="release"))


def take(db: Db, arrival: Arrival) -> bool:
    """Mark an arrival as matched. False if another run has done so meanwhile."""
    which = {"cat": arrival.cat_id, "shelter": arrival.shelter_id, "nth": arrival.number}
    return bool(db.execute(_TAKE, which).rowcount)


def told(db: Db, cat_id: int) -> dict[int, int]:
    """Give the number of the latest announcement of a cat to each subscriber who has had one."""
    return dict(db.execute(_TOLD, {"cat": cat_id}).all())


def mark_told(db: Db, cat_id: int, number: int, subscriber_ids: Iterable[int]) -> None:
    rows = [{"cat_id": cat_id, "subscriber_id": subscriber_id, "number": number} for subscriber_id in subscriber_ids]
    upsert(db, announcements, rows)


def undo_silent(db: Db, shelter_id: int, cat_ids: Collection[int]) -> list[int]:
    """Forget that a baseline passed over these cats. Returns those that it had."""
    silent = delete(arrivals).where(arrivals.c.shelter_id == shelter_id, arrivals.c.kind == ArrivalKind.SILENT)
    undone: list[int] = []
    for batch in batches(cat_ids):
        undone.extend(db.scalars(silent.where(arrivals.c.cat_id.in_(batch)).returning(arrivals.c.cat_id)))
    return undone


def import_ids(db: Db, shelter_id: int, ids: Collection[str]) -> None:
    insert_new(db, imported_ids, [{"shelter_id": shelter_id, "id": source_id} for source_id in ids])


def imported(db: Db, shelter_id: int) -> set[str]:
    return set(db.scalars(_IMPORTED, {"shelter": shelter_id}))
