"""The feedback, text, partial and tombstone tables."""

from sqlalchemy import ForeignKeyConstraint, Index, false
from sqlmodel import Field, SQLModel

from models.domain.analytics.aggregates import DIMENSIONS
from models.domain.analytics.scoring import BAND_RANGES
from models.domain.enums import (
    Anchor,
    CreatorType,
    CredentialType,
    OffsetUnit,
    ScoreBand,
    Sentiment,
)
from models.domain.timestamps import Timestamp
from models.tables.columns import (
    bigint_column,
    build_list_indexes,
    build_partial_index,
    build_primary_key,
    build_sparse_index,
    build_time_index,
    project_key_column,
    text_column,
    text_key_column,
)
from models.tables.context import ContextColumns
from models.tables.dimensions import DimensionColumns

_SCOPE_COLUMNS = (*DIMENSIONS, "creator_type")
_MIXED_SCORES = BAND_RANGES[ScoreBand.MIXED]
# A query must repeat a partial index's condition verbatim to use it.
HAS_CONTRIBUTIONS = "contributed_fields IS NOT NULL"
HAS_PARTIALS = "partial_count > 0"
IS_AGENT = f"creator_type = '{CreatorType.AGENT}'"
HAS_MIXED_SCORE = f"score >= {_MIXED_SCORES.start} AND score < {_MIXED_SCORES.stop}"
UPDATE_INDEX_CONDITION = (
    "author <> ''"  # Always true, like TIME_INDEX_CONDITION and for the same reason.
)


def _build_feedback_foreign_key() -> ForeignKeyConstraint:
    return ForeignKeyConstraint(
        ["feedback_id", "project_id"], ["feedback.id", "feedback.project_id"], ondelete="CASCADE"
    )


class Feedback(ContextColumns, DimensionColumns, table=True):
    """One rater's feedback on one answer."""

    __table_args__ = (
        build_primary_key("id"),
        *build_list_indexes(
            "feedback_by_time", "sentiment", "reasons", *_SCOPE_COLUMNS, "rater_hash"
        ),
        *build_list_indexes("feedback_highlighted", *_SCOPE_COLUMNS, condition=HAS_PARTIALS),
        build_time_index("feedback_from_agents", condition=IS_AGENT),
        *build_list_indexes("feedback_mixed", "sentiment", *DIMENSIONS, condition=HAS_MIXED_SCORE),
        build_partial_index(
            "feedback_by_update",
            UPDATE_INDEX_CONDITION,
            "project_id",
            "updated_at",
            "id",
            "created_at",
        ),
        build_sparse_index("feedback_by_turn", "turn_id", "rater_hash"),
        build_sparse_index("feedback_by_output", "output_hash", "rater_hash", "answer_id_mask"),
        build_sparse_index("feedback_by_visible_text", "visible_hash", "rater_hash"),
        build_sparse_index("feedback_by_answer", "answer_id"),
        build_sparse_index("feedback_by_submitted_log", "submitted_log_id", "rater_hash"),
        build_sparse_index("feedback_by_provider", "provider_unique_id", "rater_hash"),
        build_sparse_index("feedback_by_client", "client_unique_id", "output_hash"),
        build_sparse_index("feedback_by_creator", "creator_unique_id", "created_at"),
        build_sparse_index("feedback_by_fingerprint", "fingerprint_id", "output_hash"),
        build_sparse_index("feedback_by_subject", "subject_id", "created_at"),
        build_sparse_index("feedback_by_conversation", "conversation_id", "created_at"),
        build_sparse_index("feedback_by_trace", "trace_id", "created_at"),
        build_partial_index("feedback_with_contributions", HAS_CONTRIBUTIONS, "project_id", "id"),
    )

    project_id: int = project_key_column()
    id: str = text_key_column()
    created_at: Timestamp = bigint_column(...)
    updated_at: Timestamp = bigint_column(...)
    author: CredentialType = text_column(...)

    sentiment: Sentiment | None = text_column()
    reasons: str | None = text_column()  # See pack_reasons.
    partial_count: int = 0
    partial_positive: int = 0
    partial_negative: int = 0
    partial_neutral: int = 0
    score: int | None = None
    score_updated_at: Timestamp | None = bigint_column()
    score_pending: bool = False

    # The matched log. The `submitted_` columns hold the ids that the client sent.
    request_log_id: str | None = text_column()

    turn_id: str | None = text_column()
    submitted_log_id: str | None = text_column()
    provider_unique_id: str | None = text_column()
    answer_id_mask: int = 0  # A bit for each of the three ids above that is present.
    client_unique_id: str | None = text_column()
    submitted_workload_id: str | None = text_column()
    output_hash: int | None = bigint_column()
    visible_hash: int | None = bigint_column()  # See hash_visible_text.
    question_hash: int | None = bigint_column()

    # The recorded answer that it rates. See models.services.feedback.inheritance.
    answer_id: str | None = text_column()
    answer_text_hash: int | None = bigint_column()  # The AnswerText that it inherits, if any.
    # A bit for each text that the rater submitted, and that is stored only in that AnswerText.
    shared_text_mask: int | None = None
    # JSON: for each column that holds an inherited value, the value that the rater submitted.
    submitted_values: str | None = text_column()

    creator_unique_id: str | None = text_column()
    creator_type: CreatorType | None = text_column()
    fingerprint_id: str | None = text_column()
    rater_hash: int = bigint_column(0)  # See models.domain.identity.
    collector: str | None = text_column()

    cast_at: Timestamp | None = bigint_column()
    has_consent: bool = False  # Also true once content is stored.
    has_explicit_consent: bool = Field(default=False, sa_column_kwargs={"server_default": false()})
    # Whether the texts or partials date from before a stronger author took the record over.
    has_public_content: bool = Field(default=False, sa_column_kwargs={"server_default": false()})
    # JSON: for each column that another rater's partial filled in, that rater's hashes.
    contributed_fields: str | None = text_column()
    has_correction: bool = False
    is_placeholder: bool = False
    explanation: str | None = text_column()
    explanation_folded: str | None = text_column()


class FeedbackText(SQLModel, table=True):
    """The long texts, kept out of the rows that lists scan."""

    __tablename__ = "feedback_text"
    __table_args__ = (build_primary_key("feedback_id"), _build_feedback_foreign_key())

    project_id: int = project_key_column()
    feedback_id: str = text_key_column()
    question: str | None = text_column()
    original_output: str | None = text_column()
    revised_output: str | None = text_column()
    lookups: str | None = text_column()  # JSON.


class Partial(SQLModel, table=True):
    """One rater's feedback on one passage."""

    __table_args__ = (
        build_primary_key("id"),
        _build_feedback_foreign_key(),
        Index("partial_by_parent", "feedback_id", "project_id", "sentiment", "passage_hash"),
        build_sparse_index("partial_by_creator", "creator_unique_id"),
        build_sparse_index("partial_by_fingerprint", "fingerprint_id"),
    )

    project_id: int = project_key_column()
    id: str = text_key_column()
    feedback_id: str = text_column(...)
    created_at: Timestamp = bigint_column(...)
    updated_at: Timestamp = bigint_column(...)
    author: CredentialType = text_column(...)
    creator_unique_id: str | None = text_column()
    fingerprint_id: str | None = text_column()
    sentiment: Sentiment | None = text_column()

    # Where the passage is in the parent's text, in code points and in UTF-16 units.
    anchor: Anchor | None = text_column(nullable=False)
    start_offset: int | None = None
    end_offset: int | None = None
    start_utf16: int | None = None
    end_utf16: int | None = None
    submitted_start: int | None = None
    submitted_end: int | None = None
    submitted_unit: OffsetUnit | None = text_column()
    # JSON: the columns above for the rater's own text, while they refer to a recorded answer.
    submitted_anchor: str | None = text_column()
    span_hash: int = bigint_column(0)  # Equal for partials on the same span.
    passage_hash: int = bigint_column(0)  # Equal for passages that make one hotspot.

    explanation: str | None = text_column()
    focus_section: str | None = text_column(nullable=False)


class VoteTombstone(SQLModel, table=True):
    """The castAt of a deleted vote, by which older votes are rejected as stale."""

    __tablename__ = "vote_tombstone"

    project_id: int = project_key_column()
    rater_hash: int = bigint_column(..., primary_key=True)
    turn_id: str = text_key_column()
    author: CredentialType = text_key_column()
    cast_at: Timestamp = bigint_column(...)
