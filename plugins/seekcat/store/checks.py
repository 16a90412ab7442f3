"""Checks: a shelter, a fetch time and a content."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, bindparam, insert, select, tuple_, update

from seekcat.domain.clock import Period
from seekcat.domain.stays import Check, Checkpoint
from seekcat.store import direct
from seekcat.store.among import one_of
from seekcat.store.database import Db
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


class NewCheck(NamedTuple):
    """With neither a page nor an error, it records that the shelter stopped being watched."""

    shelter_id: int
    run: str
    at: float
    page_id: int | None = None
    error: str | None = None


class CheckOutcome(NamedTuple):
    listing_id: int | None
    error: str | None


_ADD = insert(checks)
_CHANGE = update(checks).where(checks.c.id == bindparam("check"))
_AT_MOMENT = select(checks).where(
    checks.c.shelter_id == bindparam("shelter"), checks.c.at == bindparam("at"), checks.c.page_id.is_not(None)
)
_OUTCOME = (checks.c.id, checks.c.at, checks.c.listing_id, checks.c.error)
_IN_ORDER = (checks.c.at, checks.c.id)


def _todo(step: str) -> ColumnElement[bool]:
    return checks.c.todo.is_not(None) & (checks.c.todo == step)  # The first half selects the partial index.


def add(db: Db, new: Sequence[NewCheck]) -> None:
    direct.execute_many(db, _ADD, [check._asdict() | {"todo": "parse" if check.page_id else "diff"} for check in new])


def _rows(db: Db, *conditions: ColumnElement[bool]) -> list[CheckRow]:
    return [CheckRow(*row) for row in db.execute(select(checks).where(*conditions).order_by(*_IN_ORDER))]


def of_run(db: Db, run: str) -> list[CheckRow]:
    return _rows(db, checks.c.run == run)


def archived(db: Db, shelter_ids: Collection[int], period: Period) -> list[CheckRow]:
    """Load the checks in a period whose pages are still kept."""
    is_kept = select(pages.c.id).where(pages.c.id == checks.c.page_id).exists()
    is_within = (checks.c.at >= period.start) & (checks.c.at < period.end)
    return _rows(db, one_of(checks.c.shelter_id, shelter_ids), is_within, is_kept)


def unparsed(db: Db) -> list[CheckRow]:
    return _rows(db, _todo("parse"))


def set_outcomes(db: Db, outcomes: Mapping[int, CheckOutcome]) -> None:
    rows = [{"check": check_id, "todo": "diff", **outcome._asdict()} for check_id, outcome in outcomes.items()]
    direct.execute_many(db, _CHANGE, rows)


def shelters_to_diff(db: Db) -> set[int]:
    return set(db.scalars(select(checks.c.shelter_id).where(_todo("diff"))))


def take_undiffed(db: Db, shelter_ids: Collection[int]) -> dict[int, list[Check]]:
    # `+ 0` keeps SQLite from reading each shelter's whole history through the other index.
    taking = update(checks).where(_todo("diff"), (checks.c.shelter_id + 0).in_(shelter_ids)).values(todo=None)
    taken = defaultdict(list)
    for shelter_id, *outcome in db.execute(taking.returning(checks.c.shelter_id, *_OUTCOME)):
        taken[shelter_id].append(Check(*outcome))
    for found in taken.values():
        found.sort(key=lambda check: (check.at, check.id))
    return taken


def since(db: Db, shelter_id: int, checkpoint: Checkpoint | None) -> list[Check]:
    """Load a shelter's diffed checks after a checkpoint, or all of them."""
    query = select(*_OUTCOME).where(checks.c.shelter_id == shelter_id, checks.c.todo.is_(None))
    if checkpoint:
        query = query.where(tuple_(*_IN_ORDER) > (checkpoint.state.last_check_at, checkpoint.check_id))
    return [Check(*row) for row in db.execute(query.order_by(*_IN_ORDER))]


def at_moment(db: Db, shelter_id: int, at: float) -> CheckRow:
    return CheckRow(*direct.rows(db, _AT_MOMENT, {"shelter": shelter_id, "at": at})[-1])


def first_time(db: Db) -> float | None:
    first: float | None = db.scalar(select(checks.c.at).order_by(checks.c.id).limit(1))
    return first


def time_to_prune_by(db: Db, run: str, now: float) -> float:
    """Give the time of the latest check that another run made, or 0. So one run with a wrong clock deletes nothing."""
    latest = select(checks.c.at).where(checks.c.run != run).order_by(checks.c.id.desc()).limit(1)
    return min(now, db.scalar(latest) or 0)
