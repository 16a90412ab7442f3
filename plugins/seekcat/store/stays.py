"""Stays, as `domain.stays` derives them."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any

from msgspec import structs
from sqlalchemy import ColumnElement, bindparam, delete, func, or_, select, update

from seekcat.domain.arrivals import Presence
from seekcat.domain.stays import Stay
from seekcat.store import direct
from seekcat.store.among import among
from seekcat.store.cats import CatKey
from seekcat.store.database import Db, upsert
from seekcat.store.tables import shelters, stays

_STAY = select(*stays.c[Stay.__struct_fields__])
_AT_SHELTER = stays.c.shelter_id == bindparam("shelter")
_PRESENT = stays.c.missing_since.is_(None)
_NOT_GONE = stays.c.gone_at.is_(None)
_WATCHED = (shelters.c.id == stays.c.shelter_id) & shelters.c.removed_at.is_(None)
_AMONG = among(stays.c.cat_id, "cats")
_OPEN = _STAY.where(_AT_SHELTER, _NOT_GONE)
_ENDED = _STAY.where(_AT_SHELTER, _AMONG, ~_NOT_GONE)
_UNJUDGED = select(stays.c.cat_id).where(_AT_SHELTER, stays.c.todo.is_not(None))
_MARK = update(stays).where(_AT_SHELTER, _AMONG, _PRESENT)
_STAYING = select(stays.c.cat_id, stays.c.shelter_id).where(_AMONG, _NOT_GONE, _WATCHED)
_LISTING = select(stays.c.cat_id, stays.c.shelter_id).where(_AMONG, _PRESENT)
_JUDGED = _LISTING.where(stays.c.todo.is_(None))
_PRESENCES = select(
    stays.c.cat_id, stays.c.counted_from, func.coalesce(stays.c.missing_since, shelters.c.removed_at)
).where(shelters.c.id == stays.c.shelter_id, _AMONG)


def is_listed(cat_id: ColumnElement[Any]) -> ColumnElement[bool]:
    return select(stays.c.cat_id).where(stays.c.cat_id == cat_id, _PRESENT, _WATCHED).exists()


def staying(db: Db, cat_ids: Collection[int]) -> dict[int, list[int]]:
    """Give the watched shelters from which each cat has not gone. A cat that has gone from all is left out."""
    found = defaultdict(list)
    for cat_id, shelter_id in direct.rows(db, _STAYING, {"cats": cat_ids}):
        found[cat_id].append(shelter_id)
    return dict(found)


def present(db: Db, cat_ids: Collection[int], *, only_judged: bool = False) -> set[CatKey]:
    """Say which shelters list these cats."""
    return {CatKey(*row) for row in direct.rows(db, _JUDGED if only_judged else _LISTING, {"cats": cat_ids})}


def still_open(db: Db, shelter_id: int) -> list[Stay]:
    return [Stay(*row) for row in direct.rows(db, _OPEN, {"shelter": shelter_id})]


def ended(db: Db, shelter_id: int, cat_ids: Collection[int]) -> list[Stay]:
    return [Stay(*row) for row in direct.rows(db, _ENDED, {"shelter": shelter_id, "cats": cat_ids})] if cat_ids else []


def save(db: Db, shelter_id: int, changed: Iterable[Stay]) -> None:
    rows = []
    for stay in changed:
        todo = None if stay.missing_since else "judge"
        rows.append(structs.asdict(stay) | {"shelter_id": shelter_id, "todo": todo})
    upsert(db, stays, rows)


def forget_after(db: Db, shelter_id: int, moment: float) -> None:
    """Delete a shelter's stays that had not ended by a time."""
    later = or_(_NOT_GONE, stays.c.gone_at > moment)
    db.execute(delete(stays).where(_AT_SHELTER, later), {"shelter": shelter_id})


def shelters_to_judge(db: Db) -> set[int]:
    return set(db.scalars(select(stays.c.shelter_id).where(stays.c.todo.is_not(None)).distinct()))


def unjudged(db: Db, shelter_id: int) -> set[int]:
    return set(direct.column(db, _UNJUDGED, {"shelter": shelter_id}))


def mark(db: Db, shelter_id: int, cat_ids: Collection[int], *, judged: bool) -> None:
    if cat_ids:
        direct.execute(db, _MARK, {"shelter": shelter_id, "cats": cat_ids, "todo": None if judged else "judge"})


def presences(db: Db, cat_ids: Collection[int]) -> dict[int, list[Presence]]:
    """Load each cat's stays at every shelter. One that is no longer watched lists nobody."""
    found = defaultdict(list)
    for cat_id, start, end in direct.rows(db, _PRESENCES, {"cats": cat_ids}) if cat_ids else ():
        found[cat_id].append(Presence(start, end))
    return found
