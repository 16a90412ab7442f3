"""Connections and transactions, on SQLite or PostgreSQL."""

import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar, cast

from sqlalchemy import URL, Connection, Engine, Insert, Table, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from seekcat.domain.redaction import conceal
from seekcat.errors import StoreError
from seekcat.store import direct
from seekcat.store.migrations import migrate

Db = Connection
T = TypeVar("T")
LOCK_WAIT = 30
CACHE_KILOBYTES = 16_000
WAL_BYTES_KEPT = 5_000_000
"""While any process has the store open, SQLite's log would keep the size of the largest transaction."""
_WRITER_LOCK = int.from_bytes(b"seekcat")
_ADVICE = {
    "connection refused": (
        "Start its server. That of Docker Compose starts with `docker compose up --detach`, and is used for as long "
        "as .env has POSTGRES_PASSWORD"
    ),
    "full": "Free some disk space",
    "no space": "Free some disk space",
    "i/o": "Check the disk, and that it is not full",
    "lock": "Close whichever program holds the store open for writing",
    "not a database": "Restore it from a backup, or point SEEKCAT_HOME elsewhere",
}


class Store:
    """Writers take turns, on both databases, so a write transaction sees no concurrent change."""

    def __init__(self, url: str, *, durable: bool = True) -> None:
        self._engine = _engine(url, durable)
        self._turn = threading.Lock()  # SQLite makes waiting writers poll, which is slow among threads.
        self.file = Path(self._engine.url.database or "") if self._engine.name == "sqlite" else None
        self.name = str(self.file or self._engine.url)
        try:
            migrate(self)
        except OSError as error:
            raise StoreError(f"The store {self.name} cannot be opened: {error}. Set SEEKCAT_HOME.") from None

    @contextmanager
    def reading(self) -> Iterator[Db]:
        try:
            with self._engine.connect() as db:
                yield db
        except (DBAPIError, sqlite3.Error) as error:
            reason = str(getattr(error, "orig", error)).splitlines()[0]
            advice = next((text for sign, text in _ADVICE.items() if sign in reason.lower()), "Check it")
            raise StoreError(
                f"The store {self.name} cannot be used: {reason}. {advice}; the next run carries on."
            ) from None

    @contextmanager
    def writing(self) -> Iterator[Db]:
        with self._turn, self.reading() as db:
            if self.file:
                db.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                db.exec_driver_sql(f"SET LOCAL lock_timeout = '{LOCK_WAIT}s'")
                db.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_WRITER_LOCK})")
            yield db
            db.commit()

    def close(self) -> None:
        self._engine.dispose()


def _engine(text: str, durable: bool) -> Engine:
    with suppress(ArgumentError, ValueError):
        url = make_url(text)
        if url.get_backend_name() in ("postgres", "postgresql"):
            return _postgresql_engine(url)
        if url.get_backend_name() == "sqlite" and url.database:
            return _sqlite_engine(url, durable)
    raise StoreError("The store's address must be postgresql://user:password@host/name or sqlite:///path.")


def _postgresql_engine(url: URL) -> Engine:
    conceal(url.password)
    if "+" not in url.drivername:
        url = url.set(drivername="postgresql+psycopg")
    try:
        return create_engine(url, connect_args={"connect_timeout": 10})
    except ImportError:
        raise StoreError("PostgreSQL needs its driver: pip install 'psycopg[binary]'") from None


def _sqlite_engine(url: URL, durable: bool) -> Engine:
    engine = create_engine(url, connect_args={"timeout": LOCK_WAIT, "isolation_level": None})
    # A commit that a power cut undid would repeat a card.
    pragmas = f"PRAGMA synchronous = {'FULL' if durable else 'OFF'}; PRAGMA foreign_keys = ON"
    pragmas += f"; PRAGMA journal_size_limit = {WAL_BYTES_KEPT}; PRAGMA cache_size = -{CACHE_KILOBYTES}"
    event.listen(engine, "connect", lambda connection, _: connection.executescript(pragmas))
    return engine


@cache
def _insert(dialect: str, table: Table, replacing: tuple[str, ...]) -> Insert:
    """Build the statement once, which is most of what a small one costs."""
    statement = import_module(f"sqlalchemy.dialects.{dialect}").insert(table)
    key = table.primary_key.columns
    changes = {name: statement.excluded[name] for name in replacing if name not in key}
    if changes:
        return cast(Insert, statement.on_conflict_do_update(index_elements=key, set_=changes))
    return cast(Insert, statement.on_conflict_do_nothing())


def insert_new(db: Db, table: Table, rows: Sequence[dict[str, Any]]) -> None:
    """Insert the rows that break no unique constraint."""
    if rows:
        direct.execute_many(db, _insert(db.dialect.name, table, ()), rows)


def upsert(db: Db, table: Table, rows: Sequence[dict[str, Any]]) -> None:
    if rows:
        direct.execute_many(db, _insert(db.dialect.name, table, tuple(rows[0])), rows)


def batches(items: Iterable[T], size: int = 500) -> Iterator[list[T]]:
    """Split items into lists of at most this size."""
    items = list(items)
    for start in range(0, len(items), size):
        yield items[start : start + size]
