"""Timestamps: integer microseconds since the Unix epoch, exact on every database."""

import time
from datetime import UTC, date, datetime, timedelta
from typing import NewType
from zoneinfo import ZoneInfo

Timestamp = NewType("Timestamp", int)

SECOND = 1_000_000
HOUR = 3600 * SECOND
DAY = 24 * HOUR

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


def now() -> Timestamp:
    return Timestamp(time.time_ns() // 1000)


def from_datetime(value: datetime) -> Timestamp:
    """Convert a datetime to a timestamp, treating a naive one as UTC."""
    aware = value if value.tzinfo else value.replace(tzinfo=UTC)
    return Timestamp((aware - _EPOCH) // _MICROSECOND)


def from_iso(text: str) -> Timestamp:
    return from_datetime(datetime.fromisoformat(text))


def to_datetime(timestamp: Timestamp) -> datetime:
    return _EPOCH + timedelta(microseconds=timestamp)


def to_iso(timestamp: Timestamp) -> str:
    return to_datetime(timestamp).isoformat()


def to_day_ordinal(timestamp: Timestamp, zone: ZoneInfo) -> int:
    """Return the ordinal of the timestamp's local date in `zone`."""
    return datetime.fromtimestamp(timestamp // SECOND, zone).toordinal()


def get_start_of_day(day: date, zone: ZoneInfo) -> Timestamp:
    return from_datetime(datetime(day.year, day.month, day.day, tzinfo=zone))


# A time series has a point per day, so the range of timestamps must be bounded.
EARLIEST = Timestamp(0)
LATEST = from_iso("2100-01-01")
