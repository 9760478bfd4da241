"""Adds header size limits and timeouts to Uvicorn's HTTP protocol, which has neither."""

import asyncio
from functools import cache
from typing import ClassVar

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from api.settings import load_settings

MAX_HEADER_BYTES = 256 * 1024
# For the headers of all incomplete requests together.
MAX_PENDING_HEADER_BYTES = 32 * 1024 * 1024
# A body extends its request's deadline at this rate.
MIN_BODY_BYTES_PER_SECOND = 8192

_BYTES_PER_HEADER_OBJECT = 128
_TIMEOUT_RESPONSE = (
    b"HTTP/1.1 408 Request Timeout\r\ncache-control: no-store\r\n"
    b"content-length: 0\r\nconnection: close\r\n\r\n"
)


@cache
def _get_timeout_seconds() -> float:
    return load_settings().client_timeout_seconds


class BoundedProtocol(HttpToolsProtocol):
    """Checks its timeouts with one periodic timer, so that a request schedules none."""

    _header_sizes: ClassVar[dict[BoundedProtocol, int]] = {}
    _header_size_total: ClassVar[int] = 0

    _buffered_bytes = 0  # Received since the parser's last body or message callback.
    _completed_scope: object = None  # The scope of the last request that was fully received.
    _deadline: float | None = None  # For receiving the current request.
    _last_activity = 0.0
    _unsent_bytes = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._last_activity = self.loop.time()
        self._schedule_timeout_check()

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        self._set_header_size(0)
        super().connection_lost(exc)

    def data_received(self, data: bytes | memoryview) -> None:
        self._buffered_bytes += len(data)
        self._last_activity = self.loop.time()
        super().data_received(data)
        if self.scope is self._completed_scope and not self._buffered_bytes:
            return
        if self.transport.is_closing():
            return
        if self._buffered_bytes > MAX_HEADER_BYTES:
            self.send_400_response(f"The headers are over the limit of {MAX_HEADER_BYTES:,} bytes.")
            return
        if self._deadline is None:
            self._deadline = self._last_activity + _get_timeout_seconds()
        elif not self._buffered_bytes:
            return  # More of the body: the headers are already counted.
        self._limit_pending_headers()

    def on_body(self, body: bytes) -> None:
        self._buffered_bytes = 0
        if self._deadline is not None:
            self._deadline += len(body) / MIN_BODY_BYTES_PER_SECOND
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._buffered_bytes = 0
        self._completed_scope = self.scope
        if self._deadline is not None:
            self._deadline = None
            self._set_header_size(0)
        super().on_message_complete()

    def _set_header_size(self, size: int) -> None:
        BoundedProtocol._header_size_total += size - self._header_sizes.pop(self, 0)
        if size:
            self._header_sizes[self] = size

    def _limit_pending_headers(self) -> None:
        """Count this request's headers, and close the largest requests while over the limit."""
        headers = self.headers or ()
        size = self._buffered_bytes + _BYTES_PER_HEADER_OBJECT * len(headers)
        if not self._buffered_bytes and headers:
            size += len(self.url) + sum(len(name) + len(value) for name, value in headers)
        self._set_header_size(size)
        while self._header_size_total > MAX_PENDING_HEADER_BYTES:
            largest = max(self._header_sizes, key=self._header_sizes.__getitem__)
            largest._set_header_size(0)
            largest.transport.abort()

    def _schedule_timeout_check(self) -> None:
        self._timer = self.loop.call_later(_get_timeout_seconds() / 4, self._check_timeouts)

    def _check_timeouts(self) -> None:
        self._schedule_timeout_check()
        now, timeout = self.loop.time(), _get_timeout_seconds()
        is_responding = self.cycle is not None and not self.cycle.response_complete
        previous_unsent_bytes = self._unsent_bytes
        self._unsent_bytes = self.transport.get_write_buffer_size()
        if self._unsent_bytes:
            if self._unsent_bytes != previous_unsent_bytes:
                self._last_activity = now
            elif now > self._last_activity + timeout:
                self.transport.abort()  # The client does not read its response.
        elif self.flow.read_paused or (is_responding and self._deadline is None):
            self._last_activity = now  # The client is waiting for the server.
            if self._deadline is not None:
                self._deadline += timeout / 4
        elif now > self._last_activity + timeout or (self._deadline and now > self._deadline):
            if is_responding:
                needs_response = not self.cycle.response_started
            else:  # True if the headers of a new request have begun.
                needs_response = self.scope is not (self.cycle and self.cycle.scope)
            if needs_response:
                self.transport.write(_TIMEOUT_RESPONSE)
            self.transport.close()
