"""A temporary SQLite database of a file's row hashes, which keeps memory use constant."""

import sqlite3
from collections.abc import Iterable
from typing import NamedTuple

from models.services.imports.overlap import SharedRow

_SCHEMA = """
    PRAGMA cache_size = -16384;
    CREATE TABLE rows (
        line_number INTEGER PRIMARY KEY,
        content_hash, specificity, rating_key, created_at, is_rating, row_key
    );
    CREATE INDEX by_content_hash ON rows (content_hash, row_key);
    CREATE INDEX by_rating_key ON rows (rating_key) WHERE rating_key IS NOT NULL;
"""
# row_key is content_hash plus the row's ordinal among the rows with that hash.
_INSERT_ROW = """INSERT INTO rows VALUES (
    ?1, ?2, ?3, ?4, ?5, ?6,
    1 + coalesce((SELECT max(row_key) FROM rows WHERE content_hash = ?2), ?2)
)"""


class IndexEntry(NamedTuple):
    line_number: int
    content_hash: int
    specificity: int
    rating_key: int | None
    created_at: int | None
    is_rating: int


class RowStore:
    def __init__(self) -> None:
        self._connection = sqlite3.connect("")
        self._connection.executescript(_SCHEMA)

    def close(self) -> None:
        self._connection.close()

    def insert_entries(self, entries: Iterable[IndexEntry]) -> None:
        self._connection.executemany(_INSERT_ROW, entries)

    def create_row_key_index(self) -> None:
        self._connection.execute("CREATE INDEX by_row_key ON rows (row_key)")

    def list_row_keys(self, first_line: int, last_line: int) -> dict[int, int]:
        """Return the row keys in the inclusive range, by line number."""
        query = "SELECT line_number, row_key FROM rows WHERE line_number BETWEEN ? AND ?"
        return dict(self._connection.execute(query, (first_line, last_line)))

    def list_lowest_keys(self, limit: int) -> dict[int, int]:
        """Return the line numbers of the lowest row keys, by row key."""
        query = "SELECT row_key, line_number FROM rows ORDER BY row_key LIMIT ?"
        return dict(self._connection.execute(query, (limit,)))

    def list_later_ratings(self, rating_key: int | None, line_number: int, limit: int) -> list[int]:
        """Return the row keys of the ratings with `rating_key` after `line_number`."""
        query = (
            "SELECT row_key FROM rows"
            " WHERE rating_key = ? AND line_number > ? AND is_rating LIMIT ?"
        )
        return [key for (key,) in self._connection.execute(query, (rating_key, line_number, limit))]

    def has_row_at(self, rating_key: int | None, created_at: int) -> bool:
        query = "SELECT 1 FROM rows WHERE rating_key = ? AND created_at = ?"
        return self._connection.execute(query, (rating_key, created_at)).fetchone() is not None

    def find_line_numbers(self, row_key: int) -> list[int]:
        query = "SELECT line_number FROM rows WHERE row_key = ?"
        return [line_number for (line_number,) in self._connection.execute(query, (row_key,))]

    def get_shared_row(self, previous_line: int | None, current_line: int) -> SharedRow:
        query = "SELECT content_hash, specificity FROM rows WHERE line_number = ?"
        content_hash, specificity = self._connection.execute(query, (current_line,)).fetchone()
        return SharedRow(content_hash, specificity, has_moved=previous_line != current_line)
