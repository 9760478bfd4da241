"""Backs up a SQLite database that may be in use."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from models.domain.errors import UnsupportedError
from models.storage.compaction import CLEAR_COMPACTION_REQUEST_SQL, delete_index_samples
from models.storage.engines import LOCK_TIMEOUT_SECONDS, SQLITE_DURABILITY_PRAGMAS
from models.storage.full_text import purge_deleted_terms
from models.storage.sqlite_path import get_existing_sqlite_path


def back_up_database(database_url: str, target: Path) -> None:
    """Copy the database to `target`. It is not migrated, so this is safe before an upgrade."""
    source = get_existing_sqlite_path(database_url)
    if source is None:
        raise UnsupportedError("This command backs up SQLite. For PostgreSQL, use pg_dump.")
    if os.path.lexists(target):
        raise UnsupportedError(f"{target} exists already. Choose another name, or remove it first.")
    try:
        # An incomplete copy must never appear under the target's name.
        with TemporaryDirectory(prefix=".thumbnote-backup-", dir=target.parent) as directory:
            temporary_path = Path(directory, "backup.db").absolute()
            temporary_path.touch(0o600)
            _copy_live_rows(source, temporary_path)
            target.touch(0o600, exist_ok=False)
            temporary_path.replace(target)
    except OSError as error:
        raise UnsupportedError(f"Cannot write {target}: {error.strerror}.") from None
    except sqlite3.Error as error:
        raise UnsupportedError(f"Cannot back up {source} to {target}: {error}.") from None


def _copy_live_rows(source: Path, target: Path) -> None:
    """Copy one snapshot without blocking writers. A page copy would include deleted rows' bytes."""
    with closing(sqlite3.connect(source, timeout=LOCK_TIMEOUT_SECONDS)) as connection:
        connection.execute("VACUUM INTO CAST(? AS TEXT)", [os.fsencode(target)])
    with closing(sqlite3.connect(target, autocommit=True)) as connection:
        connection.executescript(SQLITE_DURABILITY_PRAGMAS)
        if delete_index_samples(connection) | purge_deleted_terms(connection):
            connection.execute("VACUUM")
        # This commit also syncs the file, which VACUUM INTO does not do on every version.
        connection.execute(CLEAR_COMPACTION_REQUEST_SQL)
