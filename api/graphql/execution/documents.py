"""Parses a GraphQL document, enforces the document limits, and validates it."""

import re
from array import array
from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from graphql import (
    ASTValidationRule,
    DocumentNode,
    FieldNode,
    FragmentDefinitionNode,
    FragmentSpreadNode,
    GraphQLError,
    GraphQLSchema,
    InlineFragmentNode,
    Lexer,
    OperationDefinitionNode,
    OverlappingFieldsCanBeMergedRule,
    SelectionSetNode,
    Source,
    SourceLocation,
    Token,
    TokenKind,
    ValidationContext,
    ValidationRule,
    specified_rules,
)
from graphql.language.parser import Parser
from graphql.validation.rules.overlapping_fields_can_be_merged import RuleContext
from graphql.validation.validate import ValidationAbortedError
from strawberry.schema.schema import validate_document

from api.graphql.execution.pacing import PacedText, pause_if_due
from api.graphql.execution.variable_limits import VariableUsage
from models.domain.limits import Limits

# Validation compares repeated fields pairwise. graphql-core's default budget allows over a second.
MAX_COMPARISONS = 30_000
# The default `max_errors` of graphql.validate.
_MAX_VALIDATION_ERRORS = 100
# The lexer is slow, so a document may exceed the longest text value by only this many characters.
_MAX_SYNTAX_LENGTH = 1_000_000
# An introspection alias can repeat the whole schema, and needs no credential.
_INTROSPECTION_ALIAS_WEIGHT = 10


@dataclass(frozen=True, slots=True)
class PreparedDocument:
    """A validated document, or its errors. Requests with the same source share one."""

    tree: DocumentNode | None = None
    errors: list[GraphQLError] = field(default_factory=list)
    # The executor's cache. None if a directive such as @skip may vary the selection by request.
    plans: dict[object, Any] | None = None
    variable_usage: VariableUsage | None = None
    may_introspect: bool = False


class _SelectionSize(NamedTuple):
    depth: int = 0
    aliases: int = 0


class _IndexedSource(Source):
    """Finds error locations by binary search; Source rescans the text for each one."""

    @cached_property
    def _line_starts(self) -> array[int]:
        return array("q", (match.end() for match in re.finditer(r"^|\r\n?|\n", self.body)))

    def get_location(self, position: int) -> SourceLocation:
        line = bisect_right(self._line_starts, position)
        return SourceLocation(line, position + 1 - self._line_starts[line - 1])


class _TokenLimitLexer(Lexer):
    """Raises TOO_LARGE, where the parser's `max_tokens` raises an ordinary syntax error."""

    def __init__(self, source: Source, max_tokens: int) -> None:
        super().__init__(source)
        self._token_limit = max_tokens
        self._token_count = 0

    def read_next_token(self, start: int) -> Token:
        pause_if_due()
        token = super().read_next_token(start)
        self._token_count += token.kind is not TokenKind.EOF
        if self._token_count > self._token_limit:
            raise _build_limit_error(self._token_limit, "tokens")
        return token


class _PacingRule(ValidationRule):
    def enter(self, *_: Any) -> None:
        pause_if_due()


class _PacedRuleContext(RuleContext):
    """Pauses when the rule spends its budget, which it does for each comparison."""

    @property
    def remaining_complexity_budget(self) -> int:
        return self._budget

    @remaining_complexity_budget.setter
    def remaining_complexity_budget(self, value: int) -> None:
        self._budget = value
        pause_if_due()


class _BoundedOverlapRule(OverlappingFieldsCanBeMergedRule):
    """Lowers the comparison budget per validation, instead of through graphql-core's global."""

    def __init__(self, context: ValidationContext) -> None:
        super().__init__(context)
        self.rule_context = _PacedRuleContext()
        self.rule_context.remaining_complexity_budget = MAX_COMPARISONS


_VALIDATION_RULES: tuple[type[ASTValidationRule], ...] = (
    _PacingRule,
    *(rule for rule in specified_rules if rule is not OverlappingFieldsCanBeMergedRule),
    _BoundedOverlapRule,
)


def prepare_document(schema: GraphQLSchema, limits: Limits, text: str) -> PreparedDocument:
    try:
        tree = _parse_document(text, limits)
        _check_depth_and_aliases(tree, limits)  # First, because validation is superlinear.
        if errors := _validate_document(schema, tree):
            return PreparedDocument(errors=errors)
        return PreparedDocument(
            tree,
            plans=None if "@" in text else {},
            variable_usage=VariableUsage(schema, tree),
            may_introspect=bool(re.search(r"__(schema|type)\b", text)),
        )
    except GraphQLError as error:
        return PreparedDocument(errors=[error])
    except RecursionError:
        return PreparedDocument(errors=[_build_depth_error(limits)])


def _parse_document(text: str, limits: Limits) -> DocumentNode:
    if len(text) > (max_length := limits.max_text_length + _MAX_SYNTAX_LENGTH):
        raise _build_limit_error(max_length, "characters. Send long texts as variables")
    source = _IndexedSource(PacedText(text))
    # Unlike graphql.parse, Parser accepts a lexer and propagates RecursionError.
    lexer = _TokenLimitLexer(source, limits.max_document_tokens)
    try:
        return Parser(source, lexer=lexer).parse_document()
    finally:
        source.body = text


def _validate_document(schema: GraphQLSchema, tree: DocumentNode) -> list[GraphQLError]:
    errors = validate_document(schema, tree, _VALIDATION_RULES)
    # An abort below the error limit means too many comparisons or too long a chain of fragments.
    if 0 < len(errors) <= _MAX_VALIDATION_ERRORS and isinstance(errors[-1], ValidationAbortedError):
        unit = "comparisons between repeated fields and fragments"
        raise _build_limit_error(MAX_COMPARISONS, unit)
    return errors


def _check_depth_and_aliases(tree: DocumentNode, limits: Limits) -> None:
    fragments = {
        node.name.value: node
        for node in tree.definitions
        if isinstance(node, FragmentDefinitionNode)
    }
    fragment_sizes: dict[str, _SelectionSize] = {}
    for definition in tree.definitions:
        if isinstance(definition, OperationDefinitionNode):
            size = _measure_selections(definition.selection_set, fragments, fragment_sizes)
            if size.depth > limits.max_document_depth:
                raise _build_depth_error(limits)
            if size.aliases > limits.max_document_aliases:
                raise _build_limit_error(limits.max_document_aliases, "aliases")


def _measure_selections(
    selections: SelectionSetNode,
    fragments: Mapping[str, FragmentDefinitionNode],
    fragment_sizes: dict[str, _SelectionSize],
) -> _SelectionSize:
    """Return the depth and alias count. A fragment counts per spread, but is measured once."""
    depth = aliases = 0
    for node in selections.selections:
        pause_if_due()
        size = _SelectionSize()
        if isinstance(node, FieldNode):
            if node.selection_set:
                size = _measure_selections(node.selection_set, fragments, fragment_sizes)
                size = _SelectionSize(size.depth + 1, size.aliases)
            size = _SelectionSize(size.depth, size.aliases + (node.alias is not None))
            if node.name.value == "__schema":
                size = _SelectionSize(size.depth, size.aliases * _INTROSPECTION_ALIAS_WEIGHT)
            if node.name.value.startswith("__"):
                # Introspection is inherently deep, and validation has its own bound for it.
                size = _SelectionSize(0, size.aliases)
        elif isinstance(node, InlineFragmentNode):
            size = _measure_selections(node.selection_set, fragments, fragment_sizes)
        elif isinstance(node, FragmentSpreadNode) and (name := node.name.value) in fragments:
            if name not in fragment_sizes:
                fragment_sizes[name] = size  # Ends a cycle, which validation then reports.
                fragment_sizes[name] = _measure_selections(
                    fragments[name].selection_set, fragments, fragment_sizes
                )
            size = fragment_sizes[name]
        depth, aliases = max(depth, size.depth), aliases + size.aliases
    return _SelectionSize(depth, aliases)


def _build_limit_error(limit: int, unit: str) -> GraphQLError:
    message = f"The document is over the limit of {limit:,} {unit}."
    return GraphQLError(message, extensions={"code": "TOO_LARGE"})


def _build_depth_error(limits: Limits) -> GraphQLError:
    return _build_limit_error(limits.max_document_depth, "levels of depth")
