"""Listings and their entries. An entry is stored once per content, and a listing holds the ids of its entries."""

import hashlib
from collections.abc import Collection, Mapping
from itertools import accumulate, pairwise
from typing import NamedTuple

import msgspec
import zstandard
from sqlalchemy import bindparam, delete, insert, select, union, update

from seekcat.domain.animals import Animal, Entry, Listing
from seekcat.domain.coverage import Coverage
from seekcat.store import direct
from seekcat.store.among import among, one_of
from seekcat.store.database import Db
from seekcat.store.tables import checks, entries, listings, pages, shelter_cats


class HashedListing(NamedTuple):
    digest: str
    animals: dict[int, Animal]
    """By the digest of their facts."""
    unreadable: int
    trusted_ids: bool
    coverage: Coverage


class StoredListing(NamedTuple):
    entry_ids: list[int]
    unreadable: int = 0
    trusted_ids: bool = False
    coverage: Coverage = Coverage()


_AT_SHELTER = entries.c.shelter_id == bindparam("shelter")
_AMONG = among(entries.c.id, "ids")
_ENTRY = select(entries.c.id, entries.c.facts, entries.c.cat_id)
_ENTRIES = _ENTRY.where(_AMONG).order_by(entries.c.id)
_BY_SOURCE_ID = _ENTRY.where(_AT_SHELTER, among(entries.c.source_id, "ids"), entries.c.cat_id.is_not(None))
_BY_DIGEST = select(entries.c.digest, entries.c.id).where(_AT_SHELTER, among(entries.c.digest, "digests"))
_CATS = select(entries.c.id, entries.c.cat_id).where(_AMONG)
_ADD_ENTRY = insert(entries)
_CHANGE_ENTRY = update(entries).where(entries.c.id == bindparam("entry"))
_FIND = select(listings.c.id).where(
    listings.c.shelter_id == bindparam("shelter_id"), listings.c.digest == bindparam("digest")
)
_ADD = insert(listings).returning(listings.c.id)
_LOAD = select(listings.c.entry_ids, listings.c.unreadable, listings.c.trusted_ids, listings.c.coverage).where(
    listings.c.id == bindparam("id")
)


def hash_listing(listing: Listing) -> HashedListing:
    """Prepare a listing for `keep`, outside any transaction. Only a feed's order tells two listings apart."""
    animals = {}
    for animal in sorted(listing.animals, key=lambda animal: animal.id):
        digest = hashlib.blake2b(msgspec.json.encode(animal), digest_size=8).digest()
        animals[int.from_bytes(digest, signed=True)] = animal
    whole = msgspec.msgpack.encode([sorted(animals), listing.unreadable, listing.trusted_ids, listing.coverage])
    whole_digest = hashlib.sha256(whole).hexdigest()[:32]
    return HashedListing(whole_digest, animals, listing.unreadable, listing.trusted_ids, listing.coverage)


def keep(db: Db, shelter_id: int, listing: HashedListing) -> int:
    identity = {"shelter_id": shelter_id, "digest": listing.digest}
    listing_id = direct.value(db, _FIND, identity)
    if listing_id is None:
        entry_ids = _pack_ids(_keep_entries(db, shelter_id, listing.animals))
        contents = {
            "entry_ids": entry_ids,
            "unreadable": listing.unreadable,
            "trusted_ids": listing.trusted_ids,
            "coverage": listing.coverage,
        }
        listing_id = direct.value(db, _ADD, identity | contents)
    return int(listing_id)


def _keep_entries(db: Db, shelter_id: int, animals: dict[int, Animal]) -> list[int]:
    ids = _entry_ids(db, shelter_id, animals)
    new = [digest for digest in animals if digest not in ids]
    if new:
        rows = [
            {"shelter_id": shelter_id, "digest": digest, "source_id": animals[digest].id, "facts": animals[digest]}
            for digest in new
        ]
        direct.execute_many(db, _ADD_ENTRY, rows)
        ids |= _entry_ids(db, shelter_id, new)
    return list(ids.values())


def _entry_ids(db: Db, shelter_id: int, digests: Collection[int]) -> dict[int, int]:
    return direct.mapping(db, _BY_DIGEST, {"shelter": shelter_id, "digests": digests})


def _pack_ids(ids: list[int]) -> bytes:
    """Keep the steps between the ids, which are mostly 1 and so compress well."""
    steps = [later - earlier for earlier, later in pairwise([0, *sorted(ids)])]
    return zstandard.compress(msgspec.msgpack.encode(steps))


def _unpack_ids(packed: bytes) -> list[int]:
    return list(accumulate(msgspec.msgpack.decode(zstandard.decompress(packed))))


def load(db: Db, listing_id: int | None) -> StoredListing:
    if listing_id is None:
        return StoredListing([])
    [(packed_ids, unreadable, trusted_ids, coverage)] = direct.rows(db, _LOAD, {"id": listing_id})
    return StoredListing(_unpack_ids(packed_ids), unreadable, trusted_ids, coverage or Coverage())


def load_entries(db: Db, entry_ids: Collection[int]) -> list[Entry]:
    """Load entries, oldest first."""
    return [Entry(*row) for row in direct.rows(db, _ENTRIES, {"ids": entry_ids})]


def entries_with_ids(db: Db, shelter_id: int, source_ids: Collection[str]) -> list[Entry]:
    """Load all that a shelter has said of known cats under these ids of its own, latest first."""
    found = [Entry(*row) for row in direct.rows(db, _BY_SOURCE_ID, {"shelter": shelter_id, "ids": source_ids})]
    return sorted(found, key=lambda entry: -entry.id)


def cats_of(db: Db, entry_ids: Collection[int]) -> dict[int, int | None]:
    return direct.mapping(db, _CATS, {"ids": entry_ids})


def assign_cats(db: Db, cat_by_entry: Mapping[int, int]) -> None:
    rows = [{"entry": entry_id, "cat_id": cat_id} for entry_id, cat_id in cat_by_entry.items()]
    direct.execute_many(db, _CHANGE_ENTRY, rows)


def prune(db: Db, shelter_id: int, also_keep: Collection[int]) -> None:
    """Delete a shelter's listings that no check or page refers to, and then its entries that nothing does."""
    referred_to = union(
        select(checks.c.listing_id).where(checks.c.shelter_id == shelter_id, checks.c.listing_id.is_not(None)),
        select(pages.c.listing_id).where(pages.c.shelter_id == shelter_id, pages.c.listing_id.is_not(None)),
    )
    own = listings.c.shelter_id == shelter_id
    unused = delete(listings).where(own, listings.c.id.not_in(referred_to), listings.c.id.not_in(also_keep))
    if not db.execute(unused).rowcount:
        return
    is_current = select(shelter_cats.c.entry_id).where(shelter_cats.c.entry_id == entries.c.id).exists()
    outdated = set(db.scalars(select(entries.c.id).where(entries.c.shelter_id == shelter_id, ~is_current)))
    for packed in db.scalars(select(listings.c.entry_ids).where(own)):
        outdated.difference_update(_unpack_ids(packed))
    db.execute(delete(entries).where(one_of(entries.c.id, outdated)))
