"""One row per address that has ever been watched."""

from collections.abc import Collection, Sequence
from typing import Any

from msgspec import Struct
from sqlalchemy import bindparam, select, update

from seekcat.domain.stays import Progress
from seekcat.settings import Shelter
from seekcat.store.database import Db, batches, insert_new
from seekcat.store.tables import shelters


class ShelterState(Struct):
    id: int
    key: str
    name: str
    host: str
    retired_at: float | None
    page_id: int | None
    page_at: float | None
    conditions: dict[str, str] | None
    conditions_recipe: str | None
    fetch_failures: int
    rest_until: float
    progress: Progress | None
    settled_under: str | None


def register(db: Db, configured: Sequence[Shelter], now: float) -> dict[int, Shelter]:
    """Make the table agree with the settings. Returns the configured shelters by id."""
    wanted = {shelter.key: shelter for shelter in configured}
    query = select(shelters.c.id, shelters.c.key, shelters.c.name, shelters.c.retired_at)
    rows = db.execute(query).all()
    if new := wanted.keys() - {row.key for row in rows}:
        insert_new(db, shelters, [_row(shelter) for key, shelter in wanted.items() if key in new])
        rows = db.execute(query).all()
    for row in rows:
        shelter = wanted.get(row.key)
        if shelter is None and row.retired_at is None:
            change(db, row.id, retired_at=now, settled_under=None)
        elif shelter and (row.retired_at or row.name != shelter.label):
            change(db, row.id, retired_at=None, name=shelter.label)
    return {row.id: wanted[row.key] for row in rows if row.key in wanted}


def _row(shelter: Shelter) -> dict[str, str]:
    return {"key": shelter.key, "name": shelter.label, "host": shelter.host}


def states(db: Db, ids: Collection[int]) -> dict[int, ShelterState]:
    return {
        row.id: ShelterState(*row)
        for batch in batches(ids)
        for row in db.execute(select(shelters).where(shelters.c.id.in_(batch)))
    }


_CHANGE = update(shelters).where(shelters.c.id == bindparam("shelter"))


def change(db: Db, shelter_id: int, **values: Any) -> None:
    db.execute(_CHANGE, {"shelter": shelter_id, **values})


def save(db: Db, changed: Collection[ShelterState], *columns: str) -> None:
    rows = [{"shelter": state.id} | {name: getattr(state, name) for name in columns} for state in changed]
    if rows:
        db.execute(_CHANGE, rows)
