"""The context columns that feedback and recorded answers share, besides the dimensions."""

from sqlmodel import SQLModel

from models.tables.columns import text_column


class ContextColumns(SQLModel):
    subject_id: str | None = text_column()
    overridden_prompt_ids: str | None = text_column()  # A JSON list.
    conversation_id: str | None = text_column()
    trace_id: str | None = text_column()
    # See models.domain.metadata. SQLAlchemy reserves the attribute name `metadata`.
    metadata_json: str | None = text_column()
