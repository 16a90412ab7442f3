"""What every sender must know about a channel: when it may next send, and which addresses have moved."""

from collections.abc import Mapping

from sqlalchemy import delete, func, select

from seekcat.store import direct
from seekcat.store.among import among
from seekcat.store.database import Db, upsert
from seekcat.store.tables import forwardings, paces

_FREE_AT = select(func.max(paces.c.free_at)).where(among(paces.c.key, "keys"))


def free_at(db: Db, keys: list[str]) -> float:
    return direct.value(db, _FREE_AT, {"keys": keys}) or 0


def hold(db: Db, until: Mapping[str, float]) -> None:
    upsert(db, paces, [{"key": key, "free_at": moment} for key, moment in until.items()])


def take_one_of(db: Db, key: str, allowed: int, now: float, period: float) -> bool:
    """Use up one of the times that something may happen in a period. Returns False if none is left."""
    for number in range(allowed):
        if free_at(db, [f"{number} {key}"]) <= now:
            hold(db, {f"{number} {key}": now + period})
            return True
    return False


def forget_past(db: Db, now: float) -> None:
    """The keys name chats, of strangers too."""
    db.execute(delete(paces).where(paces.c.free_at <= now))


def moved(db: Db) -> dict[tuple[str, str], str]:
    return {(row.channel, row.address): row.moved_to for row in db.execute(select(forwardings))}


def forward(db: Db, channel: str, address: str, moved_to: str) -> None:
    upsert(db, forwardings, [{"channel": channel, "address": address, "moved_to": moved_to}])
