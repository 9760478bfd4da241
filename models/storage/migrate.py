"""Migrates a database to the latest revision, exactly once even if processes start together."""

import sqlite3
import time
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection, inspect
from sqlalchemy.exc import DBAPIError

from models.domain.errors import UnavailableError, UnsupportedError
from models.storage.database import Database
from models.storage.engines import LOCK_TIMEOUT_SECONDS

if TYPE_CHECKING:
    from alembic.config import Config

_MIGRATIONS_DIRECTORY = Path(__file__).parent.parent / "migrations"
_ADVISORY_LOCK_ID = 0x7468756D62  # "thumb"


def migrate_database(database: Database) -> None:
    # Script names start with their revision, so an up-to-date database needs no Alembic import.
    scripts = _MIGRATIONS_DIRECTORY.glob("versions/[0-9]*.py")
    revisions = sorted(path.name.partition("_")[0] for path in scripts)
    try:
        with database.engine.connect() as connection:
            if _read_revision(connection, revisions) != revisions[-1]:
                _upgrade_to_head(connection, revisions)
            if connection.dialect.name == "sqlite":
                _enable_wal(connection)
    except (DBAPIError, sqlite3.Error) as error:
        # The driver's message is safe to show: only the operator sees it, and it has no user data.
        reason = str(getattr(error, "orig", error)).partition("\n")[0].rstrip(".")
        name = database.engine.url.database
        if "readonly" in reason or "unable to open" in reason:
            reason += ". Both the file and its directory must be writable"
        raise UnavailableError(f"Cannot open the database {name}: {reason}.") from None


def build_alembic_config(connection: Connection) -> Config:
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_MIGRATIONS_DIRECTORY).replace("%", "%%"))
    return config


def _read_revision(connection: Connection, revisions: list[str]) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.exec_driver_sql("SELECT * FROM alembic_version").scalar()
    if revision is not None and revision not in revisions:
        if not (revision.isdigit() and len(revision) == len(revisions[-1])):
            raise UnsupportedError(
                "This database belongs to another program. Give Thumbnote its own."
            )
        raise UnsupportedError(
            f"This database was written by a newer release of Thumbnote (format {revision};"
            f" this release knows up to {revisions[-1]}). Upgrade Thumbnote to open it."
        )
    return revision


def _upgrade_to_head(connection: Connection, revisions: list[str]) -> None:
    from alembic import command

    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        connection.exec_driver_sql(f"BEGIN; SELECT pg_advisory_xact_lock({_ADVISORY_LOCK_ID})")
    _read_revision(
        connection, revisions
    )  # Another process may have migrated while this one waited.
    command.upgrade(build_alembic_config(connection), "head")
    connection.exec_driver_sql("COMMIT")


def _enable_wal(connection: Connection) -> None:
    """Set the persistent WAL journal mode. Retry, because this pragma ignores the busy timeout."""
    deadline = time.monotonic() + LOCK_TIMEOUT_SECONDS
    while True:
        try:
            connection.connection.cursor().execute("PRAGMA journal_mode = WAL").fetchall()
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.02)
