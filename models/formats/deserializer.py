"""Builds commands and archive records from JSON objects and CSV rows with Pydantic."""

from collections.abc import Callable
from dataclasses import MISSING, fields, is_dataclass
from typing import (
    Annotated,
    Any,
    NotRequired,
    TypedDict,
    Union,
    get_args,
    get_origin,
    get_type_hints,
)

from pydantic import (
    AfterValidator,
    BeforeValidator,
    PlainValidator,
    TypeAdapter,
    ValidationError,
)

from models.domain.commands import OMITTED, Omitted
from models.domain.enums import OffsetUnit, Rating, Sentiment
from models.domain.errors import ErrorCode, FieldRef, InputError
from models.domain.fields import to_api_name
from models.domain.metadata import MetadataEntry, convert_metadata_json
from models.domain.text.anchoring import SubmittedRange
from models.domain.timestamps import Timestamp
from models.formats import value_parsers
from models.formats.value_parsers import FileValueParser, normalize_name
from models.services.imports.archive_schema import Hash

_MAX_QUOTED_CHARACTERS = 60
# Defaults that the GraphQL schema declares and the dataclass does not.
_INPUT_DEFAULTS: dict[type, dict[str, object]] = {SubmittedRange: {"unit": OffsetUnit.UTF16}}


class Deserializer:
    """Validates a dataclass's fields as a TypedDict, with the value parser for each field type.

    The dataclass is then called with the supplied fields only, because row hashes omit defaults.
    """

    def __init__(self, file_parser: FileValueParser) -> None:
        self._like_annotation = Annotated[bool, PlainValidator(file_parser.parse_like)]
        self._parsers: dict[object, Callable[[object], object]] = {
            str: value_parsers.parse_text,
            int: value_parsers.parse_int32,
            bool: value_parsers.parse_boolean,
            Hash: value_parsers.parse_hash,
            Timestamp: file_parser.parse_timestamp,
            Sentiment: file_parser.parse_sentiment,
            Rating: file_parser.parse_rating,
        }
        self._adapters: dict[type, TypeAdapter[Any]] = {}

    def deserialize_object[T](self, target_class: type[T], value: object) -> T:
        """Return `value` as an instance of the dataclass, or raise InputError."""
        if target_class not in self._adapters:
            self._adapters[target_class] = TypeAdapter(self._build_annotation(target_class))
        try:
            instance: T = self._adapters[target_class].validator.validate_python(value)
        except ValidationError as error:
            raise _convert_validation_error(error) from None
        except RecursionError:
            raise InputError(ErrorCode.TOO_LARGE, "The row is nested too deeply.") from None
        return instance

    def _build_annotation(self, hint: Any) -> Any:
        if hint is object:
            return Any
        if get_origin(hint) is Union:
            (value_type,) = set(get_args(hint)) - {type(None), Omitted}
            return self._build_annotation(value_type)
        if hint == list[MetadataEntry]:
            return Annotated[Any, PlainValidator(convert_metadata_json)]
        if get_origin(hint) is list:
            item_annotation = self._build_annotation(get_args(hint)[0])
            return Annotated[list.__class_getitem__(item_annotation), BeforeValidator(_ensure_list)]
        if is_dataclass(hint):
            return self._build_dataclass_annotation(hint)
        parser = self._parsers.get(hint) or value_parsers.build_enum_parser(hint)
        return Annotated[Any, PlainValidator(parser)]

    def _build_dataclass_annotation(self, target_class: Any) -> Any:
        hints = get_type_hints(target_class)
        defaults = _INPUT_DEFAULTS.get(target_class, {})
        annotations: dict[str, Any] = {}
        for field in fields(target_class):
            annotation: Any = self._build_annotation(hints[field.name])
            if field.name == "like":
                annotation = self._like_annotation
            if field.default is OMITTED:
                annotation |= None
            is_required = field.default is MISSING and field.name not in defaults
            annotations[field.name] = annotation if is_required else NotRequired[annotation]
        typed_dict = TypedDict(target_class.__name__, annotations)  # type: ignore[misc]
        return Annotated[
            typed_dict,
            BeforeValidator(_build_key_normalizer(target_class)),
            AfterValidator(lambda values: target_class(**defaults | values)),
        ]


def quote_value(value: object) -> str:
    """Return the repr of `value`, truncated for use in a message."""
    text = repr(value)
    return text if len(text) <= _MAX_QUOTED_CHARACTERS else f"{text[:_MAX_QUOTED_CHARACTERS]}…"


def _ensure_list(value: object) -> object:
    """Wrap a single value in a list, as GraphQL input coercion does."""
    return value if isinstance(value, list) else [value]


def _build_key_normalizer(target_class: Any) -> Callable[[object], dict[str, object]]:
    """Return a function that renames an object's keys to field names and drops blank values."""
    names_by_key = {
        key: field.name
        for field in fields(target_class)
        for key in (to_api_name(field.name), normalize_name(field.name))
    }
    nullable_names = {field.name for field in fields(target_class) if field.default is OMITTED}

    def normalize_keys(value: object) -> dict[str, object]:
        if not isinstance(value, dict):
            raise ValueError("must be an object")
        values: dict[str, object] = {}
        for key, item in value.items():
            name = names_by_key.get(key) or names_by_key.get(normalize_name(key))
            if name is None:
                raise InputError(ErrorCode.INVALID, f"There is no field {quote_value(key)}.")
            if name in values:
                raise InputError(ErrorCode.INVALID, t"{FieldRef(name)} is given twice.", name)
            if item is None:
                if name in nullable_names:
                    values[name] = None
            elif type(item) is not str or (item and not item.isspace()):
                values[name] = item
        return values

    return normalize_keys


def _convert_validation_error(error: ValidationError) -> InputError:
    details = error.errors()[0]
    path = ".".join(map(str, details["loc"]))
    if details["type"] == "missing":
        return InputError(ErrorCode.REQUIRED, t"{FieldRef(path)} is required.", path)
    reason = details.get("ctx", {}).get("error") or f"is invalid: {details['msg']}"
    if not path:
        return InputError(ErrorCode.INVALID, f"The row {reason}.")
    message = t"{FieldRef(path)} {quote_value(details['input'])} {reason}."
    return InputError(ErrorCode.INVALID, message, path)
