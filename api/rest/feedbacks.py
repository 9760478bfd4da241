"""The single-record routes of /api/v2/llm_request_log_feedbacks."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import Response

from api.rest import request_parsing, serializers
from api.rest.feedback_schemas import (
    ENVELOPE_KEY,
    ERROR_FORMATTER,
    CreateFeedbackBody,
    UpdateFeedbackBody,
)
from api.rest.serializers import JsonObject
from api.server.backend import RequestContext
from api.server.json_io import build_json_response
from models.domain import timestamps
from models.domain.auth.principal import Principal
from models.domain.errors import InputError, InputWarning, WarningCode, build_not_found_error
from models.services.feedback.partials import submit_partial, update_partial
from models.services.feedback.repository import refresh_partial_counts
from models.services.feedback.results import MutationResult
from models.services.feedback.service import submit_feedback, update_feedback
from models.services.feedback.views import FeedbackView
from models.services.search.listing import get_feedback
from models.storage.transaction import Transaction


class _SerializedResult(NamedTuple):
    body: JsonObject
    view: FeedbackView
    is_new_record: bool  # For the record limit.


async def create_feedback(request: Request, request_context: RequestContext) -> Response:
    body = await request_parsing.parse_body(
        request, request_context, CreateFeedbackBody, ENVELOPE_KEY
    )
    if body.is_partial:
        submit_with_correction = partial(submit_partial, revised_output=body.revised_output)
        result = await request_context.write(
            _write_and_serialize,
            submit_with_correction,
            body.to_partial_command(),
            "created_partial_id",
        )
    else:
        result = await request_context.write(
            _write_and_serialize, submit_feedback, body.to_feedback_command()
        )
    await _add_partials(request_context, result)
    return build_json_response(result.body, 201)


async def patch_feedback(request: Request, request_context: RequestContext) -> Response:
    body = await request_parsing.parse_body(
        request, request_context, UpdateFeedbackBody, ENVELOPE_KEY
    )
    record_id = request.path_params["id"]
    if body.is_partial:
        command = body.to_partial_command(record_id)
        result = await request_context.write(
            _write_and_serialize, update_partial, command, "updated_partial_id"
        )
        if body.has_correction:
            message = "revised_output was not saved. Send it without partial_id."
            warning = InputWarning(WarningCode.CONTENT_DROPPED, message)
            result.body["warnings"] += serializers.serialize_warnings([warning], ERROR_FORMATTER)
    else:
        result = await request_context.write(
            _write_and_serialize, update_feedback, body.to_feedback_command(record_id)
        )
    await _add_partials(request_context, result)
    return build_json_response(result.body)


async def show_feedback(request: Request, request_context: RequestContext) -> Response:
    return build_json_response(
        await request_context.read(_read_and_serialize, request.path_params["id"])
    )


def _write_and_serialize[CommandT](
    tx: Transaction,
    principal: Principal,
    service_function: Callable[[Transaction, Principal, CommandT], MutationResult],
    command: CommandT,
    partial_id_field: str = "",
) -> _SerializedResult:
    """Run the command and serialize its result without the partials, which can be huge."""
    result = service_function(tx, principal, command)
    view = result.feedback
    assert view is not None, "submit and update never delete the record"
    response_body = serializers.serialize_feedback_with_texts(tx, view) | {
        "warnings": serializers.serialize_warnings(result.warnings, ERROR_FORMATTER)
    }
    if saved_partial := result.partial:
        response_body |= serializers.serialize_highlight(saved_partial)
        response_body |= {partial_id_field: saved_partial.id, "parent_feedback_id": view.id}
    return _SerializedResult(response_body, view, result.is_new_record)


async def _add_partials(request_context: RequestContext, result: _SerializedResult) -> None:
    """Add the partials to the response, from a snapshot that does not hold the writer."""
    view = result.view
    if not view.record.partial_count:
        return

    def read_partials(tx: Transaction, _principal: Principal) -> JsonObject:
        refresh_partial_counts(tx, view.record)  # So that they match the list.
        summary = serializers.serialize_feedback_summary(tx, view)
        counts = {name: value for name, value in summary.items() if name.startswith("partial_")}
        return counts | serializers.serialize_partials(tx, view)

    try:
        result.body.update(await request_context.read(read_partials))
    except InputError as error:  # The write has been committed, so the request must succeed.
        timestamp = serializers.format_timestamp(timestamps.now())
        message = "The feedback was saved. feedback_partials is empty, because it is too large."
        result.body["warnings"].append(
            {"message": message, "timestamp": timestamp, "code": error.code}
        )


def _read_and_serialize(tx: Transaction, principal: Principal, record_id: str) -> JsonObject:
    if view := get_feedback(tx, principal, record_id):
        return serializers.serialize_feedback(tx, view)
    raise build_not_found_error("feedback", "id")
