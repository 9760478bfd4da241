"""Saves a file's rows in short transactions, each with its idempotency keys and rollups."""

from collections import deque
from collections.abc import Callable, Iterator
from math import ceil
from typing import Any, NamedTuple

from models.domain.auth.permissions import Permission
from models.domain.auth.principal import Principal
from models.domain.commands import Submission
from models.domain.errors import InputError
from models.domain.validation.validator import InputValidator
from models.services.auth.authorization import authorize
from models.services.imports import archive_schema, repository
from models.services.imports.batch_scheduler import BatchScheduler
from models.services.imports.file_index import FileIndex
from models.services.imports.idempotency_keys import (
    IdempotencyKey,
    build_file_independent_key,
    get_record_id,
)
from models.services.imports.restore import Restorer
from models.services.imports.restore_answers import restore_archived_answer
from models.services.imports.restore_feedback import restore_feedback
from models.services.imports.row_hash import compute_values_hash
from models.services.imports.rows import CsvRow, Row
from models.services.imports.submit import submit_row
from models.services.imports.summary import ImportSummary, RowResult, SkipReason
from models.services.maintenance.drain import drain_search_queue
from models.services.rollups.processor import ROLLUP_BATCH_SIZE, process_rollup_batch
from models.storage.database import Database
from models.storage.transaction import Transaction
from models.tables import ImportedRow

MAX_QUEUED_CHARACTERS = 5_000_000

_RESTORE_FUNCTIONS: dict[type, Callable[[Restorer, Transaction, InputValidator, Any], bool]] = {
    archive_schema.ArchivedProject: Restorer.restore_project,
    archive_schema.ArchivedWorkload: Restorer.restore_workload,
    archive_schema.ArchivedTemplate: Restorer.restore_template,
    archive_schema.ArchivedLog: Restorer.restore_log,
    archive_schema.ArchivedAnswer: restore_archived_answer,
    archive_schema.ArchivedTombstone: Restorer.restore_tombstone,
    archive_schema.ArchivedFeedback: restore_feedback,
}


class _QueuedRow(NamedTuple):
    """A row with the values that can be computed before taking the write lock."""

    row: Row
    record_id: str | None
    key: IdempotencyKey | None
    values_hash: int | None  # Only for a CSV row with an id.


class Importer:
    def __init__(
        self,
        database: Database,
        principal: Principal,
        file_index: FileIndex,
        *,
        has_concurrent_writers: bool,
        dry_run: bool,
    ) -> None:
        self._summary = ImportSummary()
        self._database = database
        self._principal = principal
        self._file_index = file_index
        self._dry_run = dry_run
        self._restorer = Restorer(principal, self._was_imported)
        self._scheduler = BatchScheduler(
            has_concurrent_writers=has_concurrent_writers and not dry_run
        )
        self._queue: deque[_QueuedRow] = deque()
        self._batch_imports: dict[IdempotencyKey, ImportedRow] = {}

    def save_rows(
        self,
        rows: Iterator[Row],
        on_row_error: Callable[[int, InputError], None],
        on_commit: Callable[[ImportSummary], None],
    ) -> ImportSummary:
        while self._fill_queue(rows):
            self._scheduler.wait_for_next_batch()
            with self._database.write() as tx:
                results = self._save_batch(tx)
            self._scheduler.end_batch()
            for line_number, result in results:
                self._summary.add_result(line_number, result)
                if isinstance(result, InputError):
                    on_row_error(line_number, result)
            on_commit(self._summary)
        if not self._dry_run:
            drain_search_queue(self._database, self._principal.project_id)
        return self._summary

    def _fill_queue(self, rows: Iterator[Row]) -> bool:
        """Queue the rows for the next batch. Return False if no row is left."""
        capacity = self._scheduler.batch_size - len(self._queue)
        character_count = sum(queued.row.character_count for queued in self._queue)
        new_rows: list[Row] = []
        while (
            len(new_rows) < capacity
            and character_count < MAX_QUEUED_CHARACTERS
            and (row := next(rows, None))
        ):
            new_rows.append(row)
            character_count += row.character_count
        keys_by_line = self._file_index.assign_keys(new_rows)
        for row in new_rows:
            record_id = get_record_id(row.item)
            key = keys_by_line.get(row.line_number) or build_file_independent_key(row.item)
            is_csv_record = record_id and isinstance(row.item, CsvRow)
            values_hash = compute_values_hash(row.item) if is_csv_record else None
            self._queue.append(_QueuedRow(row, record_id, key, values_hash))
        return bool(self._queue)

    def _save_batch(self, tx: Transaction) -> list[tuple[int, RowResult]]:
        # This locks the project row, which serializes concurrent imports.
        project_id = authorize(tx, self._principal, Permission.FEEDBACK_IMPORT).id
        self._scheduler.begin_batch(tx)
        queue = self._queue
        keys = [queued.key for queued in queue if queued.key]
        stored_imports = repository.find_imported_rows(tx, project_id, keys)
        record_ids = [
            queued.record_id
            for queued in queue
            if queued.record_id and queued.key not in stored_imports
        ]
        existing_ids = repository.find_existing_record_ids(tx, project_id, record_ids)
        self._batch_imports = {}
        results: list[tuple[int, RowResult]] = []
        while queue and (self._scheduler.has_time_remaining() or not results):
            row, record_id, key, values_hash = queue.popleft()
            result: RowResult
            if key and (previous := stored_imports.get(key) or self._batch_imports.get(key)):
                has_changed = values_hash and previous.values_hash not in (None, values_hash)
                result = SkipReason.VALUES_CHANGED if has_changed else SkipReason.DUPLICATE
            else:
                if record_id in existing_ids:
                    result = SkipReason.DUPLICATE
                else:
                    result = tx.call_catching_error(InputError, self._save_row, row)
                if key and not isinstance(result, InputError):
                    line_number = None if values_hash else row.line_number
                    self._batch_imports[key] = repository.IMPORTED_ROWS.new(
                        project_id, *key, line_number=line_number, values_hash=values_hash
                    )
            results.append((row.line_number, result))
        repository.insert_imported_rows(tx, self._batch_imports.values())
        if self._batch_imports or self._summary.imported_count:
            self._file_index.save_sequence_key(tx)
        if not self._dry_run:
            self._process_batch_rollups(tx, project_id)
        return results

    def _process_batch_rollups(self, tx: Transaction, project_id: int) -> None:
        """Roll up this batch's records while they are cached. The final drain does the rest."""
        for _ in range(ceil(len(self._batch_imports) / ROLLUP_BATCH_SIZE)):
            if not process_rollup_batch(tx, project_id):
                break

    def _save_row(self, tx: Transaction, row: Row) -> RowResult:
        if isinstance(row.item, InputError):
            return row.item
        if isinstance(row.item, Submission):
            return submit_row(tx, self._principal, row.item, row.line_number, self._file_index)
        validator = InputValidator(tx.limits)
        was_added = _RESTORE_FUNCTIONS[type(row.item)](self._restorer, tx, validator, row.item)
        return validator.warnings if was_added else SkipReason.DUPLICATE

    def _was_imported(self, tx: Transaction, key: IdempotencyKey) -> bool:
        if key in self._batch_imports:
            return True
        return bool(repository.find_imported_rows(tx, self._principal.project_id, [key]))
