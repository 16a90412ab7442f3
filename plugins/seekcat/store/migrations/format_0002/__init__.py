"""Turns a store of format 0001 into one of 0002. It uses nothing else of Seekcat's, so that it stays as it is."""

from collections.abc import Iterable
from typing import Any

from sqlalchemy import Connection, Table, insert

OldRow = Any
"""A row of an old table, whose columns no type describes."""


def add_rows(db: Connection, table: Table, rows: Iterable[dict[str, Any]]) -> None:
    values = list(rows)
    if values:
        db.execute(insert(table), values)
