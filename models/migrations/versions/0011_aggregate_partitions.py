"""Replaces the aggregate tables, and starts a rebuild in each project.

The new ones have creator types, metadata partitions, rater buckets and recorded answers.
"""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")

_DIMENSIONS = (
    *("capability", "prompt_fingerprint", "model", "workload_id"),
    *("channel", "surface", "locale", "brand", "creator_type"),
)
_FEEDBACK_COUNTERS = (
    *("feedback_count", "helpful", "unhelpful", "neutral"),
    *("scored", "scored_positive", "scored_negative", "score_sum"),
    *("highlighted", "partial_count", "partial_positive", "partial_negative", "partial_neutral"),
    "matched",
)
_GROUP_KEY = ("metadata_key", "metadata_value", "day", "group_hash")


def upgrade() -> None:
    for name in ("feedback_aggregate", "reason_aggregate", "passage_aggregate"):
        op.drop_table(name)
    _create_aggregate_tables()
    _create_clustered_table(
        "pending_answer_rollup",
        ["answer_id"],
        *_build_columns(TEXT, "answer_id"),
        *_build_columns(sa.BigInteger(), "enqueued_at"),
        sa.Column("previous_contribution", TEXT),
    )
    _create_clustered_table(
        "rated_answer",
        ["answer_id"],
        *_build_columns(TEXT, "answer_id"),
        *_build_columns(sa.BigInteger(), "rating_count"),
    )
    _create_clustered_table(
        "metadata_dictionary",
        ["key_hash", "value_hash"],
        *_build_columns(sa.BigInteger(), "key_hash", "value_hash", "mask"),
    )
    if op.get_bind().dialect.name == "sqlite":
        _replace_covering_index(
            "feedback_by_time_wide", "id <> ''", "sentiment", "reasons", *_DIMENSIONS, "rater_hash"
        )
        _replace_covering_index("feedback_highlighted_wide", "partial_count > 0", *_DIMENSIONS)

    # The rebuild also discards the stored contributions, which have the previous format.
    op.execute("DELETE FROM maintenance_task WHERE id = 'rebuild_aggregates'")
    op.execute(
        "INSERT INTO maintenance_task (project_id, id, kind, updated_at, state)"
        " SELECT id, 'rebuild_aggregates', 'rebuild_aggregates', 0, '{}' FROM project"
    )


def _create_aggregate_tables() -> None:
    counter = sa.BigInteger()
    _create_aggregate_table(
        "feedback_aggregate", _GROUP_KEY, *_build_columns(counter, *_FEEDBACK_COUNTERS)
    )
    _create_aggregate_table(
        "answer_aggregate", _GROUP_KEY, *_build_columns(counter, "rated_count", "answer_count")
    )
    _create_aggregate_table(
        "reason_aggregate",
        (*_GROUP_KEY, "reason"),
        *_build_columns(TEXT, "reason"),
        *_build_columns(counter, "occurrence_count"),
    )
    _create_aggregate_table(
        "rater_aggregate",
        (*_GROUP_KEY, "rater_bucket"),
        *_build_columns(sa.Integer(), "rater_bucket"),
        *_build_columns(counter, "helpful", "vote_count"),
    )
    _create_aggregate_table(
        "passage_aggregate",
        ("sentiment", "passage_hash", *_GROUP_KEY),
        *_build_columns(TEXT, "sentiment"),
        *_build_columns(sa.BigInteger(), "passage_hash", "occurrence_count"),
    )
    condition = sa.text("grouping_set = 0")
    op.create_index(
        "passage_ranking",
        "passage_aggregate",
        ["project_id", "sentiment", "occurrence_count", "passage_hash"],
        sqlite_where=condition,
        postgresql_where=condition,
    )


def _create_aggregate_table(name: str, key: tuple[str, ...], *columns: sa.Column[Any]) -> None:
    _create_clustered_table(
        name,
        ["grouping_set", *key],
        *(sa.Column(dimension, TEXT) for dimension in _DIMENSIONS),
        sa.Column("metadata_mask", sa.BigInteger()),
        *_build_columns(sa.Integer(), "grouping_set", "day"),
        *_build_columns(TEXT, "metadata_key", "metadata_value"),
        *_build_columns(sa.BigInteger(), "group_hash"),
        *columns,
    )


def _create_clustered_table(name: str, key: list[str], *columns: sa.Column[Any]) -> None:
    op.create_table(
        name,
        sa.Column("project_id", sa.Integer(), nullable=False),
        *columns,
        sa.PrimaryKeyConstraint("project_id", *key),
        sqlite_with_rowid=False,
    )


def _build_columns(column_type: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, column_type, nullable=False) for name in names]


def _replace_covering_index(name: str, condition: str, *columns: str) -> None:
    op.drop_index(name, "feedback")
    key = ["project_id", "created_at", "id"]
    op.create_index(name, "feedback", [*key, *columns], sqlite_where=sa.text(condition))
