"""Precompiled statements that run directly on the DB-API cursor, and portable SQL functions."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from sqlalchemy import (
    BindParameter,
    Boolean,
    ClauseElement,
    ColumnElement,
    Dialect,
    Enum,
    Float,
    Integer,
    LargeBinary,
    String,
    Table,
    Text,
    TypeDecorator,
    bindparam,
)
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement
from sqlalchemy.sql.util import find_tables
from sqlalchemy.types import NullType

type Values = Mapping[str, Any]
type Conditions = list[ColumnElement[bool]]

# Both drivers bind values of these types without SQLAlchemy's type processing.
_DRIVER_TYPES = (Boolean, Float, Integer, LargeBinary, NullType, String)


class _CompiledStatement(NamedTuple):
    sql: str
    parameter_names: Sequence[str]
    constants: Values


class Statement:
    """A Core statement with named parameters, or a function that builds one for a dialect.

    It bypasses SQLAlchemy's type processing: enums load as `str`, and SQLite's booleans as `int`.
    Compilation raises TypeError for a parameter that needs such processing.
    """

    def __init__(self, source: ClauseElement | Callable[[Dialect], ClauseElement]) -> None:
        self._source = source
        self._compiled: dict[str, _CompiledStatement] = {}

    @cached_property
    def tables(self) -> frozenset[object]:
        """The tables that the statement reads or writes."""
        assert isinstance(self._source, ClauseElement), "only upserts are built for a dialect"
        return frozenset(find_tables(self._source, check_columns=True, include_crud=True))

    def get_sql(self, dialect: Dialect) -> str:
        """Return the SQL text, whose parameters are positional."""
        return self._compile(dialect).sql

    def bind(self, dialect: Dialect, values: Values) -> tuple[str, list[Any]]:
        sql, names, constants = self._compile(dialect)
        return sql, [constants[name] if name in constants else values[name] for name in names]

    def _compile(self, dialect: Dialect) -> _CompiledStatement:
        if dialect.name not in self._compiled:
            source = self._source
            clause = source if isinstance(source, ClauseElement) else source(dialect)
            compiled: Any = clause.compile(dialect=dialect)
            for parameter, name in compiled.bind_names.items():
                _validate_parameter(name, parameter)
            constants = {
                name: parameter.value
                for parameter, name in compiled.bind_names.items()
                if not parameter.required
            }
            self._compiled[dialect.name] = _CompiledStatement(
                compiled.string, compiled.positiontup, constants
            )
        return self._compiled[dialect.name]


def _validate_parameter(name: str, parameter: BindParameter[Any]) -> None:
    if parameter.expanding or parameter.literal_execute:
        raise TypeError(
            f"Statement parameter {name!r} is expanded at execution time."
            " Use in_json_array, Transaction.query or Transaction.execute."
        )
    sql_type = parameter.type
    # A decorator that converts no values, such as SQLModel's AutoString, binds as its base type.
    if (
        isinstance(sql_type, TypeDecorator)
        and type(sql_type).process_bind_param is TypeDecorator.process_bind_param
        and type(sql_type).bind_processor is TypeDecorator.bind_processor
    ):
        sql_type = sql_type.impl_instance
    if not isinstance(sql_type, _DRIVER_TYPES) or isinstance(sql_type, Enum):
        raise TypeError(
            f"Statement parameter {name!r} has type {type(sql_type).__name__}, which the driver"
            " cannot bind. Use Transaction.query or Transaction.execute."
        )


def build_dialect_insert(dialect: Dialect, table: Table) -> sqlite.Insert | postgresql.Insert:
    """Return an INSERT that supports ON CONFLICT."""
    insert = sqlite.insert(table) if dialect.name == "sqlite" else postgresql.insert(table)
    return insert.inline()


class contains(FunctionElement[bool]):
    """`contains(text, substring)`: case-sensitive on every database, and without wildcards."""

    type = Boolean()
    inherit_cache = True


@compiles(contains)
def _compile_contains(element: contains, compiler: SQLCompiler, **options: Any) -> str:
    function = "instr" if compiler.dialect.name == "sqlite" else "strpos"
    return f"({function}({compiler.process(element.clauses, **options)}) > 0)"


class json_member(FunctionElement[str]):
    """`json_member(object, key)`: the string under `key` in a JSON object's text, or null."""

    type = Text()
    inherit_cache = True


@compiles(json_member)
def _compile_json_member(element: json_member, compiler: SQLCompiler, **options: Any) -> str:
    document, key = (compiler.process(clause, **options) for clause in element.clauses)
    if compiler.dialect.name == "sqlite":  # A JSON path cannot express every key.
        return f"(SELECT value FROM json_each({document}) WHERE key = {key})"
    return f"({document}::json ->> {key}::text)"


class _InJsonArray(FunctionElement[bool]):
    inherit_cache = True


@compiles(_InJsonArray)
def _compile_in_json_array(element: _InJsonArray, compiler: SQLCompiler, **options: Any) -> str:
    column, array = (compiler.process(clause, **options) for clause in element.clauses)
    if compiler.dialect.name == "sqlite":
        return f"{column} IN (SELECT value FROM json_each({array}))"
    element_type = "bigint" if isinstance(element.clauses.clauses[0].type, Integer) else "text"
    elements = f"json_array_elements_text({array}::json)::{element_type}"
    return f"{column} = ANY(ARRAY(SELECT {elements}))"


def in_json_array(column: ColumnElement[Any], parameter: str) -> ColumnElement[bool]:
    """Return an IN condition over one JSON text parameter, whose SQL suits any list length."""
    return _InJsonArray(column, bindparam(parameter, type_=Text))
