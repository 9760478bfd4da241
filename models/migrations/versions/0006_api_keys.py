"""Moves each project's private key to the api_key table, and adds `allow_public_writes`."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "api_key",
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("id", TEXT, nullable=False),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("role", TEXT, nullable=False),
        sa.Column("key_hash", TEXT, nullable=False),
        sa.Column("is_private_key", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.Column("expires_at", sa.BigInteger()),
        sa.Column("revoked_at", sa.BigInteger()),
        sa.PrimaryKeyConstraint("project_id", "id"),
    )
    op.create_index("api_key_by_hash", "api_key", ["key_hash"], unique=True)
    # A key's id is unique within its project, so the project's public id is a valid one.
    op.execute(
        "INSERT INTO api_key (project_id, id, name, role, key_hash, is_private_key, created_at)"
        " SELECT id, public_id, 'Private key', 'ADMIN', private_key_hash, true, created_at"
        " FROM project"
    )
    with op.batch_alter_table("project") as project:
        project.drop_column("private_key_hash")
        project.add_column(
            sa.Column("allow_public_writes", sa.Boolean(), nullable=False, server_default=sa.true())
        )
