"""Stays, as `history.stays` derives them."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any

from msgspec import structs
from sqlalchemy import ColumnElement, bindparam, delete, func, select, update

from seekcat.domain.arrivals import Span
from seekcat.domain.stays import Stay
from seekcat.store.database import Db, batches, upsert
from seekcat.store.tables import shelters, stays

_STAY = select(*(stays.c[name] for name in Stay.__struct_fields__))
_AT_SHELTER = stays.c.shelter_id == bindparam("shelter")
_PRESENT = stays.c.missing_since.is_(None)
_WATCHED = (shelters.c.id == stays.c.shelter_id) & shelters.c.retired_at.is_(None)
_AMONG = stays.c.animal.in_(bindparam("animals", expanding=True))
_OPEN = _STAY.where(_AT_SHELTER, ~stays.c.gone)
_PAST = _STAY.where(_AT_SHELTER, _AMONG, stays.c.gone)
_UNJUDGED = select(stays.c.animal).where(_AT_SHELTER, stays.c.todo.is_not(None))
_MARK = update(stays).where(_AT_SHELTER, _AMONG, _PRESENT)
_SPANS = select(
    stays.c.animal, stays.c.counted_from, func.coalesce(stays.c.missing_since, shelters.c.retired_at)
).where(shelters.c.id == stays.c.shelter_id, _AMONG)


def is_listed(animal: ColumnElement[Any]) -> ColumnElement[bool]:
    return select(stays.c.animal).where(stays.c.animal == animal, _PRESENT, _WATCHED).exists()


def staying(db: Db, animals: Collection[str]) -> set[str]:
    """Those of the animals that have not gone from every watched address."""
    query = select(stays.c.animal).where(_AMONG, ~stays.c.gone, _WATCHED)
    return {animal for batch in batches(animals) for animal in db.scalars(query, {"animals": batch})}


def still_open(db: Db, shelter_id: int) -> list[Stay]:
    return [Stay(*row) for row in db.execute(_OPEN, {"shelter": shelter_id}).all()]


def ended(db: Db, shelter_id: int, animals: Collection[str]) -> list[Stay]:
    return [
        Stay(*row) for batch in batches(animals) for row in db.execute(_PAST, {"shelter": shelter_id, "animals": batch})
    ]


def save(db: Db, shelter_id: int, changed: Iterable[Stay]) -> None:
    rows = [
        structs.asdict(stay) | {"shelter_id": shelter_id, "todo": None if stay.missing_since else "judge"}
        for stay in changed
    ]
    upsert(db, stays, rows)


def forget(db: Db, shelter_id: int) -> None:
    db.execute(delete(stays).where(_AT_SHELTER), {"shelter": shelter_id})


def shelters_to_judge(db: Db) -> set[int]:
    return set(db.scalars(select(stays.c.shelter_id).where(stays.c.todo.is_not(None)).distinct()))


def unjudged(db: Db, shelter_id: int) -> set[str]:
    return set(db.scalars(_UNJUDGED, {"shelter": shelter_id}))


def mark(db: Db, shelter_id: int, animals: Collection[str], *, judged: bool) -> None:
    for batch in batches(animals):
        db.execute(_MARK, {"shelter": shelter_id, "animals": batch, "todo": None if judged else "judge"})


def spans(db: Db, animals: Collection[str]) -> dict[str, list[Span]]:
    """Each animal's stays at every address. One that is no longer watched lists nobody."""
    found = defaultdict(list)
    for batch in batches(animals):
        for animal, start, end in db.execute(_SPANS, {"animals": batch}):
            found[animal].append(Span(start, end))
    return found


def latest_shelter(db: Db, animal: str) -> tuple[str, str]:
    """The name and host of where an animal was seen last."""
    query = select(shelters.c.name, shelters.c.host).join(stays, stays.c.shelter_id == shelters.c.id)
    row = db.execute(query.where(stays.c.animal == animal).order_by(stays.c.arrived_at.desc())).first()
    return (row.name, row.host) if row else ("", "")
