"""The bytes of archived pages. Most are kept as their difference from another page of the same shelter, their base.

A new page's base is whole, so that the page is quick to pack and unpack. When the pages have drifted from it, a new
one becomes the base, and the old base is packed against that. So old pages rest on newer ones, and can go first.
"""

from collections.abc import Collection

import zstandard
from sqlalchemy import bindparam, delete, func, insert, select, update

from seekcat.store import direct
from seekcat.store.among import one_of
from seekcat.store.database import Db
from seekcat.store.tables import bodies, pages, shelters

SLIGHT = 200
"""A difference of this many packed bytes is a token or a time, and is no drift."""
DRIFTS_PER_BASE = 4
DRIFTS_PER_CHAIN = 128
"""One base in so many drifts stays whole, so that no page rests on a long chain."""
_LARGEST_WINDOW_LOG = 27

_THIS = bodies.c.page_id == bindparam("page")
_LOAD = select(bodies.c.packed, bodies.c.base_id).where(_THIS)
_ADD = insert(bodies)
_CHANGE = update(bodies).where(_THIS)
_newest = bodies.alias()
_PRESENT_BASE = select(*bodies.c["page_id", "packed", "base_id"], _newest.c.drifts).where(
    shelters.c.id == bindparam("shelter"),
    _newest.c.page_id == shelters.c.page_id,
    bodies.c.page_id == func.coalesce(_newest.c.base_id, _newest.c.page_id),
)


def add(db: Db, shelter_id: int, page_id: int, plain: bytes) -> None:
    base = direct.first_row(db, _PRESENT_BASE, {"shelter": shelter_id})
    if base is None:
        _add_whole(db, page_id, plain, drifts=0)
        return
    base_id, packed, base_of_base, drifts = base
    base_plain = _unpack_chain(db, packed, base_of_base)
    assert base_plain is not None, "a base outlives the pages that rest on it"
    difference = _pack_against(base_plain, plain)
    has_drifted = len(difference) > SLIGHT
    drifts += has_drifted
    if has_drifted and drifts % DRIFTS_PER_BASE == 0:
        _add_whole(db, page_id, plain, drifts)
        if drifts % DRIFTS_PER_CHAIN:
            repacked = _pack_against(plain, base_plain)
            direct.execute(db, _CHANGE, {"page": base_id, "packed": repacked, "base_id": page_id})
    else:
        direct.execute(db, _ADD, {"page_id": page_id, "packed": difference, "base_id": base_id, "drifts": drifts})


def _add_whole(db: Db, page_id: int, plain: bytes, drifts: int) -> None:
    direct.execute(db, _ADD, {"page_id": page_id, "packed": zstandard.compress(plain), "drifts": drifts})


def load(db: Db, page_id: int) -> bytes | None:
    """Give a page's bytes, or None once they are pruned."""
    row = direct.first_row(db, _LOAD, {"page": page_id})
    return _unpack_chain(db, *row) if row else None


def _unpack_chain(db: Db, packed: bytes, base_id: int | None) -> bytes | None:
    differences = []
    while base_id:
        differences.append(packed)
        row = direct.first_row(db, _LOAD, {"page": base_id})
        if row is None:  # Another run has pruned them meanwhile.
            return None
        packed, base_id = row
    plain = zstandard.decompress(packed)
    for difference in reversed(differences):
        plain = zstandard.ZstdDecompressor(dict_data=_as_dictionary(plain)).decompress(difference)
    return plain


def _as_dictionary(base: bytes) -> zstandard.ZstdCompressionDict:
    return zstandard.ZstdCompressionDict(base, dict_type=zstandard.DICT_TYPE_RAWCONTENT)


def _pack_against(base: bytes, plain: bytes) -> bytes:
    # By default, zstd would look at only the end of a large base.
    window_log = min(max(len(base) + len(plain), 4_096).bit_length(), _LARGEST_WINDOW_LOG)
    parameters = zstandard.ZstdCompressionParameters.from_level(
        1, window_log=window_log, hash_log=window_log - 4, min_match=7
    )
    return zstandard.ZstdCompressor(dict_data=_as_dictionary(base), compression_params=parameters).compress(plain)


def prune(db: Db, page_ids: Collection[int]) -> None:
    """Delete the bytes of pages that are gone. Those of a base stay until the last page that rests on it goes."""
    resting = bodies.alias()
    is_base = select(resting.c.page_id).where(resting.c.base_id == bodies.c.page_id).exists()
    is_archived = select(pages.c.id).where(pages.c.id == bodies.c.page_id).exists()
    unused = delete(bodies).where(~is_base, ~is_archived).returning(bodies.c.base_id)
    while page_ids:
        page_ids = set(filter(None, db.scalars(unused.where(one_of(bodies.c.page_id, page_ids)))))
