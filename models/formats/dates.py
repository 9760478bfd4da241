"""Parses timestamps in common formats and rejects ambiguous ones."""

import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from decimal import Decimal
from enum import StrEnum

from dateutil import parser

from models.domain import timestamps
from models.domain.timestamps import Timestamp


class DateOrder(StrEnum):
    DAY_FIRST = "dmy"
    MONTH_FIRST = "mdy"


# Takes the order that a date implies, if any, and returns the order to parse it with.
type OrderResolver = Callable[[DateOrder | None], DateOrder | None]

_NUMBER = re.compile(r"\d{1,16}([.,]\d+)?", re.ASCII)
_COMPACT_DATE = re.compile(r"(19|20)\d{6}(\d{4}|\d{6})?")  # 20260304, optionally with a time.
_YEAR_LAST = re.compile(r"(?<![\d:./-])(\d\d?)([/.-]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)")
# For any other text, dateutil would guess which number is the month.
_UNAMBIGUOUS_MONTH = re.compile(
    r"^\d{4}\D|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", re.IGNORECASE
)
# JavaScript writes "GMT+0100 (Central European Time)", which dateutil would read as UTC-1.
_OFFSET_DECORATION = re.compile(r"(?:GMT|UTC)(?=[+-]\d)|(?<=\d) \(.*\)$")
_UNIX_EPOCH_SERIAL_DAY = 25569
_MAX_DATE_CHARACTERS = 100


def parse_timestamp(text: str, resolve_order: OrderResolver) -> Timestamp:
    """Parse `text`, or raise ValueError."""
    if _NUMBER.fullmatch(text) and not _COMPACT_DATE.fullmatch(text):
        return _parse_numeric_timestamp(Decimal(text.replace(",", ".")))
    if text.isdigit() and len(text) > 8:
        text = f"{text[:8]}T{text[8:]}"
    try:
        return timestamps.from_iso(text)
    except ValueError:
        pass
    if len(text) > _MAX_DATE_CHARACTERS:
        raise ValueError("is not a date")
    if match := _YEAR_LAST.search(text):
        iso_date = _convert_to_iso_date(match, resolve_order)
        text = f"{iso_date} {text[: match.start()]} {text[match.end() :]}"
    elif not _UNAMBIGUOUS_MONTH.search(text):
        raise ValueError("is not a date with a day, month and year")
    text = _OFFSET_DECORATION.sub("", text)
    try:
        # dateutil fills a missing part from the default, so two defaults then disagree.
        parsed, reparsed = (
            parser.parse(text, default=datetime(year, day, day), tzinfos=_resolve_time_zone)  # noqa: DTZ001
            for year, day in ((2000, 1), (2004, 3))
        )
        if parsed == reparsed:
            return timestamps.from_datetime(parsed)
    except _UnknownTimeZoneError as zone:
        raise ValueError(f"has the ambiguous zone {zone}. Write an offset, as in +01:00") from None
    except ValueError, ArithmeticError:
        raise ValueError("is not a date") from None
    raise ValueError("is not a date with a day, month and year")


def _parse_numeric_timestamp(number: Decimal) -> Timestamp:
    if 36526 <= number < 73051:  # A spreadsheet serial date in the years 2000 to 2099.
        return Timestamp(round((number - _UNIX_EPOCH_SERIAL_DAY) * 86400) * timestamps.SECOND)
    for unit in (timestamps.SECOND, 1000, 1):
        if 10**15 <= number * unit < timestamps.LATEST:  # Unix time, from the year 2001 on.
            return Timestamp(round(number * unit))
    raise ValueError("is not a date")


def _convert_to_iso_date(match: re.Match[str], resolve_order: OrderResolver) -> str:
    first, separator, second, year = int(match[1]), match[2], int(match[3]), match[4]
    if len(year) == 2 and separator == "-":
        raise ValueError("may have its year first or last. Write the year in four digits")
    implied_order = None
    if separator == "." or first > 12 >= second:  # Only day-first locales use dots.
        implied_order = DateOrder.DAY_FIRST
    elif second > 12 >= first:
        implied_order = DateOrder.MONTH_FIRST
    order = (
        DateOrder.DAY_FIRST
        if first == second or min(first, second) > 12
        else resolve_order(implied_order)
    )
    if order is None:
        raise ValueError(
            "is ambiguous: the day or the month may come first. Pass --date-order dmy or mdy"
        )
    day, month = (first, second) if order == DateOrder.DAY_FIRST else (second, first)
    if month > 12:
        raise ValueError(f"is not a date in the order {order}")
    century = "" if len(year) == 4 else "19" if year >= "70" else "20"
    return f"{century}{year}-{month:02}-{day:02}"


class _UnknownTimeZoneError(Exception):
    pass


def _resolve_time_zone(name: str | None, offset: int | None) -> tzinfo:
    if offset is None and name:
        raise _UnknownTimeZoneError(name)
    return timezone(timedelta(seconds=offset)) if offset else UTC
