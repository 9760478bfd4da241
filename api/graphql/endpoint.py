"""GraphQL over HTTP."""

from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple

from graphql import GraphQLError, OperationType, get_operation_ast
from starlette.requests import Request
from starlette.responses import Response
from strawberry.types import ExecutionResult

from api.graphql.context import ResolverContext
from api.graphql.errors import format_application_error, format_graphql_error
from api.graphql.execution.document_cache import MAX_CACHED_DOCUMENT_LENGTH
from api.graphql.execution.document_worker import DocumentWorker
from api.graphql.execution.executor import BEFORE_MUTATION_KEY, DOCUMENT_KEY
from api.graphql.execution.response_limits import check_response_size
from api.graphql.schema import schema
from api.server.backend import RequestContext, get_backend
from api.server.client_identity import get_client_id, get_credential_type
from api.server.http_status import GRAPHQL_STATUS_POLICY
from api.server.json_io import (
    BodyTooLargeError,
    MalformedRequestError,
    build_json_response,
    get_http_status,
    parse_json_object,
)
from api.server.request_body import SMALL_BODY_BYTES, read_body, release_body
from api.server.write_quota import WriteType
from api.web.console import serve_console
from models.domain.enums import CredentialType
from models.domain.errors import ApplicationError, RateLimitedError, UnauthenticatedError
from models.domain.limits import Limits
from models.services.feedback.load_budget import LoadBudget

_WRITE_TYPES = {
    "submitVote": WriteType.SUBMISSION,
    "submitFeedback": WriteType.SUBMISSION,
    "submitPartial": WriteType.SUBMISSION,
    "recordRequestLog": WriteType.REQUEST_LOG,
}

type _Authentication = RequestContext | UnauthenticatedError


class _Operation(NamedTuple):
    query: str
    variables: dict[str, Any] | None
    name: str | None


class GraphQLEndpoint:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        # A long document can take seconds to parse, so it must not delay the short ones.
        self._workers = {
            (credential_type, is_long): DocumentWorker(
                partial(schema.prepare_document, limits),
                is_trusted=credential_type == CredentialType.API_KEY,
            )
            for credential_type in (None, *CredentialType)
            for is_long in (False, True)
        }

    async def handle_request(self, request: Request) -> Response:
        if request.method != "POST" and "query" not in request.query_params:
            return serve_console(request)
        backend = get_backend(request)
        try:
            authentication: _Authentication
            try:
                authentication = await backend.authenticate_request(request)
            except UnauthenticatedError as error:
                authentication = error
            operation = await self._read_operation(request, authentication)
            result = await self._execute_operation(request, authentication, operation)
        except ApplicationError as error:
            return build_json_response(
                {"errors": [format_application_error(error)]},
                get_http_status(error, GRAPHQL_STATUS_POLICY),
            )
        finally:
            release_body(request)
        if not result.errors:
            return build_json_response({"data": result.data})
        errors = [format_graphql_error(error, backend) for error in result.errors]
        status = max(
            GRAPHQL_STATUS_POLICY.get_status(error["extensions"].get("code")) for error in errors
        )
        return build_json_response({"data": result.data, "errors": errors}, status)

    async def _read_operation(
        self, request: Request, authentication: _Authentication
    ) -> _Operation:
        parameters: Mapping[str, Any]
        if request.method == "POST":
            parameters = parse_json_object(await self._read_body(request, authentication))
            variables = parameters.get("variables")
        else:
            parameters = request.query_params
            variables = parse_json_object((parameters.get("variables") or "{}").encode())
        query, name = parameters.get("query"), parameters.get("operationName")
        if not (isinstance(query, str) and query):
            raise MalformedRequestError("`query` must be a GraphQL document.")
        if not (isinstance(variables, dict | None) and isinstance(name, str | None)):
            raise MalformedRequestError(
                "`variables` must be an object and `operationName` a string."
            )
        return _Operation(query, variables, name or None)

    async def _read_body(self, request: Request, authentication: _Authentication) -> bytearray:
        if isinstance(authentication, RequestContext):
            return await read_body(request, authentication)
        try:
            return await read_body(request, None)
        except BodyTooLargeError:
            if self._limits.max_body_bytes > SMALL_BODY_BYTES:
                raise authentication from None  # A credential would raise the limit.
            raise

    async def _execute_operation(
        self, request: Request, authentication: _Authentication, operation: _Operation
    ) -> ExecutionResult:
        request_context = authentication if isinstance(authentication, RequestContext) else None
        has_client_limits = request_context is None or request_context.has_client_limits
        is_long = len(operation.query) > MAX_CACHED_DOCUMENT_LENGTH
        worker = self._workers[get_credential_type(request_context), is_long]
        document = worker.cache.get_document(operation.query)
        if document is None:
            if is_long and isinstance(authentication, UnauthenticatedError):
                raise authentication
            client_id = get_client_id(request, request_context)
            document = await worker.prepare_document(client_id, operation.query)
        if document.tree is None:
            return ExecutionResult(None, document.errors)
        definition = get_operation_ast(document.tree, operation.name)
        if definition is None:
            message = (
                f"`operationName` must name an operation of the document, got {operation.name!r}."
            )
            return ExecutionResult(None, [GraphQLError(message)])
        if document.variable_usage:
            repeated_bytes = document.variable_usage.check_values(
                operation.variables or {}, self._limits
            )
            if request_context:
                request_context.input_bytes += repeated_bytes
        request.scope["operation"] = definition.operation.value  # For the metrics.

        context = ResolverContext(authentication)
        extensions: dict[str, object] = {DOCUMENT_KEY: document}
        arguments: dict[str, Any] = {
            "variable_values": operation.variables,
            "context_value": context,
            "operation_name": operation.name,
            "operation_extensions": extensions,
        }
        if definition.operation == OperationType.MUTATION:
            if request.method != "POST":
                raise MalformedRequestError(f"A mutation needs POST, got {request.method}.")
            if request_context and has_client_limits:
                extensions[BEFORE_MUTATION_KEY] = partial(_reserve_writes, request_context)
            result = await schema.execute(operation.query, **arguments)
        else:
            execute = partial(_execute_query, operation.query, **arguments)
            if document.may_introspect and has_client_limits:
                result = await worker.run_task(get_client_id(request, request_context), execute)
            else:
                result = await get_backend(request).run_in_thread(execute)
        budget = context.load_budget or LoadBudget(None, self._limits)
        if budget.is_exceeded:
            raise budget.build_error()  # One error, instead of one for each field.
        if has_client_limits or self._may_exceed_limit(operation, budget):
            check_response_size(result.data, budget)
        return result

    def _may_exceed_limit(self, operation: _Operation, budget: LoadBudget) -> bool:
        """Return whether to measure an API key's response, which would slow down every page."""
        max_copies = 2 * (self._limits.max_document_aliases + 1)  # Under `nodes` and `edges`.
        return (
            budget.used_bytes * max_copies > budget.limit
            or len(operation.query) > MAX_CACHED_DOCUMENT_LENGTH
        )


def _reserve_writes(request_context: RequestContext, field_names: list[str]) -> None:
    write_types = [
        _WRITE_TYPES.get(name, WriteType.OTHER) for name in field_names if name != "__typename"
    ]
    try:
        request_context.reserve_writes(write_types)
    except RateLimitedError as error:
        raise GraphQLError(error.message, extensions={"code": error.code}) from None


def _execute_query(
    query: str, *, context_value: ResolverContext, **arguments: Any
) -> ExecutionResult:
    with context_value.share_snapshot():
        return schema.execute_sync(query, context_value=context_value, **arguments)
