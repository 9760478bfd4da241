"""Limits the stored data that one request loads, before the rows leave the database."""

from collections.abc import Sequence
from typing import Any, Self

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    LargeBinary,
    Select,
    Table,
    and_,
    bindparam,
    cast,
    func,
    literal_column,
    select,
)

from models.domain.auth.permissions import Permission
from models.domain.auth.principal import Principal
from models.domain.errors import ErrorCode, InputError
from models.domain.limits import Limits
from models.storage.transaction import Transaction

# The memory of a loaded row, without its long texts.
ROW_BYTES = 512


class LoadBudget:
    """The bytes that a request may load. Store it as `tx.cache[LoadBudget]` to share it."""

    __slots__ = ("limit", "used_bytes")

    def __init__(self, principal: Principal | None, limits: Limits) -> None:
        is_api_key = principal and principal.has_permission(Permission.CLIENT_LIMITS_BYPASS)
        self.limit = limits.max_response_bytes * (4 if is_api_key else 1)
        self.used_bytes = 0

    @classmethod
    def for_transaction(cls, tx: Transaction, principal: Principal) -> Self:
        """Return the request's shared budget, or a new one that applies to a single load."""
        return tx.cache.get(LoadBudget) or cls(principal, tx.limits)

    @property
    def is_exceeded(self) -> bool:
        return self.used_bytes > self.limit

    def get_remaining_bytes(self) -> int:
        """Return the unused bytes, or raise TOO_LARGE if the budget is already exceeded."""
        self.consume_bytes(0)
        return self.limit - self.used_bytes

    def consume_bytes(self, byte_count: int) -> None:
        self.used_bytes += byte_count
        if self.is_exceeded:
            raise self.build_error()

    def consume_rows(self, rows: Sequence[Sequence[Any]]) -> list[Sequence[Any]]:
        """Charge the result of a `build_bounded_query` query, and return its rows."""
        self.consume_bytes(int(rows[0][0]))
        return [row[1:] for row in rows] if rows[0][0] else []

    def build_error(self) -> InputError:
        return InputError(
            ErrorCode.TOO_LARGE,
            f"The response is over the limit of {self.limit:,} bytes."
            " Select fewer records or fields.",
        )


def build_bounded_query(
    dialect_name: str,
    table: Table,
    columns: Sequence[ColumnElement[Any]],
    conditions: Sequence[ColumnElement[bool]],
    long_columns: Sequence[str | ColumnElement[str]],
) -> Select[*tuple[Any, ...]]:
    """Select the total size and `columns`, or only the size if it exceeds `:max_bytes`."""
    row_size: ColumnElement[Any] = literal_column(str(ROW_BYTES))
    zero: ColumnElement[Any] = literal_column("0")
    for long_column in long_columns:
        column = table.c[long_column] if isinstance(long_column, str) else long_column
        column_size = (
            func.length(cast(column, LargeBinary))  # octet_length needs SQLite 3.43.
            if dialect_name == "sqlite"
            else func.octet_length(column)
        )
        row_size += func.coalesce(column_size, zero)
    total_size = func.coalesce(func.sum(row_size), zero).label("byte_count")
    total = select(total_size).select_from(table).where(*conditions).subquery("total")
    is_within_budget = total.c.byte_count <= bindparam("max_bytes", type_=BigInteger)
    return select(total.c.byte_count, *columns).select_from(
        total.outerjoin(table, and_(is_within_budget, *conditions))
    )
