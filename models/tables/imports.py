"""The idempotency keys of imported rows."""

from sqlmodel import SQLModel

from models.tables.columns import bigint_column, project_key_column


class ImportedRow(SQLModel, table=True):
    """Stores only hashes, so it can outlive a deleted record and keep a reimport from adding it."""

    __tablename__ = "imported_row"
    __table_args__ = {"sqlite_with_rowid": False}

    project_id: int = project_key_column()
    # Identifies a file across its versions; 0 for a key that is valid in any file.
    file_id: int = bigint_column(..., primary_key=True)
    row_key: int = bigint_column(..., primary_key=True)
    # Exactly one of the following is set.
    line_number: int | None = bigint_column()
    values_hash: int | None = bigint_column()  # For a CSV row with an id, to detect changed values.
    target_file_id: int | None = bigint_column()  # For the key of a whole sequence of rows.
