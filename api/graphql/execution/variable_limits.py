"""Rejects variables whose coercion would block the event loop before a use case checks them."""

import json
from collections import Counter
from collections.abc import Mapping
from typing import Any

from graphql import (
    SKIP,
    ArgumentNode,
    DocumentNode,
    GraphQLList,
    GraphQLSchema,
    TypeInfo,
    TypeInfoVisitor,
    VariableDefinitionNode,
    VariableNode,
    Visitor,
    VisitorAction,
    get_named_type,
    get_nullable_type,
    visit,
)

from api.graphql.execution.pacing import pause_if_due
from api.server.json_io import MAX_JSON_VALUES, BodyTooLargeError, has_too_many_values
from models.domain.limits import Limits
from models.services.ingestion.batches import validate_batch_size

# An argument whose type is a list of this input type is a batch.
_BATCH_ITEM_TYPE = "Submission"


class VariableUsage(Visitor):
    """Records which variables of a valid document are batches, and which are used repeatedly."""

    def __init__(self, schema: GraphQLSchema, tree: DocumentNode) -> None:
        super().__init__()
        self._type_info = TypeInfo(schema)
        self._batch_variables: set[str] = set()
        self._use_counts: Counter[str] = Counter()
        self._default_texts: dict[str, str] = {}
        visit(tree, TypeInfoVisitor(self._type_info, self))
        self._repeat_counts = {name: count for name, count in self._use_counts.items() if count > 1}

    def enter(self, *_: Any) -> None:
        pause_if_due()

    def enter_variable_definition(self, node: VariableDefinitionNode, *_: Any) -> VisitorAction:
        if node.default_value and (location := node.default_value.loc):
            name, text = (
                node.variable.name.value,
                location.source.body[location.start : location.end],
            )
            # Several operations may define the same name.
            self._default_texts[name] = max(text, self._default_texts.get(name, ""), key=len)
        return SKIP

    def enter_variable(self, node: VariableNode, *_: Any) -> None:
        self._use_counts[node.name.value] += 1

    def enter_argument(self, node: ArgumentNode, *_: Any) -> None:
        argument_type = get_nullable_type(self._type_info.get_input_type())
        if (
            isinstance(node.value, VariableNode)
            and isinstance(argument_type, GraphQLList)
            and get_named_type(argument_type).name == _BATCH_ITEM_TYPE
        ):
            self._batch_variables.add(node.value.name.value)

    def check_values(self, values: Mapping[str, Any], limits: Limits) -> int:
        """Raise if a limit is exceeded. Return the bytes that repeated uses add to the input."""
        for name in self._batch_variables:
            if isinstance(items := values.get(name), list):
                validate_batch_size(len(items), limits)
        return self._check_repeated_values(values, limits) if self._repeat_counts else 0

    def _check_repeated_values(self, values: Mapping[str, Any], limits: Limits) -> int:
        """Apply the body limits per use, since each use costs as much as a copy of the value."""
        uses = [
            (
                json.dumps(values[name], ensure_ascii=False)
                if name in values
                else self._default_texts.get(name, ""),
                count,
            )
            for name, count in self._repeat_counts.items()
        ]
        if sum(len(text) * count for text, count in uses) > limits.max_body_bytes:
            raise _build_limit_error(limits.max_body_bytes, "bytes")
        if has_too_many_values("".join(text * count for text, count in uses)):
            raise _build_limit_error(MAX_JSON_VALUES, "JSON values")
        return sum(len(text.encode(errors="replace")) * (count - 1) for text, count in uses)


def _build_limit_error(limit: int, unit: str) -> BodyTooLargeError:
    return BodyTooLargeError(
        f"Counted once for each use, the variables are over the limit of {limit:,} {unit}."
    )
