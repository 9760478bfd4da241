"""Authenticates REST requests, and formats errors and warnings for the REST protocols."""

import logging
from collections.abc import Awaitable, Callable, Mapping

from starlette.requests import Request
from starlette.responses import Response

from api.server.backend import RequestContext, get_backend
from api.server.json_io import build_json_response, get_http_status
from api.server.request_body import release_body
from models.domain.errors import (
    ApplicationError,
    ErrorCode,
    InputError,
    Message,
    format_message,
    to_api_path,
)
from models.domain.text.normalization import sanitize_text

logger = logging.getLogger("thumbnote")

type Handler = Callable[[Request, RequestContext], Awaitable[Response]]

METADATA_FIELD_NAMES = {
    f"context.{name}": name for name in ("metadata", "metadata.key", "metadata.value")
}

# An unknown id is a 404 at these paths, which come from the URL. In a body it is a 422.
_RECORD_ID_PATH = "id"
_WORKLOAD_FILTER_PATH = "scope.workload_id"


class InvalidFieldsError(ApplicationError):
    """A 422 response: error messages by REST field name."""

    code = ErrorCode.INVALID

    def __init__(self, errors: Mapping[str, list[str]]) -> None:
        super().__init__(f"Invalid fields: {', '.join(errors)}.")
        self.errors = errors


class ErrorFormatter:
    """Formats domain errors and warnings with a route's field names.

    A path that is not in `field_names_by_path` keeps its GraphQL name.
    """

    def __init__(self, field_names_by_path: Mapping[str, str]) -> None:
        self._field_names_by_path = field_names_by_path

    def format_path(self, path: str) -> str:
        return self._field_names_by_path.get(path) or to_api_path(path)

    def format_message(self, template: Message) -> str:
        return sanitize_text(format_message(template, self.format_path))

    def build_fields_error(self, error: InputError) -> InvalidFieldsError:
        field_name = self.format_path(error.path or "base")
        return InvalidFieldsError({field_name: [self.format_message(error.template)]})

    def build_response(self, error: ApplicationError) -> Response:
        match error:
            case InputError(code=ErrorCode.NOT_FOUND) if error.path == _RECORD_ID_PATH:
                status = 404
            case InputError(code=ErrorCode.NOT_FOUND) if error.path == _WORKLOAD_FILTER_PATH:
                return build_error_response("Workload not found", 404)  # Clients match this text.
            case InputError():
                return self.build_response(self.build_fields_error(error))
            case InvalidFieldsError():
                return build_json_response({"errors": error.errors}, 422)
            case _:
                status = get_http_status(error)
        return build_error_response(self.format_message(error.template), status)


def build_endpoint(
    handler: Handler, formatter: ErrorFormatter
) -> Callable[[Request], Awaitable[Response]]:
    """Wrap `handler` with authentication and error formatting."""

    async def handle_request(request: Request) -> Response:
        try:
            return await handler(request, await get_backend(request).authenticate_request(request))
        except ApplicationError as error:
            return formatter.build_response(error)
        except Exception:
            logger.exception("A REST route failed.")
            return build_error_response("Unexpected error.", 500)
        finally:
            release_body(request)

    return handle_request


def build_error_response(
    message: str, status: int, headers: Mapping[str, str] | None = None
) -> Response:
    return build_json_response({"error": sanitize_text(message)}, status, headers)
