"""Adds recorded answers, the columns by which feedback inherits them, and visible-text hashes."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
_ANSWER_TEXT_COLUMNS = (
    *("capability", "prompt_fingerprint", "model", "workload_id"),
    *("channel", "surface", "locale", "brand"),
    *("subject_id", "overridden_prompt_ids", "conversation_id", "trace_id", "metadata_json"),
    *("creator_unique_id", "provider_unique_id"),
)


def upgrade() -> None:
    _create_answer_tables()
    for table, column in (
        ("project", _build_flag_column("has_answers")),
        ("feedback", _build_flag_column("has_explicit_consent")),
        ("feedback", sa.Column("visible_hash", sa.BigInteger())),
        ("feedback", sa.Column("answer_id", TEXT)),
        ("feedback", sa.Column("answer_text_hash", sa.BigInteger())),
        ("feedback", sa.Column("shared_text_mask", sa.Integer())),
        ("feedback", sa.Column("submitted_values", TEXT)),
        ("partial", sa.Column("submitted_anchor", TEXT)),
        ("request_log", sa.Column("visible_hash", sa.BigInteger())),
    ):
        op.add_column(table, column)
    _create_sparse_index("feedback_by_answer", "feedback", "answer_id")
    _create_sparse_index("feedback_by_visible_text", "feedback", "visible_hash", "rater_hash")
    _create_sparse_index(
        "log_by_visible_text",
        "request_log",
        *("visible_hash", "author", "output_hash"),
    )
    op.execute(
        "INSERT INTO maintenance_task (project_id, id, kind, updated_at, state)"
        " SELECT id, 'backfill_visible_hashes', 'backfill_visible_hashes', 0, '{}' FROM project"
    )


def _create_answer_tables() -> None:
    op.create_table(
        "answer",
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("id", TEXT, nullable=False),
        sa.Column("turn_id", TEXT, nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        *(sa.Column(name, TEXT) for name in _ANSWER_TEXT_COLUMNS),
        sa.Column("has_consent", sa.Boolean(), nullable=False),
        sa.Column("output_hash", sa.BigInteger()),
        sa.Column("visible_hash", sa.BigInteger()),
        sa.Column("text_hash", sa.BigInteger()),
        sa.PrimaryKeyConstraint("id", "project_id"),
    )
    _create_partial_index("answer_by_time", "answer", "id <> ''", "project_id", "created_at", "id")
    op.create_index("answer_by_turn", "answer", ["turn_id", "project_id"])
    _create_sparse_index("answer_by_creator", "answer", "creator_unique_id")
    _create_sparse_index("answer_by_provider", "answer", "provider_unique_id")
    _create_sparse_index("answer_by_visible_text", "answer", "visible_hash")
    op.create_table(
        "answer_text",
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("answer_id", TEXT, nullable=False),
        sa.Column("text_hash", sa.BigInteger(), nullable=False),
        sa.Column("question", TEXT),
        sa.Column("original_output", TEXT),
        sa.Column("lookups", TEXT),
        sa.PrimaryKeyConstraint("answer_id", "project_id", "text_hash"),
        sa.ForeignKeyConstraint(
            ["answer_id", "project_id"], ["answer.id", "answer.project_id"], ondelete="CASCADE"
        ),
    )


def _build_flag_column(name: str) -> sa.Column[bool]:
    return sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false())


def _create_sparse_index(name: str, table: str, column: str, *extra_columns: str) -> None:
    _create_partial_index(
        name, table, f"{column} IS NOT NULL", column, "project_id", *extra_columns
    )


def _create_partial_index(name: str, table: str, condition: str, *columns: str) -> None:
    where = sa.text(condition)
    op.create_index(name, table, list(columns), sqlite_where=where, postgresql_where=where)
