"""The first tables."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def _where(condition: str) -> dict[str, Any]:
    return {"sqlite_where": sa.text(condition), "postgresql_where": sa.text(condition)}


def upgrade() -> None:
    op.create_table(
        "debt",
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("feedback_id", TEXT, nullable=False),
        sa.Column("since", sa.BigInteger(), nullable=False),
        sa.Column("counted", TEXT),
        sa.PrimaryKeyConstraint("project_id", "feedback_id"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "feedback",
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("id", TEXT, nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.Column("updated_at", sa.BigInteger(), nullable=False),
        sa.Column("author", TEXT, nullable=False),
        sa.Column("sentiment", TEXT),
        sa.Column("reasons", TEXT),
        sa.Column("partial_count", sa.Integer(), nullable=False),
        sa.Column("partial_positive", sa.Integer(), nullable=False),
        sa.Column("partial_negative", sa.Integer(), nullable=False),
        sa.Column("partial_neutral", sa.Integer(), nullable=False),
        sa.Column("score", sa.Integer()),
        sa.Column("score_updated_at", sa.BigInteger()),
        sa.Column("score_pending", sa.Boolean(), nullable=False),
        sa.Column("capability", TEXT),
        sa.Column("prompt_fingerprint", TEXT),
        sa.Column("model", TEXT),
        sa.Column("channel", TEXT),
        sa.Column("surface", TEXT),
        sa.Column("locale", TEXT),
        sa.Column("brand", TEXT),
        sa.Column("subject_id", TEXT),
        sa.Column("overridden_prompt_ids", TEXT),
        sa.Column("workload_id", TEXT),
        sa.Column("request_log_id", TEXT),
        sa.Column("turn_id", TEXT),
        sa.Column("cited_log_id", TEXT),
        sa.Column("provider_unique_id", TEXT),
        sa.Column("id_kinds", sa.Integer(), nullable=False),
        sa.Column("client_unique_id", TEXT),
        sa.Column("cited_workload_id", TEXT),
        sa.Column("output_hash", sa.BigInteger()),
        sa.Column("question_hash", sa.BigInteger()),
        sa.Column("creator_unique_id", TEXT),
        sa.Column("creator_type", TEXT),
        sa.Column("fingerprint_id", TEXT),
        sa.Column("rater_hash", sa.BigInteger(), nullable=False),
        sa.Column("collector", TEXT),
        sa.Column("cast_at", sa.BigInteger()),
        sa.Column("has_consent", sa.Boolean(), nullable=False),
        sa.Column("has_correction", sa.Boolean(), nullable=False),
        sa.Column("is_placeholder", sa.Boolean(), nullable=False),
        sa.Column("explanation", TEXT),
        sa.Column("explanation_folded", TEXT),
        sa.PrimaryKeyConstraint("id", "project_id"),
    )
    op.create_index(
        "feedback_by_cited_log",
        "feedback",
        ["cited_log_id", "project_id"],
        **_where("cited_log_id IS NOT NULL"),
    )
    op.create_index(
        "feedback_by_client",
        "feedback",
        ["client_unique_id", "project_id", "output_hash"],
        **_where("client_unique_id IS NOT NULL"),
    )
    op.create_index(
        "feedback_by_creator",
        "feedback",
        ["creator_unique_id", "project_id", "created_at"],
        **_where("creator_unique_id IS NOT NULL"),
    )
    op.create_index(
        "feedback_by_fingerprint",
        "feedback",
        ["fingerprint_id", "project_id", "output_hash"],
        **_where("fingerprint_id IS NOT NULL"),
    )
    op.create_index(
        "feedback_by_output",
        "feedback",
        ["output_hash", "project_id", "rater_hash", "id_kinds"],
        **_where("output_hash IS NOT NULL"),
    )
    op.create_index(
        "feedback_by_provider",
        "feedback",
        ["provider_unique_id", "project_id"],
        **_where("provider_unique_id IS NOT NULL"),
    )
    op.create_index(
        "feedback_by_subject",
        "feedback",
        ["subject_id", "project_id", "created_at"],
        **_where("subject_id IS NOT NULL"),
    )
    if op.get_bind().dialect.name == "postgresql":
        op.create_index(
            "feedback_by_time",
            "feedback",
            ["project_id", "created_at", "id"],
            **_where("id <> ''"),
        )
    if op.get_bind().dialect.name == "sqlite":
        op.create_index(
            "feedback_by_time_wide",
            "feedback",
            [
                "project_id",
                "created_at",
                "id",
                "sentiment",
                "reasons",
                "capability",
                "prompt_fingerprint",
                "model",
                "workload_id",
                "channel",
                "surface",
                "locale",
                "brand",
            ],
            **_where("id <> ''"),
        )
    op.create_index(
        "feedback_by_turn",
        "feedback",
        ["turn_id", "project_id", "rater_hash"],
        **_where("turn_id IS NOT NULL"),
    )
    op.create_index(
        "feedback_by_update",
        "feedback",
        ["project_id", "updated_at", "id", "created_at"],
        **_where("author <> ''"),
    )
    if op.get_bind().dialect.name == "postgresql":
        op.create_index(
            "feedback_highlighted",
            "feedback",
            ["project_id", "created_at", "id"],
            **_where("partial_count > 0"),
        )
    if op.get_bind().dialect.name == "sqlite":
        op.create_index(
            "feedback_highlighted_wide",
            "feedback",
            [
                "project_id",
                "created_at",
                "id",
                "capability",
                "prompt_fingerprint",
                "model",
                "workload_id",
                "channel",
                "surface",
                "locale",
                "brand",
            ],
            **_where("partial_count > 0"),
        )
    if op.get_bind().dialect.name == "postgresql":
        op.create_index(
            "feedback_mixed",
            "feedback",
            ["project_id", "created_at", "id"],
            **_where("score >= -1000 AND score < 5000"),
        )
    if op.get_bind().dialect.name == "sqlite":
        op.create_index(
            "feedback_mixed_wide",
            "feedback",
            [
                "project_id",
                "created_at",
                "id",
                "sentiment",
                "capability",
                "prompt_fingerprint",
                "model",
                "workload_id",
                "channel",
                "surface",
                "locale",
                "brand",
            ],
            **_where("score >= -1000 AND score < 5000"),
        )
    op.create_table(
        "imported_row",
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("source", sa.BigInteger(), nullable=False),
        sa.Column("row_key", sa.BigInteger(), nullable=False),
        sa.Column("line", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("project_id", "source", "row_key"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "passage_total",
        sa.Column("capability", TEXT),
        sa.Column("prompt_fingerprint", TEXT),
        sa.Column("model", TEXT),
        sa.Column("workload_id", TEXT),
        sa.Column("channel", TEXT),
        sa.Column("surface", TEXT),
        sa.Column("locale", TEXT),
        sa.Column("brand", TEXT),
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("grain", sa.Integer(), nullable=False),
        sa.Column("day", sa.Integer(), nullable=False),
        sa.Column("slice_hash", sa.BigInteger(), nullable=False),
        sa.Column("sentiment", TEXT, nullable=False),
        sa.Column("passage_hash", sa.BigInteger(), nullable=False),
        sa.Column("times", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint(
            "project_id", "grain", "sentiment", "passage_hash", "day", "slice_hash"
        ),
        sqlite_with_rowid=False,
    )
    op.create_index(
        "passage_ranking",
        "passage_total",
        ["project_id", "sentiment", "times", "passage_hash"],
        **_where("grain = 0"),
    )
    op.create_table(
        "project",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("public_id", TEXT, nullable=False),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("time_zone", TEXT, nullable=False),
        sa.Column("reasons", TEXT, nullable=False),
        sa.Column("subject_url_template", TEXT),
        sa.Column("replay_url_template", TEXT),
        sa.Column("public_key", TEXT, nullable=False),
        sa.Column("private_key_hash", TEXT, nullable=False),
        sa.Column("signing_secret", TEXT, nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("name"),
        sa.UniqueConstraint("private_key_hash"),
        sa.UniqueConstraint("public_id"),
        sa.UniqueConstraint("public_key"),
    )
    op.create_table(
        "reason_total",
        sa.Column("capability", TEXT),
        sa.Column("prompt_fingerprint", TEXT),
        sa.Column("model", TEXT),
        sa.Column("workload_id", TEXT),
        sa.Column("channel", TEXT),
        sa.Column("surface", TEXT),
        sa.Column("locale", TEXT),
        sa.Column("brand", TEXT),
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("grain", sa.Integer(), nullable=False),
        sa.Column("day", sa.Integer(), nullable=False),
        sa.Column("slice_hash", sa.BigInteger(), nullable=False),
        sa.Column("reason", TEXT, nullable=False),
        sa.Column("times", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("project_id", "grain", "day", "slice_hash", "reason"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "request_log",
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("id", TEXT, nullable=False),
        sa.Column("template_id", TEXT, nullable=False),
        sa.Column("provider_unique_id", TEXT),
        sa.Column("provider_request_id", TEXT),
        sa.Column("client_unique_id", TEXT),
        sa.Column("output_hash", sa.BigInteger()),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id", "project_id"),
    )
    op.create_index(
        "log_by_client",
        "request_log",
        ["client_unique_id", "project_id"],
        **_where("client_unique_id IS NOT NULL"),
    )
    op.create_index(
        "log_by_output",
        "request_log",
        ["output_hash", "project_id", "template_id", "client_unique_id"],
        **_where("output_hash IS NOT NULL"),
    )
    op.create_index(
        "log_by_provider",
        "request_log",
        ["provider_unique_id", "project_id"],
        **_where("provider_unique_id IS NOT NULL"),
    )
    op.create_index(
        "log_by_request",
        "request_log",
        ["provider_request_id", "project_id"],
        **_where("provider_request_id IS NOT NULL"),
    )
    op.create_index(
        "log_by_time",
        "request_log",
        ["project_id", "created_at", "id"],
        sqlite_where=sa.text("id <> ''"),
        postgresql_where=sa.text("id <> ''"),
    )
    op.create_table(
        "template",
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("id", TEXT, nullable=False),
        sa.Column("key", TEXT, nullable=False),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.Column("workload_id", TEXT),
        sa.PrimaryKeyConstraint("project_id", "id"),
        sa.UniqueConstraint("project_id", "key"),
    )
    op.create_table(
        "total",
        sa.Column("capability", TEXT),
        sa.Column("prompt_fingerprint", TEXT),
        sa.Column("model", TEXT),
        sa.Column("workload_id", TEXT),
        sa.Column("channel", TEXT),
        sa.Column("surface", TEXT),
        sa.Column("locale", TEXT),
        sa.Column("brand", TEXT),
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("grain", sa.Integer(), nullable=False),
        sa.Column("day", sa.Integer(), nullable=False),
        sa.Column("slice_hash", sa.BigInteger(), nullable=False),
        sa.Column("feedback_count", sa.BigInteger(), nullable=False),
        sa.Column("helpful", sa.BigInteger(), nullable=False),
        sa.Column("unhelpful", sa.BigInteger(), nullable=False),
        sa.Column("neutral", sa.BigInteger(), nullable=False),
        sa.Column("scored", sa.BigInteger(), nullable=False),
        sa.Column("scored_positive", sa.BigInteger(), nullable=False),
        sa.Column("scored_negative", sa.BigInteger(), nullable=False),
        sa.Column("score_sum", sa.BigInteger(), nullable=False),
        sa.Column("highlighted", sa.BigInteger(), nullable=False),
        sa.Column("partial_count", sa.BigInteger(), nullable=False),
        sa.Column("partial_positive", sa.BigInteger(), nullable=False),
        sa.Column("partial_negative", sa.BigInteger(), nullable=False),
        sa.Column("partial_neutral", sa.BigInteger(), nullable=False),
        sa.Column("matched", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("project_id", "grain", "day", "slice_hash"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "vote_marker",
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("rater_hash", sa.BigInteger(), nullable=False),
        sa.Column("turn_id", TEXT, nullable=False),
        sa.Column("author", TEXT, nullable=False),
        sa.Column("cast_at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("project_id", "rater_hash", "turn_id", "author"),
    )
    op.create_table(
        "workload",
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("id", TEXT, nullable=False),
        sa.Column("key", TEXT, nullable=False),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.Column("merged_into_id", TEXT),
        sa.PrimaryKeyConstraint("project_id", "id"),
        sa.UniqueConstraint("project_id", "key"),
    )
    op.create_table(
        "feedback_text",
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("feedback_id", TEXT, nullable=False),
        sa.Column("question", TEXT),
        sa.Column("original_output", TEXT),
        sa.Column("revised_output", TEXT),
        sa.Column("lookups", TEXT),
        sa.ForeignKeyConstraint(
            ["feedback_id", "project_id"],
            ["feedback.id", "feedback.project_id"],
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("feedback_id", "project_id"),
    )
    op.create_table(
        "partial",
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("id", TEXT, nullable=False),
        sa.Column("feedback_id", TEXT, nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.Column("updated_at", sa.BigInteger(), nullable=False),
        sa.Column("author", TEXT, nullable=False),
        sa.Column("creator_unique_id", TEXT),
        sa.Column("fingerprint_id", TEXT),
        sa.Column("sentiment", TEXT),
        sa.Column("anchor", TEXT, nullable=False),
        sa.Column("start_at", sa.Integer()),
        sa.Column("end_at", sa.Integer()),
        sa.Column("start_utf16", sa.Integer()),
        sa.Column("end_utf16", sa.Integer()),
        sa.Column("sent_start", sa.Integer()),
        sa.Column("sent_end", sa.Integer()),
        sa.Column("sent_unit", TEXT),
        sa.Column("place_hash", sa.BigInteger(), nullable=False),
        sa.Column("passage_hash", sa.BigInteger(), nullable=False),
        sa.Column("explanation", TEXT),
        sa.Column("focus_section", TEXT, nullable=False),
        sa.ForeignKeyConstraint(
            ["feedback_id", "project_id"],
            ["feedback.id", "feedback.project_id"],
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", "project_id"),
    )
    op.create_index(
        "partial_by_creator",
        "partial",
        ["creator_unique_id", "project_id"],
        **_where("creator_unique_id IS NOT NULL"),
    )
    op.create_index(
        "partial_by_fingerprint",
        "partial",
        ["fingerprint_id", "project_id"],
        **_where("fingerprint_id IS NOT NULL"),
    )
    op.create_index(
        "partial_by_parent", "partial", ["feedback_id", "project_id", "sentiment", "passage_hash"]
    )
