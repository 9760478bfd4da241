"""Folds text for passage comparison: removes white space and decomposes to NFD."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from unicodedata import combining, is_normalized, normalize

import regex

from models.domain.text.offsets import Span

# Pages use these as line break hints and selections include them, but str.split keeps them.
_ZERO_WIDTH_SPACES = "\u200b\u2060\ufeff"
WHITE_SPACE = "".join(filter(str.isspace, map(chr, range(0x3001)))) + _ZERO_WIDTH_SPACES

# unicodedata orders combining marks by insertion sort, which is quadratic in a run's length.
# Text with unordered marks is therefore normalized in chunks of this size.
_CHUNK_SIZE = 64
_LONG_MARK_RUN_PATTERN = regex.compile(r"\P{ccc=0}{16,}")


def fold_text(text: str) -> str:
    """Return `text` in NFD without white space."""
    return decompose_text(_remove_white_space(text))


def decompose_text(text: str) -> str:
    """Return `text` in NFD, in linear time."""
    if len(text) > _CHUNK_SIZE and not is_normalized("NFD", text):
        decomposed = "".join([normalize("NFD", chunk) for chunk in _split_into_chunks(text)])
        text = _LONG_MARK_RUN_PATTERN.sub(_sort_combining_marks, decomposed)
    return normalize("NFD", text)


class OffsetMap:
    """Translates offsets between a text and its folded form.

    Folded length is additive over characters, so one prefix sum per chunk is enough. A table
    with an entry per character would need a slow Python loop.
    """

    def __init__(self, text: str) -> None:
        self._text = text

    def to_folded_offset(self, offset: int) -> int:
        chunk_index, remainder = divmod(offset, _CHUNK_SIZE)
        return self._cumulative_lengths[chunk_index] + _get_folded_length(
            self._text[offset - remainder : offset]
        )

    def to_original_start(self, folded_offset: int) -> int:
        """Return the original offset for `folded_offset`, skipping leading white space."""
        return (
            bisect_right(range(len(self._text) + 1), folded_offset, key=self.to_folded_offset) - 1
        )

    def to_original_span(self, folded_start: int, folded_end: int) -> Span:
        end = bisect_left(range(len(self._text)), folded_end, key=self.to_folded_offset)
        return Span(self.to_original_start(folded_start), end)

    @cached_property
    def _cumulative_lengths(self) -> list[int]:
        return list(accumulate(map(_get_folded_length, _split_into_chunks(self._text)), initial=0))


def _remove_white_space(text: str) -> str:
    for space in _ZERO_WIDTH_SPACES:
        text = text.replace(space, "")
    return "".join(text.split())


def _split_into_chunks(text: str) -> Iterator[str]:
    return (text[start : start + _CHUNK_SIZE] for start in range(0, len(text), _CHUNK_SIZE))


def _get_folded_length(chunk: str) -> int:
    return len(fold_text(chunk))


def _sort_combining_marks(marks: regex.Match[str]) -> str:
    return "".join(sorted(marks[0], key=combining))
