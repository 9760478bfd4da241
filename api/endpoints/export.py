"""GET /export: streams feedback as a download in one of the export formats."""

from collections.abc import AsyncIterator
from typing import get_args

from pydantic import TypeAdapter, ValidationError
from starlette.datastructures import QueryParams
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from api.server.backend import RequestContext, get_backend
from api.server.http_status import EXPORT_STATUS_POLICY
from api.server.json_io import MalformedRequestError, build_json_response, get_http_status
from models.domain import timestamps
from models.domain.auth.permissions import Permission
from models.domain.commands import FeedbackFilter, Scope
from models.domain.errors import ApplicationError
from models.domain.fields import FieldSpec, get_field_specs, to_api_name
from models.domain.metadata import MetadataEntry, parse_metadata_pair
from models.formats.writers import WRITERS, ExportFormat, ExportWriter
from models.services.auth.authorization import require_permission
from models.services.exports.validation import ID_FILTERS

_FILTER_SPECS = [
    spec for spec in (*get_field_specs(Scope), *get_field_specs(FeedbackFilter)) if spec.is_public
]
_PARAMETERS = ["format", *(spec.api_name for spec in _FILTER_SPECS)]
_LIST_PARAMETERS = {spec.api_name for spec in _FILTER_SPECS if spec.is_list}
# A blank value is passed on for these fields, so that it is rejected. For the others it is ignored.
_NONBLANK_FIELDS = {*ID_FILTERS, "metadata"}


async def download_export(request: Request) -> Response:
    try:
        context = await get_backend(request).authenticate_request(request)
        require_permission(context.principal, Permission.FEEDBACK_EXPORT)
        writer = _create_writer(request.query_params)
        # Read before the response starts, so that an error can still set the status.
        first_chunk = await context.read(writer.read_next_chunk)
    except ApplicationError as error:
        status = get_http_status(error, EXPORT_STATUS_POLICY)
        return build_json_response({"error": error.message}, status)
    headers = {
        "Content-Disposition": f'attachment; filename="{writer.file_name}"',
        "Cache-Control": "no-store",
        "X-Content-Type-Options": "nosniff",
    }
    chunks = _stream_chunks(context, writer, first_chunk) if request.method == "GET" else [b""]
    return StreamingResponse(chunks, headers=headers, media_type=writer.media_type)


async def _stream_chunks(
    context: RequestContext, writer: ExportWriter, first_chunk: bytes
) -> AsyncIterator[bytes]:
    """Yield the file. An error aborts the connection, so the client detects the truncation."""
    yield first_chunk
    while not writer.is_finished:
        yield await context.read(writer.read_next_chunk)


def _create_writer(query: QueryParams) -> ExportWriter:
    for name in query:
        if name not in _PARAMETERS:  # Ignoring a misspelled filter would export everything.
            message = f"Unknown parameter {name!r}. Use {', '.join(_PARAMETERS)}."
            raise MalformedRequestError(message)
        if name not in _LIST_PARAMETERS and len(query.getlist(name)) > 1:
            raise MalformedRequestError(f"Parameter {name!r} may occur only once.")
    format_name = query.get("format", ExportFormat.JSONL)
    if format_name not in ExportFormat:
        message = f"format must be one of {', '.join(ExportFormat)}, got {format_name!r}."
        raise MalformedRequestError(message)
    return WRITERS[ExportFormat(format_name)](
        _parse_parameters(Scope, query), _parse_parameters(FeedbackFilter, query)
    )


def _parse_enum_names(spec: FieldSpec, names: list[str]) -> list[object]:
    """Return the members with these GraphQL names, which can differ from the stored values."""
    members = get_args(spec.value_type)[0].__members__
    for name in names:
        if name not in members:
            message = f"{spec.api_name} must be one of {', '.join(members)}, got {name!r}."
            raise MalformedRequestError(message)
    return [members[name] for name in names]


def _parse_value(spec: FieldSpec, texts: list[str]) -> object:
    if spec.value_type == list[MetadataEntry]:
        try:
            return [*map(parse_metadata_pair, texts)]
        except ValueError as error:
            raise MalformedRequestError(f"{spec.api_name}: {error}") from None
    if spec.value_type == list[str]:
        return texts
    if spec.api_name in _LIST_PARAMETERS:
        return _parse_enum_names(spec, texts)
    if spec.value_type is timestamps.Timestamp:
        try:
            return timestamps.from_iso(texts[0])
        except ValueError:
            message = f"{spec.api_name} must be an ISO 8601 time, got {texts[0]!r}."
            raise MalformedRequestError(message) from None
    return texts[0]


def _parse_parameters[T](command_class: type[T], query: QueryParams) -> T:
    specs = get_field_specs(command_class)  # type: ignore[arg-type]  # Classes are hashable.
    values = {
        spec.name: _parse_value(spec, texts)
        for spec in specs
        if any(texts := query.getlist(spec.api_name)) or (texts and spec.name in _NONBLANK_FIELDS)
    }
    try:
        return TypeAdapter(command_class).validate_python(values)
    except ValidationError as error:
        detail = error.errors()[0]
        name = to_api_name(str(detail["loc"][0]))
        raise MalformedRequestError(f"{name}: {detail['msg']}, got {detail['input']!r}.") from None
