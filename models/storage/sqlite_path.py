"""Locates the file of an existing SQLite database."""

from pathlib import Path

from models.domain.errors import UnsupportedError
from models.storage.engines import parse_url


def get_existing_sqlite_path(database_url: str) -> Path | None:
    """Return the SQLite file's path, or None for PostgreSQL.

    Raises if the file is missing, because connecting would silently create an empty database.
    """
    url = parse_url(database_url)
    if url.get_backend_name() != "sqlite":
        return None
    path = Path(url.database or "")
    if not path.is_file():
        raise UnsupportedError(
            f"There is no database at {path.absolute()}. Set THUMBNOTE_DATABASE_URL, or create"
            " one with `thumbnote serve` or `thumbnote project create NAME`."
        )
    return path
