"""Parses request bodies and checks their types. The domain layer validates the values."""

from enum import StrEnum
from typing import Annotated, Any

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    PlainValidator,
    ValidationError,
)
from starlette.requests import Request

from api.rest.error_handling import InvalidFieldsError
from api.server.backend import RequestContext
from api.server.json_io import parse_json_object
from api.server.request_body import read_body
from models.domain import timestamps
from models.domain.commands import OMITTED
from models.domain.metadata import MetadataEntry, convert_metadata_json
from models.domain.text.normalization import is_blank


class RequestBody(BaseModel):
    """Ignores unknown fields: clients never retry, so a rejected request loses the feedback."""

    model_config = ConfigDict(strict=True, extra="ignore")

    def get_or_omitted(self, field_name: str) -> Any:
        return getattr(self, field_name) if field_name in self.model_fields_set else OMITTED


async def parse_body[BodyT: RequestBody](
    request: Request,
    request_context: RequestContext,
    body_class: type[BodyT],
    envelope_key: str | None = None,
) -> BodyT:
    document = parse_json_object(await read_body(request, request_context))
    fields = document.get(envelope_key) if envelope_key else document
    if envelope_key and not isinstance(fields, dict):
        raise InvalidFieldsError(
            {envelope_key: [f"The fields must be in an object called {envelope_key}."]}
        )
    try:
        return body_class.model_validate(fields)
    except ValidationError as error:
        errors: dict[str, list[str]] = {}
        for detail in error.errors(include_input=False):
            field_name = ".".join(part for part in detail["loc"] if isinstance(part, str))
            message = detail["msg"].removeprefix("Value error, ")
            expects_object = detail["type"] == "model_type"  # Pydantic's message names a class.
            errors[field_name] = ["Input should be an object" if expects_object else message]
        raise InvalidFieldsError(errors) from None


def build_enum_validator(
    enum_class: type[StrEnum], *, blank_is_null: bool = True
) -> PlainValidator:
    """Return a validator that accepts the values of `enum_class`, ignoring case."""
    members_by_name = {member.lower(): member for member in enum_class}

    def parse_choice(value: object) -> StrEnum | None:
        if value is None or (blank_is_null and isinstance(value, str) and is_blank(value)):
            return None
        if isinstance(value, str) and value.lower() in members_by_name:
            return members_by_name[value.lower()]
        raise ValueError(f"Input should be one of {', '.join(members_by_name)}")

    return PlainValidator(parse_choice)


def parse_timestamp(text: Any) -> timestamps.Timestamp | None:
    try:
        is_missing = text is None or (isinstance(text, str) and is_blank(text))
        return None if is_missing else timestamps.from_iso(text)
    except TypeError, ValueError:
        raise ValueError("Input should be an ISO 8601 time") from None


MetadataField = Annotated[list[MetadataEntry], PlainValidator(convert_metadata_json)] | None
# Accepts integers, because applications pass their own primary keys as ids.
IdField = Annotated[
    str | None, BeforeValidator(lambda value: str(value) if type(value) is int else value)
]
TimestampField = Annotated[timestamps.Timestamp | None, PlainValidator(parse_timestamp)]
