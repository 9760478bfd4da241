"""A Strawberry schema that executes prepared documents on the fast path."""

from typing import Any

import strawberry
from graphql import GraphQLError
from strawberry.extensions import SchemaExtension
from strawberry.extensions.runner import SchemaExtensionsRunner
from strawberry.types import ExecutionContext

from api.graphql.execution.documents import PreparedDocument, prepare_document
from api.graphql.execution.executor import DOCUMENT_KEY, FastPathExecutor
from api.graphql.execution.fields import install_command_factories
from models.domain.limits import Limits


class FastPathSchema(strawberry.Schema):
    """Skips parsing and validation when `operation_extensions[DOCUMENT_KEY]` holds the document.

    Strawberry's ParserCache and ValidationCache nearly double the CPU time of executing a vote,
    and adding its token, depth and alias limiters multiplies it by about twenty.
    """

    def __init__(self, query: type, mutation: type | None = None, **options: Any) -> None:
        super().__init__(query, mutation, execution_context_class=FastPathExecutor, **options)
        install_command_factories(self._schema)

    def prepare_document(self, limits: Limits, text: str) -> PreparedDocument:
        return prepare_document(self._schema, limits, text)

    def create_extensions_runner(
        self, execution_context: ExecutionContext, extensions: list[SchemaExtension]
    ) -> SchemaExtensionsRunner:
        operation_extensions = execution_context.operation_extensions or {}
        if extensions:
            # An extension may change parsing or validation, so Strawberry repeats both. The
            # cached plans refer to the prepared tree, and do not apply to the new one.
            operation_extensions.pop(DOCUMENT_KEY, None)
        elif document := operation_extensions.get(DOCUMENT_KEY):
            execution_context.graphql_document = document.tree
            execution_context.pre_execution_errors = document.errors
        return super().create_extensions_runner(execution_context, extensions)

    def process_errors(self, errors: list[GraphQLError], execution_context: object = None) -> None:
        """Skip Strawberry's logging, since errors quote user input. See `format_graphql_error`."""
