"""Parses JSON request bodies within their limits, and builds JSON responses."""

import json
from collections.abc import Mapping
from typing import Any

import orjson
from starlette.responses import Response

from api.server.http_status import REST_STATUS_POLICY, StatusPolicy
from models.domain.errors import ApplicationError

# A parsed value takes up to 25 times the memory of its text, and parsing blocks the event loop.
MAX_JSON_VALUES = 500_000


class MalformedRequestError(ApplicationError):
    code = "BAD_REQUEST"


class BodyTooLargeError(ApplicationError):
    code = "TOO_LARGE"


_NO_STORE_HEADER = (b"cache-control", b"no-store")

_HEADERS_BY_STATUS = {
    401: {"WWW-Authenticate": "Bearer"},
    413: {"Connection": "close"},  # Avoids reading the rest of the body.
    429: {"Retry-After": "60"},
    503: {"Retry-After": "1"},
}


def get_http_status(error: ApplicationError, policy: StatusPolicy = REST_STATUS_POLICY) -> int:
    # TOO_LARGE is also the code of a single oversized value, which is not a 413.
    return 413 if isinstance(error, BodyTooLargeError) else policy.get_status(error.code)


def parse_json_object(body: bytes | bytearray) -> dict[str, Any]:
    try:
        # json.loads(bytes) would also accept UTF-16, in which the values cannot be counted first.
        text = body.decode("utf-8-sig", "surrogatepass")
        if len(text) > MAX_JSON_VALUES and has_too_many_values(text):
            raise build_body_limit_error(MAX_JSON_VALUES, "JSON values")
        # Not orjson, which rejects the lone surrogates that browsers send.
        value = json.loads(text)
    except ValueError as error:
        raise MalformedRequestError(f"The body is not valid JSON: {error}") from None
    except RecursionError:
        raise MalformedRequestError("The body's JSON is nested too deeply.") from None
    if not isinstance(value, dict):
        raise MalformedRequestError("The body must be a JSON object.")
    return value


def has_too_many_values(text: str) -> bool:
    """Count JSON values without parsing: each follows a comma or an opening bracket."""
    if sum(map(text.count, ",[{")) <= MAX_JSON_VALUES:
        return False
    unescaped = text.replace("\\\\", "").replace('\\"', "")  # Leaves only delimiting quotes.
    if unescaped.count('"') > 4 * MAX_JSON_VALUES:
        return True
    outside_strings = "".join(unescaped.split('"')[::2])
    return sum(map(outside_strings.count, ",[{")) > MAX_JSON_VALUES


def build_body_limit_error(limit: int, unit: str) -> BodyTooLargeError:
    return BodyTooLargeError(f"The request body is over the limit of {limit:,} {unit}.")


def build_json_response(
    content: object, status: int = 200, headers: Mapping[str, str] | None = None
) -> Response:
    response = Response(
        orjson.dumps(content), status, headers or _HEADERS_BY_STATUS.get(status), "application/json"
    )
    response.raw_headers.append(_NO_STORE_HEADER)
    return response
