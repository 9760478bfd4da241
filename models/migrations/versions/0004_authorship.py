"""Records who wrote request logs, templates, workloads and parts of a record.

The author of an existing row is unknown. It becomes the private key, so no match changes.
"""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def _create_partial_index(name: str, table: str, columns: list[str], condition: str) -> None:
    where = sa.text(condition)
    op.create_index(name, table, columns, sqlite_where=where, postgresql_where=where)


def _replace_log_indexes() -> None:
    def create_index(name: str, column: str, *extra_columns: str, condition: str = "") -> None:
        columns = [column, "project_id", "author", *extra_columns]
        _create_partial_index(name, "request_log", columns, f"{column} IS NOT NULL{condition}")

    for name in ("log_by_output", "log_by_client", "log_by_provider", "log_by_request"):
        op.drop_index(name, "request_log")
    create_index("log_by_output", "output_hash", "template_id")
    create_index("log_by_output_and_client", "output_hash", "client_unique_id", "template_id")
    create_index("log_by_client", "client_unique_id")
    for name, column in (
        ("log_by_provider", "provider_unique_id"),
        ("log_by_request", "provider_request_id"),
    ):
        create_index(name, column, "output_hash", "created_at", "id")
        create_index(f"{name}_newest", column, "created_at", "id", condition=" AND author <> ''")


def upgrade() -> None:
    for table in ("request_log", "template", "workload"):
        op.add_column(table, sa.Column("author", TEXT, nullable=False, server_default="PRIVATE"))
    _replace_log_indexes()

    for name, column in (
        ("feedback_by_provider", "provider_unique_id"),
        ("feedback_by_submitted_log", "submitted_log_id"),
    ):
        op.drop_index(name, "feedback")
        columns = [column, "project_id", "rater_hash"]
        _create_partial_index(name, "feedback", columns, f"{column} IS NOT NULL")
    op.add_column(
        "feedback",
        sa.Column("has_public_content", sa.Boolean(), nullable=False, server_default=sa.false()),
    )
    op.add_column("feedback", sa.Column("contributed_fields", TEXT))
    _create_partial_index(
        "feedback_with_contributions",
        "feedback",
        ["project_id", "id"],
        "contributed_fields IS NOT NULL",
    )
