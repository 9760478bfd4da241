"""Checkpoints SQLite's write-ahead log (WAL) in the background, so that commits do not stall.

Before 3.51.3, SQLite loses committed pages if a writer resets the WAL just as another connection
starts a checkpoint (the "WAL-reset bug"). Automatic checkpoints are exposed to this too, so they
are disabled, and every checkpoint runs while a second connection holds a transaction open.
SQLite's own file locks then exclude the race, also between processes:

- A write transaction blocks all other writers.
- A read transaction that uses the WAL blocks its reset.
- A read transaction that ignores the WAL, which was fully checkpointed when it began, blocks the
  checkpoint from copying pages or recording progress.
"""

import sqlite3
from contextlib import closing, suppress
from threading import Event, Lock, Thread

from sqlalchemy import Engine
from sqlalchemy.exc import SQLAlchemyError

CHECKPOINT_DELAY_SECONDS = 0.1  # A page that changes many times in this period is copied once.
MAX_WAL_FRAMES = 15_000

_BEGIN_READ = "BEGIN; PRAGMA schema_version"  # BEGIN alone takes no lock.
_BEGIN_WRITE = "BEGIN IMMEDIATE"


def checkpoint_wal(engine: Engine, *, block_writers: bool = False) -> int:
    """Copy the WAL into the database file as far as readers allow, and return its frame count."""
    # Returning a connection to the pool rolls its transaction back.
    with closing(engine.raw_connection()) as guard, engine.connect() as connection:
        guard.cursor().executescript(_BEGIN_WRITE if block_writers else _BEGIN_READ)
        frame_count: int = connection.exec_driver_sql("PRAGMA wal_checkpoint(PASSIVE)").one()[1]
    return frame_count


class Checkpointer:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._is_wal_full = False
        self._checkpoint_lock = Lock()
        self._has_commits = Event()
        self._stopping = Event()
        self._thread = Thread(target=self._run_loop, name="checkpointer", daemon=True)

    def prepare_write(self) -> None:
        """Complete the checkpoint of a full WAL, so that the next write transaction resets it.

        Under continuous writes the background thread never catches up, but it leaves few frames.
        """
        if self._thread.ident is None:
            self._thread.start()
        if self._is_wal_full:
            self._try_checkpoint(block_writers=True)

    def notify_commit(self) -> None:
        self._has_commits.set()

    def close(self) -> None:
        self._stopping.set()
        self._has_commits.set()
        if self._thread.is_alive():
            self._thread.join()

    def _run_loop(self) -> None:
        is_stopping = False
        while not is_stopping:
            self._has_commits.wait()
            self._stopping.wait(CHECKPOINT_DELAY_SECONDS)
            self._has_commits.clear()
            is_stopping = self._stopping.is_set()
            self._try_checkpoint(block_writers=False)

    def _try_checkpoint(self, *, block_writers: bool) -> None:
        # A failed checkpoint loses no data, and writes report a failing disk themselves.
        with self._checkpoint_lock, suppress(sqlite3.Error, SQLAlchemyError):
            self._is_wal_full = False
            frame_count = checkpoint_wal(self._engine, block_writers=block_writers)
            self._is_wal_full = frame_count >= MAX_WAL_FRAMES and not block_writers
