"""What the cards of each shelter's latest page said. It only saves work, and may be deleted at any time."""

from collections.abc import Collection, Mapping

import msgspec
import zstandard
from sqlalchemy import bindparam, select

from seekcat.domain.animals import Animal
from seekcat.store import direct
from seekcat.store.database import Db, upsert
from seekcat.store.tables import readings

_DECODER = msgspec.msgpack.Decoder(dict[int, Animal | None])
_LOAD = select(readings.c.packed).where(
    readings.c.shelter_id == bindparam("shelter"), readings.c.parser_version == bindparam("version")
)


def load(db: Db, shelter_id: int, parser_version: str) -> dict[int, Animal | None]:
    packed = direct.value(db, _LOAD, {"shelter": shelter_id, "version": parser_version})
    return _DECODER.decode(zstandard.decompress(packed)) if packed else {}


def as_row(shelter_id: int, parser_version: str, by_digest: Mapping[int, Animal | None]) -> dict[str, object]:
    """Prepare a shelter's readings for `keep`, outside any transaction."""
    packed = zstandard.compress(msgspec.msgpack.encode(by_digest), level=1)
    return {"shelter_id": shelter_id, "parser_version": parser_version, "packed": packed}


def keep(db: Db, rows: Collection[dict[str, object]]) -> None:
    upsert(db, readings, list(rows))
