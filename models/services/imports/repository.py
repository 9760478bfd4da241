"""The importer's queries on the project database."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter
from typing import Any

from sqlalchemy import func, select, text

from models.services.imports.idempotency_keys import ANY_FILE_ID, IdempotencyKey
from models.storage.project_tables import PROJECT_TABLES
from models.storage.statements import Statement, in_json_array
from models.storage.table_gateway import FEEDBACK, PROJECTS, WORKLOADS, TableGateway
from models.storage.table_scan import scan_table
from models.storage.transaction import Transaction
from models.tables import ImportedRow, Workload

IMPORTED_ROWS = TableGateway(ImportedRow)

_COPY_BATCH_SIZE = 100  # Small, because a row may hold megabytes.
# The keys are one parameter, or the driver would cache a large statement for each key count.
_SELECT_IMPORTED_ROWS = Statement(
    select(IMPORTED_ROWS.table).where(
        *IMPORTED_ROWS.build_equalities("project_id", "file_id"),
        in_json_array(IMPORTED_ROWS.c.row_key, "keys"),
    )
)
_SELECT_RATING_TIMESTAMPS = Statement(
    select(FEEDBACK.c.updated_at, FEEDBACK.c.cast_at).where(
        *FEEDBACK.build_equalities("project_id", "turn_id", "rater_hash"),
        FEEDBACK.c.sentiment.is_not(None),
    )
)


def find_imported_rows(
    tx: Transaction, project_id: int, keys: Iterable[IdempotencyKey]
) -> dict[IdempotencyKey, ImportedRow]:
    """Return the stored row of each key that has one."""
    row_keys_by_file = defaultdict(list)
    for file_id, row_key in keys:
        row_keys_by_file[file_id].append(row_key)
    imported_rows = {}
    for file_id, row_keys in row_keys_by_file.items():
        parameters = {"project_id": project_id, "file_id": file_id, "keys": json.dumps(row_keys)}
        for row in IMPORTED_ROWS.build_rows(tx.fetch_prepared(_SELECT_IMPORTED_ROWS, parameters)):
            imported_rows[IdempotencyKey(file_id, row.row_key)] = row
    return imported_rows


def insert_imported_rows(tx: Transaction, rows: Iterable[ImportedRow]) -> None:
    IMPORTED_ROWS.insert(tx, *sorted(rows, key=attrgetter("file_id", "row_key")))


def list_file_ids(tx: Transaction, project_id: int) -> Iterator[int]:
    """Yield the ids of imported files by a loose index scan; DISTINCT would read every row."""
    columns, file_id = IMPORTED_ROWS.c, ANY_FILE_ID
    query = select(func.min(columns.file_id)).where(columns.project_id == project_id)
    while file_id := tx.query(query.where(columns.file_id > file_id))[0][0]:
        yield file_id


def list_lowest_keys(tx: Transaction, project_id: int, file_id: int, limit: int) -> dict[int, int]:
    """Return the line numbers of an imported file's lowest row keys, by row key."""
    columns = IMPORTED_ROWS.c
    query = select(columns.row_key, columns.line_number).where(
        columns.project_id == project_id, columns.file_id == file_id
    )
    return {row[0]: row[1] for row in tx.query(query.order_by(columns.row_key).limit(limit))}


def find_existing_record_ids(tx: Transaction, project_id: int, record_ids: list[str]) -> set[str]:
    return {record.id for record in FEEDBACK.find_in(tx, project_id, "id", record_ids)}


def find_rating_timestamps(
    tx: Transaction, project_id: int, turn_id: str | None, rater_hash: int
) -> Sequence[Sequence[Any]]:
    """Return (updated_at, cast_at) of the rater's rated records on the turn."""
    parameters = {"project_id": project_id, "turn_id": turn_id, "rater_hash": rater_hash}
    return tx.fetch_prepared(_SELECT_RATING_TIMESTAMPS, parameters, lookup_keys=[turn_id])


def find_workload_by_key(tx: Transaction, project_id: int, key: str) -> Workload | None:
    return WORKLOADS.find(tx, project_id=project_id, key=key)


def read_data_version(tx: Transaction) -> int:
    """Return SQLite's counter that changes when another connection commits."""
    version: int = tx.query(text("PRAGMA data_version"))[0][0]
    return version


def copy_project(source: Transaction, target: Transaction, project_id: int) -> None:
    """Copy the project and those of its rows that an import reads."""
    PROJECTS.insert(target, *PROJECTS.find_all(source, id=project_id))
    for gateway in (
        TableGateway(table.model) for table in PROJECT_TABLES if table.is_read_by_import
    ):
        for batch in scan_table(source, gateway, project_id, _COPY_BATCH_SIZE):
            gateway.insert(target, *gateway.build_rows(batch))
