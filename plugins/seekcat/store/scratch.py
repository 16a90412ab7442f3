"""Fills a scratch store from the real one, for previews."""

from sqlalchemy import ColumnElement, Table, func, insert, select, update

from seekcat.domain.stays import Check
from seekcat.store import tables
from seekcat.store.among import one_of
from seekcat.store.checks import CheckRow
from seekcat.store.database import Db
from seekcat.store.tables import announcements, arrivals, checkpoints, checks, outbox, shelters

_NEVER_NEEDED = (tables.paces, tables.briefs, tables.vectors)


def _copy(source: Db, scratch: Db, table: Table, *conditions: ColumnElement[bool]) -> None:
    rows = source.execute(select(table).where(*conditions).execution_options(yield_per=200))
    for part in rows.mappings().partitions():
        scratch.execute(insert(table), [dict(row) for row in part])


def copy_present(source: Db, scratch: Db) -> None:
    """Copy all that the next check builds on, without the archived pages."""
    for table in tables.metadata.sorted_tables:
        if table not in (*_NEVER_NEEDED, tables.pages, tables.bodies):
            _copy(source, scratch, table)
    scratch.execute(update(shelters).values(page_id=None, conditions=None))


def copy_past(source: Db, scratch: Db, moment: float) -> list[CheckRow]:
    """Copy the store as it stood at a time, but for the stays, which are to be derived. Returns the later checks."""
    was_announced = select(func.max(arrivals.c.number)).where(
        arrivals.c.cat_id == announcements.c.cat_id, arrivals.c.at < moment
    )
    earlier: dict[Table, ColumnElement[bool]] = {
        checks: checks.c.at < moment,
        checkpoints: (checkpoints.c.at < moment) | checkpoints.c.is_base,
        arrivals: arrivals.c.at < moment,
        announcements: announcements.c.number <= was_announced.scalar_subquery(),
        outbox: outbox.c.sent_at < moment,
    }
    for table in tables.metadata.sorted_tables:
        if table in earlier:
            _copy(source, scratch, table, earlier[table])
        elif table not in (*_NEVER_NEEDED, tables.clock, tables.incidents, tables.saved_cats):
            _copy(source, scratch, table)
    was_judged = select(arrivals.c.cat_id).where(arrivals.c.shelter_id == shelters.c.id).exists()
    scratch.execute(update(shelters).where(~was_judged).values(judged_under=None))
    scratch.execute(update(shelters).values(page_id=None, page_at=None, summary_due=False))
    scratch.execute(update(tables.subscribers).values(last_digest_at=None))
    later = source.execute(select(checks).where(checks.c.at >= moment).order_by(checks.c.at))
    return [CheckRow(*row) for row in later]


def replay(scratch: Db, check: CheckRow) -> None:
    scratch.execute(insert(checks), check._replace(todo=check.todo or "diff")._asdict())
    if check.page_id:
        shelter = update(shelters).where(shelters.c.id == check.shelter_id)
        scratch.execute(shelter.values(page_id=check.page_id, page_at=check.at))


def diff_again(scratch: Db, done: list[Check]) -> None:
    scratch.execute(update(checks).where(one_of(checks.c.id, [check.id for check in done])).values(todo="diff"))
