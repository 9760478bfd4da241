"""The default backend: reads run in a thread pool, and writes in a group commit."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager

from api.server.auth import Authenticator
from api.server.backend import READ_THREADS, Backend, UseCase
from api.server.rate_limiter import RateLimiter
from api.settings import Settings
from models.domain.auth.principal import Principal
from models.domain.errors import UnavailableError
from models.domain.offloading import ComputationRequiredError, enable_offloading
from models.domain.reasons import Reason
from models.services.projects.settings import list_reasons
from models.services.tasks.task import TaskPendingError
from models.storage.database import Database
from models.storage.transaction import Transaction
from models.storage.write_batch import WriteOperation
from workers.runtime import Runtime

# Separate from the readers, so that huge texts cannot occupy all of them.
COMPUTE_THREADS = 2


class DatabaseBackend(Backend):
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.rate_limiter = RateLimiter(settings.max_writes_per_minute)
        self.thread_pool = ThreadPoolExecutor(READ_THREADS, "reader")
        self._compute_pool = ThreadPoolExecutor(COMPUTE_THREADS, "compute")
        self._database = Database(settings.database_url, settings)
        self._runtime = Runtime(
            self._database, settings.broker_url, run_jobs=not settings.broker_url
        )
        self.pacer = self._runtime.pacer
        self._authenticator = Authenticator(self.read, settings)

    def authenticate_credential(self, credential: str) -> Awaitable[Principal]:
        return self._authenticator.authenticate_credential(credential)

    def open_snapshot(self) -> AbstractContextManager[Transaction]:
        return self._database.read()

    async def write[**P, T](
        self, principal: Principal, use_case: UseCase[P, T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Run the use case, and retry it after any work that it needs done outside the writer."""
        operation: WriteOperation[T] = enable_offloading(
            lambda tx: use_case(tx, principal, *args, **kwargs)
        )
        while True:
            try:
                return await self._runtime.writer.run(principal.project_id, operation)
            except ComputationRequiredError as error:
                await asyncio.wrap_future(self._compute_pool.submit(error.compute_result))
            except TaskPendingError as error:
                await self.run_task_step(principal, error.task_id)

    def list_reasons(
        self, principal: Principal, get_snapshot: Callable[[], Transaction]
    ) -> Sequence[Reason]:
        return list_reasons(get_snapshot(), principal)

    async def check_health(self) -> None:
        # The broker is not checked: writes succeed without it.
        await self.run_in_thread(self._database.check_health)

    def translate_outage(self, error: BaseException) -> UnavailableError | None:
        return self._database.translate_outage(error)

    def close(self) -> None:
        self.thread_pool.shutdown()
        self._compute_pool.shutdown()
        self._runtime.close()
        self._database.close()
