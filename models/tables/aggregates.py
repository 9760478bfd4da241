"""The rollup queue and the aggregate tables that reports read."""

from typing import Any

from pydantic import create_model
from sqlalchemy import PrimaryKeyConstraint
from sqlmodel import Field, SQLModel

from models.domain.analytics.aggregates import COUNTER_NAMES
from models.domain.enums import CreatorType
from models.domain.timestamps import Timestamp
from models.tables.columns import (
    bigint_column,
    build_partial_index,
    project_key_column,
    text_column,
    text_key_column,
)
from models.tables.dimensions import DimensionColumns

# Rows are clustered by primary key, so a report reads them in one range scan.
_CLUSTERED = {"sqlite_with_rowid": False}


class PendingRollup(SQLModel, table=True):
    """A record whose score or aggregates are stale. Inserted with the change that caused it."""

    __tablename__ = "pending_rollup"
    __table_args__ = _CLUSTERED

    project_id: int = project_key_column()
    feedback_id: str = text_key_column()
    enqueued_at: Timestamp = bigint_column(...)
    # The Contribution that the aggregates still hold for the record, as JSON; null if none.
    previous_contribution: str | None = text_column()


class PendingAnswerRollup(SQLModel, table=True):
    """An answer whose aggregates are stale. Its columns are like those of PendingRollup."""

    __tablename__ = "pending_answer_rollup"
    __table_args__ = _CLUSTERED

    project_id: int = project_key_column()
    answer_id: str = text_key_column()
    enqueued_at: Timestamp = bigint_column(...)
    previous_contribution: str | None = text_column()  # An AnswerContribution.


class RatedAnswer(SQLModel, table=True):
    """The number of rolled-up records in which a person rates the answer, if it is not zero."""

    __tablename__ = "rated_answer"
    __table_args__ = _CLUSTERED

    project_id: int = project_key_column()
    answer_id: str = text_key_column()
    rating_count: int = bigint_column(0)


class MetadataDictionaryEntry(SQLModel, table=True):
    """A metadata entry that has an ENTRY partition. Only hashes are stored."""

    __tablename__ = "metadata_dictionary"
    __table_args__ = _CLUSTERED

    project_id: int = project_key_column()
    key_hash: int = bigint_column(..., primary_key=True)
    value_hash: int = bigint_column(..., primary_key=True)
    mask: int = bigint_column(0)  # The entry's bit in `metadata_mask`, or 0 if it has none.


class AggregateKey(DimensionColumns):
    """The key of an aggregate row. The columns outside its grouping set are null."""

    creator_type: CreatorType | None = text_column()
    metadata_mask: int | None = bigint_column()
    project_id: int = project_key_column()
    grouping_set: int = Field(primary_key=True)
    # Both are empty in the PROJECT partition.
    metadata_key: str = text_key_column()
    metadata_value: str = text_key_column()
    day: int = Field(primary_key=True)  # A date's ordinal; 0 if the grouping set has no day.
    group_hash: int = bigint_column(..., primary_key=True)  # The dimensions are too long for a key.


_COUNTER_FIELDS: dict[str, Any] = {name: (int, bigint_column(0)) for name in COUNTER_NAMES}
_KeyAndCounters: Any = create_model("KeyAndCounters", __base__=AggregateKey, **_COUNTER_FIELDS)


class FeedbackAggregate(_KeyAndCounters, table=True):  # type: ignore[misc, call-arg]
    """The aggregate key, followed by a column for each field of Counts."""

    __tablename__ = "feedback_aggregate"
    __table_args__ = _CLUSTERED


class ReasonAggregate(AggregateKey, table=True):
    __tablename__ = "reason_aggregate"
    __table_args__ = _CLUSTERED

    reason: str = text_key_column()
    occurrence_count: int = bigint_column(0)


class RaterAggregate(AggregateKey, table=True):
    """The helpful and unhelpful votes of each rater bucket."""

    __tablename__ = "rater_aggregate"
    __table_args__ = _CLUSTERED

    rater_bucket: int = Field(primary_key=True)
    helpful: int = bigint_column(0)
    vote_count: int = bigint_column(0)


class AnswerAggregate(AggregateKey, table=True):
    """The recorded answers. They have no creator type."""

    __tablename__ = "answer_aggregate"
    __table_args__ = _CLUSTERED

    rated_count: int = bigint_column(0)
    answer_count: int = bigint_column(0)


class PassageAggregate(AggregateKey, table=True):
    __tablename__ = "passage_aggregate"
    __table_args__ = (
        PrimaryKeyConstraint(
            *("project_id", "grouping_set", "sentiment", "passage_hash"),
            *("metadata_key", "metadata_value", "day", "group_hash"),
        ),
        build_partial_index(
            "passage_ranking",
            "grouping_set = 0",
            "project_id",
            "sentiment",
            "occurrence_count",
            "passage_hash",
        ),
        _CLUSTERED,
    )

    sentiment: str = text_key_column()
    passage_hash: int = bigint_column(..., primary_key=True)
    occurrence_count: int = bigint_column(0)
