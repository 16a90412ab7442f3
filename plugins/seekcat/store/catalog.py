"""Looks through the animals that are known, a page at a time however many there are."""

from collections.abc import Collection, Iterator
from typing import Literal, NamedTuple

from sqlalchemy import ColumnElement, select

from seekcat.domain.animals import Animal
from seekcat.store.database import Db
from seekcat.store.tables import animals, stays

Status = Literal["listed", "gone", "any"]
_COMMON = 2_000


class Sighting(NamedTuple):
    """An animal, with one of its stays."""

    animal: Animal
    shelter_id: int
    since: float
    missing_since: float | None
    gone: bool
    position: int
    """Where to resume a search from this sighting."""


def _sightings(
    db: Db, *conditions: ColumnElement[bool], oldest_first: bool = False, skip: int = 0
) -> Iterator[Sighting]:
    stay = (stays.c.shelter_id, stays.c.arrived_at, stays.c.missing_since, stays.c.gone)
    query = select(animals.c.facts, animals.c.profile, *stay).join_from(stays, animals, animals.c.key == stays.c.animal)
    order = stays.c.arrived_at if oldest_first else stays.c.arrived_at.desc()
    with db.execute(query.where(*conditions).order_by(order).offset(skip).execution_options(yield_per=200)) as rows:
        for position, (facts, profile, shelter_id, since, missing, gone) in enumerate(rows, skip):
            yield Sighting(facts.with_profile(profile), shelter_id, since, missing, gone, position)


def browse(
    db: Db,
    status: Status,
    words: Collection[str] = (),
    shelter_id: int | None = None,
    *,
    oldest_first: bool = False,
    skip: int = 0,
) -> Iterator[Sighting]:
    conditions = [stays.c.shelter_id == shelter_id] if shelter_id else []
    conditions += [] if status == "any" else [stays.c.gone == (status == "gone")]
    if words:
        named = [animals.c.search.contains(word.casefold(), autoescape=True) for word in words]
        # Common words turn up soon in order of time. Rare ones are faster to find by themselves.
        keys = db.scalars(select(animals.c.key).where(*named).limit(_COMMON)).all()
        conditions += named if len(keys) == _COMMON else [stays.c.animal.in_(keys)]
    return _sightings(db, *conditions, oldest_first=oldest_first, skip=skip)


def stays_of(db: Db, ref: str) -> list[Sighting]:
    """Newest first."""
    return list(_sightings(db, animals.c.ref == ref))


def departures(db: Db, since: float) -> list[Sighting]:
    return list(_sightings(db, stays.c.gone_at > since))
