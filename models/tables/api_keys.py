"""The API key table. It is never exported."""

from sqlalchemy import Index
from sqlmodel import SQLModel

from models.domain.auth.permissions import ApiKeyRole
from models.domain.timestamps import Timestamp
from models.tables.columns import (
    bigint_column,
    project_key_column,
    text_column,
    text_key_column,
)


class ApiKey(SQLModel, table=True):
    __tablename__ = "api_key"
    __table_args__ = (Index("api_key_by_hash", "key_hash", unique=True),)

    project_id: int = project_key_column()
    id: str = text_key_column()
    name: str = text_column(...)
    role: ApiKeyRole = text_column(...)
    key_hash: str = text_column(...)
    # The key that `project rotate private-key` and THUMBNOTE_PRIVATE_KEY replace.
    is_private_key: bool = False
    created_at: Timestamp = bigint_column(...)
    expires_at: Timestamp | None = bigint_column()
    # The row is kept, so that THUMBNOTE_PRIVATE_KEY cannot reinstate a revoked key.
    revoked_at: Timestamp | None = bigint_column()
