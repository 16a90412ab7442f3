"""Converts shelters, checks, listings, animals, stays and arrivals."""

import hashlib
import json
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import count, pairwise
from typing import Any, NamedTuple

import msgspec
import zstandard
from sqlalchemy import Connection, text

from seekcat.store.migrations.format_0002 import OldRow, add_rows, tables

Facts = dict[str, Any]
_PLATFORMS = ("petpoint", "24petconnect", "shelterluv", "sheltermanager", "rescuegroups")


class Cat(NamedTuple):
    id: int
    ref: str
    shelter_id: int
    shelter_name: str


Cats = dict[str, list[Cat]]
"""By the old key, for each shelter that has listed it: the first to do so comes first."""


class _Entry(NamedTuple):
    id: int
    facts: Facts


@dataclass
class _Archive:
    """What has been converted of the listings."""

    listing_ids: dict[tuple[int, int], int] = field(default_factory=dict)
    """By shelter and old id. Shelters used to share a listing."""
    entries: dict[tuple[int, int], _Entry] = field(default_factory=dict)
    """By shelter and digest."""
    latest: dict[tuple[int, str], _Entry] = field(default_factory=dict)
    """By shelter and old key."""

    def entry(self, shelter_id: int, facts: Facts) -> _Entry:
        digest = int.from_bytes(hashlib.blake2b(msgspec.json.encode(facts), digest_size=8).digest(), signed=True)
        return self.entries.setdefault((shelter_id, digest), _Entry(len(self.entries) + 1, facts))


def convert(db: Connection) -> Cats:
    shelters = db.execute(text("SELECT * FROM seekcat_old_shelters")).all()
    add_rows(db, tables.shelters, [_shelter(shelter) for shelter in shelters])
    archive = _Archive()
    for shelter in shelters:
        _convert_listings(db, shelter.id, archive)
    cats = _convert_cats(db, archive, {shelter.id: shelter.name for shelter in shelters})
    _copy_checks(db, archive)
    _copy_stays(db, cats)
    for shelter in shelters:
        _convert_progress(db, shelter, archive)
    return cats


def key_of(facts: Facts) -> str:
    return f"{facts['space']}:{facts['id']}"


def _is_trusted(facts: Facts) -> bool:
    is_shelterbuddy = "/animaldetails.asp?" in facts.get("profile_url", "").lower()
    return facts["space"].partition("/")[0] in _PLATFORMS or is_shelterbuddy


def _shelter(old: OldRow) -> dict[str, Any]:
    kept = {name: getattr(old, name) for name in ("id", "key", "name", "host", "page_id", "page_at", "rest_until")}
    return kept | {"removed_at": old.retired_at, "checkpoint_at": 0}


def _convert_listings(db: Connection, shelter_id: int, archive: _Archive) -> None:
    """Convert a shelter's listings, in the order in which they were last applied to its history."""
    query = """
        SELECT listing_id, max(CASE WHEN todo IS NULL THEN at ELSE 0 END) AS applied_at FROM seekcat_old_checks
        WHERE shelter_id = :shelter AND listing_id IS NOT NULL GROUP BY listing_id ORDER BY 2
    """
    for old_id, applied_at in db.execute(text(query), {"shelter": shelter_id}).all():
        old = db.execute(text("SELECT * FROM seekcat_old_listings WHERE id = :id"), {"id": old_id}).one()
        listing = msgspec.msgpack.decode(zstandard.decompress(old.packed))
        entries = [archive.entry(shelter_id, facts) for facts in listing["animals"]]
        if applied_at:
            archive.latest.update({(shelter_id, key_of(entry.facts)): entry for entry in entries})
        steps = [later - earlier for earlier, later in pairwise([0, *sorted(entry.id for entry in entries)])]
        archive.listing_ids[shelter_id, old_id] = len(archive.listing_ids) + 1
        row = {
            "id": len(archive.listing_ids),
            "shelter_id": shelter_id,
            "digest": old.digest,
            "entry_ids": zstandard.compress(msgspec.msgpack.encode(steps)),
            "unreadable": listing.get("unreadable", 0),
            "trusted_ids": all(_is_trusted(entry.facts) for entry in entries),
        }
        add_rows(db, tables.listings, [row])


def _convert_cats(db: Connection, archive: _Archive, shelter_names: dict[int, str]) -> Cats:
    """Make a cat of each old key, or several where shelters on one host gave one id to different cats."""
    shelters_by_key = defaultdict(list)
    query = """
        SELECT animal, shelter_id, min(at) FROM (
            SELECT animal, shelter_id, arrived_at AS at FROM seekcat_old_stays
            UNION ALL SELECT animal, shelter_id, at FROM seekcat_old_arrivals
        ) AS met GROUP BY animal, shelter_id ORDER BY 3, 1, 2
    """
    for key, shelter_id, _ in db.execute(text(query)):
        shelters_by_key[key].append(shelter_id)
    animals = {animal.key: animal for animal in db.execute(text("SELECT * FROM seekcat_old_animals"))}
    for key in animals.keys() - shelters_by_key.keys():  # A later parser no longer found it in any page.
        shelters_by_key[key] = [min(shelter_names)]

    cats: Cats = defaultdict(list)
    shelter_cats = []
    new_ids = count(1)
    for key, shelter_ids in shelters_by_key.items():
        animal = animals[key]
        for shelter_id in shelter_ids:
            if (shelter_id, key) not in archive.latest:
                archive.latest[shelter_id, key] = archive.entry(shelter_id, json.loads(animal.facts))
            entry = archive.latest[shelter_id, key]
            same = [cat for cat in cats[key] if _are_one(archive.latest[cat.shelter_id, key].facts, entry.facts)]
            if same:
                cat = Cat(same[0].id, same[0].ref, shelter_id, shelter_names[shelter_id])
            else:
                ref = hashlib.sha256(f"{key} {shelter_id}".encode()).hexdigest()[:16] if cats[key] else animal.ref
                cat = Cat(next(new_ids), ref, shelter_id, shelter_names[shelter_id])
            cats[key].append(cat)
            shelter_cats.append(_shelter_cat(cat, entry, animal.profile))

    refs: dict[int, str] = {}
    for listed in cats.values():
        refs.update((cat.id, cat.ref) for cat in listed)
    add_rows(db, tables.cats, [{"id": cat_id, "ref": ref} for cat_id, ref in refs.items()])
    _add_entries(db, archive, cats)
    add_rows(db, tables.shelter_cats, shelter_cats)
    return cats


def _are_one(first: Facts, second: Facts) -> bool:
    if _is_trusted(first):
        return True
    stated_by_both = first.keys() & second.keys() & {"name", "sex", "breed", "photo_url"}
    return all(first[fact].casefold() == second[fact].casefold() for fact in stated_by_both)


def _shelter_cat(cat: Cat, entry: _Entry, profile: str | None) -> dict[str, Any]:
    facts = entry.facts
    key = key_of(facts) if _is_trusted(facts) else f"{key_of(facts)}:{facts['name'].casefold()}"
    color = json.loads(profile or "{}").get("color") or facts.get("color")
    search = " ".join(filter(None, (facts["id"], facts["name"], facts.get("breed"), color))).casefold()
    row = {"cat_id": cat.id, "shelter_id": cat.shelter_id, "entry_id": entry.id}
    return row | {"matching_key": key, "search": search, "profile": profile}


def _cat_id(cats: Cats, key: str, shelter_id: int) -> int | None:
    return next((cat.id for cat in cats.get(key, ()) if cat.shelter_id == shelter_id), None)


def _add_entries(db: Connection, archive: _Archive, cats: Cats) -> None:
    rows = []
    for (shelter_id, digest), entry in archive.entries.items():
        row = {"id": entry.id, "shelter_id": shelter_id, "digest": digest, "source_id": entry.facts["id"]}
        cat_id = _cat_id(cats, key_of(entry.facts), shelter_id)
        rows.append(row | {"facts": msgspec.json.encode(entry.facts).decode(), "cat_id": cat_id})
    add_rows(db, tables.entries, rows)


def _copy_checks(db: Connection, archive: _Archive) -> None:
    """Copy checks and pages. What was parsed from a page is dropped, since the parser is another."""
    page_columns = "id, shelter_id, digest, superseded_at"
    db.execute(text(f"INSERT INTO seekcat_pages ({page_columns}) SELECT {page_columns} FROM seekcat_old_pages"))
    db.execute(text("CREATE TABLE seekcat_old_ids (shelter BIGINT, was BIGINT, id BIGINT, PRIMARY KEY (shelter, was))"))
    for (shelter_id, old_id), new_id in archive.listing_ids.items():
        values = {"shelter": shelter_id, "was": old_id, "id": new_id}
        db.execute(text("INSERT INTO seekcat_old_ids VALUES (:shelter, :was, :id)"), values)
    # The ids of pruned pages are dropped, or new pages could be given them.
    query = """
        INSERT INTO seekcat_checks (id, shelter_id, run, at, page_id, listing_id, error, todo)
        SELECT checks.id, checks.shelter_id, run, at, pages.id, ids.id, checks.error, todo
        FROM seekcat_old_checks AS checks
        LEFT JOIN seekcat_old_pages AS pages ON pages.id = checks.page_id
        LEFT JOIN seekcat_old_ids AS ids ON ids.shelter = checks.shelter_id AND ids.was = checks.listing_id
    """
    db.execute(text(query))
    db.execute(text("DROP TABLE seekcat_old_ids"))
    db.execute(text("INSERT INTO seekcat_imported_ids SELECT shelter_id, id FROM seekcat_old_imported_ids"))
    db.execute(text("INSERT INTO seekcat_clock SELECT 1, coalesce(max(at), 0) FROM seekcat_old_checks"))


def _copy_stays(db: Connection, cats: Cats) -> None:
    query = "SELECT shelter_id, min(at) FROM seekcat_old_checks WHERE listing_id IS NOT NULL GROUP BY shelter_id"
    first_listings: dict[int, float] = dict(db.execute(text(query)).all())
    stays = []
    for old in db.execute(text("SELECT * FROM seekcat_old_stays")):
        stay = {name: getattr(old, name) for name in ("shelter_id", "arrived_at", "missing_since", "gone_at")}
        stay["todo"] = None if old.missing_since else "judge"  # So that waiting arrivals and profiles are taken up.
        stay["cat_id"] = _cat_id(cats, old.animal, old.shelter_id)
        stay["counted_from"] = 0 if old.arrived_at == first_listings.get(old.shelter_id) else old.counted_from
        stay["unobserved_when_missed"] = old.blind_then
        stays.append(stay)
    add_rows(db, tables.stays, stays)

    present = {stay["cat_id"] for stay in stays if stay["todo"]}
    arrivals = []
    for old in db.execute(text("SELECT * FROM seekcat_old_arrivals")):
        arrival = {name: getattr(old, name) for name in ("shelter_id", "at", "run")}
        arrival["todo"] = "match" if old.todo and old.run else None
        arrival["cat_id"] = _cat_id(cats, old.animal, old.shelter_id)
        arrival["number"] = old.telling
        arrival["kind"] = "news" if old.run else "silent"
        if arrival["cat_id"] not in present and not arrival["todo"]:
            arrival["kind"] = "imported"  # So that it is nobody's news if it is soon back.
        arrivals.append(arrival)
    add_rows(db, tables.arrivals, arrivals)

    changes = []
    for old in db.execute(text("SELECT * FROM seekcat_old_changes")):
        change = {name: getattr(old, name) for name in ("id", "at", "fact", "before", "after")}
        changes.append(change | {"cat_id": cats[old.animal][0].id})
    add_rows(db, tables.changes, changes)


def _convert_progress(db: Connection, old: OldRow, archive: _Archive) -> None:
    if not old.progress:
        return
    progress = json.loads(old.progress)
    history = {
        "last_check_at": progress["through"],
        "listing_id": archive.listing_ids.get((old.id, progress["listing_id"])),
        "visibility": _visibility(progress),
        "unobserved_seconds": progress["blind"],
        "unobserved_when_clear": progress["blind_when_seeing"],
    }
    history |= {name: progress[name] for name in ("doubted_since", "unreadable", "usual_unreadable")}
    baseline = text("SELECT count(*) FROM seekcat_old_events WHERE kind = 'baseline' AND shelter_id = :id")
    values = {
        "history": json.dumps(history),
        "judged_under": old.settled_under or _judged_under(db, old, progress),
        "summary_due": bool(db.scalar(baseline, {"id": old.id})),
    }
    db.execute(tables.shelters.update().where(tables.shelters.c.id == old.id).values(values))


def _visibility(progress: dict[str, Any]) -> str:
    if progress["failures"]:
        return "unseen"
    if progress["doubted_since"]:
        return "doubted"
    return "clear" if progress["seeing"] else "empty"


def _judged_under(db: Connection, old: OldRow, progress: dict[str, Any]) -> str | None:
    """Settle a shelter that the old format had not: one that was removed, or has only ever been empty."""
    if progress["listing_id"] is None:
        return None
    if old.retired_at or db.scalar(
        text("SELECT min(at) FROM seekcat_old_arrivals WHERE shelter_id = :id"), {"id": old.id}
    ):
        return ""
    if progress["seeing"]:
        return None  # Its first listing has yet to be judged.
    recipe = db.scalar(text("SELECT recipe FROM seekcat_old_pages WHERE id = :id"), {"id": old.page_id})
    return (recipe or "").partition("/")[2]
