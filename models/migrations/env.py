"""Alembic's entry point. `models.storage.migrate` passes the connection and holds the lock."""

from typing import Any

from alembic import context
from sqlmodel import SQLModel

from models.tables.search import FULL_TEXT_PREFIX  # The package registers all tables.

connection = context.config.attributes["connection"]


def is_for_current_dialect(schema_item: Any, *_: object) -> bool:
    """Exclude indexes that are declared for another dialect."""
    return schema_item.info.get("dialect") in (None, connection.dialect.name)


def is_declared_in_metadata(name: str | None, *_: object) -> bool:
    """Exclude the full-text tables and index, which the migration creates with plain SQL."""
    return not (name or "").startswith(FULL_TEXT_PREFIX)


context.configure(
    connection=connection,
    include_name=is_declared_in_metadata,
    include_object=is_for_current_dialect,
    target_metadata=SQLModel.metadata,
    render_as_batch=True,
)
context.run_migrations()
