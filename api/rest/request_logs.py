"""POST /api/v2/llm_request_logs."""

from typing import Any

from starlette.requests import Request
from starlette.responses import Response

from api.rest import request_parsing
from api.rest.error_handling import ErrorFormatter
from api.rest.request_parsing import IdField, RequestBody
from api.rest.serializers import format_timestamp
from api.server.backend import RequestContext
from api.server.json_io import MAX_JSON_VALUES, build_json_response
from models.domain.commands import RecordRequestLog
from models.domain.provider_responses import parse_provider_response
from models.services.request_logs.service import record_request_log

ERROR_FORMATTER = ErrorFormatter(
    {
        "output": "raw_request.response_body",
        "provider_unique_id": "raw_request.response_body",
        "provider_request_id": "raw_request.response_headers",
        "client_unique_id": "client_unique_id",
        **{
            f"{entity}_{attribute}": f"declared.{entity}.{attribute}"
            for entity in ("workload", "template")
            for attribute in ("id", "key", "name")
        },
    }
)


class _RawRequest(RequestBody):
    response_body: Any = None
    response_headers: Any = None


class _Reference(RequestBody):
    id: IdField = None
    key: str | None = None
    name: str | None = None


class _DeclaredReferences(RequestBody):
    workload: _Reference | None = None
    template: _Reference | None = None


class _RequestLogBody(RequestBody):
    raw_request: _RawRequest
    client_unique_id: IdField = None
    declared: _DeclaredReferences | None = None


async def create_request_log(request: Request, request_context: RequestContext) -> Response:
    body = await request_parsing.parse_body(
        request, request_context, _RequestLogBody, "llm_request_log"
    )
    max_id_length = request_context.backend.settings.max_identifier_length
    # Parsing a stream of thousands of events would block the event loop.
    command = await request_context.backend.run_in_thread(
        lambda: _build_command(body, max_id_length)
    )
    result = await request_context.write(record_request_log, command)
    request_log = result.request_log
    response_body = {
        "id": request_log.id,
        "llm_provider_unique_id": request_log.provider_unique_id,
        "created_at": format_timestamp(request_log.created_at),
        "updated_at": format_timestamp(request_log.created_at),
        "warnings": [
            ERROR_FORMATTER.format_message(warning.template) for warning in result.warnings
        ],
    }
    return build_json_response(response_body, 201)


def _build_command(body: _RequestLogBody, max_id_length: int) -> RecordRequestLog:
    captured_body = body.raw_request.response_body
    if isinstance(captured_body, str) and sum(map(captured_body.count, ",[{")) > MAX_JSON_VALUES:
        captured_body = None  # JSON in a string costs as much to parse as JSON in the body.
    provider_response = parse_provider_response(captured_body, body.raw_request.response_headers)
    # The provider chose these ids, so an oversized one is dropped and the log is still saved.
    response_id, request_id = (
        value if value and len(value) <= max_id_length else None
        for value in (provider_response.id, provider_response.request_id)
    )
    declared = body.declared or _DeclaredReferences()
    workload, template = declared.workload or _Reference(), declared.template or _Reference()
    return RecordRequestLog(
        output=provider_response.text,
        provider_unique_id=response_id or request_id,
        provider_request_id=request_id,
        client_unique_id=body.client_unique_id,
        workload_id=workload.id,
        workload_key=workload.key,
        workload_name=workload.name,
        template_id=template.id,
        template_key=template.key,
        template_name=template.name,
    )
