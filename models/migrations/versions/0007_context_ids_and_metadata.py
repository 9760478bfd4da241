"""Adds the conversation id, the trace id and metadata to feedback, and the link settings."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    for column in ("conversation_id", "trace_id", "metadata_json"):
        op.add_column("feedback", sa.Column(column, TEXT))
    for name, column in (
        ("feedback_by_conversation", "conversation_id"),
        ("feedback_by_trace", "trace_id"),
    ):
        where = sa.text(f"{column} IS NOT NULL")
        columns = [column, "project_id", "created_at"]
        op.create_index(name, "feedback", columns, sqlite_where=where, postgresql_where=where)
    for column in (
        "trace_url_template",
        "subject_url_label",
        "replay_url_label",
        "trace_url_label",
    ):
        op.add_column("project", sa.Column(column, TEXT))
