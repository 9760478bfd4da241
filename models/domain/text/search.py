"""Linear-time substring search that never separates a base character from its combining marks."""

import sys
from collections.abc import Callable
from functools import cache, cached_property

import regex

# Characters that combine with the previous one: marks, and Hangul vowel and final jamo.
# A variation selector only picks a glyph, so a symbol is the same with or without it.
_COMBINING_PATTERN = regex.compile(r"[[\p{M}\p{NFC_QC=M}]--\p{Variation_Selector}]", regex.VERSION1)

_BOUNDARY = "\0"  # Sanitized text contains no NUL.
_NO_BOUNDARY = "\1"

# str.find compares naively within the last 2,000 offsets, which takes seconds for a long needle
# that nearly matches. Those offsets are filled with padding that ends no needle.
_PADDING_LENGTH = 2048


class SearchableText:
    """A text prepared for searching. Results are start offsets, and occurrences may overlap."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._plain_search = _PaddedSearch(text, padding_character=_BOUNDARY)

    def find_first_two(self, needle: str) -> list[int]:
        """Return up to two start offsets, which distinguishes zero, one and many occurrences."""
        return self._find_at_boundaries(needle, lambda search, text, _: search.find_first_two(text))

    def find_around(self, needle: str, offset: int) -> list[int]:
        """Return the last occurrence that starts before `offset` and the first at or after it."""
        return self._find_at_boundaries(
            needle, lambda search, text, scale: search.find_around(text, offset * scale)
        )

    def _find_at_boundaries(
        self, needle: str, find: Callable[[_PaddedSearch, str, int], list[int]]
    ) -> list[int]:
        """Call `find`, and again on the flagged text if a match splits a combining sequence.

        Rejecting such matches one by one would be quadratic. The third argument of `find` is the
        number of searched characters per original character.
        """
        starts = find(self._plain_search, needle, 1)
        boundaries = (
            boundary for start in starts for boundary in (start, start + len(needle)) if boundary
        )
        if not any(_COMBINING_PATTERN.match(self._text, boundary) for boundary in boundaries):
            return starts
        return [
            index // 2 for index in find(self._flagged_search, _insert_boundary_flags(needle), 2)
        ]

    @cached_property
    def _flagged_search(self) -> _PaddedSearch:
        return _PaddedSearch(_insert_boundary_flags(self._text), padding_character=_NO_BOUNDARY)


class _PaddedSearch:
    def __init__(self, text: str, padding_character: str) -> None:
        self._length = len(text)
        self._padding = padding_character * _PADDING_LENGTH
        self._padded_text = text + self._padding

    def find_first_two(self, needle: str) -> list[int]:
        first = self._padded_text.find(needle)
        return _drop_missing(first, self._padded_text.find(needle, first + 1)) if first >= 0 else []

    def find_around(self, needle: str, index: int) -> list[int]:
        last_start = self._length - len(needle)
        reversed_index = self._reversed_padded_text.find(
            needle[::-1], max(last_start - index + 1, 0)
        )
        before = last_start - reversed_index if reversed_index >= 0 else -1
        return _drop_missing(before, self._padded_text.find(needle, index))

    @cached_property
    def _reversed_padded_text(self) -> str:
        # str.rfind is quadratic at worst; str.find on the reversed text is not.
        return self._padded_text[: self._length][::-1] + self._padding


def _drop_missing(*indexes: int) -> list[int]:
    return [index for index in indexes if index >= 0]


def _insert_boundary_flags(text: str) -> str:
    """Insert a flag on each side of every character: whether a match may start or end there."""
    flagged = bytearray(8 * len(text) + 4)  # In UTF-32, initialized to _BOUNDARY.
    memoryview(flagged).cast("I")[1::2] = memoryview(text.encode("utf-32-le")).cast("I")
    flagged[8:-4:8] = text[1:].translate(_build_boundary_table()).encode()
    return flagged.decode("utf-32-le")


@cache
def _build_boundary_table() -> bytearray:
    """Return the flag that precedes each code point. Only planes 0 and 1 are scanned for marks."""
    flags = bytearray(sys.maxunicode + 1)
    for match in _COMBINING_PATTERN.finditer("".join(map(chr, range(0x20000)))):
        flags[match.start()] = ord(_NO_BOUNDARY)
    return flags
