"""The HTTP client that generates load for every system. It connects only to loopback.

It shares the CPU with the server, so requests are encoded before the timed section and responses
are parsed after it.
"""

import asyncio
import gc
from collections.abc import AsyncIterator, Coroutine, Iterable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from time import perf_counter
from typing import Any, cast

import httptools
import orjson
import uvloop

from benchmarks.errors import BenchmarkError

HOST = "127.0.0.1"
TIMEOUT_SECONDS = 60


def encode_request(
    method: str, path: str, body: object = None, headers: Mapping[str, str] | None = None
) -> bytes:
    content = b"" if body is None else orjson.dumps(body)
    default_headers = {
        "Host": HOST,
        "Content-Type": "application/json",
        "Content-Length": len(content),
    }
    header_lines = "".join(
        f"{name}: {value}\r\n" for name, value in {**default_headers, **(headers or {})}.items()
    )
    return f"{method} {path} HTTP/1.1\r\n{header_lines}\r\n".encode() + content


@dataclass(frozen=True, slots=True)
class Response:
    status: int
    body: bytes
    seconds: float

    def parse_or_raise(self) -> Any:
        """Return the JSON body. Raise BenchmarkError on an HTTP, GraphQL or user error."""
        if not 200 <= self.status < 300:
            raise BenchmarkError(f"HTTP {self.status}: {self.body[:300]!r}")
        body = orjson.loads(self.body)
        if isinstance(body, dict) and body.get("errors"):
            raise BenchmarkError(str(body["errors"]))
        if b'"userErrors":[{' in orjson.dumps(body):
            raise BenchmarkError(f"Response has userErrors: {self.body[:300]!r}")
        return body


class Connection(asyncio.Protocol):
    """A keep-alive connection with one request in flight at a time."""

    def __init__(self) -> None:
        self._parser = httptools.HttpResponseParser(cast(Any, self))
        self._chunks: list[bytes] = []
        self._pending_response: asyncio.Future[Response] | None = None
        self._sent_at = 0.0

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def connection_lost(self, exc: Exception | None) -> None:
        if self._pending_response and not self._pending_response.done():
            self._pending_response.set_exception(
                ConnectionError("The server closed the connection.")
            )

    def data_received(self, data: bytes) -> None:
        self._parser.feed_data(data)

    def on_body(self, chunk: bytes) -> None:
        self._chunks.append(chunk)

    def on_message_complete(self) -> None:
        seconds = perf_counter() - self._sent_at
        body, self._chunks = b"".join(self._chunks), []
        if self._pending_response and not self._pending_response.done():
            self._pending_response.set_result(
                Response(self._parser.get_status_code(), body, seconds)
            )

    def send_request(self, request: bytes) -> asyncio.Future[Response]:
        self._pending_response = asyncio.get_running_loop().create_future()
        self._sent_at = perf_counter()
        self._transport.write(request)
        return self._pending_response


@asynccontextmanager
async def open_connection(port: int, seconds: float = 0) -> AsyncIterator[Connection]:
    """Open a connection whose block times out after `seconds` plus TIMEOUT_SECONDS."""
    async with asyncio.timeout(seconds + TIMEOUT_SECONDS):
        loop = asyncio.get_running_loop()
        transport, connection = await loop.create_connection(Connection, HOST, port)
        try:
            yield connection
        finally:
            transport.close()


def run_without_gc[T](coroutine: Coroutine[Any, Any, T]) -> T:
    """Run `coroutine` with garbage collection disabled, as its pauses would count as latency."""
    gc.disable()
    try:
        return uvloop.run(coroutine)
    finally:
        gc.enable()


def send_request(port: int, request: bytes) -> Response:
    async def send_once() -> Response:
        async with open_connection(port) as connection:
            return await connection.send_request(request)

    return run_without_gc(send_once())


async def generate_load(
    port: int, requests: Iterable[bytes], connections: int, seconds: float, rate: float = 0
) -> list[Response]:
    """Send all `requests`, or as many as fit in `seconds`, at `rate` per second (0: unlimited).

    Every request sent is awaited, so the responses belong to the first `len(responses)` requests.
    """
    indexed_requests = enumerate(requests)
    responses: list[Response] = []
    start_time = perf_counter()

    async def run_connection() -> None:
        async with open_connection(port, seconds) as connection:
            for index, request in indexed_requests:
                if rate:
                    await asyncio.sleep(start_time + index / rate - perf_counter())
                responses.append(await connection.send_request(request))
                if perf_counter() - start_time >= seconds:
                    return

    await asyncio.gather(*(run_connection() for _ in range(connections)))
    return responses
