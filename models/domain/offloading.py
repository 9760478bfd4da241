"""Keeps expensive pure computations out of write transactions.

A write that needs one raises ComputationRequiredError before it has changed anything. Its driver
runs the computation while the writer serves others, and retries the write, which finds the result.
"""

from collections.abc import Callable, Hashable
from contextvars import ContextVar
from typing import Any

from models.domain.errors import ApplicationError

# A unit of cost is at most about a microsecond.
MAX_INLINE_COST = 20_000

type _Call = tuple[Callable[..., Any], tuple[Hashable, ...]]

_active_results: ContextVar[dict[_Call, Any] | None] = ContextVar("results", default=None)


class ComputationRequiredError(ApplicationError):
    def __init__(self, results: dict[_Call, Any], call: _Call) -> None:
        super().__init__("The write needs a result that must be computed outside its transaction.")
        self._results = results
        self._call = call

    def compute_result(self) -> None:
        """Run the computation, and store its result for the next attempt."""
        function, arguments = self._call
        self._results[self._call] = function(*arguments)


def enable_offloading[A, T](operation: Callable[[A], T]) -> Callable[[A], T]:
    """Wrap a write for a driver that handles ComputationRequiredError. Retry the same wrapper."""
    results: dict[_Call, Any] = {}

    def run_operation(argument: A) -> T:
        token = _active_results.set(results)
        try:
            return operation(argument)
        finally:
            _active_results.reset(token)

    return run_operation


def is_offloading_enabled() -> bool:
    return _active_results.get() is not None


def offload_call[T](cost: int, function: Callable[..., T], *arguments: Hashable) -> T:
    """Return `function(*arguments)`. Call this before the use case's first write."""
    if cost <= MAX_INLINE_COST or (results := _active_results.get()) is None:
        return function(*arguments)
    if (function, arguments) not in results:
        raise ComputationRequiredError(results, (function, arguments))
    result: T = results[function, arguments]
    return result
