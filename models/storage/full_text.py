"""SQLite's FTS5 tables over `search_document`. PostgreSQL maintains its GIN index by itself."""

import sqlite3
from contextlib import closing

from models.domain.errors import UnsupportedError

# Both tables use the trigram tokenizer, which finds substrings of three or more characters.
TRIGRAM_TABLE = "search_ngram_long"
# This one indexes the text with a tab around each character, so that every substring of one or
# two characters is a trigram. It stores no positions.
SHORT_TERM_TABLE = "search_ngram_short"
# The facets follow the content in the same column, since a second column enlarges every posting.
_CONTENT_EXPRESSIONS = {
    TRIGRAM_TABLE: "content || char(10) || replace(facets, ' ', '')",
    SHORT_TERM_TABLE: "interleave_tabs(content) || replace(facets, ' ', '')",
}
FTS_TABLES = tuple(_CONTENT_EXPRESSIONS)


def interleave_tabs(text: str) -> str:
    return f"\t{'\t'.join(text)}\t"


def register_functions(connection: sqlite3.Connection) -> None:
    """Register the SQL function that the delete trigger of `search_document` calls."""
    connection.create_function("interleave_tabs", 1, interleave_tabs, deterministic=True)


def require_trigram_tokenizer() -> None:
    with closing(sqlite3.connect(":memory:")) as connection:
        try:
            connection.execute("CREATE VIRTUAL TABLE probe USING fts5(content, tokenize=trigram)")
        except sqlite3.OperationalError as error:
            raise UnsupportedError(
                f"Thumbnote needs SQLite 3.34 or later with FTS5, and this Python has"
                f" {sqlite3.sqlite_version} ({error}). Use another build of Python, or PostgreSQL."
            ) from None


def build_insert_statements(condition: str) -> list[str]:
    """Return the SQL that indexes the rows of `search_document` that meet `condition`.

    FTS5 writes a segment for each statement, so an insert trigger would be several times slower.
    """
    return [
        f"INSERT INTO {table} (rowid, content)"
        f" SELECT id, {content} FROM search_document WHERE {condition} ORDER BY id"
        for table, content in _CONTENT_EXPRESSIONS.items()
    ]


def purge_deleted_terms(connection: sqlite3.Connection) -> bool:
    """Merge each FTS5 table into one segment, and return whether the database has these tables.

    A deletion only adds tombstones, so the deleted text's trigrams remain until such a merge.
    """
    if not connection.execute(f"PRAGMA table_info({TRIGRAM_TABLE})").fetchall():
        return False
    for table in FTS_TABLES:
        # "optimize" skips an index with a single segment, so temporary rows add more: FTS5
        # starts a segment whenever the rowid does not increase.
        connection.executescript(
            f"""
            BEGIN;
            INSERT INTO {table} (rowid, content) VALUES (0, '...'), (-1, '...');
            INSERT INTO {table} ({table}, rowid, content)
                VALUES ('delete', 0, '...'), ('delete', -1, '...');
            INSERT INTO {table} ({table}) VALUES ('optimize');
            COMMIT;
            """
        )
    return True
