"""Lenient parsers for single values. A ValueError's message follows the field name and value."""

import re
from collections.abc import Callable
from enum import StrEnum
from functools import cached_property

from models.domain.enums import Rating, Sentiment
from models.domain.timestamps import Timestamp
from models.formats.dates import DateOrder, parse_timestamp

_IGNORED_CHARACTERS = re.compile("[\\s_\\-\ufeff\ufe0f\u200b\U0001f3fb-\U0001f3ff]")
_WHOLE_NUMBER = re.compile(r"([+-]?\d{1,10})([.,]0+)?", re.ASCII)
# Numeric ratings are clamped to this range, which bounds the set of distinct values.
_MIN_TRACKED_RATING, _MAX_TRACKED_RATING = -2, 6
_BOOLEANS = dict.fromkeys(["true", "t", "yes", "y", "1"], True)
_BOOLEANS |= dict.fromkeys(["false", "f", "no", "n", "0"], False)
_SENTIMENTS = {
    word: sentiment
    for sentiment, words in {
        Sentiment.LIKE: "like liked up thumbsup thumbup positive good helpful true yes y 👍",
        Sentiment.DISLIKE: "dislike disliked down thumbsdown thumbdown negative bad unhelpful"
        " nothelpful false no n 👎",
        Sentiment.NEUTRAL: "neutral",
    }.items()
    for word in words.split()
}


def normalize_name(name: str) -> str:
    """Remove case and separators, so that `Turn ID`, `turn_id` and `turnId` are equal."""
    return _IGNORED_CHARACTERS.sub("", name).casefold()


def parse_text(value: object) -> str:
    if isinstance(value, str):
        return value
    if type(value) is int:
        return str(value)
    raise ValueError("must be text")


def parse_int32(value: object) -> int:
    number = _parse_whole_number(value)
    if number is None or not -(2**31) <= number < 2**31:
        raise ValueError("must be a 32-bit integer")
    return number


def parse_boolean(value: object) -> bool:
    if (boolean := _BOOLEANS.get(str(value).strip().lower())) is None:
        raise ValueError("must be true or false")
    return boolean


def parse_hash(value: object) -> int:
    if not (isinstance(value, str) and re.fullmatch("[0-9a-fA-F]{16}", value)):
        raise ValueError("must be 16 hex digits")
    return int.from_bytes(bytes.fromhex(value), signed=True)


def build_enum_parser[E: StrEnum](enum_class: type[E]) -> Callable[[object], E]:
    members = {
        name: member
        for member in enum_class
        for name in (member.value, normalize_name(member.value))
    }

    def parse_member(value: object) -> E:
        if isinstance(value, str) and (
            member := members.get(value) or members.get(normalize_name(value))
        ):
            return member
        raise ValueError(f"must be one of {', '.join(enum_class)}")

    return parse_member


class FileValueParser:
    """Parses values whose meaning depends on the rest of the file: dates and numeric ratings.

    `scan_file` passes the whole file through the parser that it receives. It is called at most
    once, for the first such value.
    """

    def __init__(
        self, date_order: DateOrder | None, scan_file: Callable[[FileValueParser], None] | None
    ) -> None:
        self._date_order = date_order
        self._scan_file = scan_file
        self._implied_orders: set[DateOrder] = set()
        self._numeric_ratings: set[int] = set()

    @cached_property
    def _scanned_parser(self) -> FileValueParser:
        parser = FileValueParser(self._date_order, None)
        if self._scan_file:
            self._scan_file(parser)
        return parser

    def parse_timestamp(self, value: object) -> Timestamp:
        if isinstance(value, bool) or not isinstance(value, str | int | float):
            raise ValueError("is not a date")
        return parse_timestamp(str(value).strip(), self._resolve_date_order)

    def parse_sentiment(self, value: object) -> Sentiment:
        if sentiment := _SENTIMENTS.get(str(value).lower()) or _SENTIMENTS.get(
            normalize_name(str(value))
        ):
            return sentiment
        number = _parse_whole_number(value)
        if number is None:
            raise ValueError("is not a rating. Use like, dislike or neutral; up or down; 1 or 0")
        self._numeric_ratings.add(min(max(number, _MIN_TRACKED_RATING), _MAX_TRACKED_RATING))
        scale = self._scanned_parser._numeric_ratings
        # In a file that also has 2 to 5, a 1 may be one star. An outlier above 5 is ignored.
        if abs(number) > 1 or scale - {-1, 0, 1, _MAX_TRACKED_RATING}:
            raise ValueError("is not a thumb, and numbers on a wider scale cannot be read as one")
        if number == 0 and -1 in scale:
            return Sentiment.NEUTRAL
        return Sentiment.LIKE if number == 1 else Sentiment.DISLIKE

    def parse_rating(self, value: object) -> Rating:
        sentiment = self.parse_sentiment(value)
        if sentiment == Sentiment.NEUTRAL:
            raise ValueError("is neutral, but a vote is UP or DOWN")
        return Rating.UP if sentiment == Sentiment.LIKE else Rating.DOWN

    def parse_like(self, value: object) -> bool:
        return value if isinstance(value, bool) else self.parse_rating(value) == Rating.UP

    def _resolve_date_order(self, implied_order: DateOrder | None) -> DateOrder | None:
        if implied_order:
            self._implied_orders.add(implied_order)
        if order := self._date_order or implied_order:
            return order
        orders = self._scanned_parser._implied_orders
        return next(iter(orders)) if len(orders) == 1 else None


def _parse_whole_number(value: object) -> int | None:
    match = _WHOLE_NUMBER.fullmatch(str(value).strip().replace("\u2212", "-"))
    return int(match[1]) if match else None
