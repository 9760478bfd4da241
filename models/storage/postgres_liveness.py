"""Connections that detect an unresponsive PostgreSQL server.

The kernel of a frozen server still acknowledges packets, so TCP timeouts never fire, and a
statement timeout would also abort legitimate long queries. Instead, a statement that has waited
for PROBE_INTERVAL_SECONDS opens a probe connection, and fails if the probe times out.
"""

import math
from collections.abc import Callable
from functools import partial
from time import monotonic
from typing import Any

from psycopg import Connection, OperationalError
from psycopg.abc import PQGen
from psycopg.errors import ConnectionTimeout

PROBE_INTERVAL_SECONDS = 1.0
_UNRESPONSIVE_MESSAGE = "the server is not responding"


class LivenessMonitor:
    """A circuit breaker: after a timeout, one connection attempt runs and the others fail fast."""

    def __init__(self) -> None:
        self._is_unresponsive = False
        self._retry_at = 0.0

    def connect(self, **parameters: Any) -> Connection[Any]:
        if self._is_unresponsive:
            if monotonic() < self._retry_at:
                raise ConnectionTimeout(_UNRESPONSIVE_MESSAGE)
            self._retry_at = math.inf
        has_timed_out = False
        try:
            connection = _MonitoredConnection.connect(**parameters)
        except ConnectionTimeout:
            has_timed_out = True
            raise
        finally:
            self._is_unresponsive = has_timed_out
            self._retry_at = monotonic() + PROBE_INTERVAL_SECONDS
        # With several hosts in the URL, a response from another host would prove nothing.
        info = connection.info
        address = {"host": info.host, "hostaddr": info.hostaddr, "port": info.port}
        connection.open_probe = partial(self.connect, **parameters | address)
        return connection


class _MonitoredConnection(Connection[Any]):
    open_probe: Callable[[], Connection[Any]]

    def wait[T](self, gen: PQGen[T], *arguments: Any, **options: Any) -> T:
        return super().wait(self._monitor_operation(gen), *arguments, **options)

    def _monitor_operation[T](self, operation: PQGen[T]) -> PQGen[T]:
        """Wrap `operation`. Psycopg resumes it ten times a second, even if the socket is idle."""
        try:
            wait_state, last_response_at = next(operation), monotonic()
            while True:
                ready_state = yield wait_state
                if ready_state:
                    last_response_at = monotonic()
                elif monotonic() - last_response_at > PROBE_INTERVAL_SECONDS:
                    self._probe_server()
                    last_response_at = monotonic()
                wait_state = operation.send(ready_state)
        except StopIteration as stop:
            result: T = stop.value
            return result

    def _probe_server(self) -> None:
        try:
            self.open_probe().close()
        except ConnectionTimeout:
            self.pgconn.finish()
            raise OperationalError(_UNRESPONSIVE_MESSAGE) from None
        except OperationalError:
            pass  # A rejection, such as "too many clients", also shows that the server responds.
