"""SQLAlchemy statements, compiled once and run on the driver's own cursor.

SQLAlchemy's execution layer costs several times what SQLite takes for an indexed statement.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any

import orjson
from sqlalchemy import (
    Boolean,
    ClauseElement,
    ColumnElement,
    Dialect,
    Table,
    bindparam,
    delete,
    insert,
    update,
)
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

Row = Sequence[Any]


class Statement:
    """A statement whose values are named by `bindparam`."""

    def __init__(self, clause: ClauseElement) -> None:
        self._clause = clause
        self._compiled: dict[str, tuple[str, dict[str, Any]]] = {}

    def prepare(self, dialect: Dialect, values: Mapping[str, Any]) -> tuple[str, Mapping[str, Any]]:
        sql, constants = self._compiled.get(dialect.name) or self._compile(dialect)
        return sql, {**constants, **values} if constants else values

    def _compile(self, dialect: Dialect) -> tuple[str, dict[str, Any]]:
        compiled = self._clause.compile(dialect=dialect)
        assert isinstance(compiled, SQLCompiler)
        constants = {name: bind.value for bind, name in compiled.bind_names.items() if not bind.required}
        return self._compiled.setdefault(dialect.name, (str(compiled), constants))


class _Among(FunctionElement[bool]):
    type = Boolean()
    inherit_cache = True
    _is_implicitly_boolean = True


@compiles(_Among)
def _among(element: _Among, compiler: SQLCompiler, **options: Any) -> str:
    column, numbers = (compiler.process(clause, **options) for clause in element.clauses)
    if compiler.dialect.name == "sqlite":
        return f"{column} IN (SELECT value FROM json_each({numbers}))"
    return f"{column} = ANY(CAST(translate({numbers}, '[]', '{{}}') AS bigint[]))"


def among(column: ColumnElement[Any], name: str) -> ColumnElement[bool]:
    """`column IN (…)` for any number of integers, given under `name` as `listed(numbers)`."""
    return _Among(column, bindparam(name))


def listed(numbers: Iterable[int]) -> str:
    return orjson.dumps(list(numbers)).decode()


class Packed(FunctionElement[str]):
    """Many columns as one JSON array. sqlite3 gives up and retakes Python's lock for each column that it fetches."""

    inherit_cache = True


@compiles(Packed)
def _packed(element: Packed, compiler: SQLCompiler, **options: Any) -> str:
    columns = compiler.process(element.clauses, **options)
    if compiler.dialect.name == "sqlite":
        return f"json_array({columns})"
    return f"CAST(json_build_array({columns}) AS text)"


@cache
def inserting(table: Table, columns: tuple[str, ...], with_id: bool = False) -> Statement:
    """`with_id` makes it return the new id, which sqlite3 cannot do for many rows at once."""
    clause = insert(table).values({name: bindparam(name) for name in columns})
    return Statement(clause.returning(table.c.id) if with_id else clause.inline())


@cache
def updating(table: Table, columns: tuple[str, ...]) -> Statement:
    values: dict[str, Any] = {name: bindparam(name) for name in columns}
    return Statement(update(table).where(table.c.id == bindparam("id")).values(values))


@cache
def deleting(table: Table) -> Statement:
    return Statement(delete(table).where(table.c.id == bindparam("id")))
