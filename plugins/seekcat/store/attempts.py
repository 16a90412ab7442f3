"""Attempts to send what is in the outbox: claims, outcomes and retries."""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import bindparam, select, update

from seekcat.store import direct
from seekcat.store.among import one_of
from seekcat.store.database import Db
from seekcat.store.outbox import FAILED, PENDING, UNSENT, QueuedMessage, change, messages_where
from seekcat.store.tables import outbox

CLAIM_SECONDS = 60
_THIS = outbox.c.id == bindparam("message")
_CHANGE = update(outbox).where(_THIS)
_CLAIM = _CHANGE.where(PENDING, outbox.c.attempts == bindparam("tried"), outbox.c.claimed_until <= bindparam("now"))
_RECORD = _CHANGE.where(UNSENT).values(claimed_until=0, attempts=outbox.c.attempts + 1)
_RETRY = update(outbox).where(FAILED).values(state="pending")


def claim(db: Db, messages: Sequence[QueuedMessage], now: float) -> bool:
    """Take all of these. False means that another sender has tried some since they were read, so roll back."""
    for queued in messages:
        values = {"message": queued.id, "tried": queued.attempts, "now": now, "claimed_until": now + CLAIM_SECONDS}
        if not direct.execute(db, _CLAIM, values):
            return False
    return True


def release(db: Db, ids: Collection[int]) -> None:
    change(db, ids, claimed_until=0)


def record(db: Db, ids: Collection[int], **outcome: Any) -> None:
    """End an attempt, and its claim."""
    direct.execute_many(db, _RECORD, [{"message": message_id} | outcome for message_id in ids])


def freeze(db: Db, ids: Collection[int], bundle: str) -> None:
    change(db, ids, PENDING, outbox.c.bundle.is_(None), bundle=bundle)


def in_bundle(db: Db, address_id: int, bundle: str) -> list[QueuedMessage]:
    return messages_where(db, PENDING, outbox.c.address_id == address_id, outbox.c.bundle == bundle)


def set_aside(db: Db, ids: Collection[int], error: str, now: float) -> None:
    """Stop messages after a refusal. They have surely not arrived, so their bundle need not hold."""
    change(db, ids, PENDING, outbox.c.claimed_until <= now, state="failed", error=error, bundle=None)


def refusing_addresses(db: Db) -> list[int]:
    return list(db.scalars(select(outbox.c.address_id).where(FAILED).distinct()))


def retry(db: Db) -> int:
    """Put every refused message back in the queue."""
    return db.execute(_RETRY).rowcount


def retry_at(db: Db, address_ids: Collection[int], *, only_blameless: bool = False) -> int:
    statement = _RETRY.where(outbox.c.strikes == 0) if only_blameless else _RETRY
    return db.execute(statement.where(one_of(outbox.c.address_id, address_ids))).rowcount


def retry_one(db: Db, message_id: int) -> None:
    db.execute(_RETRY.where(outbox.c.id == message_id))
