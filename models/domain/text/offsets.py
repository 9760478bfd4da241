"""Converts offsets between code points (Python) and UTF-16 code units (browsers)."""

from codecs import utf_16_le_decode, utf_16_le_encode
from collections.abc import Iterable
from typing import NamedTuple


class Span(NamedTuple):
    """A zero-based, half-open range of code points."""

    start: int
    end: int


def to_utf16_span(text: str, span: Span) -> Span:
    """Return `span` in UTF-16 code units."""
    if text.isascii():
        return span
    start = _count_utf16_units(text[: span.start])
    return Span(start, start + _count_utf16_units(text[span.start : span.end]))


def to_utf16_offsets(text: str, offsets: Iterable[int]) -> dict[int, int]:
    """Map each code point offset to its UTF-16 offset, in one pass over `text`."""
    converted = {}
    previous_offset = unit_count = 0
    for offset in sorted(set(offsets)):
        unit_count += _count_utf16_units(text[previous_offset:offset])
        converted[offset] = unit_count
        previous_offset = offset
    return converted


def from_utf16_span(text: str, start: int, end: int) -> Span | None:
    """Return the span in code points, or None if it exceeds `text` or splits a surrogate pair."""
    if not 0 <= start < end:
        return None
    encoded, code_point_count = utf_16_le_encode(text[:end])
    if len(encoded) < 2 * end:
        return None
    if len(encoded) == 2 * code_point_count:
        return Span(start, end)
    # The decoder stops before a trailing high surrogate and returns the bytes consumed.
    prefix, consumed_bytes = utf_16_le_decode(encoded[: 2 * start])
    if consumed_bytes < 2 * start:
        return None
    substring, consumed_bytes = utf_16_le_decode(encoded[2 * start : 2 * end])
    if consumed_bytes < 2 * (end - start):
        return None
    return Span(len(prefix), len(prefix) + len(substring))


def count_code_points_before(text: str, utf16_offset: int) -> int:
    """Return the number of whole code points before the non-negative `utf16_offset`."""
    encoded, _ = utf_16_le_encode(text[:utf16_offset])
    return len(utf_16_le_decode(encoded[: 2 * utf16_offset])[0])


def _count_utf16_units(text: str) -> int:
    return len(utf_16_le_encode(text)[0]) // 2
