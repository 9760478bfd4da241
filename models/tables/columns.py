"""Column and index builders. Only numbers and text are stored, so rows need no conversion."""

from typing import Any

from sqlalchemy import BigInteger, Index, PrimaryKeyConstraint, Text, text
from sqlmodel import Field

# Byte order on PostgreSQL too: faster than a locale's, and the same order as on SQLite.
_TEXT: Any = Text().with_variant(Text(collation="C"), "postgresql")


def text_column(default: Any = None, **options: Any) -> Any:
    return Field(default, sa_type=_TEXT, **options)


def bigint_column(default: Any = None, **options: Any) -> Any:
    return Field(default, sa_type=BigInteger, **options)


def text_key_column() -> Any:
    return text_column(..., primary_key=True)


def project_key_column() -> Any:
    """Return the project column of a primary key, which isolates each project's ids."""
    return Field(primary_key=True)


# An index that starts with project_id is usable by every query, so a planner that underestimates
# a project's size scans the whole project on each write. Indexes therefore start with their lookup
# column. Those that must start with project_id are partial on this always-true condition, so that
# only queries that include it can use them.
TIME_INDEX_CONDITION = "id <> ''"


def build_primary_key(column: str) -> PrimaryKeyConstraint:
    return PrimaryKeyConstraint(column, "project_id")


def build_sparse_index(name: str, column: str, *extra_columns: str) -> Index:
    """Return a partial index that omits the rows where `column` is null."""
    return build_partial_index(name, f"{column} IS NOT NULL", column, "project_id", *extra_columns)


def build_time_index(
    name: str, *extra_columns: str, condition: str = TIME_INDEX_CONDITION
) -> Index:
    return build_partial_index(name, condition, "project_id", "created_at", "id", *extra_columns)


def build_list_indexes(
    name: str, *filter_columns: str, condition: str = TIME_INDEX_CONDITION
) -> tuple[Index, Index]:
    """Return the time-ordered list index for SQLite and for PostgreSQL.

    SQLite's also covers `filter_columns`, which avoids table lookups. PostgreSQL limits the size
    of an index entry, and would reject a row with long values in those columns.
    """
    covering_index = build_time_index(f"{name}_wide", *filter_columns, condition=condition)
    narrow_index = build_time_index(name, condition=condition)
    covering_index.info["dialect"], narrow_index.info["dialect"] = "sqlite", "postgresql"
    return covering_index, narrow_index


def build_partial_index(name: str, condition: str, *columns: str) -> Index:
    return Index(name, *columns, sqlite_where=text(condition), postgresql_where=text(condition))
