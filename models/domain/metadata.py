"""Metadata: a client's own keys and values on an answer, and its stored and input forms."""

from collections.abc import Mapping
from dataclasses import dataclass

import orjson

from models.domain.errors import build_too_large_error

MAX_METADATA_ENTRIES = 20
MAX_METADATA_KEY_LENGTH = 64
MAX_METADATA_VALUE_LENGTH = 255


@dataclass(frozen=True, slots=True)
class MetadataEntry:
    key: str
    value: str


def serialize_metadata(metadata: Mapping[str, str]) -> str | None:
    """Return the stored form: a compact JSON object with sorted keys, or None if it is empty."""
    return orjson.dumps(metadata, option=orjson.OPT_SORT_KEYS).decode() if metadata else None


def parse_metadata(stored: str | None) -> dict[str, str]:
    """Return the values of a `metadata` column by key, in key order."""
    return orjson.loads(stored) if stored else {}


def list_metadata_entries(stored: str | None) -> list[MetadataEntry]:
    return [MetadataEntry(key, value) for key, value in parse_metadata(stored).items()]


def merge_metadata(base: str | None, overrides: str | None) -> str | None:
    """Merge two stored values by key, or raise TOO_LARGE if the result has too many entries."""
    if base is None or overrides is None or base == overrides:
        return overrides or base
    merged = parse_metadata(base) | parse_metadata(overrides)
    if len(merged) > MAX_METADATA_ENTRIES:
        unit = "entries, including those already set"
        raise build_too_large_error("context.metadata", MAX_METADATA_ENTRIES, unit)
    return serialize_metadata(merged)


def parse_metadata_pair(text: str) -> MetadataEntry:
    """Parse `KEY=VALUE`, or raise ValueError."""
    key, separator, value = text.partition("=")
    if not separator:
        raise ValueError(f"{text!r} is not KEY=VALUE.")
    return MetadataEntry(key, value)


def convert_metadata_json(value: object) -> list[MetadataEntry]:
    """Convert a JSON object, or GraphQL's list of `{key, value}`, or raise ValueError."""
    if isinstance(value, dict):
        return [_build_entry(key, item) for key, item in value.items()]
    if isinstance(value, list) and all(
        isinstance(item, dict) and item.keys() == {"key", "value"} for item in value
    ):
        return [_build_entry(item["key"], item["value"]) for item in value]
    raise ValueError("must be a JSON object or a list of {key, value}")


def _build_entry(key: object, value: object) -> MetadataEntry:
    """Convert a number or a boolean to its JSON text, and null to a blank value."""
    if not isinstance(key, str):
        raise ValueError("must have strings as keys")
    if isinstance(value, bool | int | float):
        return MetadataEntry(key, str(value).lower())
    if value is None or isinstance(value, str):
        return MetadataEntry(key, value or "")
    raise ValueError("must have strings, numbers or booleans as values")
