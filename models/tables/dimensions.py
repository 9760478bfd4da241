"""The columns that feedback and its aggregates share."""

from sqlmodel import SQLModel

from models.domain.enums import Channel, Surface
from models.tables.columns import text_column


class DimensionColumns(SQLModel):
    """A column for each of DIMENSIONS, in its order."""

    capability: str | None = text_column()
    prompt_fingerprint: str | None = text_column()
    model: str | None = text_column()
    workload_id: str | None = text_column()
    channel: Channel | None = text_column()
    surface: Surface | None = text_column()
    locale: str | None = text_column()
    brand: str | None = text_column()
