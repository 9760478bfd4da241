"""The answers that a back end recorded."""

from sqlalchemy import ForeignKeyConstraint, Index, PrimaryKeyConstraint
from sqlmodel import SQLModel

from models.domain.timestamps import Timestamp
from models.tables.columns import (
    bigint_column,
    build_primary_key,
    build_sparse_index,
    build_time_index,
    project_key_column,
    text_column,
    text_key_column,
)
from models.tables.context import ContextColumns
from models.tables.dimensions import DimensionColumns


class Answer(ContextColumns, DimensionColumns, table=True):
    """One version of a turn's answer. A regenerated text is another row with the same `turn_id`."""

    __table_args__ = (
        build_primary_key("id"),
        build_time_index("answer_by_time"),
        Index("answer_by_turn", "turn_id", "project_id"),
        build_sparse_index("answer_by_creator", "creator_unique_id"),
        build_sparse_index("answer_by_provider", "provider_unique_id"),
        build_sparse_index("answer_by_visible_text", "visible_hash"),
    )

    project_id: int = project_key_column()
    id: str = text_key_column()
    turn_id: str = text_column(...)
    version: int = 1  # The order of recording within the turn. It breaks ties in `created_at`.
    created_at: Timestamp = bigint_column(...)
    creator_unique_id: str | None = text_column()  # Who asked.
    provider_unique_id: str | None = text_column()
    has_consent: bool = False
    output_hash: int | None = bigint_column()
    visible_hash: int | None = bigint_column()
    text_hash: int | None = bigint_column()  # Identifies its current AnswerText, if it has one.


class AnswerText(SQLModel, table=True):
    """An answer's texts. A row is immutable, because feedback can share it as its own text.

    An update inserts another row. The previous one is deleted once no feedback refers to it.
    """

    __tablename__ = "answer_text"
    __table_args__ = (
        PrimaryKeyConstraint("answer_id", "project_id", "text_hash"),
        ForeignKeyConstraint(
            ["answer_id", "project_id"], ["answer.id", "answer.project_id"], ondelete="CASCADE"
        ),
    )

    project_id: int = project_key_column()
    answer_id: str = text_key_column()
    text_hash: int = bigint_column(..., primary_key=True)
    question: str | None = text_column()
    original_output: str | None = text_column()
    lookups: str | None = text_column()  # JSON.
