"""Runs the statements that a check repeats for each shelter, cat and card. They must be built once, at import.

SQLAlchemy costs more for each statement and value than SQLite does, so there they go straight to the driver.
"""

import sqlite3
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import Any, NamedTuple, TypeAlias, cast

from sqlalchemy import Connection, Select
from sqlalchemy.dialects import sqlite
from sqlalchemy.sql.dml import UpdateBase

_SQLITE = sqlite.dialect()
Statement: TypeAlias = "Select[*tuple[Any, ...]] | UpdateBase"
Parameters = Mapping[str, Any]
_Converter = Callable[[Any], Any]


class _Compiled(NamedTuple):
    sql: str
    names: Sequence[str]
    """Of its parameters, in order."""
    constants: Parameters
    encoders: Mapping[int, _Converter]
    """By the place of a parameter."""
    decoders: Mapping[int, _Converter]
    """By the place of a column in the result."""


def rows(db: Connection, statement: Statement, parameters: Parameters) -> Sequence[Sequence[Any]]:
    if db.dialect.name != "sqlite":
        return db.execute(statement, parameters).all()
    compiled = _compiled(statement, tuple(parameters))
    return _converted(_cursor(db, compiled, parameters).fetchall(), compiled.decoders)


def first_row(db: Connection, statement: Statement, parameters: Parameters) -> Sequence[Any] | None:
    return next(iter(rows(db, statement, parameters)), None)


def column(db: Connection, statement: Statement, parameters: Parameters) -> list[Any]:
    return [row[0] for row in rows(db, statement, parameters)]


def value(db: Connection, statement: Statement, parameters: Parameters) -> Any:
    """Give the first column of the first row, or None."""
    return next(iter(column(db, statement, parameters)), None)


def mapping(db: Connection, statement: Statement, parameters: Parameters) -> dict[Any, Any]:
    """Give the second of two columns by the first."""
    return dict(cast(Sequence[tuple[Any, Any]], rows(db, statement, parameters)))


def execute(db: Connection, statement: UpdateBase, parameters: Parameters) -> int:
    """Returns how many rows were changed."""
    if db.dialect.name != "sqlite":
        return db.execute(statement, parameters).rowcount
    return _cursor(db, _compiled(statement, tuple(parameters)), parameters).rowcount


def execute_many(db: Connection, statement: UpdateBase, parameters: Sequence[Parameters]) -> None:
    if parameters and db.dialect.name == "sqlite":
        compiled = _compiled(statement, tuple(parameters[0]))
        _driver(db).executemany(compiled.sql, _arguments(compiled, parameters))
    elif parameters:
        db.execute(statement, parameters)


def _driver(db: Connection) -> sqlite3.Connection:
    return cast(sqlite3.Connection, db.connection.dbapi_connection)


def _cursor(db: Connection, compiled: _Compiled, parameters: Parameters) -> sqlite3.Cursor:
    return _driver(db).execute(compiled.sql, _arguments(compiled, [parameters])[0])


def _arguments(compiled: _Compiled, parameters: Sequence[Parameters]) -> Sequence[Sequence[Any]]:
    if compiled.constants:
        parameters = [{**compiled.constants, **one} for one in parameters]
    if len(compiled.names) > 1:
        return _converted(list(map(itemgetter(*compiled.names), parameters)), compiled.encoders)
    return _converted([[one[name] for name in compiled.names] for one in parameters], compiled.encoders)


def _converted(table: Sequence[Sequence[Any]], converters: Mapping[int, _Converter]) -> Sequence[Sequence[Any]]:
    if not table or not converters:
        return table
    columns: list[Any] = list(zip(*table, strict=True))
    for place, convert in converters.items():
        columns[place] = map(convert, columns[place])
    return list(zip(*columns, strict=True))


@lru_cache(maxsize=512)
def _compiled(statement: Statement, given: tuple[str, ...]) -> _Compiled:
    compiled = statement.compile(dialect=_SQLITE, column_keys=list(given))
    names = compiled.positiontup or []
    constants = {}
    encoders = {}
    for place, name in enumerate(names):
        parameter = compiled.binds[name]
        if name not in given and not parameter.required:
            constants[name] = parameter.value
        if encode := parameter.type.bind_processor(_SQLITE):
            encoders[place] = encode
    decoders = {}
    for place, result in enumerate(statement.exported_columns):
        if decode := result.type.result_processor(_SQLITE, None):
            decoders[place] = decode
    return _Compiled(str(compiled), names, constants, encoders, decoders)
