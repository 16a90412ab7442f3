"""Raw pages and parsed listings: compressed, and stored once per content."""

import hashlib
from collections.abc import Collection, Sequence
from typing import NamedTuple

import msgspec
import zstandard
from sqlalchemy import bindparam, delete, insert, select, update

from seekcat.domain.animals import Listing
from seekcat.net.client import Page
from seekcat.store.database import Db, batches
from seekcat.store.tables import bodies, checks, listings, pages


class Packed(NamedTuple):
    digest: str
    plain: bytes

    @classmethod
    def of(cls, value: object) -> "Packed":
        plain = msgspec.msgpack.encode(value)
        return cls(hashlib.sha256(plain).hexdigest()[:32], plain)

    @property
    def compressed(self) -> bytes:
        return zstandard.compress(self.plain)


class ParseResult(NamedTuple):
    """The result of parsing a page."""

    recipe: str | None
    listing_id: int | None
    error: str | None


_FIND_PAGE = select(pages.c.id).where(
    pages.c.shelter_id == bindparam("shelter_id"), pages.c.digest == bindparam("digest")
)
_CHANGE_PAGE = update(pages).where(pages.c.id == bindparam("page"))
_READINGS = select(pages.c.id, pages.c.recipe, pages.c.listing_id, pages.c.error).where(
    pages.c.id.in_(bindparam("ids", expanding=True))
)
_BODY = select(bodies.c.packed).where(bodies.c.page_id == bindparam("id"))
_BY_GIST = select(pages.c.listing_id).where(pages.c.gist == bindparam("gist")).limit(1)
_FIND_LISTING = select(listings.c.id).where(listings.c.digest == bindparam("digest"))
_LISTING = select(listings.c.packed).where(listings.c.id == bindparam("id"))


def keep_page(db: Db, shelter_id: int, content: Packed) -> int:
    identity = {"shelter_id": shelter_id, "digest": content.digest}
    page_id = db.scalar(_FIND_PAGE, identity)
    if page_id is None:
        page_id = db.scalar(insert(pages).returning(pages.c.id), identity)
        db.execute(insert(bodies), {"page_id": page_id, "packed": content.compressed})
    return int(page_id)


def set_superseded(db: Db, page_id: int, at: float | None) -> None:
    db.execute(_CHANGE_PAGE, {"page": page_id, "superseded_at": at})


def pages_of(db: Db, page_id: int) -> list[Page] | None:
    """All the pages of one check, or None once they are pruned."""
    packed = db.scalar(_BODY, {"id": page_id})
    return msgspec.msgpack.decode(zstandard.decompress(packed), type=list[Page]) if packed else None


def readings(db: Db, page_ids: Collection[int]) -> dict[int, ParseResult]:
    return {
        page_id: ParseResult(*reading)
        for batch in batches(page_ids)
        for page_id, *reading in db.execute(_READINGS, {"ids": batch})
    }


def listing_with_gist(db: Db, gist: str) -> int | None:
    listing_id: int | None = db.scalar(_BY_GIST, {"gist": gist})
    return listing_id


def keep_reading(db: Db, page_id: int, reading: ParseResult, gist: str | None) -> None:
    db.execute(_CHANGE_PAGE, {"page": page_id, "gist": gist, **reading._asdict()})


def pack_listing(listing: Listing) -> Packed:
    """Sorted, so that a re-ordered page is the same listing."""
    return Packed.of(Listing(tuple(sorted(listing.animals, key=lambda animal: animal.id)), listing.unreadable))


def keep_listing(db: Db, content: Packed) -> int:
    identity = {"digest": content.digest}
    return int(
        db.scalar(_FIND_LISTING, identity)
        or db.scalar(insert(listings).returning(listings.c.id), identity | {"packed": content.compressed})
    )


def listing(db: Db, listing_id: int | None) -> Listing:
    if listing_id is None:
        return Listing(())
    return msgspec.msgpack.decode(zstandard.decompress(db.scalar(_LISTING, {"id": listing_id})), type=Listing)


def prune(db: Db, before: float) -> int:
    """A shelter's newest page is never superseded, so it is never pruned."""
    unparsed = select(checks.c.page_id).where(checks.c.todo.is_not(None), checks.c.todo == "parse")
    old: Sequence[int] = db.scalars(
        select(pages.c.id).where(pages.c.superseded_at < before, pages.c.id.not_in(unparsed))
    ).all()
    for batch in batches(old):
        db.execute(delete(bodies).where(bodies.c.page_id.in_(batch)))
        db.execute(delete(pages).where(pages.c.id.in_(batch)))
    return len(old)
