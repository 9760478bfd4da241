"""The project table. A project is the tenant."""

from sqlmodel import Field, SQLModel

from models.domain.timestamps import Timestamp
from models.tables.columns import bigint_column, text_column


class Project(SQLModel, table=True):
    id: int = Field(primary_key=True, sa_column_kwargs={"autoincrement": False})
    public_id: str = text_column(..., unique=True)
    name: str = text_column(..., unique=True)
    time_zone: str = text_column("UTC")
    reasons: str = text_column(...)  # A ReasonCatalog as JSON.
    subject_url_template: str | None = text_column()
    replay_url_template: str | None = text_column()
    trace_url_template: str | None = text_column()
    # Null stands for the default label.
    subject_url_label: str | None = text_column()
    replay_url_label: str | None = text_column()
    trace_url_label: str | None = text_column()
    public_key: str = text_column(..., unique=True)
    allow_public_writes: bool = True
    has_answers: bool = False  # Set by the first recorded answer. Until then, votes look for none.
    signing_secret: str = text_column(...)
    created_at: Timestamp = bigint_column(...)
