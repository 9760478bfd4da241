"""The interface through which a request reaches the use cases."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from dataclasses import dataclass
from time import monotonic
from typing import Concatenate, Protocol

from starlette.requests import Request
from starlette.types import Scope

from api.server.auth import get_credential
from api.server.client_address import get_client_key
from api.server.rate_limiter import RateLimiter
from api.server.write_quota import WriteReservation, WriteType, get_write_type
from api.settings import Settings
from models.domain.auth.permissions import Permission
from models.domain.auth.principal import Principal
from models.domain.errors import UnavailableError
from models.domain.reasons import Reason
from models.services.maintenance.runner import advance_task
from models.services.tasks.task import TaskHandle, TaskResult
from models.storage.background_pacer import BackgroundPacer
from models.storage.transaction import Transaction

type UseCase[**P, T] = Callable[Concatenate[Transaction, Principal, P], T]

READ_THREADS = 8


class Backend(Protocol):
    """The storage of one server process: DatabaseBackend or StdoutBackend.

    An operation that an implementation lacks raises UnsupportedError.
    """

    settings: Settings
    rate_limiter: RateLimiter
    pacer: BackgroundPacer
    thread_pool: ThreadPoolExecutor

    def authenticate_credential(self, credential: str) -> Awaitable[Principal]: ...

    def open_snapshot(self) -> AbstractContextManager[Transaction]:
        """Open a read transaction. It blocks, so call it in the thread pool."""

    def write[**P, T](
        self, principal: Principal, use_case: UseCase[P, T], *args: P.args, **kwargs: P.kwargs
    ) -> Awaitable[T]:
        """Run a write use case. The result resolves once the write is durable."""

    def list_reasons(
        self, principal: Principal, get_snapshot: Callable[[], Transaction]
    ) -> Sequence[Reason]:
        """Return the reasons to offer, calling `get_snapshot` only if they are stored."""

    async def check_health(self) -> None:
        """Raise UnavailableError if the storage is unreachable."""

    def translate_outage(self, error: BaseException) -> UnavailableError | None:
        """Return the error to report if `error` is a storage outage."""

    def close(self) -> None:
        """Finish the accepted writes and release all resources."""

    async def authenticate_request(self, request: Request) -> RequestContext:
        """Authenticate the request, or raise UnauthenticatedError."""
        principal = await self.authenticate_credential(get_credential(request.headers))
        return RequestContext(self, principal, request.scope)

    def run_in_thread[T](self, work: Callable[[], T]) -> Awaitable[T]:
        return asyncio.get_running_loop().run_in_executor(self.thread_pool, work)

    def read[T](self, work: Callable[[Transaction], T]) -> Awaitable[T]:
        """Run `work` on a new snapshot in the thread pool."""

        def run_in_snapshot() -> T:
            with self.open_snapshot() as tx:
                return work(tx)

        return self.run_in_thread(run_in_snapshot)

    async def run_task_step(self, principal: Principal, task_id: str) -> TaskResult | None:
        """Run one step of a task that a request waits for, paced like a worker's steps."""
        while pause := self.pacer.get_pause_seconds():
            await asyncio.sleep(pause)
        start_time = monotonic()
        result = await self.write(principal, advance_task, task_id)
        self.pacer.record_step(start_time)
        return result


@dataclass(slots=True, repr=False)
class RequestContext:
    """An authenticated request."""

    backend: Backend
    principal: Principal
    scope: Scope
    input_bytes: int = 0  # The body's size, plus that of each further use of a GraphQL variable.
    _reservation: WriteReservation | None = None

    @property
    def has_client_limits(self) -> bool:
        return not self.principal.has_permission(Permission.CLIENT_LIMITS_BYPASS)

    def reserve_writes(self, write_types: Sequence[WriteType]) -> WriteReservation:
        """Reserve quota for all of the request's writes, or raise RateLimitedError."""
        settings = self.backend.settings
        self._reservation = WriteReservation(
            self.backend.rate_limiter,
            settings,
            self.principal,
            get_client_key(self.scope, settings.trusted_proxies),
            write_types,
            self.input_bytes,
        )
        return self._reservation

    def read[**P, T](
        self, use_case: UseCase[P, T], *args: P.args, **kwargs: P.kwargs
    ) -> Awaitable[T]:
        return self.backend.read(lambda tx: use_case(tx, self.principal, *args, **kwargs))

    def write[**P, T](
        self, use_case: UseCase[P, T], *args: P.args, **kwargs: P.kwargs
    ) -> Awaitable[T]:
        """Apply the rate limit and run the use case. The result resolves once it is durable."""
        self.backend.pacer.record_request()
        principal = self.principal
        if self.has_client_limits:
            write_type = get_write_type(args)
            reservation = self._reservation or self.reserve_writes([write_type])
            if write_type is WriteType.SUBMISSION and principal.is_public:
                return reservation.run_public_submission(
                    lambda guarded: self.backend.write(principal, guarded, *args, **kwargs),
                    use_case,
                )
        return self.backend.write(principal, use_case, *args, **kwargs)

    async def wait_for_task(self, handle: TaskHandle) -> TaskResult:
        """Run the task's remaining steps, which needs no worker, and return its result."""
        result = handle.result
        while result is None:
            result = await self.backend.run_task_step(self.principal, handle.id)
        return result


def get_backend(request: Request) -> Backend:
    backend: Backend = request.scope["state"]["backend"]
    return backend
