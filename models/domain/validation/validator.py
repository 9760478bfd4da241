"""Validates single input values: blanks, size limits and characters that cannot be stored."""

import json
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

from models.domain import timestamps
from models.domain.commands import Context
from models.domain.dimensions import DimensionValues
from models.domain.errors import (
    ErrorCode,
    FieldRef,
    InputError,
    InputWarning,
    Message,
    WarningCode,
    build_too_large_error,
)
from models.domain.fields import get_field_specs
from models.domain.limits import Limits
from models.domain.metadata import (
    MAX_METADATA_ENTRIES,
    MAX_METADATA_KEY_LENGTH,
    MAX_METADATA_VALUE_LENGTH,
    MetadataEntry,
    serialize_metadata,
)
from models.domain.text.normalization import is_blank, normalize_locale, sanitize_text
from models.domain.timestamps import Timestamp


class InputValidator:
    """Each `clean_` method takes a value and its field's dotted path, and returns what to store.

    A blank string becomes None. Warnings accumulate in `warnings`.
    """

    __slots__ = ("limits", "warnings")

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.warnings: list[InputWarning] = []

    def add_warning(self, code: WarningCode, message: Message) -> None:
        self.warnings.append(InputWarning(code, message))

    def clean_identifier(self, value: str | None, path: str) -> str | None:
        limit = self.limits.max_identifier_length
        # Fast path: a vote has a dozen identifiers, and nearly all are valid as they are.
        if value is None or (len(value) <= limit and value.isprintable() and value.strip()):
            return value
        return self._clean_string(value, path, limit)

    def clean_note(self, value: str | None, path: str) -> str | None:
        return self._clean_string(value, path, self.limits.max_note_length)

    def clean_text(self, value: str | None, path: str) -> str | None:
        return self._clean_string(value, path, self.limits.max_text_length)

    def require_identifier(self, value: str | None, path: str) -> str:
        return require_value(self.clean_identifier(value, path), path)

    def clean_identifiers(self, values: Sequence[str], path: str) -> list[str]:
        """Return the identifiers in order, without blanks and duplicates."""
        self.validate_list_length(values, path)
        cleaned = (self.clean_identifier(value, path) for value in values)
        return list(dict.fromkeys(value for value in cleaned if value is not None))

    def validate_list_length(self, values: Sequence[object], path: str) -> None:
        if len(values) > self.limits.max_list_items:
            raise build_too_large_error(path, self.limits.max_list_items, "items")

    def validate_timestamp(self, value: Timestamp, path: str) -> Timestamp:
        if not timestamps.EARLIEST <= value < timestamps.LATEST:
            message = t"{FieldRef(path)} must be in the years 1970 to 2099."
            raise InputError(ErrorCode.INVALID, message, path)
        return value

    def clean_context(self, context: Context | None) -> dict[str, Any]:
        """Return the values that are set, by column, in stored form."""
        if context is None:
            return {}
        values = self.clean_dimensions(context, "context")
        if subject_id := self.clean_identifier(context.subject_id, "context.subject_id"):
            values["subject_id"] = subject_id
        if context.overridden_prompt_ids is not None:
            path = "context.overridden_prompt_ids"
            prompt_ids = self.clean_identifiers(context.overridden_prompt_ids, path)
            values["overridden_prompt_ids"] = _to_json(prompt_ids)
        if context.conversation_id and (
            value := self.clean_identifier(context.conversation_id, "context.conversation_id")
        ):
            values["conversation_id"] = value
        if context.trace_id and (
            value := self.clean_identifier(context.trace_id, "context.trace_id")
        ):
            values["trace_id"] = value
        if context.metadata and (
            metadata := self.clean_metadata(context.metadata, "context.metadata")
        ):
            values["metadata_json"] = serialize_metadata(metadata)
        return values

    def clean_metadata(self, entries: Sequence[MetadataEntry] | None, path: str) -> dict[str, str]:
        """Return the values by key, without the entries whose value is blank."""
        if entries and len(entries) > MAX_METADATA_ENTRIES:
            raise build_too_large_error(path, MAX_METADATA_ENTRIES, "entries")
        metadata: dict[str, str | None] = {}
        for entry in entries or ():
            key = self.require_metadata_key(entry.key, f"{path}.key")
            if key in metadata:
                message = t"{FieldRef(path)} has the key {key!r} more than once."
                raise InputError(ErrorCode.INVALID, message, path)
            metadata[key] = self._clean_string(
                entry.value, f"{path}.value", MAX_METADATA_VALUE_LENGTH
            )
        return drop_none_values(metadata)

    def require_metadata_key(self, key: str, path: str) -> str:
        key = require_value(self._clean_string(key, path, MAX_METADATA_KEY_LENGTH), path)
        if "=" in key:  # It separates the key from the value in /export and command-line options.
            message = t"{FieldRef(path)} must not contain '=', got {key!r}."
            raise InputError(ErrorCode.INVALID, message, path)
        return key

    def clean_dimensions(self, dimensions: DimensionValues, path: str) -> dict[str, Any]:
        """Return the dimensions that are set, by column, in stored form."""
        values = {}
        for spec in get_field_specs(DimensionValues):
            value = getattr(dimensions, spec.name)
            if value is not None and spec.value_type is str:
                value = self.clean_identifier(value, f"{path}.{spec.name}")
            if value is not None:
                values[spec.name] = value
        if "locale" in values:
            values["locale"] = normalize_locale(values["locale"])
        return values

    def clean_lookups(self, value: object, path: str) -> str | None:
        """Return the value as compact JSON."""
        if value is None or (isinstance(value, str) and is_blank(value)):
            return None
        try:
            serialized = _to_json(self._sanitize_json(value, path, 0, count()))
        except TypeError, ValueError:
            message = t"{FieldRef(path)} holds a value that JSON cannot represent."
            raise InputError(ErrorCode.INVALID, message, path) from None
        if len(serialized.encode()) > self.limits.max_lookups_bytes:
            raise build_too_large_error(path, self.limits.max_lookups_bytes, "bytes")
        return serialized

    def _sanitize_json(self, node: object, path: str, depth: int, items: Iterator[int]) -> object:
        """Return a copy with sanitized strings. `items` counts the nodes of the whole tree."""
        # Each node serializes to at least one byte, so a huge tree is rejected early.
        if next(items) > self.limits.max_lookups_bytes:
            raise build_too_large_error(path, self.limits.max_lookups_bytes, "bytes")
        if isinstance(node, str):
            return self._sanitize_string(node, path)
        if not isinstance(node, dict | list):
            return node
        if depth == self.limits.max_lookups_depth:
            raise build_too_large_error(path, depth, "levels of nesting")
        if isinstance(node, list):
            return [self._sanitize_json(item, path, depth + 1, items) for item in node]
        return {
            self._sanitize_string(key, path): self._sanitize_json(item, path, depth + 1, items)
            for key, item in node.items()
        }

    def _clean_string(self, value: str | None, path: str, max_length: int) -> str | None:
        if value is None:
            return None
        if len(value) > max_length:
            raise build_too_large_error(path, max_length, "characters")
        return None if is_blank(value) else self._sanitize_string(value, path)

    def _sanitize_string(self, value: str, path: str) -> str:
        sanitized = sanitize_text(value)
        if sanitized != value and all(
            warning.code != WarningCode.TEXT_REPAIRED for warning in self.warnings
        ):
            self.add_warning(
                WarningCode.TEXT_REPAIRED,
                t"NUL or a lone surrogate was replaced with U+FFFD, first in {FieldRef(path)}.",
            )
        return sanitized


def require_value(value: str | None, path: str) -> str:
    if value is None:
        raise InputError(ErrorCode.REQUIRED, t"{FieldRef(path)} is required.", path)
    return value


def drop_none_values(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def _to_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
