"""Cats, what each shelter says of them now, and how that has changed. Cats are kept for good."""

import secrets
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, bindparam, insert, or_, select, update

from seekcat.domain import search
from seekcat.domain.animals import Animal, Entry, Profile
from seekcat.domain.changes import Change
from seekcat.store import direct
from seekcat.store.among import among
from seekcat.store.database import Db, batches, upsert
from seekcat.store.tables import arrivals, cats, changes, entries, shelter_cats, stays


class CatKey(NamedTuple):
    cat_id: int
    shelter_id: int


class ShelterCat(NamedTuple):
    """A cat, as one shelter describes it."""

    cat_id: int
    shelter_id: int
    ref: str
    animal: Animal
    """With what its profile adds."""
    listed: Animal
    profile: Profile | None
    profile_reads: int
    match_at: float | None
    is_held: bool
    judged_facts: Animal | None

    @property
    def key(self) -> CatKey:
        return CatKey(self.cat_id, self.shelter_id)


class CurrentEntry(NamedTuple):
    entry: Entry
    matching_key: str


WITH_FACTS = shelter_cats.join(entries, entries.c.id == shelter_cats.c.entry_id)
WITH_FACTS_AND_REF = WITH_FACTS.join(cats, cats.c.id == shelter_cats.c.cat_id)
_AMONG = among(shelter_cats.c.cat_id, "cats")
_AT_SHELTER = shelter_cats.c.shelter_id == bindparam("shelter")
_CAT = select(
    shelter_cats.c.cat_id,
    shelter_cats.c.shelter_id,
    cats.c.ref,
    entries.c.facts,
    *shelter_cats.c["profile", "profile_reads", "match_at", "is_held", "judged_facts"],
).select_from(WITH_FACTS_AND_REF)
_CATS = _CAT.where(_AMONG)
_PRESENT = select(stays.c.cat_id).where(stays.c.shelter_id == bindparam("shelter"), stays.c.missing_since.is_(None))
_HAS_ARRIVED = select(arrivals.c.cat_id).where(arrivals.c.cat_id == shelter_cats.c.cat_id).exists()
_LISTED = _CAT.where(_AT_SHELTER, shelter_cats.c.cat_id.in_(_PRESENT), _HAS_ARRIVED).order_by(entries.c.source_id)
_ENTRY = select(entries.c.id, entries.c.facts, shelter_cats.c.cat_id).select_from(WITH_FACTS)
_CURRENT = _ENTRY.where(_AT_SHELTER, _AMONG)
_BY_KEY = _ENTRY.add_columns(shelter_cats.c.matching_key).where(
    among(shelter_cats.c.matching_key, "keys"), ~_AT_SHELTER
)
_RECENT = select(stays.c.cat_id).where(
    stays.c.shelter_id == bindparam("shelter"), or_(stays.c.gone_at.is_(None), stays.c.gone_at > bindparam("since"))
)
_ADD = insert(cats)
_IDS = select(cats.c.id).where(among(cats.c.ref, "refs"))
_CHANGE = update(shelter_cats).where(shelter_cats.c.cat_id == bindparam("cat"), _AT_SHELTER)


def create(db: Db, number: int) -> list[int]:
    refs = secrets.token_bytes(8 * number).hex(" ", 8).split()
    direct.execute_many(db, _ADD, [{"ref": ref} for ref in refs])
    return sorted(direct.column(db, _IDS, {"refs": refs})) if refs else []


def get(db: Db, cat_ids: Collection[int]) -> dict[CatKey, ShelterCat]:
    """Load what every shelter says of these cats."""
    found = {}
    for row in direct.rows(db, _CATS, {"cats": cat_ids}) if cat_ids else ():
        cat = _shelter_cat(row)
        found[cat.key] = cat
    return found


def with_keys(db: Db, keys: Collection[CatKey]) -> list[ShelterCat]:
    found = get(db, [key.cat_id for key in keys])
    return [found[key] for key in keys]


def listed_at(db: Db, shelter_id: int) -> list[ShelterCat]:
    """Load the cats that a shelter lists, and that `diff` has decided on."""
    rows = direct.rows(db, _LISTED, {"shelter": shelter_id})
    return [_shelter_cat(row) for row in rows]


def _shelter_cat(row: Sequence[Any]) -> ShelterCat:
    cat_id, shelter_id, ref, facts, profile, *progress = row
    return ShelterCat(cat_id, shelter_id, ref, facts.with_profile(profile), facts, profile, *progress)


def has_term(term: str) -> ColumnElement[bool]:
    """Give the condition for one of `search.terms`, which hold no wildcard."""
    text = shelter_cats.c.search
    return text.like(f"%{term}%") & (text.like(f"% {term}%") | text.like(f"%{term}%{search.PROSE_MARK}%"))


def called(db: Db, id_or_name: str) -> list[ShelterCat]:
    """Find cats by a shelter's id or by name."""
    wanted = id_or_name.strip().casefold()
    rows = db.execute(_CAT.where(*map(has_term, search.terms(wanted))))
    return [_shelter_cat(row) for row in rows if wanted in (row.facts.id.casefold(), row.facts.name.casefold())]


def current_entries(db: Db, shelter_id: int, cat_ids: Collection[int]) -> dict[int, Entry]:
    """Load a shelter's latest entry for each of these cats that it has listed."""
    rows = direct.rows(db, _CURRENT, {"shelter": shelter_id, "cats": cat_ids}) if cat_ids else ()
    return {cat_id: Entry(entry_id, facts, cat_id) for entry_id, facts, cat_id in rows}


def listed_since(db: Db, shelter_id: int, moment: float) -> set[int]:
    return set(direct.column(db, _RECENT, {"shelter": shelter_id, "since": moment}))


def with_matching_keys(db: Db, keys: Collection[str], except_shelter: int | None) -> dict[str, list[Entry]]:
    """Load the shelters' latest entries that have one of these keys."""
    found = defaultdict(list)
    for entry_id, facts, cat_id, key in direct.rows(db, _BY_KEY, {"keys": keys, "shelter": except_shelter or 0}):
        found[key].append(Entry(entry_id, facts, cat_id))
    return found


def set_current(db: Db, shelter_id: int, latest: Iterable[CurrentEntry]) -> None:
    rows = []
    for entry, matching_key in latest:
        facts = {"entry_id": entry.id, "matching_key": matching_key} | _indexed(entry.animal)
        rows.append({"cat_id": entry.cat_id, "shelter_id": shelter_id} | facts)
    upsert(db, shelter_cats, rows)


def keep_profile(db: Db, cat: ShelterCat, profile: Profile) -> None:
    values = {"profile": profile} | _indexed(cat.listed.with_profile(profile))
    direct.execute(db, _CHANGE, {"cat": cat.cat_id, "shelter": cat.shelter_id, **values})


def _indexed(animal: Animal) -> dict[str, str | None]:
    """Give the columns by which cats are searched and sorted."""
    return {"search": search.searchable(animal), "intake_date": animal.intake_date}


def index_again(db: Db) -> None:
    """Derive those columns afresh for every cat."""
    for batch in batches(db.scalars(select(cats.c.id))):
        found = get(db, batch).values()
        rows = [{"cat": cat.cat_id, "shelter": cat.shelter_id} | _indexed(cat.animal) for cat in found]
        direct.execute_many(db, _CHANGE, rows)


def add_changes(db: Db, found: Sequence[Change]) -> None:
    if found:
        db.execute(insert(changes), [change._asdict() for change in found])


def changes_of(db: Db, cat_id: int) -> list[Change]:
    query = select(*changes.c[Change._fields]).where(changes.c.cat_id == cat_id)
    return [Change(*row) for row in db.execute(query.order_by(changes.c.at.desc()).limit(100))]
