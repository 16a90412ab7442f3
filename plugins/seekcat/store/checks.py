"""Checks: a shelter, a fetch time and a content."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, bindparam, insert, select, update

from seekcat.domain.clock import Period
from seekcat.domain.stays import Check
from seekcat.store.database import Db, batches
from seekcat.store.tables import checks, pages


class CheckRow(NamedTuple):
    id: int
    shelter_id: int
    run: str
    at: float
    page_id: int | None
    listing_id: int | None
    error: str | None
    todo: str | None


_CHANGE = update(checks).where(checks.c.id == bindparam("check"))
_AT_MOMENT = select(checks).where(
    checks.c.shelter_id == bindparam("shelter"), checks.c.at == bindparam("at"), checks.c.page_id.is_not(None)
)
_OUTCOME = (checks.c.id, checks.c.at, checks.c.listing_id, checks.c.error)
_IN_ORDER = (checks.c.at, checks.c.id)


def _todo(step: str) -> ColumnElement[bool]:
    return checks.c.todo.is_not(None) & (checks.c.todo == step)  # The first half selects the partial index.


def add(db: Db, rows: Sequence[dict[str, Any]]) -> None:
    db.execute(insert(checks), [row | {"todo": "parse" if row["page_id"] else "diff"} for row in rows])


def _rows(db: Db, *conditions: ColumnElement[bool]) -> list[CheckRow]:
    return [CheckRow(*row) for row in db.execute(select(checks).where(*conditions).order_by(*_IN_ORDER))]


def of_run(db: Db, run: str) -> list[CheckRow]:
    return _rows(db, checks.c.run == run)


def archived(db: Db, shelter_ids: Collection[int], period: Period) -> list[CheckRow]:
    """The checks in a period whose pages are still kept."""
    kept = select(pages.c.id).where(pages.c.id == checks.c.page_id).exists()
    within = (checks.c.at >= period.start) & (checks.c.at < period.end)
    return [row for ids in batches(shelter_ids) for row in _rows(db, checks.c.shelter_id.in_(ids), within, kept)]


def unparsed(db: Db) -> list[CheckRow]:
    return _rows(db, _todo("parse"))


def set_outcomes(db: Db, outcomes: dict[int, tuple[int | None, str | None]]) -> None:
    """Takes each check's listing id and error."""
    rows = [
        {"check": check_id, "listing_id": listing_id, "error": error, "todo": "diff"}
        for check_id, (listing_id, error) in outcomes.items()
    ]
    if rows:
        db.execute(_CHANGE, rows)


def shelters_to_diff(db: Db) -> set[int]:
    return set(db.scalars(select(checks.c.shelter_id).where(_todo("diff"))))


def take_undiffed(db: Db, shelter_ids: Collection[int]) -> dict[int, list[Check]]:
    # `+ 0` keeps SQLite from reading each shelter's whole history through the other index.
    taking = update(checks).where(_todo("diff"), (checks.c.shelter_id + 0).in_(shelter_ids)).values(todo=None)
    taken = defaultdict(list)
    for shelter_id, *outcome in db.execute(taking.returning(checks.c.shelter_id, *_OUTCOME)):
        taken[shelter_id].append(Check(*outcome))
    return {shelter_id: sorted(own, key=lambda check: (check.at, check.id)) for shelter_id, own in taken.items()}


def history(db: Db, shelter_id: int) -> list[Check]:
    query = select(*_OUTCOME).where(checks.c.shelter_id == shelter_id, checks.c.todo.is_(None))
    return [Check(*row) for row in db.execute(query.order_by(*_IN_ORDER))]


def at_moment(db: Db, shelter_id: int, at: float) -> CheckRow:
    return CheckRow(*db.execute(_AT_MOMENT, {"shelter": shelter_id, "at": at}).all()[-1])


def first_time(db: Db) -> float | None:
    first: float | None = db.scalar(select(checks.c.at).order_by(checks.c.id).limit(1))
    return first
