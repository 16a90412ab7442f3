"""Things other than arrivals that somebody must hear of, waiting to be queued."""

from typing import NamedTuple

from sqlalchemy import delete, insert, select

from seekcat.domain.messages import Notice
from seekcat.store.database import Db
from seekcat.store.tables import events


class Event(NamedTuple):
    id: int
    kind: str
    shelter_id: int
    notice: Notice


def add_baseline(db: Db, shelter_id: int) -> None:
    db.execute(insert(events), {"kind": "baseline", "shelter_id": shelter_id})


def add_alert(db: Db, title: str, text: str) -> None:
    db.execute(insert(events), {"kind": "alert", "notice": Notice("alert", title, text)})


def waiting(db: Db, kind: str) -> list[Event]:
    return [Event(*row) for row in db.execute(select(events).where(events.c.kind == kind).order_by(events.c.id))]


def take(db: Db, handled: list[Event]) -> bool:
    """Takes none if another run has taken any meanwhile."""
    these = events.c.id.in_([event.id for event in handled])
    whole = len(db.scalars(select(events.c.id).where(these)).all()) == len(handled)
    return whole and bool(db.execute(delete(events).where(these)).rowcount)
