"""Indexes the feedback of AGENT raters."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    condition = sa.text("creator_type = 'AGENT'")
    op.create_index(
        "feedback_from_agents",
        "feedback",
        ["project_id", "created_at", "id"],
        sqlite_where=condition,
        postgresql_where=condition,
    )
