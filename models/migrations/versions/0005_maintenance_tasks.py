"""Adds the table of resumable maintenance tasks."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "maintenance_task",
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("id", TEXT, nullable=False),
        sa.Column("kind", TEXT, nullable=False),
        sa.Column("updated_at", sa.BigInteger(), nullable=False),
        sa.Column("state", TEXT),
        sa.Column("result", TEXT),
        sa.PrimaryKeyConstraint("project_id", "id"),
    )
