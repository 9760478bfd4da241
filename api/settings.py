"""Settings and limits, read from THUMBNOTE_ environment variables."""

from ipaddress import ip_network
from typing import Annotated, Any, Self

from pydantic import Field, ValidationError, field_validator, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from models.domain.auth.keys import MIN_KEY_LENGTH
from models.domain.errors import UnsupportedError
from models.domain.limits import Limits
from models.storage.engines import NO_DATABASE

# A key is sent in a header, so it must be printable ASCII without spaces.
Key = Annotated[str, Field(min_length=MIN_KEY_LENGTH, max_length=255, pattern="^[!-~]+$")]


class Settings(BaseSettings, Limits):
    model_config = SettingsConfigDict(env_prefix="THUMBNOTE_", frozen=True)

    database_url: str = Field(default="sqlite:///thumbnote.db", repr=False)
    broker_url: str | None = Field(default=None, repr=False)
    public_key: Key | None = Field(default=None, repr=False)
    private_key: Key | None = Field(default=None, repr=False)
    metrics_key: Key | None = Field(default=None, repr=False)
    trusted_proxies: str | None = None
    client_timeout_seconds: float = Field(default=20, gt=0, allow_inf_nan=False)

    @property
    def has_database(self) -> bool:
        return self.database_url != NO_DATABASE

    @model_validator(mode="before")
    @classmethod
    def _strip_values(cls, values: dict[str, Any]) -> dict[str, str]:
        """Strip values and drop blank ones: an env file can leave a line ending on a path."""
        return {name: text for name, value in values.items() if (text := str(value).strip())}

    @field_validator("trusted_proxies")
    @classmethod
    def _validate_trusted_proxies(cls, value: str | None) -> str | None:
        """Require IP addresses or networks: Uvicorn accepts any text and never matches it."""
        if value is not None and value != "*":
            for item in value.split(","):
                ip_network(item.strip())
        return value

    @model_validator(mode="after")
    def _require_distinct_keys(self) -> Self:
        if self.public_key and self.public_key == self.private_key:
            raise ValueError("THUMBNOTE_PUBLIC_KEY and THUMBNOTE_PRIVATE_KEY must differ")
        return self


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        messages = (
            "".join(f"THUMBNOTE_{str(name).upper()}: " for name in detail["loc"])
            + detail["msg"].removeprefix("Value error, ")
            for detail in error.errors()
        )
        raise UnsupportedError("\n".join(messages)) from None
