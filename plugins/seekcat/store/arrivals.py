"""What was decided about each cat that turned up: news, or not."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from sqlalchemy import ColumnElement, bindparam, delete, select, update

from seekcat.domain.arrivals import Arrival
from seekcat.store import direct
from seekcat.store.among import among, one_of
from seekcat.store.cats import CatKey
from seekcat.store.database import Db, insert_new
from seekcat.store.tables import arrivals, imported_ids, stays

_ARRIVAL = select(*arrivals.c[Arrival._fields])
_OF = _ARRIVAL.where(among(arrivals.c.cat_id, "cats"))
_LISTED = select(stays.c.cat_id).where(stays.c.shelter_id == bindparam("shelter"), stays.c.missing_since.is_(None))
_OF_LISTED = _ARRIVAL.where(arrivals.c.cat_id.in_(_LISTED)).order_by(arrivals.c.number, arrivals.c.at)
_IMPORTED = select(imported_ids.c.id).where(imported_ids.c.shelter_id == bindparam("shelter"))
_MARK_MATCHED = (
    update(arrivals)
    .where(arrivals.c.cat_id == bindparam("cat"), arrivals.c.shelter_id == bindparam("shelter"))
    .values(todo=None)
)


def of(db: Db, cat_ids: Collection[int]) -> dict[int, list[Arrival]]:
    found = defaultdict(list)
    for arrival in map(Arrival._make, direct.rows(db, _OF, {"cats": cat_ids})):
        found[arrival.cat_id].append(arrival)
    return dict(found)


def latest(db: Db, shelter_id: int) -> dict[int, Arrival]:
    """Give the latest arrival, anywhere, of each cat that a shelter lists."""
    return {row[0]: Arrival(*row) for row in direct.rows(db, _OF_LISTED, {"shelter": shelter_id})}


def add(db: Db, decided: Sequence[Arrival], run: str) -> None:
    rows = []
    for arrival in decided:
        if arrival.is_news:
            rows.append(arrival._asdict() | {"run": run, "todo": "match"})
        else:
            rows.append(arrival._asdict() | {"run": None, "todo": None})
    insert_new(db, arrivals, rows)


def _where(db: Db, *conditions: ColumnElement[bool]) -> list[Arrival]:
    return sorted(Arrival(*row) for row in db.execute(_ARRIVAL.where(*conditions)))


def announced_by(db: Db, run: str) -> list[Arrival]:
    return _where(db, arrivals.c.run == run)


def unmatched(db: Db, cat_ids: Collection[int] | None = None) -> list[Arrival]:
    if cat_ids is None:
        return _where(db, arrivals.c.todo.is_not(None))
    return _where(db, arrivals.c.todo.is_not(None), arrivals.c.cat_id.in_(cat_ids))


def mark_matched(db: Db, keys: Collection[CatKey]) -> None:
    direct.execute_many(db, _MARK_MATCHED, [{"cat": key.cat_id, "shelter": key.shelter_id} for key in keys])


def undo_silent(db: Db, shelter_id: int, cat_ids: Collection[int]) -> list[int]:
    """Forget that a baseline passed over these cats. Returns those that it had."""
    silent = delete(arrivals).where(arrivals.c.shelter_id == shelter_id, arrivals.c.run.is_(None))
    return list(db.scalars(silent.where(one_of(arrivals.c.cat_id, cat_ids)).returning(arrivals.c.cat_id)))


def import_ids(db: Db, shelter_id: int, ids: Collection[str]) -> None:
    insert_new(db, imported_ids, [{"shelter_id": shelter_id, "id": source_id} for source_id in ids])


def imported(db: Db, shelter_id: int) -> set[str]:
    return set(direct.column(db, _IMPORTED, {"shelter": shelter_id}))
