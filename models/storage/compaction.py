"""Removes the remains of deleted rows from a SQLite file.

`secure_delete` zeroes a row where it is stored at the time of its deletion. It misses the stale
copies that earlier B-tree rebalancing left in the unused space of other pages, the index samples
that ANALYZE keeps in sqlite_stat4, and old frames in the WAL. Only a rewrite removes them all.
"""

import logging
import random
import sqlite3
import time
from contextlib import closing
from pathlib import Path

from models.storage.engines import SQLITE_DURABILITY_PRAGMAS
from models.storage.full_text import purge_deleted_terms

log = logging.getLogger("thumbnote")

# The request is stored in the file header's user_version, which is transactional. The value is
# distinctive, so that another program's database is never rewritten.
_COMPACTION_REQUESTED = 0x7468756D  # "thum"
REQUEST_COMPACTION_SQL = f"PRAGMA user_version = {_COMPACTION_REQUESTED}"
CLEAR_COMPACTION_REQUEST_SQL = "PRAGMA user_version = 0"

# Processes that stop together can each find the file still open in another, so they retry.
_LOCK_ATTEMPTS = 8
_MAX_RETRY_SECONDS = 0.025


def compact_if_requested(path: Path) -> None:
    """Rewrite the file if a transaction requested it and no other connection has it open."""
    for _ in range(_LOCK_ATTEMPTS):
        try:
            _compact_exclusively(path)
            return
        except sqlite3.Error as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
                return  # The file is unreadable, which opening the database reports.
        time.sleep(random.uniform(0, _MAX_RETRY_SECONDS))


def delete_index_samples(connection: sqlite3.Connection) -> bool:
    """Delete the index keys that ANALYZE sampled, and return whether there were any."""
    if not connection.execute("PRAGMA table_info(sqlite_stat4)").fetchall():
        return False
    return connection.execute("DELETE FROM sqlite_stat4").rowcount > 0


def _compact_exclusively(path: Path) -> None:
    uri = f"{path.absolute().as_uri()}?mode=rw"
    with closing(sqlite3.connect(uri, uri=True, timeout=0, autocommit=True)) as connection:
        if not _is_compaction_requested(connection):
            return
        # This raises SQLITE_BUSY if another connection is open, and otherwise keeps the lock.
        connection.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN IMMEDIATE; COMMIT")
        try:
            _rewrite_file(connection)
        except sqlite3.Error as error:
            log.warning("Cannot compact %s: %s. The next clean stop retries.", path, error)


def _is_compaction_requested(connection: sqlite3.Connection) -> bool:
    return connection.execute("PRAGMA user_version").fetchall() == [(_COMPACTION_REQUESTED,)]


def _rewrite_file(connection: sqlite3.Connection) -> None:
    """Run VACUUM, which is atomic. The request is cleared last, so it survives an interruption."""
    connection.executescript(f"{SQLITE_DURABILITY_PRAGMAS} PRAGMA temp_store = FILE")
    delete_index_samples(connection)
    purge_deleted_terms(connection)
    connection.executescript(
        f"VACUUM; PRAGMA wal_checkpoint(TRUNCATE); {CLEAR_COMPACTION_REQUEST_SQL}"
    )
