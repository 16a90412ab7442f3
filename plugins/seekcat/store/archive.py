"""Raw pages: compressed, stored once per content, and each with the result of parsing it."""

import hashlib
from collections.abc import Collection, Sequence
from typing import NamedTuple

import msgspec
from sqlalchemy import bindparam, delete, insert, select, update

from seekcat.net.client import Page
from seekcat.store import bodies, direct
from seekcat.store.among import among, one_of
from seekcat.store.database import Db
from seekcat.store.tables import checks, pages


class PackedPages(NamedTuple):
    """All the pages of one check."""

    digest: str
    plain: bytes


class ParseResult(NamedTuple):
    parser_version: str | None
    listing_id: int | None
    error: str | None


_FIND = select(pages.c.id).where(pages.c.shelter_id == bindparam("shelter_id"), pages.c.digest == bindparam("digest"))
_ADD = insert(pages).returning(pages.c.id)
_CHANGE = update(pages).where(pages.c.id == bindparam("page"))
_RESULTS = select(pages.c.id, pages.c.parser_version, pages.c.listing_id, pages.c.error).where(among(pages.c.id, "ids"))


def pack(fetched: Sequence[Page]) -> PackedPages:
    plain = msgspec.msgpack.encode(fetched)
    return PackedPages(hashlib.sha256(plain).hexdigest()[:32], plain)


def keep(db: Db, shelter_id: int, content: PackedPages) -> int:
    identity = {"shelter_id": shelter_id, "digest": content.digest}
    page_id = direct.value(db, _FIND, identity)
    if page_id is None:
        page_id = direct.value(db, _ADD, identity)
        bodies.add(db, shelter_id, page_id, content.plain)
    return int(page_id)


def set_superseded(db: Db, page_id: int, at: float | None) -> None:
    direct.execute(db, _CHANGE, {"page": page_id, "superseded_at": at})


def pages_of(db: Db, page_id: int) -> list[Page] | None:
    """Load all the pages of one check, or None once they are pruned."""
    plain = bodies.load(db, page_id)
    if plain is None:
        return None
    return msgspec.msgpack.decode(plain, type=list[Page])


def results(db: Db, page_ids: Collection[int]) -> dict[int, ParseResult]:
    """Load what was last read from each page. Pruned pages are left out."""
    return {page_id: ParseResult(*result) for page_id, *result in direct.rows(db, _RESULTS, {"ids": page_ids})}


def keep_result(db: Db, page_id: int, result: ParseResult) -> None:
    direct.execute(db, _CHANGE, {"page": page_id, **result._asdict()})


def prune(db: Db, before: float) -> int:
    """Delete the pages that were superseded before a time. A shelter's newest never is."""
    unparsed = select(checks.c.page_id).where(checks.c.todo.is_not(None), checks.c.todo == "parse")
    old = db.scalars(select(pages.c.id).where(pages.c.superseded_at < before, pages.c.id.not_in(unparsed))).all()
    if old:
        db.execute(delete(pages).where(one_of(pages.c.id, old)))
        bodies.prune(db, old)
    return len(old)
