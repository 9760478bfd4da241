"""The benchmark's exception type and result checks."""

from collections.abc import Mapping


class BenchmarkError(Exception):
    """A server failed, rejected a request or returned a wrong result."""


def check_equal(label: str, actual: object, expected: object) -> None:
    if actual == expected:
        return
    if isinstance(actual, Mapping) and isinstance(expected, Mapping):
        for key in [*expected, *actual]:
            check_equal(f"{label}, {key}", actual.get(key), expected.get(key))
    raise BenchmarkError(f"{label}: expected {expected!r:.200}, got {actual!r:.200}")


def format_error(error: Exception) -> str:
    text = str(error) if isinstance(error, BenchmarkError) else f"{type(error).__name__}: {error}"
    return " ".join(text.split())[:400]
