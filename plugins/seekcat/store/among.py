"""A condition like IN, with all the values in one parameter, so that there may be any number of them."""

from collections.abc import Collection
from typing import Any

import msgspec
from sqlalchemy import ColumnElement, TypeDecorator, bindparam
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement
from sqlalchemy.types import NullType


class _Values(TypeDecorator[Collection[int | str]]):
    impl = NullType
    cache_ok = True

    def process_bind_param(self, values: Any, dialect: Any) -> Any:
        return msgspec.json.encode(list(values)).decode() if dialect.name == "sqlite" else list(values)


class _Among(FunctionElement[bool]):
    inherit_cache = True


@compiles(_Among)
def _among_an_array(among: _Among, compiler: SQLCompiler, **options: Any) -> str:
    column, values = (compiler.process(part, **options) for part in among.clauses)
    return f"{column} = ANY({values})"


@compiles(_Among, "sqlite")
def _among_json(among: _Among, compiler: SQLCompiler, **options: Any) -> str:
    column, values = (compiler.process(part, **options) for part in among.clauses)
    return f"{column} IN (SELECT value FROM json_each({values}))"


def among(column: ColumnElement[Any], parameter: str) -> ColumnElement[bool]:
    """For a statement that is given the values when it runs."""
    return _Among(column, bindparam(parameter, type_=_Values()))


def one_of(column: ColumnElement[Any], values: Collection[int | str]) -> ColumnElement[bool]:
    return _Among(column, bindparam(None, values, type_=_Values()))
