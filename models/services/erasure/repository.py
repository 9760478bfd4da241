"""The queries of erasure and bulk deletion. Each reads a bounded number of rows."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from sqlalchemy import BigInteger, ColumnElement, bindparam, literal, select, tuple_
from sqlmodel import SQLModel

from models.services.search.raters import Rater
from models.storage.statements import Conditions, Statement
from models.storage.table_gateway import FEEDBACK, TableGateway
from models.storage.transaction import Transaction
from models.tables.columns import TIME_INDEX_CONDITION
from models.tables.feedback import HAS_CONTRIBUTIONS

type SortKey = Sequence[Any]  # A row's `created_at` and `id`.


def find_rows[T: SQLModel](
    tx: Transaction,
    gateway: TableGateway[T],
    project_id: int,
    column: str,
    value: object,
    limit: int,
    **other_values: object,
) -> list[T]:
    """Return up to `limit` rows whose indexed `column` equals `value`, and with `other_values`."""
    parameters = {"project_id": project_id, column: value, "limit": limit, **other_values}
    statement = _build_lookup(gateway, column, *other_values)
    return gateway.build_rows(tx.fetch_prepared(statement, parameters))


def scan_contributions(
    tx: Transaction, project_id: int, rater: Rater, after_id: str, limit: int
) -> Sequence[Sequence[Any]]:
    """Return the next records with contributions, as (id, whether any may be the rater's)."""
    query = select(FEEDBACK.c.id, rater.build_contribution_condition()).where(
        FEEDBACK.c.project_id == project_id,
        FEEDBACK.build_index_condition(HAS_CONTRIBUTIONS),
        FEEDBACK.c.id > after_id,
    )
    return tx.query(query.order_by(FEEDBACK.c.id).limit(limit))


def find_window_end(
    tx: Transaction, gateway: TableGateway[Any], project_id: int, cursor: SortKey, window_size: int
) -> SortKey | None:
    """Return the key of the row `window_size` rows after `cursor`; None if there are fewer."""
    sort_columns = gateway.c.created_at, gateway.c.id
    query = select(*sort_columns).where(
        gateway.c.project_id == project_id,
        gateway.build_index_condition(TIME_INDEX_CONDITION),
        build_after_condition(gateway, cursor),
    )
    rows = tx.query(query.order_by(*sort_columns).offset(window_size - 1).limit(1))
    return [*rows[0]] if rows else None


def list_matches[T: SQLModel](
    tx: Transaction,
    gateway: TableGateway[T],
    conditions: Conditions,
    cursor: SortKey,
    window_end: SortKey | None,
    limit: int,
) -> list[T]:
    """Return the matches after `cursor` and up to `window_end`, oldest first."""
    sort_columns = gateway.c.created_at, gateway.c.id
    query = select(gateway.table).where(*conditions, build_after_condition(gateway, cursor))
    if window_end:
        query = query.where(tuple_(*sort_columns) <= _bind_sort_key(window_end))
    return gateway.build_rows(tx.query(query.order_by(*sort_columns).limit(limit)))


def build_after_condition(gateway: TableGateway[Any], key: SortKey) -> ColumnElement[bool]:
    return tuple_(gateway.c.created_at, gateway.c.id) > _bind_sort_key(key)


@cache
def _build_lookup(gateway: TableGateway[Any], *columns: str) -> Statement:
    query = select(gateway.table).where(*gateway.build_equalities("project_id", *columns))
    return Statement(query.limit(bindparam("limit")))


def _bind_sort_key(key: SortKey) -> ColumnElement[Any]:
    return tuple_(literal(key[0], BigInteger), literal(key[1], FEEDBACK.c.id.type))
