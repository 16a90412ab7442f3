"""Which cats await matching or a look at their profile, and who has been told of which."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from typing import NamedTuple

import msgspec
import zstandard
from sqlalchemy import bindparam, delete, select, update

from seekcat.store import direct
from seekcat.store.among import among
from seekcat.store.cats import CatKey, ShelterCat
from seekcat.store.database import Db, upsert
from seekcat.store.tables import announcements, shelter_cats, subscribers

Numbers = dict[int, int]
"""The number of an announcement, by cat or by subscriber."""


class Counted(NamedTuple):
    number: int
    subscriber_ids: list[int]


_KEY = select(shelter_cats.c.cat_id, shelter_cats.c.shelter_id)
_AT_SHELTER = shelter_cats.c.shelter_id == bindparam("shelter")
_CHANGE = update(shelter_cats).where(_AT_SHELTER, shelter_cats.c.cat_id == bindparam("cat"))
_CHANGE_MANY = update(shelter_cats).where(_AT_SHELTER, among(shelter_cats.c.cat_id, "cats"))
_SCHEDULE_PROFILES = _CHANGE_MANY.where(shelter_cats.c.profile_due_at.is_(None))
_COUNT_READ = _CHANGE.values(profile_reads=shelter_cats.c.profile_reads + 1)
_KEEP_JUDGED = _CHANGE.where(shelter_cats.c.judged_facts.is_(None))
_TOLD = select(announcements).where(among(announcements.c.cat_id, "cats"))
_TOLD_TO = _TOLD.with_only_columns(announcements.c.cat_id, announcements.c.number).where(
    announcements.c.subscriber_id == bindparam("subscriber")
)
_ALL_COUNTED = select(subscribers.c.id, subscribers.c.counted).where(subscribers.c.counted.is_not(None))
_COUNTED = select(subscribers.c.counted).where(subscribers.c.id == bindparam("subscriber"))
_CHANGE_SUBSCRIBER = update(subscribers).where(subscribers.c.id == bindparam("subscriber"))


def _which(key: CatKey) -> dict[str, int]:
    return {"cat": key.cat_id, "shelter": key.shelter_id}


def request(db: Db, shelter_id: int, cat_ids: Collection[int]) -> None:
    if cat_ids:
        direct.execute(db, _CHANGE_MANY, {"shelter": shelter_id, "cats": cat_ids, "match_at": 0})


def remember_judged_facts(db: Db, as_judged: Sequence[ShelterCat]) -> None:
    """Keep the facts that cats are about to lose, unless older ones are kept, so that a card can say what changed."""
    direct.execute_many(db, _KEEP_JUDGED, [_which(cat.key) | {"judged_facts": cat.animal} for cat in as_judged])


def due(db: Db, now: float) -> list[CatKey]:
    return sorted(CatKey(*row) for row in db.execute(_KEY.where(shelter_cats.c.match_at <= now)))


def finish(db: Db, next_times: Mapping[CatKey, float | None]) -> None:
    done = {"is_held": False, "judged_facts": None}
    direct.execute_many(db, _CHANGE, [_which(key) | done | {"match_at": moment} for key, moment in next_times.items()])


def hold(db: Db, keys: Collection[CatKey]) -> None:
    direct.execute_many(db, _CHANGE, [_which(key) | {"is_held": True} for key in keys])


def bring_forward(db: Db, times: Mapping[CatKey, float]) -> None:
    """Have cats matched by these times at the latest."""
    is_later = shelter_cats.c.match_at.is_(None) | (shelter_cats.c.match_at > bindparam("moment"))
    statement = _CHANGE.where(is_later).values(match_at=bindparam("moment"))
    if times:
        db.execute(statement, [_which(key) | {"moment": moment} for key, moment in times.items()])


def schedule_profiles(db: Db, shelter_id: int, cat_ids: Collection[int], now: float, *, at_once: bool = False) -> None:
    """Have profiles read. Those that are planned for later keep their time, unless they are wanted at once."""
    statement = _CHANGE_MANY if at_once else _SCHEDULE_PROFILES
    if cat_ids:
        direct.execute(db, statement, {"shelter": shelter_id, "cats": cat_ids, "profile_due_at": now})


def profiles_due(db: Db, now: float, limit: int) -> list[CatKey]:
    query = _KEY.where(shelter_cats.c.profile_due_at <= now).order_by(shelter_cats.c.profile_due_at).limit(limit)
    return [CatKey(*row) for row in db.execute(query)]


def postpone_profiles(db: Db, keys: Collection[CatKey], until: float | None) -> None:
    direct.execute_many(db, _CHANGE, [_which(key) | {"profile_due_at": until} for key in keys])


def count_profile_reads(db: Db, next_times: Mapping[CatKey, float]) -> None:
    direct.execute_many(
        db, _COUNT_READ, [_which(key) | {"profile_due_at": moment} for key, moment in next_times.items()]
    )


def told(db: Db, cat_ids: Collection[int]) -> dict[int, Numbers]:
    """Give, for each cat, the subscribers who have had a card or a link for it."""
    found: dict[int, Numbers] = defaultdict(dict)
    for cat_id, subscriber_id, number in direct.rows(db, _TOLD, {"cats": cat_ids}):
        found[cat_id][subscriber_id] = number
    return found


def mark_told(db: Db, cat_id: int, number: int, subscriber_ids: Iterable[int]) -> None:
    rows = [{"cat_id": cat_id, "subscriber_id": subscriber_id, "number": number} for subscriber_id in subscriber_ids]
    upsert(db, announcements, rows)


def unmark_told(db: Db, cat_id: int, subscriber_ids: Collection[int]) -> None:
    theirs = announcements.c.subscriber_id.in_(subscriber_ids)
    db.execute(delete(announcements).where(announcements.c.cat_id == cat_id, theirs))


def counted(db: Db, cat_ids: Set[int]) -> dict[int, list[Counted]]:
    """Say for whom a summary or a catch-up has counted each of these cats."""
    alike = defaultdict(list)
    for subscriber_id, packed in db.execute(_ALL_COUNTED) if cat_ids else ():
        alike[packed].append(subscriber_id)
    by_number: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for packed, subscriber_ids in alike.items():
        numbers = _unpack(packed)
        for cat_id in numbers.keys() & cat_ids:
            by_number[cat_id][numbers[cat_id]] += subscriber_ids
    return {cat_id: [Counted(*pair) for pair in found.items()] for cat_id, found in by_number.items()}


def add_counted(db: Db, subscriber_id: int, cats: Numbers) -> None:
    """Note the cats that a summary or a catch-up has counted. They are too many for rows."""
    before = direct.value(db, _COUNTED, {"subscriber": subscriber_id})
    _set_counted(db, subscriber_id, _unpack(before) | cats if before else cats)


def uncount(db: Db, cat_ids: Set[int]) -> None:
    for subscriber_id, packed in db.execute(_ALL_COUNTED).all():
        _set_counted(db, subscriber_id, {cat: number for cat, number in _unpack(packed).items() if cat not in cat_ids})


def _set_counted(db: Db, subscriber_id: int, cats: Numbers) -> None:
    packed = zstandard.compress(msgspec.msgpack.encode(cats))
    direct.execute(db, _CHANGE_SUBSCRIBER, {"subscriber": subscriber_id, "counted": packed})


def _unpack(counted_cats: bytes) -> Numbers:
    return msgspec.msgpack.decode(zstandard.decompress(counted_cats), type=Numbers)


def filters_matched_under(db: Db) -> dict[int, str | None]:
    return dict(db.execute(select(subscribers.c.id, subscribers.c.matched_under)).all())


def told_to(db: Db, subscriber_id: int, cat_ids: Collection[int]) -> Numbers:
    return direct.mapping(db, _TOLD_TO, {"subscriber": subscriber_id, "cats": cat_ids})
