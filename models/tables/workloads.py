"""Request logs, and the templates and workloads that they belong to."""

from typing import Any

from sqlalchemy import Index, UniqueConstraint
from sqlmodel import SQLModel

from models.domain.enums import CredentialType
from models.domain.timestamps import Timestamp
from models.tables.columns import (
    bigint_column,
    build_partial_index,
    build_primary_key,
    build_sparse_index,
    build_time_index,
    project_key_column,
    text_column,
    text_key_column,
)

# Not null, so that a query can iterate over the templates of an output in index order.
NO_TEMPLATE = "-"
# Always true. It keeps a query for one output from filtering the index that is ordered by time.
NEWEST_LOG_INDEX_CONDITION = "author <> ''"


def _build_provider_indexes(name: str, column: str) -> tuple[Index, Index]:
    """Return indexes that find an id's newest log, with a given output and with any."""
    condition = f"{column} IS NOT NULL AND {NEWEST_LOG_INDEX_CONDITION}"
    return (
        build_sparse_index(name, column, "author", "output_hash", "created_at", "id"),
        build_partial_index(
            f"{name}_newest", condition, column, "project_id", "author", "created_at", "id"
        ),
    )


def _author_column() -> Any:
    default = CredentialType.API_KEY
    return text_column(default, sa_column_kwargs={"server_default": default.value})


class KeyedEntity(SQLModel):
    """The base of rows that have a client-chosen key."""

    project_id: int = project_key_column()
    id: str = text_key_column()
    key: str = text_column(...)
    name: str = text_column(...)
    created_at: Timestamp = bigint_column(...)
    author: CredentialType = _author_column()


class Workload(KeyedEntity, table=True):
    __table_args__ = (UniqueConstraint("project_id", "key"),)

    merged_into_id: str | None = text_column()  # The final destination of a merge chain.


class Template(KeyedEntity, table=True):
    __table_args__ = (UniqueConstraint("project_id", "key"),)

    workload_id: str | None = text_column()


class RequestLog(SQLModel, table=True):
    """One call to a model: its ids and a hash of its output, never prompts or headers."""

    __tablename__ = "request_log"
    __table_args__ = (
        build_primary_key("id"),
        build_time_index("log_by_time"),
        *_build_provider_indexes("log_by_provider", "provider_unique_id"),
        *_build_provider_indexes("log_by_request", "provider_request_id"),
        build_sparse_index("log_by_output", "output_hash", "author", "template_id"),
        build_sparse_index(
            "log_by_output_and_client", "output_hash", "author", "client_unique_id", "template_id"
        ),
        build_sparse_index("log_by_visible_text", "visible_hash", "author", "output_hash"),
        build_sparse_index("log_by_client", "client_unique_id", "author"),
    )

    project_id: int = project_key_column()
    id: str = text_key_column()
    template_id: str = text_column(NO_TEMPLATE)
    provider_unique_id: str | None = text_column()
    provider_request_id: str | None = text_column()
    client_unique_id: str | None = text_column()
    output_hash: int | None = bigint_column()
    visible_hash: int | None = bigint_column()  # See hash_visible_text.
    created_at: Timestamp = bigint_column(...)
    author: CredentialType = _author_column()
