"""Identifies a file, and each row in it, when the rows have no ids.

A row's key is a hash of its values plus the number of equal rows above it. A file is identified by
the rows that it shares with an earlier import. Neither depends on names or line numbers, so a file
may be moved, saved again, sorted, corrected or appended to.
"""

from collections.abc import Callable, Iterable, Iterator
from hashlib import sha256
from typing import NamedTuple, TypeGuard

from models.domain.commands import BaseSubmission, Submission
from models.domain.errors import ErrorCode, InputError
from models.services.imports import repository
from models.services.imports.idempotency_keys import (
    ANY_FILE_ID,
    IdempotencyKey,
    build_sequence_key,
    get_record_id,
)
from models.services.imports.overlap import classify_specificity, is_significant_overlap
from models.services.imports.rating_keys import compute_rating_key, is_rating
from models.services.imports.row_hash import compute_values_digest
from models.services.imports.row_store import IndexEntry, RowStore
from models.services.imports.rows import Row, RowReader
from models.storage.database import Database
from models.storage.transaction import Transaction

# Row keys are hashes, so the lowest ones are a uniform sample of a file of any size.
SAMPLE_SIZE = 200


class _Overlap(NamedTuple):
    """What a file shares with an earlier import. The greatest tuple is the best match."""

    is_significant: bool  # The shared rows cannot be a coincidence.
    covers_half: bool  # At least half of the rows of one file are in the other.
    sample_match_count: int  # How many rows of this file's sample the earlier import had.
    file_id: int  # The earlier import.


class FileIndex:
    """Assigns idempotency keys to the rows without ids.

    It reads the whole file in advance only if there is an earlier import to compare it with.
    `same_file` overrides the decision whether the file is a version of one.
    """

    def __init__(
        self,
        database: Database,
        project_id: int,
        reader: RowReader,
        same_file: bool | None,
        on_progress: Callable[[int], None],
    ) -> None:
        self.is_reimport = False
        self._database = database
        self._project_id = project_id
        self._reader = reader
        self._same_file = same_file
        self._on_progress = on_progress
        self._file_id = int.from_bytes(reader.compute_digest()[:7]) + ANY_FILE_ID + 1
        self._rows_hash = sha256()
        self._last_indexed_line = 0
        self._store = RowStore()

    def close(self) -> None:
        self._store.close()

    def assign_keys(self, rows: list[Row]) -> dict[int, IdempotencyKey]:
        """Return the keys of the rows without ids, by line number. Call this in file order."""
        if not any(_is_submission_without_id(row.item) for row in rows):
            return {}
        if not self._last_indexed_line:
            self._identify_file()
        self._store.insert_entries(self._build_entries(rows))
        row_keys = self._store.list_row_keys(rows[0].line_number, rows[-1].line_number)
        return {line: IdempotencyKey(self._file_id, key) for line, key in row_keys.items()}

    def save_sequence_key(self, tx: Transaction) -> None:
        """Store a key for the rows read so far, so that a copy of them never counts as new."""
        key = build_sequence_key(self._rows_hash.hexdigest())
        if self._last_indexed_line and not repository.find_imported_rows(
            tx, self._project_id, [key]
        ):
            row = repository.IMPORTED_ROWS.new(self._project_id, *key, target_file_id=self._file_id)
            repository.insert_imported_rows(tx, [row])

    def list_later_ratings(self, item: BaseSubmission, line_number: int) -> list[IdempotencyKey]:
        """Return the keys of the same rater's ratings of the same answer on later lines."""
        row_keys = self._store.list_later_ratings(
            compute_rating_key(item), line_number, SAMPLE_SIZE
        )
        return [IdempotencyKey(self._file_id, row_key) for row_key in row_keys]

    def has_row_at(self, item: BaseSubmission, created_at: int) -> bool:
        """Return whether an indexed row has `created_at` and the item's rater and answer."""
        return self._store.has_row_at(compute_rating_key(item), created_at)

    def _build_entries(self, rows: Iterable[Row]) -> Iterator[IndexEntry]:
        for line_number, item, _ in rows:
            if line_number > self._last_indexed_line and _is_submission_without_id(item):
                self._last_indexed_line = line_number
                digest = compute_values_digest(item)
                self._rows_hash.update(digest)
                yield IndexEntry(
                    line_number,
                    # The shift keeps the hash plus an ordinal within 64 bits.
                    int.from_bytes(digest[:8], signed=True) >> 1,
                    int(classify_specificity(item)),
                    compute_rating_key(item) if isinstance(item, BaseSubmission) else None,
                    item.created_at,
                    int(is_rating(item)),
                )

    def _identify_file(self) -> None:
        """Adopt the file id of the earlier import that this file is a version of, if any."""
        with self._database.read() as tx:
            file_ids = list(repository.list_file_ids(tx, self._project_id))
        if not file_ids:
            return
        self._store.insert_entries(self._build_entries(self._reader.read_rows(self._on_progress)))
        key = build_sequence_key(self._rows_hash.hexdigest())
        with self._database.read() as tx:
            if sequence := repository.find_imported_rows(tx, self._project_id, [key]).get(key):
                self._file_id = sequence.target_file_id or self._file_id
            if self._file_id not in file_ids and self._same_file is not False:
                self._file_id = self._find_matching_file(tx, file_ids) or self._file_id
        self.is_reimport = self._file_id in file_ids

    def _find_matching_file(self, tx: Transaction, file_ids: list[int]) -> int | None:
        self._store.create_row_key_index()
        sample = self._store.list_lowest_keys(SAMPLE_SIZE)
        best = max(self._measure_overlap(tx, file_id, sample) for file_id in file_ids)
        if self._same_file:
            return best.file_id if best.covers_half or best.sample_match_count else None
        if best.covers_half and not best.is_significant:
            message = (
                "An earlier import had rows equal to some of these, and without ids or times"
                " it is not clear whether they are the same feedback. Nothing was added."
                " Pass --same-file to skip those rows, or --new-file to import them all."
            )
            raise InputError(ErrorCode.CONFLICT, message)
        return best.file_id if best.covers_half else None

    def _measure_overlap(self, tx: Transaction, file_id: int, sample: dict[int, int]) -> _Overlap:
        """Look up each file's sample in the other. A line pair is (previous, current)."""
        previous_sample = repository.list_lowest_keys(tx, self._project_id, file_id, SAMPLE_SIZE)
        retained_pairs = [
            (previous_line, current_line)
            for row_key, previous_line in previous_sample.items()
            for current_line in self._store.find_line_numbers(row_key)
        ]
        sample_keys = (IdempotencyKey(file_id, row_key) for row_key in sample)
        imported_pairs = [
            (row.line_number, sample[row.row_key])
            for row in repository.find_imported_rows(tx, self._project_id, sample_keys).values()
        ]
        shared_rows = [
            self._store.get_shared_row(*pair) for pair in {*retained_pairs, *imported_pairs}
        ]
        ratio = max(len(retained_pairs) / len(previous_sample), len(imported_pairs) / len(sample))
        covers_half = ratio >= 0.5
        is_significant = covers_half and is_significant_overlap(shared_rows, ratio)
        return _Overlap(is_significant, covers_half, len(imported_pairs), file_id)


def _is_submission_without_id(item: object) -> TypeGuard[Submission]:
    return isinstance(item, Submission) and get_record_id(item) is None
