"""The per-request context of resolvers."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import ExitStack, contextmanager

import strawberry

from api.server.backend import RequestContext, UseCase
from models.domain.errors import UnauthenticatedError
from models.services.feedback.load_budget import LoadBudget
from models.storage.transaction import Transaction

type MaybeAwaitable[T] = T | Awaitable[T]


class ResolverContext:
    """A query runs in a thread, on one snapshot. A mutation runs on the event loop."""

    __slots__ = ("_authentication", "_exit_stack", "_read_lock", "_snapshot", "load_budget")

    def __init__(self, authentication: RequestContext | UnauthenticatedError) -> None:
        self._authentication = authentication
        self._exit_stack: ExitStack | None = None
        self._snapshot: Transaction | None = None
        self._read_lock: asyncio.Lock | None = None
        self.load_budget = (
            LoadBudget(authentication.principal, authentication.backend.settings)
            if isinstance(authentication, RequestContext)
            else None
        )

    @property
    def request_context(self) -> RequestContext:
        """Raise for a missing or invalid credential. Introspection never reads this."""
        if isinstance(self._authentication, UnauthenticatedError):
            raise self._authentication
        return self._authentication

    @contextmanager
    def share_snapshot(self) -> Iterator[None]:
        """Make all reads in this block synchronous, on one lazily opened snapshot."""
        try:
            with ExitStack() as self._exit_stack:
                yield
        finally:
            self._exit_stack = self._snapshot = None

    def get_snapshot(self) -> Transaction:
        if self._exit_stack is None:
            raise RuntimeError("get_snapshot() was called outside share_snapshot().")
        if self._snapshot is None:
            backend = self.request_context.backend
            self._snapshot = self._exit_stack.enter_context(backend.open_snapshot())
            self._snapshot.cache[LoadBudget] = self.load_budget
        return self._snapshot

    def run_query[**P, T](self, use_case: UseCase[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run a read use case for a field of Query."""
        return use_case(self.get_snapshot(), self.request_context.principal, *args, **kwargs)

    def run_read[T](self, work: Callable[[Transaction], T]) -> MaybeAwaitable[T]:
        """Run `work` for a nested field. Under a mutation, return a future for the executor."""
        if self._exit_stack is None:
            return asyncio.ensure_future(self._read_serially(work))
        return work(self.get_snapshot())

    async def _read_serially[T](self, work: Callable[[Transaction], T]) -> T:
        """Run one read at a time: concurrent ones would each load up to the remaining budget."""

        def run_with_budget(tx: Transaction) -> T:
            tx.cache[LoadBudget] = self.load_budget
            return work(tx)

        self._read_lock = self._read_lock or asyncio.Lock()
        async with self._read_lock:
            return await self.request_context.backend.read(run_with_budget)


Info = strawberry.Info[ResolverContext, None]
