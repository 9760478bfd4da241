"""Reads a project's rows from one table in batches, with keyset pagination."""

from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import bindparam, tuple_

from models.storage.statements import Statement
from models.storage.table_gateway import TableGateway
from models.storage.transaction import Transaction


def scan_table(
    tx: Transaction, gateway: TableGateway[Any], project_id: int, batch_size: int
) -> Iterator[Sequence[Any]]:
    """Yield batches of raw rows in primary key order."""
    key = [column for column in gateway.table.primary_key if column.name != "project_id"]
    query = gateway.build_select(project_id).order_by(*key).limit(batch_size)
    last_key = tuple_(*(bindparam(column.name) for column in key))
    next_batch_query = Statement(query.where(tuple_(*key) > last_key))
    batch = tx.fetch_prepared(Statement(query), {})
    while batch:
        yield batch
        batch = tx.fetch_prepared(
            next_batch_query, dict(zip(gateway.columns, batch[-1], strict=True))
        )
