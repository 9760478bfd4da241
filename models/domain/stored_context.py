"""Converts a context from its stored form: the columns that `clean_context` returns."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from models.domain.commands import Context
from models.domain.fields import FieldSpec, get_field_specs
from models.domain.metadata import list_metadata_entries

CONTEXT_COLUMNS = tuple(spec.column for spec in get_field_specs(Context))


def read_context_columns(row: object) -> dict[str, Any]:
    """Return the context values that a feedback or answer row has, by column."""
    return {
        column: value for column in CONTEXT_COLUMNS if (value := getattr(row, column)) is not None
    }


def build_context(row: Any) -> Context:
    """Return the context of a feedback or answer row. An unset list is empty."""
    values = {spec.name: getattr(row, spec.column) for spec in get_field_specs(Context)}
    values["overridden_prompt_ids"] = json.loads(row.overridden_prompt_ids or "[]")
    values["metadata"] = list_metadata_entries(row.metadata_json)
    return Context(**values)


def serialize_context(
    columns: Mapping[str, Any], specs: Iterable[FieldSpec] = get_field_specs(Context)
) -> dict[str, Any]:
    """Return the values that are set as JSON values by API name. Metadata is an object."""
    return {
        spec.api_name: json.loads(value) if spec.is_list else value
        for spec in specs
        if (value := columns.get(spec.column)) is not None
    }
