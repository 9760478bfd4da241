"""Hashes a row's values, so that the row is recognized in any file format.

The hashes are stored. Any change to them makes rows that were imported before look new.
"""

import json
from dataclasses import fields
from functools import cache
from hashlib import sha256
from typing import Any

import orjson

_ORJSON_OPTIONS = orjson.OPT_PASSTHROUGH_DATACLASS | orjson.OPT_SORT_KEYS


def compute_values_digest(item: object) -> bytes:
    return sha256(_serialize_canonically(item)).digest()


def compute_values_hash(item: object) -> int:
    """Return the value for ImportedRow.compute_values_hash, which is always negative."""
    return ~int.from_bytes(compute_values_digest(item)[:7])


@cache
def _get_field_defaults(item_class: type) -> list[tuple[str, object]]:
    return [(field.name, field.default) for field in fields(item_class)]


def _get_non_default_fields(value: Any) -> object:
    """Omit default values, so that a field added in a later release changes no key."""
    return {
        name: field_value
        for name, default in _get_field_defaults(value.__class__)
        if (field_value := getattr(value, name)) is not default
    }


def _serialize_canonically(item: object) -> bytes:
    try:
        serialized = orjson.dumps(item, _get_non_default_fields, _ORJSON_OPTIONS)
    except TypeError:  # A lone surrogate, a huge number, or deep nesting.
        try:
            serialized = json.dumps(item, default=_get_non_default_fields, sort_keys=True).encode()
        except RecursionError:
            return b""  # Such deep lookups are rejected, so their key is never stored.
    return serialized.replace(rb"\r\n", rb"\n")
