"""Field declarations from which validation, SQL, GraphQL, CLI options and file columns derive."""

from dataclasses import dataclass, field, fields
from functools import cache
from types import NoneType
from typing import Any, get_args, get_origin

from pydantic.alias_generators import to_camel


@dataclass(frozen=True, slots=True)
class FieldSpec:
    name: str  # The attribute.
    column: str  # The database column, if there is one.
    value_type: Any  # Without `| None`.
    description: str
    is_public: bool  # Whether GraphQL, /export and the command line offer it.

    @property
    def api_name(self) -> str:
        return to_api_name(self.name)

    @property
    def is_list(self) -> bool:
        return get_origin(self.value_type) is list


def to_api_name(name: str) -> str:
    """Return an attribute's name in camel case: `from_` is `from`, `turn_id` is `turnId`."""
    return to_camel(name.rstrip("_"))


def declare_field(description: str, *, is_public: bool = True, column: str | None = None) -> Any:
    """Declare an optional dataclass field that `get_field_specs` reports."""
    options = {"description": description, "is_public": is_public, "column": column}
    return field(default=None, metadata=options)


@cache
def get_field_specs(declaring_class: Any) -> tuple[FieldSpec, ...]:
    """Return a spec for each field of the dataclass, in declaration order."""
    specs = []
    for dataclass_field in fields(declaring_class):
        (value_type,) = (
            member for member in get_args(dataclass_field.type) if member is not NoneType
        )
        name, options = dataclass_field.name, dict(dataclass_field.metadata)
        specs.append(FieldSpec(name, options.pop("column") or name, value_type, **options))
    return tuple(specs)
