"""An executor with a fast path that reads resolver-less fields directly from their object.

For each field, graphql-core builds a path and an info object, and walks the field's type. That is
most of the cost of a page or a series, and an attribute needs none of it. graphql-core still
executes fields with resolvers, selections that raise, and every operation that has middleware.
"""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

from graphql import (
    GraphQLEnumType,
    GraphQLList,
    GraphQLNonNull,
    GraphQLObjectType,
    GraphQLResolveInfo,
    GraphQLScalarType,
    get_nullable_type,
)
from graphql.execution.collect_fields import FieldDetailsList, GroupedFieldSet
from graphql.pyutils import Path
from strawberry.schema.schema import StrawberryGraphQLCoreExecutionContext
from strawberry.schema.schema_converter import GraphQLCoreConverter

from api.graphql.execution.pacing import pause_if_due

type Converter = Callable[[Any], Any]

# The key of the PreparedDocument in Strawberry's `operation_extensions`.
DOCUMENT_KEY = "prepared_document"
# The key of a function that receives a mutation's root field names before any is executed.
BEFORE_MUTATION_KEY = "before_mutation"


@dataclass(frozen=True, slots=True)
class SelectionPlan:
    """How to execute one selection set on one object type."""

    template: dict[str, Any]  # Every key of the result, in order, with the constants filled in.
    attributes: list[tuple[str, Converter, Converter, bool]]  # Key, getter, serializer, nullable.
    resolver_fields: GroupedFieldSet

    def read_attributes(self, source: object) -> dict[str, Any]:
        if source is None:
            raise TypeError("Expected a non-null list item, got None.")
        result = self.template.copy()
        for key, get_value, serialize, nullable in self.attributes:
            value = get_value(source)
            if value is not None:
                result[key] = serialize(value)
            elif not nullable:
                raise TypeError(f"Expected a non-null value for field {key!r}, got None.")
        return result


class FastPathExecutor(StrawberryGraphQLCoreExecutionContext):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # No resolver uses the helpers. They form a reference cycle with the executor, which would
        # keep each request's variables in memory until a garbage collection pause.
        self.async_helpers = None  # type: ignore[assignment]
        # Middleware, which includes SchemaExtension.resolve, must see every field.
        self._has_middleware = bool(self.middleware_manager and self.middleware_manager.middlewares)
        document = (self.operation_extensions or {}).get(DOCUMENT_KEY)
        shared_plans = document.plans if document else None
        self._plans: dict[object, SelectionPlan] = {} if shared_plans is None else shared_plans
        self._is_paced = bool(document and document.may_introspect)

    def execute_fields_serially(
        self,
        parent_type: GraphQLObjectType,
        source_value: Any,
        path: Path | None,
        grouped_field_set: GroupedFieldSet,
        position_context: Any,
    ) -> Any:
        # Fragments, @skip and repeated response keys are resolved here, so the names are exact.
        if before_mutation := (self.operation_extensions or {}).get(BEFORE_MUTATION_KEY):
            before_mutation([details[0].node.name.value for details in grouped_field_set.values()])
        return super().execute_fields_serially(
            parent_type, source_value, path, grouped_field_set, position_context
        )

    def collect_and_execute_subfields(
        self,
        return_type: GraphQLObjectType,
        field_details_list: FieldDetailsList,
        path: Path,
        result: Any,
        position_context: Any,
    ) -> Any:
        if self._is_paced:
            pause_if_due()
        plan = None if self._has_middleware else self._get_plan(return_type, field_details_list)
        try:
            values = plan.read_attributes(result) if plan else None
        except Exception:  # Reading has no side effects, so graphql-core can repeat and report it.
            values = None
        if plan is None or values is None:
            return super().collect_and_execute_subfields(
                return_type, field_details_list, path, result, position_context
            )
        if not plan.resolver_fields:
            return values
        resolved: Any = self.execute_fields(
            return_type, result, path, plan.resolver_fields, position_context
        )
        return (
            _merge_results(values, resolved) if self.is_awaitable(resolved) else values | resolved
        )

    def complete_list_value(
        self,
        return_type: GraphQLList[Any],
        field_details_list: FieldDetailsList,
        info: GraphQLResolveInfo[Any],
        path: Path,
        result: Any,
        position_context: Any,
    ) -> Any:
        if (
            not self._has_middleware
            and isinstance(result, list)
            and (serialize := self._build_serializer(return_type, field_details_list))
        ):
            with suppress(Exception):  # graphql-core repeats and reports the error.
                return serialize(result)
        return super().complete_list_value(
            return_type, field_details_list, info, path, result, position_context
        )

    def _get_plan(self, parent: GraphQLObjectType, details: FieldDetailsList) -> SelectionPlan:
        key = (parent.name, *[id(detail.node) for detail in details])
        if key not in self._plans:
            self._plans[key] = self._build_plan(parent, details)
        return self._plans[key]

    def _build_plan(self, parent: GraphQLObjectType, details: FieldDetailsList) -> SelectionPlan:
        selected = self.collect_subfields(parent, details).grouped_field_set
        plan = SelectionPlan(dict.fromkeys(selected), [], {})
        for key, field_details in selected.items():
            name = field_details[0].node.name.value
            if name == "__typename":
                plan.template[key] = parent.name
                continue
            field = parent.fields[name]
            definition = field.extensions.get(GraphQLCoreConverter.DEFINITION_BACKREF)
            if (
                definition is not None
                and definition.is_basic_field
                and (serialize := self._build_serializer(field.type, field_details))
            ):
                nullable = not isinstance(field.type, GraphQLNonNull)
                plan.attributes.append(
                    (key, attrgetter(definition.python_name), serialize, nullable)
                )
            else:
                plan.resolver_fields[key] = field_details
        return plan

    def _build_serializer(self, output_type: Any, details: FieldDetailsList) -> Converter | None:
        """Return a serializer for the type, or None if a nested field needs a resolver."""
        nullable_type = get_nullable_type(output_type)
        if isinstance(nullable_type, GraphQLScalarType | GraphQLEnumType):
            return nullable_type.coerce_output_value
        if isinstance(nullable_type, GraphQLObjectType):
            plan = self._get_plan(nullable_type, details)
            return None if plan.resolver_fields else plan.read_attributes
        if isinstance(nullable_type, GraphQLList) and isinstance(
            nullable_type.of_type, GraphQLNonNull
        ):
            serialize_item = self._build_serializer(nullable_type.of_type, details)
            return serialize_item and (lambda items: [*map(serialize_item, items)])
        return None


async def _merge_results(
    values: dict[str, Any], resolved: Awaitable[dict[str, Any]]
) -> dict[str, Any]:
    return values | await resolved
