"""Attempts to send what is in the outbox: claims, outcomes and retries."""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import bindparam, delete, select, update

from seekcat.domain.messages import SHORT_LIVED
from seekcat.store.database import Db
from seekcat.store.outbox import PENDING, QueuedMessage, change, messages_where
from seekcat.store.tables import outbox

CLAIM_SECONDS = 60
_THIS = outbox.c.id == bindparam("message")
_CLAIMABLE = select(outbox.c.attempts, outbox.c.claimed_until).where(_THIS, PENDING)
_CHANGE = update(outbox).where(_THIS)
_RECORD = _CHANGE.where(outbox.c.state != "sent").values(claimed_until=0, attempts=outbox.c.attempts + 1)


def claim(db: Db, messages: Sequence[QueuedMessage], now: float) -> bool:
    """Take all of these, or none if another sender has tried any since they were read."""
    for queued in messages:
        row = db.execute(_CLAIMABLE, {"message": queued.id}).first()
        if row is None or row.attempts != queued.attempts or row.claimed_until > now:
            return False
    db.execute(_CHANGE, [{"message": queued.id, "claimed_until": now + CLAIM_SECONDS} for queued in messages])
    return True


def release(db: Db, ids: Collection[int]) -> None:
    change(db, ids, claimed_until=0)


def record(db: Db, ids: Collection[int], **outcome: Any) -> None:
    """End an attempt, and its claim."""
    db.execute(_RECORD, [{"message": message_id} | outcome for message_id in ids])


def freeze(db: Db, ids: Collection[int], bundle: str) -> None:
    change(db, ids, PENDING, outbox.c.bundle.is_(None), bundle=bundle)


def in_bundle(db: Db, bundle: str) -> list[QueuedMessage]:
    return messages_where(db, PENDING, outbox.c.bundle == bundle)


def retry(db: Db, *, incident: str | None = None) -> int:
    """Put failed messages back in the queue: all, or those of one incident. Some kinds are out of date by then."""
    which = [outbox.c.state == "failed"]
    if incident:
        which.append(outbox.c.incident == incident)
    db.execute(delete(outbox).where(*which, outbox.c.kind.in_(SHORT_LIVED)))
    return db.execute(update(outbox).where(*which).values(state="pending")).rowcount


def retry_one(db: Db, message_id: int) -> None:
    change(db, [message_id], outbox.c.state == "failed", state="pending")
