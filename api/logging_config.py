"""Configures logging to standard error, without keys or feedback text."""

import logging
import traceback
from typing import Any

DEDUPLICATION_WINDOW_SECONDS = 10


class _RedactingFormatter(logging.Formatter):
    """Formats an exception's traceback and type, but not its message, which may quote a value."""

    def formatMessage(self, record: logging.LogRecord) -> str:
        # After the first line, asyncio quotes the exception of a future that nobody awaited.
        return super().formatMessage(record).partition("\n")[0]

    def formatException(self, ei: Any) -> str:
        error, lines = ei[1], []
        while error is not None:
            lines += [*traceback.format_tb(error.__traceback__), f"{type(error).__qualname__}\n"]
            error = error.__cause__
        return "".join(lines).rstrip()


class _DuplicateFilter(logging.Filter):
    """Drops repeated records, so that an outage or malformed requests cannot fill the disk."""

    def __init__(self) -> None:
        self._window = 0.0
        self._logged_keys: set[object] = set()

    def filter(self, record: logging.LogRecord) -> bool:
        if (window := record.created // DEDUPLICATION_WINDOW_SECONDS) != self._window:
            self._window, self._logged_keys = window, set()
        record_key = (record.getMessage(), record.exc_info and record.exc_info[0])
        is_new = record_key not in self._logged_keys
        self._logged_keys.add(record_key)
        return is_new


def configure_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_RedactingFormatter("%(asctime)s %(levelname)s %(message)s"))
    handler.addFilter(_DuplicateFilter())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
