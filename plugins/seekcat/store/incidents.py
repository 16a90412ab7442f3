"""Counts failures in a row, so that the operator hears once of a fault and once of its end."""

from typing import NamedTuple

from sqlalchemy import delete, select

from seekcat.store import events
from seekcat.store.database import Db, upsert
from seekcat.store.tables import troubles

TELL_AFTER = 3


class Subject(NamedTuple):
    key: str
    name: str


class Trouble(NamedTuple):
    subject: str
    failures: int
    cause: str
    told: bool


def current(db: Db) -> dict[str, Trouble]:
    return {row.subject: Trouble(*row) for row in db.execute(select(troubles))}


def fail(db: Db, subject: Subject, cause: str, *, failures: int | None = None, lasting: bool = False) -> None:
    """Count one more failure, unless the caller knows the number. A lasting fault is told at once."""
    before = db.execute(select(troubles).where(troubles.c.subject == subject.key)).first()
    failures = failures or (before.failures if before else 0) + 1
    told = bool(before and before.told)
    if not told and (lasting or failures >= TELL_AFTER):
        how = "has stopped working" if lasting else f"has failed {failures} times in a row"
        events.add_alert(db, f"⚠️ {subject.name} {how}", cause)
        told = True
    upsert(db, troubles, [{"subject": subject.key, "failures": failures, "cause": cause, "told": told}])


def recover(db: Db, subject: Subject) -> None:
    if db.scalar(delete(troubles).where(troubles.c.subject == subject.key).returning(troubles.c.told)):
        events.add_alert(db, f"✅ {subject.name} works again", "")
