"""Splits imported_row.line into one column per meaning, and renames source to file_id."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

# `line` held a values hash (negative), a line number, or a file id (56 bits of a SHA-256 digest).
_MAX_LINE_NUMBER = 2**31 - 1


def upgrade() -> None:
    # SQLite cannot drop a NOT NULL constraint, so the table is copied.
    op.rename_table("imported_row", "imported_row_old")
    if op.get_bind().dialect.name == "postgresql":
        op.execute("ALTER INDEX imported_row_pkey RENAME TO imported_row_old_pkey")
    op.create_table(
        "imported_row",
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("file_id", sa.BigInteger(), nullable=False),
        sa.Column("row_key", sa.BigInteger(), nullable=False),
        sa.Column("line_number", sa.BigInteger()),
        sa.Column("values_hash", sa.BigInteger()),
        sa.Column("target_file_id", sa.BigInteger()),
        sa.PrimaryKeyConstraint("project_id", "file_id", "row_key"),
        sqlite_with_rowid=False,
    )
    op.execute(
        f"""
        INSERT INTO imported_row
        SELECT project_id, source, row_key,
            CASE WHEN line BETWEEN 0 AND {_MAX_LINE_NUMBER} THEN line END,
            CASE WHEN line < 0 THEN line END,
            CASE WHEN line > {_MAX_LINE_NUMBER} THEN line END
        FROM imported_row_old
        """
    )
    op.drop_table("imported_row_old")
