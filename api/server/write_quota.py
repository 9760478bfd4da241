"""Applies the per-client write limits of browser credentials: the public key and tokens."""

from collections.abc import Awaitable, Callable, Sequence
from enum import Enum, auto
from typing import Any

from api.server.rate_limiter import Charge, Counter, RateLimiter, build_rate_limit_error
from models.domain.auth.principal import Principal
from models.domain.commands import RecordRequestLog, SubmitFeedback, SubmitPartial, SubmitVote
from models.domain.limits import Limits

# Only its transaction shows whether a submission creates a record. Past the record limit, one that
# does is rolled back, which also restarts its group commit, so a client gets few such attempts.
MAX_ROLLBACKS_PER_MINUTE = 10


class WriteType(Enum):
    SUBMISSION = auto()  # May create a record.
    REQUEST_LOG = auto()  # Stores no text.
    OTHER = auto()


def get_write_type(arguments: Sequence[object]) -> WriteType:
    """Classify a write by the command among its use case's `arguments`."""
    for argument in arguments:
        if isinstance(argument, SubmitVote | SubmitFeedback | SubmitPartial):
            return WriteType.SUBMISSION
        if isinstance(argument, RecordRequestLog):
            return WriteType.REQUEST_LOG
    return WriteType.OTHER


class WriteReservation:
    """The quota for all writes of one request, reserved before the first one runs."""

    __slots__ = ("_is_overdrawn", "_limiter", "_record_limit", "_window")

    def __init__(
        self,
        limiter: RateLimiter,
        limits: Limits,
        principal: Principal,
        client_key: str,
        write_types: Sequence[WriteType],
        byte_count: int,
    ) -> None:
        self._limiter = limiter
        self._record_limit = limits.max_public_records_per_minute
        charges = []
        if write_types.count(WriteType.REQUEST_LOG) < len(write_types):
            counter = Counter.PUBLIC_BYTES if principal.is_public else Counter.TOKEN_BYTES
            charges.append(Charge(counter, byte_count, limits.max_write_bytes_per_minute))
        record_count = write_types.count(WriteType.SUBMISSION) if principal.is_public else 0
        if record_count:
            # A rollback would not undo the request's other writes.
            overdraft = MAX_ROLLBACKS_PER_MINUTE if len(write_types) == 1 else 0
            charges.append(
                Charge(Counter.PUBLIC_RECORDS, record_count, self._record_limit, overdraft)
            )
        self._window = limiter.reserve(client_key, len(write_types), charges)
        self._is_overdrawn = (
            len(write_types) == 1
            and limiter.get_count(self._window, Counter.PUBLIC_RECORDS) > self._record_limit
        )

    async def run_public_submission(
        self, write: Callable[[Callable[..., Any]], Awaitable[Any]], use_case: Callable[..., Any]
    ) -> Any:
        """Return `write(use_case)`, and refund the record unless its result has `is_new_record`."""
        is_new_record = False

        def run_use_case(*args: Any, **kwargs: Any) -> Any:
            nonlocal is_new_record
            result = use_case(*args, **kwargs)
            is_new_record = result.is_new_record
            if is_new_record and self._is_overdrawn:
                raise build_rate_limit_error(Counter.PUBLIC_RECORDS, self._record_limit)
            return result

        try:
            return await write(run_use_case)
        finally:
            if not is_new_record:
                self._limiter.refund_one(self._window, Counter.PUBLIC_RECORDS)
