"""Limits how long an import holds the write lock, and pauses between its batches."""

import time
from pathlib import Path

from models.services.imports.repository import read_data_version
from models.storage.engines import parse_url
from models.storage.transaction import Transaction

# A writer polls for SQLite's lock with increasing backoff. Each pair is (maximum batch duration,
# pause) in seconds: the pause is long enough to include one poll.
_PAUSES_BY_DURATION = ((0.008, 0.006), (0.125, 0.027), (0.225, 0.052), (float("inf"), 0.102))
# A batch saves rows, processes their rollups and commits.
_SHARED_BATCH_SECONDS = 0.1  # With concurrent writers. Any longer would double the pause.
_MIN_SAVE_SECONDS = 0.03  # So that a slow commit does not shrink a batch to one row.
_EXCLUSIVE_SAVE_SECONDS = 0.7  # Without concurrent writers.


def has_concurrent_connections(database_url: str) -> bool:
    """Return whether another process may be using the database. Call this before opening it.

    SQLite's write-ahead log exists only while a connection is open.
    """
    url = parse_url(database_url)
    return url.get_backend_name() != "sqlite" or Path(f"{url.database}-wal").exists()


class BatchScheduler:
    """Schedules long batches, or short ones with pauses once there are concurrent writers."""

    def __init__(self, *, has_concurrent_writers: bool) -> None:
        self._has_concurrent_writers = has_concurrent_writers
        self._data_version: int | None = None
        self._writers_poll = False
        self._started_at = self._next_batch_at = self._save_seconds = 0.0
        self._shared_save_seconds = _MIN_SAVE_SECONDS

    @property
    def batch_size(self) -> int:
        """The number of rows to queue for a batch."""
        return 1500 if self._has_concurrent_writers else 4000

    def has_time_remaining(self) -> bool:
        self._save_seconds = time.monotonic() - self._started_at
        return self._save_seconds < (
            self._shared_save_seconds if self._has_concurrent_writers else _EXCLUSIVE_SAVE_SECONDS
        )

    def wait_for_next_batch(self) -> None:
        time.sleep(max(self._next_batch_at - time.monotonic(), 0))

    def begin_batch(self, tx: Transaction) -> None:
        self._started_at = time.monotonic()
        self._writers_poll = tx.dialect.name == "sqlite"  # PostgreSQL's writers queue.
        if self._writers_poll and not self._has_concurrent_writers:
            version = read_data_version(tx)
            self._has_concurrent_writers = self._data_version not in (None, version)
            self._data_version = version

    def end_batch(self) -> None:
        ended_at = time.monotonic()
        lock_seconds = ended_at - self._started_at
        self._shared_save_seconds = max(
            _SHARED_BATCH_SECONDS * self._save_seconds / lock_seconds, _MIN_SAVE_SECONDS
        )
        if self._has_concurrent_writers and self._writers_poll:
            self._next_batch_at = ended_at + next(
                pause for max_seconds, pause in _PAUSES_BY_DURATION if lock_seconds < max_seconds
            )
