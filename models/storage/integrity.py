"""Checks the database's physical structure."""

import sqlite3

from sqlalchemy import exc, text

from models.storage.database import Database


def find_corruption(database: Database) -> list[str] | None:
    """Return the errors from SQLite's integrity check, or None on PostgreSQL, which has none."""
    if not database.is_sqlite:
        return None
    try:
        with database.read() as tx:
            messages = [message for (message,) in tx.query(text("PRAGMA integrity_check"))]
    except exc.DatabaseError as error:
        # Severe corruption aborts the check itself.
        if getattr(error.orig, "sqlite_errorcode", 0) & 0xFF != sqlite3.SQLITE_CORRUPT:
            raise
        return [str(error.orig)]
    return [line for message in messages if message != "ok" for line in message.splitlines()]
