"""Counts usage per client and minute, in a table that server processes can share."""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from enum import IntEnum
from hashlib import blake2b
from mmap import mmap
from multiprocessing.shared_memory import SharedMemory
from secrets import token_hex
from time import monotonic
from typing import NamedTuple

from models.domain.errors import RateLimitedError


class Counter(IntEnum):
    """A counter's index in a slot. Index 0 holds the end of the window."""

    WRITES = 1
    PUBLIC_RECORDS = 2
    PUBLIC_BYTES = 3
    TOKEN_BYTES = 4


class Charge(NamedTuple):
    counter: Counter
    amount: int
    limit: int
    overdraft: int = 0  # How far the counter may exceed `limit`.


class Window(NamedTuple):
    """One client's current minute."""

    slot_offset: int
    end: int


_UNITS = {
    Counter.WRITES: "writes",
    Counter.PUBLIC_RECORDS: "new records",
    Counter.PUBLIC_BYTES: "bytes of feedback",
    Counter.TOKEN_BYTES: "bytes of feedback",
}
_TABLE_ENV_VAR = "_THUMBNOTE_WRITE_COUNTS"
_SLOT_COUNT = 2**19
_SLOT_LENGTH = 1 + len(Counter)
_TABLE_BYTES = 8 * _SLOT_LENGTH * _SLOT_COUNT


@contextmanager
def share_rate_limit_table() -> Iterator[None]:
    """Make the processes started in this block share one counter table, and so one limit."""
    with closing(SharedMemory(f"thumbnote-{token_hex(8)}", True, _TABLE_BYTES)) as table:
        os.environ[_TABLE_ENV_VAR] = table.name
        try:
            yield
        finally:
            table.unlink()


class RateLimiter:
    """A fixed-window limiter whose table has a fixed size, which bounds its memory.

    There is no lock, since a killed process would never release it. A race between processes only
    admits one extra request.
    """

    def __init__(self, writes_per_minute: int) -> None:
        self._limit = writes_per_minute
        name = os.environ.get(_TABLE_ENV_VAR)
        self._shared_memory = SharedMemory(name) if name else None
        self._table = (self._shared_memory and self._shared_memory.buf) or memoryview(
            mmap(-1, _TABLE_BYTES)
        )
        # Secret, so that a client cannot choose an address that collides with another's slot.
        self._salt = (name or token_hex()).encode()

    def reserve(self, client_key: str, write_count: int, charges: Sequence[Charge] = ()) -> Window:
        """Add `write_count` and all `charges`, or add nothing and raise RateLimitedError."""
        digest = blake2b(client_key.encode(), digest_size=4, key=self._salt).digest()
        offset, now = int.from_bytes(digest) % _SLOT_COUNT * _SLOT_LENGTH, int(monotonic())
        all_charges = [(Counter.WRITES, write_count, self._limit, 0), *charges]
        with self._table.cast("Q") as values:
            if now >= values[offset]:
                values[offset] = now + 60
                for counter in Counter:
                    values[offset + counter] = 0
            for counter, amount, limit, overdraft in all_charges:
                if values[offset + counter] + amount > limit + overdraft:
                    raise build_rate_limit_error(counter, limit)
            for counter, amount, _, _ in all_charges:
                values[offset + counter] += amount
            return Window(offset, values[offset])

    def get_count(self, window: Window, counter: Counter) -> int:
        with self._table.cast("Q") as values:
            return values[window.slot_offset + counter]

    def refund_one(self, window: Window, counter: Counter) -> None:
        """Subtract 1 from `counter`, unless a new window has started."""
        index = window.slot_offset + counter
        with self._table.cast("Q") as values:
            if values[window.slot_offset] == window.end:
                values[index] = max(0, values[index] - 1)


def build_rate_limit_error(counter: Counter, limit: int) -> RateLimitedError:
    return RateLimitedError(
        f"This address is over the limit of {limit:,} {_UNITS[counter]} a minute."
    )
