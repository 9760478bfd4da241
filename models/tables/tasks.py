"""Maintenance tasks that did not finish in the transaction that started them."""

from sqlmodel import SQLModel

from models.domain.timestamps import Timestamp
from models.tables.columns import bigint_column, project_key_column, text_column, text_key_column


class MaintenanceTask(SQLModel, table=True):
    __tablename__ = "maintenance_task"

    project_id: int = project_key_column()
    id: str = text_key_column()
    kind: str = text_column(...)
    updated_at: Timestamp = bigint_column(...)
    # Exactly one of these JSON objects is set: the state while open, the result once finished.
    state: str | None = text_column()
    result: str | None = text_column()
