"""A real run is a process, and prepares its SQL, templates and AWS client once. Tests hold thousands of runs in one."""

from contextlib import contextmanager
from functools import cache, partial
from unittest.mock import patch

from botocore import session
from jinja2 import Environment
from sqlalchemy import MetaData, create_engine, create_mock_engine

from seekcat.store import database
from seekcat.store.tables import metadata


class _Statements(dict):
    """A cache of compiled statements that engines of one kind share. SQLAlchemy's keys are each for one engine."""

    def get(self, key):
        return super().get(_for_any_engine(key))

    def __setitem__(self, key, compiled):
        super().__setitem__(_for_any_engine(key), compiled)


def _for_any_engine(key):
    dialect, *statement = key
    return dialect.name, *statement


@cache
def _schema(url):
    statements = []
    engine = create_mock_engine(url, lambda statement, *_: statements.append(str(statement.compile(engine))))
    MetaData.create_all(metadata, engine, checkfirst=False)
    return statements


def _create_tables(db):
    for statement in _schema(f"{db.engine.url.drivername}://"):
        db.exec_driver_sql(statement)


def _unsynced(url, durable, make_engine=database._sqlite_engine):
    """Waiting for the disk only guards against a power cut. A killed process loses nothing without it."""
    return make_engine(url, durable=False)


@contextmanager
def preparing_once():
    create_sharing_engine = partial(create_engine, execution_options={"compiled_cache": _Statements()})
    with (
        patch.object(database, "create_engine", create_sharing_engine),
        patch.object(database, "_sqlite_engine", _unsynced),
        patch.object(Environment, "compile", cache(Environment.compile)),
        patch.object(metadata, "create_all", _create_tables),
        patch.object(session, "create_loader", cache(session.create_loader)),
    ):
        yield
