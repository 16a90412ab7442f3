"""Faults in progress. This is the one place where failures are counted."""

from sqlalchemy import Text, bindparam, cast, delete, select, update

from seekcat.domain.incidents import ADDRESS, Incident, IncidentKind
from seekcat.store import direct
from seekcat.store.database import Db, upsert
from seekcat.store.tables import addresses, incidents

_END = update(incidents).where(incidents.c.subject == bindparam("of")).values(over=True)


def everything(db: Db) -> list[Incident]:
    return [Incident(*row) for row in db.execute(select(incidents).order_by(incidents.c.subject))]


def current(db: Db) -> dict[str, Incident]:
    return {incident.subject: incident for incident in everything(db) if not incident.over}


def save(db: Db, incident: Incident) -> None:
    """Keep an incident, and with it whether the operator knows of its subject."""
    telling = select(incidents.c.told, incidents.c.alert).where(incidents.c.subject == incident.subject)
    told, alert = db.execute(telling).first() or (False, None)
    upsert(db, incidents, [incident._replace(told=told, alert=alert)._asdict()])


def failures(db: Db, subject: str) -> int:
    return db.scalar(select(incidents.c.failures).where(incidents.c.subject == subject, ~incidents.c.over)) or 0


def add_failure(db: Db, subject: str, name: str, cause: str, *, lasting: bool = False) -> None:
    kind = IncidentKind.STOPPED if lasting else IncidentKind.FAILING
    save(db, Incident(subject, name, kind, cause, failures(db, subject) + 1))


def end(db: Db, subject: str, name: str) -> None:
    direct.execute(db, _END, {"of": subject, "name": name})


def mark_told(db: Db, subject: str, alert: str) -> None:
    db.execute(update(incidents).where(incidents.c.subject == subject).values(told=True, alert=alert))


def remove_those_of_removed_addresses(db: Db) -> None:
    removed = select(ADDRESS + cast(addresses.c.id, Text)).where(addresses.c.removed_at.is_not(None))
    db.execute(delete(incidents).where(incidents.c.subject.in_(removed)))


def remove(db: Db, subject: str) -> None:
    db.execute(delete(incidents).where(incidents.c.subject == subject))
