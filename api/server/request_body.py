"""Reads request bodies within the size limit and the process's memory limits."""

from collections import Counter, defaultdict

from starlette.requests import Request

from api.server.backend import RequestContext, get_backend
from api.server.client_identity import get_client_id, get_credential_type
from api.server.json_io import MAX_JSON_VALUES, MalformedRequestError, build_body_limit_error
from models.domain.enums import CredentialType
from models.domain.errors import UnavailableError

# A body up to this size needs no credential, and is not counted if it arrives in one piece.
SMALL_BODY_BYTES = 65536

_MIN_POOL_UNIT_BYTES = 16 * 1024 * 1024
_BYTES_PER_JSON_VALUE = 64
_ALLOCATION_KEY = "body_allocation"

# Bytes held by each client. Each credential type has its own pool.
_pools: defaultdict[CredentialType | None, Counter[int | str]] = defaultdict(Counter)
_pool_totals: Counter[CredentialType | None] = Counter()


class _Allocation:
    """The memory that one body holds, from its first chunk until its response is ready."""

    def __init__(self, request: Request, context: RequestContext | None) -> None:
        self._pool = get_credential_type(context)
        self._client_id = get_client_id(request, context)
        self._size = 0
        self._unit = max(get_backend(request).settings.max_body_bytes, _MIN_POOL_UNIT_BYTES)
        self._capacity = self._unit * (16 if self._pool == CredentialType.API_KEY else 4)

    def grow(self, byte_count: int) -> None:
        """Add `byte_count`, or raise UnavailableError. One client gets half of the pool."""
        clients = _pools[self._pool]
        # Small bodies get extra capacity, so that large ones cannot block votes.
        headroom = self._unit if self._size + byte_count <= SMALL_BODY_BYTES else 0
        client_bytes = clients[self._client_id]
        if _pool_totals[self._pool] + byte_count > self._capacity + headroom or (
            client_bytes > self._size
            and client_bytes + byte_count > (self._capacity + headroom) // 2
        ):
            raise UnavailableError("Too many request bodies are in flight. Try again shortly.")
        self._size += byte_count
        clients[self._client_id] += byte_count
        _pool_totals[self._pool] += byte_count

    def release(self) -> None:
        clients = _pools[self._pool]
        _pool_totals[self._pool] -= self._size
        clients[self._client_id] -= self._size
        if not clients[self._client_id]:
            del clients[self._client_id]


async def read_body(request: Request, context: RequestContext | None) -> bytearray:
    """Return the body, or raise BodyTooLargeError as soon as it exceeds its limit.

    Call `release_body` when the request ends. Starlette's RequestBodyLimitMiddleware would replace
    the JSON error with a plain-text 413.
    """
    limit = get_backend(request).settings.max_body_bytes
    if context is None:
        limit = min(limit, SMALL_BODY_BYTES)
    for name, value in request.scope["headers"]:
        if name == b"content-length" and float(value) > limit:  # The HTTP parser validated it.
            raise build_body_limit_error(limit, "bytes")
    body, has_more = bytearray(), True
    allocation: _Allocation | None = None
    while has_more:
        message = await request.receive()
        if message["type"] == "http.disconnect":
            raise MalformedRequestError("The request body is incomplete: the client disconnected.")
        chunk, has_more = message.get("body", b""), message.get("more_body", False)
        if len(body) + len(chunk) > limit:
            raise build_body_limit_error(limit, "bytes")
        if allocation is None and (has_more or len(chunk) > SMALL_BODY_BYTES):
            allocation = request.scope[_ALLOCATION_KEY] = _Allocation(request, context)
        if allocation:
            allocation.grow(len(chunk))
        body += chunk
    if allocation and len(body) > SMALL_BODY_BYTES:
        value_count = min(sum(map(body.count, b",[{")), MAX_JSON_VALUES)  # An upper bound.
        allocation.grow(value_count * _BYTES_PER_JSON_VALUE)
    if context:
        context.input_bytes = len(body)
    return body


def release_body(request: Request) -> None:
    if allocation := request.scope.pop(_ALLOCATION_KEY, None):
        allocation.release()
