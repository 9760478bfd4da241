"""Helpers that define the schema's fields, arguments and inputs.

The Strawberry classes describe the API and are never instantiated. Resolvers receive inputs as
domain commands, and output fields are read from domain objects by attribute name.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import strawberry
from graphql import GraphQLInputObjectType, GraphQLSchema
from strawberry.schema.schema_converter import GraphQLCoreConverter
from strawberry.types import get_object_definition

from models.domain.fields import get_field_specs

type CommandFactory = Callable[..., object]

_COMMAND_FACTORIES: dict[type, CommandFactory] = {}


def define_field(description: str, **options: Any) -> Any:
    return strawberry.field(description=description, **options)


def define_optional_field(description: str, **options: Any) -> Any:
    """Define an input field that takes the command's default when it is omitted."""
    return define_field(description, default=strawberry.UNSET, **options)


def define_argument(description: str, graphql_type: Any = None) -> Any:
    return strawberry.argument(description=description, graphql_type=graphql_type)


def define_resolver(graphql_type: Any, description: str) -> Callable[[Any], Any]:
    """Define a field whose resolver returns the domain's counterpart of `graphql_type`."""
    return lambda resolver: define_field(description, graphql_type=graphql_type, resolver=resolver)


def derive_fields[C: type](
    domain_class: type, define: Callable[..., Any] = define_field, **type_overrides: Any
) -> Callable[[C], C]:
    """Add a field for each public field of `domain_class`, nullable unless overridden."""

    def add_fields(cls: C) -> C:
        annotations = {}
        for spec in get_field_specs(domain_class):
            if spec.is_public:
                annotations[spec.name] = type_overrides.get(spec.name, spec.value_type | None)
                setattr(cls, spec.name, define(spec.description, name=spec.api_name))
        cls.__annotations__ = annotations | cls.__annotations__
        return cls

    return add_fields


def define_input[C: type](
    create_command: CommandFactory, description: str, **options: Any
) -> Callable[[C], C]:
    """Define an input type whose values reach resolvers as `create_command(**fields)`."""

    def register_input(cls: C) -> C:
        strawberry.input(cls, description=description, **options)
        definition = get_object_definition(cls, strict=True)
        definition.from_input = lambda _type, command, _context: command
        _COMMAND_FACTORIES[cls] = create_command
        return cls

    return register_input


def install_command_factories(schema: GraphQLSchema) -> None:
    """Build commands during graphql-core's input coercion, which saves Strawberry's traversal."""
    backref = GraphQLCoreConverter.DEFINITION_BACKREF
    for input_type in schema.type_map.values():
        if isinstance(input_type, GraphQLInputObjectType) and (
            create_command := _COMMAND_FACTORIES.get(input_type.extensions[backref].origin)
        ):
            # The original `out_type` is Strawberry's @oneOf check.
            build_command = partial(_build_command, create_command, input_type.out_type)
            input_type.out_type = build_command  # type: ignore[method-assign]
            for field in input_type.fields.values():
                field.out_name = field.extensions[backref].python_name


def _build_command(
    create_command: CommandFactory, validate_fields: Callable[[Any], Any], fields: object
) -> object:
    return create_command(**validate_fields(fields))
