"""Command-line options derived from the fields of Scope and FeedbackFilter."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import date
from enum import StrEnum
from functools import wraps
from inspect import Parameter, signature
from typing import Annotated, Any, get_args

import typer

from models.domain import timestamps
from models.domain.commands import FeedbackFilter, Scope
from models.domain.dimensions import Dimension, DimensionValues
from models.domain.fields import FieldSpec, get_field_specs
from models.domain.metadata import MetadataEntry, parse_metadata_pair

type Command = Callable[..., None]

_DIMENSION_SPECS = get_field_specs(DimensionValues)


def _get_option_name(spec: FieldSpec) -> str:
    name = spec.name.rstrip("_").replace("_", "-")
    return name.removesuffix("s") if spec.is_list else name  # One value each: --sentiment.


def _get_item_type(spec: FieldSpec) -> Any:
    return get_args(spec.value_type)[0] if spec.is_list else spec.value_type


# The help lists the date range and the workload before the dimensions.
_SCOPE_SPECS = {
    _get_option_name(spec): spec
    for spec in sorted(get_field_specs(Scope), key=lambda spec: spec in _DIMENSION_SPECS)
    if spec.is_public
}


def with_scope_options(command: Command) -> Command:
    """Replace the command's `scope` parameter with one option per Scope field."""
    options = [_build_scope_option(spec) for spec in _SCOPE_SPECS.values()]
    return _expand_parameter(command, "scope", Scope, options)


def with_filter_options(command: Command) -> Command:
    """Replace the command's `feedback_filter` parameter with one option per public filter."""
    specs = get_field_specs(FeedbackFilter)
    options = [_build_filter_option(spec) for spec in specs if spec.is_public]
    return _expand_parameter(command, "feedback_filter", FeedbackFilter, options)


def parse_scope_override(text: str) -> tuple[str, Any]:
    """Parse `OPTION=VALUE` into a Scope field name and value. An empty value clears the field."""
    name, separator, value = text.partition("=")
    if not separator or name not in _SCOPE_SPECS:
        message = f"{text!r} is not OPTION=VALUE with one of: {', '.join(_SCOPE_SPECS)}."
        raise typer.BadParameter(message)
    spec = _SCOPE_SPECS[name]
    if not value:
        return spec.name, None
    item = _parse_scope_value(spec, value)
    return spec.name, [item] if spec.is_list else item


def apply_scope_overrides(scope: Scope, overrides: Iterable[tuple[str, Any]]) -> Scope:
    """Apply the results of `parse_scope_override`.

    A metadata entry replaces only its own key. Repeated values of another list accumulate.
    """
    overridden_names = set()
    for name, value in overrides:
        scope = _clear_conflicting_conditions(scope, name, value) if value else scope
        if name == "metadata" and value:
            (entry,) = value
            others = [other for other in scope.metadata or () if other.key != entry.key]
            scope = replace(scope, metadata=[*others, entry] if entry.value else others)
        else:
            is_repeated = isinstance(value, list) and name in overridden_names
            new_value: Any = [*(getattr(scope, name) or ()), *value] if is_repeated else value
            scope = replace(scope, **{name: new_value})
        overridden_names.add(name)
    return scope


def _clear_conflicting_conditions(scope: Scope, name: str, value: Any) -> Scope:
    """Remove the conditions that no record could meet together with the override."""
    if name == "missing":
        field_name = "creator_types" if value == [Dimension.CREATOR_TYPE] else value[0].value
        return replace(scope, **dict.fromkeys([field_name]))
    if name == "missing_metadata" and scope.metadata:
        return replace(scope, metadata=[item for item in scope.metadata if item.key not in value])
    if name == "metadata" and value[0].value and scope.missing_metadata:
        keys = [key for key in scope.missing_metadata if key != value[0].key]
        return replace(scope, missing_metadata=keys)
    if scope.missing:
        column = Dimension.CREATOR_TYPE if name == "creator_types" else name
        return replace(scope, missing=[item for item in scope.missing if item != column])
    return scope


def _expand_parameter(
    command: Command, name: str, value_class: type, options: list[Parameter]
) -> Command:
    """Return a command that takes `options` and passes them as one `value_class` argument."""

    @wraps(command)
    def run_command(**arguments: Any) -> None:
        value = value_class(**{option.name: arguments.pop(option.name) for option in options})
        command(**arguments, **{name: value})

    original = signature(command)
    parameters = [parameter for parameter in original.parameters.values() if parameter.name != name]
    vars(run_command)["__signature__"] = original.replace(parameters=parameters + options)
    return run_command


def _parse_scope_value(spec: FieldSpec, text: str) -> object:
    value_type = _get_item_type(spec)
    if value_type is timestamps.Timestamp:
        try:
            return timestamps.from_iso(text)
        except ValueError:
            raise typer.BadParameter(f"{text!r} is not a time like 2026-06-28T14:00Z.") from None
    if value_type is date:
        try:
            return date.fromisoformat(text)
        except ValueError:
            raise typer.BadParameter(f"{text!r} is not a date like 2026-06-28.") from None
    if value_type is MetadataEntry:
        try:
            return parse_metadata_pair(text)
        except ValueError as error:
            raise typer.BadParameter(str(error)) from None
    if issubclass(value_type, StrEnum):
        return _parse_enum_name(value_type, text)
    return text


def _parse_enum_name(enum_class: type[StrEnum], text: str) -> StrEnum:
    """Return the member with this GraphQL name, which can differ from the stored value."""
    try:
        return enum_class[text.upper().replace("-", "_")]
    except KeyError:
        choices = ", ".join(enum_class.__members__).lower()
        raise typer.BadParameter(f"{text!r} is not one of {choices}.") from None


def _format_metavar(value_type: Any) -> str:
    if value_type is timestamps.Timestamp:
        return "<time>"
    if value_type is MetadataEntry:
        return "KEY=VALUE"
    if issubclass(value_type, StrEnum):
        return f"<{'|'.join(value_type.__members__).lower()}>"
    return "YYYY-MM-DD" if value_type is date else "<str>"


def _build_scope_option(spec: FieldSpec) -> Parameter:
    is_dimension = spec in _DIMENSION_SPECS
    description = f"{spec.description} May be repeated." if spec.is_list else spec.description
    option = typer.Option(
        f"--{_get_option_name(spec)}",
        help=f"Only this {spec.name.replace('_', ' ')}." if is_dimension else description,
        parser=lambda text: _parse_scope_value(spec, text),
        metavar=_format_metavar(_get_item_type(spec)),
        rich_help_panel="Scope",
    )
    if spec.is_list:
        return _build_parameter(spec.name, Annotated[list[object] | None, option])
    return _build_parameter(spec.name, Annotated[object, option])


def _build_filter_option(spec: FieldSpec) -> Parameter:
    name, description = _get_option_name(spec), spec.description
    settings: dict[str, Any] = {}
    if spec.is_list:
        description = f"{description} May be repeated."
        (enum_class,) = get_args(spec.value_type)
        settings["parser"] = lambda text: _parse_enum_name(enum_class, text)
        settings["metavar"] = f"<{'|'.join(enum_class.__members__).lower()}>"
    elif spec.value_type is bool:
        name = f"{name}/--no-{name.removeprefix('has-')}"
    option = typer.Option(
        f"--{name}", help=description, case_sensitive=False, rich_help_panel="Filter", **settings
    )
    return _build_parameter(spec.name, Annotated[spec.value_type | None, option])


def _build_parameter(name: str, annotation: object) -> Parameter:
    return Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
