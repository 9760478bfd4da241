"""Makes a thread release the interpreter lock often while it does CPU-bound work.

Python preempts a busy thread only after 5 ms. A vote needs the lock again after every socket and
database call, so beside such a thread it would wait 5 ms many times over.
"""

from threading import local
from time import perf_counter, sleep
from typing import SupportsIndex

TIME_SLICE_SECONDS = 0.0005
_CHARACTERS_PER_CHECK = 256


class _ThreadState(local):
    pause_seconds = 0.0
    slice_end = 0.0


_state = _ThreadState()


def enable_pacing(pause_seconds: float) -> None:
    """Make the current thread sleep for `pause_seconds` after each time slice."""
    _state.pause_seconds = pause_seconds


def pause_if_due() -> None:
    if _state.pause_seconds and perf_counter() >= _state.slice_end:
        sleep(_state.pause_seconds)
        start_time_slice()


def start_time_slice() -> None:
    _state.slice_end = perf_counter() + TIME_SLICE_SECONDS


class PacedText(str):
    """Pauses while it is indexed: the lexer has no other hook inside a long token."""

    __slots__ = ()

    def __getitem__(self, key: SupportsIndex | slice) -> str:
        if type(key) is int and not key % _CHARACTERS_PER_CHECK:
            pause_if_due()
        return str.__getitem__(self, key)
