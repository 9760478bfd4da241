"""The search index and its queue. A record with text has a row in exactly one of these tables.

The migration adds the full-text structures over `search_document`, which differ by dialect.
"""

from typing import Any

from sqlalchemy import BigInteger, ForeignKeyConstraint, Index, Integer
from sqlmodel import Field, SQLModel

from models.domain.timestamps import Timestamp
from models.tables.columns import bigint_column, project_key_column, text_column, text_key_column

# Only an INTEGER primary key is SQLite's rowid, which FTS5 refers to.
_ROWID: Any = BigInteger().with_variant(Integer(), "sqlite")
# The prefix of the FTS5 tables, of their shadow tables and of PostgreSQL's GIN index.
FULL_TEXT_PREFIX = "search_ngram"


def _build_feedback_foreign_key() -> ForeignKeyConstraint:
    return ForeignKeyConstraint(
        ["feedback_id", "project_id"], ["feedback.id", "feedback.project_id"], ondelete="CASCADE"
    )


class SearchDocument(SQLModel, table=True):
    """The searchable text of one record. Rows are inserted and deleted, but never updated."""

    __tablename__ = "search_document"
    __table_args__ = (
        _build_feedback_foreign_key(),
        Index("search_document_by_feedback", "feedback_id", "project_id", unique=True),
    )

    # See models.services.search_index.document_ids.
    id: int = Field(primary_key=True, sa_type=_ROWID, sa_column_kwargs={"autoincrement": False})
    project_id: int
    feedback_id: str = text_column(...)
    created_at: Timestamp = bigint_column(...)  # The record's.
    facets: str = text_column(...)  # See models.services.search_index.facets.
    content: str = text_column(...)  # The folded texts, one on each line.


class PendingDocument(SQLModel, table=True):
    """A record that is not in the index. A search reads its texts directly."""

    __tablename__ = "pending_document"
    __table_args__ = (_build_feedback_foreign_key(), {"sqlite_with_rowid": False})

    project_id: int = project_key_column()
    feedback_id: str = text_key_column()
    is_oversized: bool = False  # The indexer skips the record until it changes.
