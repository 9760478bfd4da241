"""A group of writes that run in one transaction, which another thread can abort."""

import socket
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from threading import Lock
from time import monotonic
from typing import Any

from sqlalchemy import text

from models.domain.errors import ApplicationError
from models.storage.database import get_sqlstate
from models.storage.transaction import Transaction

type WriteOperation[T] = Callable[[Transaction], T]

# PostgreSQL notices a closed socket only between statements, so an abort also needs this timeout.
_SET_STATEMENT_TIMEOUT = text("SET LOCAL statement_timeout = '150ms'")
_QUERY_CANCELED = "57014"


@dataclass(slots=True)
class PendingWrite:
    project_id: int
    operation: WriteOperation[Any]
    resolve: Callable[[Any], object]  # Receives the operation's result or exception.
    must_run_alone: bool = False


class BatchInterruptedError(Exception):
    """The batch was aborted or timed out before its commit, so its writes can run again."""


class WriteBatch:
    def __init__(self, queue_key: int | None, writes: list[PendingWrite]) -> None:
        self.queue_key = queue_key
        # Every process locks projects in the same order, which prevents deadlocks.
        self.writes = sorted(writes, key=lambda write: write.project_id)
        self.is_aborted = False
        # Guards the attributes below. The batch cannot proceed to its commit while this is held.
        self.lock = Lock()
        self._current_project_id: int | None = None
        self._project_started_at = 0.0
        self._socket: socket.socket | None = None

    @property
    def has_several_projects(self) -> bool:
        return self.writes[0].project_id != self.writes[-1].project_id

    def execute(self, tx: Transaction) -> list[Any]:
        """Run the writes, and return the result or ApplicationError of each."""
        with ExitStack() as stack:
            if self.has_several_projects and tx.dialect.name == "postgresql":
                tx.execute(_SET_STATEMENT_TIMEOUT)
                self._socket = stack.enter_context(tx.duplicate_socket())
            try:
                outcomes = [self._execute_write(tx, write) for write in self.writes]
                tx.flush()
            except Exception as error:
                if self._socket and get_sqlstate(error) == _QUERY_CANCELED:
                    raise BatchInterruptedError from error
                raise
            finally:
                self._set_current_project(None)
        return outcomes

    def find_slow_project(self, max_seconds: float) -> int | None:
        """Return the running project if it has taken over `max_seconds`. Hold `lock`."""
        is_slow = monotonic() - self._project_started_at > max_seconds
        return self._current_project_id if is_slow else None

    def abort(self) -> None:
        """Disconnect, so that PostgreSQL rolls back even if the write is busy. Hold `lock`."""
        assert self._socket is not None
        self.is_aborted = True
        with suppress(OSError):  # The server may have disconnected already.
            self._socket.shutdown(socket.SHUT_RDWR)

    def _execute_write(self, tx: Transaction, write: PendingWrite) -> Any:
        if write.project_id != self._current_project_id:
            self._set_current_project(write.project_id)
        return tx.call_catching_error(ApplicationError, write.operation)

    def _set_current_project(self, project_id: int | None) -> None:
        with self.lock:
            if self.is_aborted:
                raise BatchInterruptedError
            self._current_project_id, self._project_started_at = project_id, monotonic()
