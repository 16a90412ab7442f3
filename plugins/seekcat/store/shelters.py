"""One row for each shelter that has ever been watched."""

from collections.abc import Collection
from typing import Any, Literal, NamedTuple

from msgspec import Struct
from sqlalchemy import bindparam, insert, select, update

from seekcat.domain.stays import HistoryState
from seekcat.store import direct
from seekcat.store.among import among
from seekcat.store.database import Db
from seekcat.store.tables import shelters

CHANGED = ""
"""As `judged_under`: the shelter has been judged, but at another address."""
Hold = Literal["paused", "removed"]


class ShelterRow(NamedTuple):
    id: int
    key: str
    name: str
    settings: dict[str, Any] | None
    in_file: dict[str, Any] | None
    hold: Hold | None
    removed_at: float | None
    former_names: list[str] | None


class ShelterState(Struct):
    id: int
    name: str
    host: str
    page_id: int | None
    page_at: float | None
    conditions: dict[str, Any] | None
    conditions_version: str | None
    rest_until: float
    history: HistoryState | None
    checkpoint_at: float | None
    judged_under: str | None
    summary_due: bool


_STATES = select(*shelters.c[ShelterState.__struct_fields__]).where(among(shelters.c.id, "ids")).order_by(shelters.c.id)
_CHANGE = update(shelters).where(shelters.c.id == bindparam("shelter"))


def rows(db: Db) -> list[ShelterRow]:
    """Load every shelter: those that are watched, and then the others, the latest first."""
    query = select(*shelters.c[ShelterRow._fields]).order_by(shelters.c.removed_at.desc().nulls_first(), shelters.c.id)
    return [ShelterRow(*row) for row in db.execute(query).all()]


def add(db: Db, values: list[dict[str, Any]]) -> None:
    if values:
        db.execute(insert(shelters), values)


def states(db: Db, ids: Collection[int]) -> dict[int, ShelterState]:
    return {row[0]: ShelterState(*row) for row in direct.rows(db, _STATES, {"ids": ids})}


def awaiting_summary(db: Db) -> set[int]:
    return set(db.scalars(select(shelters.c.id).where(shelters.c.summary_due)))


def change(db: Db, shelter_id: int, **values: Any) -> None:
    direct.execute(db, _CHANGE, {"shelter": shelter_id, **values})


def save(db: Db, changed: Collection[ShelterState], *columns: str) -> None:
    values = []
    for state in changed:
        values.append({"shelter": state.id} | {name: getattr(state, name) for name in columns})
    direct.execute_many(db, _CHANGE, values)
