"""Request size and rate limits."""

from pydantic import BaseModel, ConfigDict, Field, PositiveInt


class Limits(BaseModel):
    model_config = ConfigDict(frozen=True)

    max_body_bytes: PositiveInt = 16 * 1024 * 1024
    max_response_bytes: PositiveInt = 32 * 1024 * 1024  # Four times this for an API key.
    max_text_length: PositiveInt = 1_000_000
    max_note_length: PositiveInt = 10_000
    # Two identifiers of four-byte characters must fit in one PostgreSQL index entry.
    max_identifier_length: PositiveInt = Field(default=255, le=320)
    max_list_items: PositiveInt = 250
    max_lookups_bytes: PositiveInt = 256 * 1024
    max_lookups_depth: PositiveInt = Field(default=32, le=200)
    max_partials: PositiveInt = 500
    max_batch_items: PositiveInt = 1000
    max_page_size: PositiveInt = 100
    max_document_tokens: PositiveInt = 10_000
    max_document_depth: PositiveInt = 12
    max_document_aliases: PositiveInt = 50
    max_writes_per_minute: PositiveInt = 6000
    max_public_records_per_minute: PositiveInt = 300
    max_write_bytes_per_minute: PositiveInt = 20 * 1024 * 1024
