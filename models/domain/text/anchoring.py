"""Anchors a highlighted passage in the answer that it was selected from."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial

from models.domain.enums import Anchor, OffsetUnit
from models.domain.text.folding import WHITE_SPACE, OffsetMap, fold_text
from models.domain.text.markdown_anchoring import Location, anchor_across_rendering
from models.domain.text.offsets import Span, count_code_points_before, from_utf16_span
from models.domain.text.search import SearchableText


@dataclass(frozen=True, slots=True)
class SubmittedRange:
    """Offsets as submitted. Without a unit, UTF-16 is tried first and then code points."""

    start: int
    end: int
    unit: OffsetUnit | None


@dataclass(frozen=True, slots=True)
class AnchorResult:
    """The anchor status, and the passage's span in code points of the parent's text."""

    anchor: Anchor
    span: Span | None


_NOT_FOUND = AnchorResult(Anchor.NOT_FOUND, None)
_AMBIGUOUS = AnchorResult(Anchor.AMBIGUOUS, None)
_MAX_UNCHECKED_FOLD_LENGTH = 1000  # characters


def anchor_passage(
    passage: str,
    submitted_range: SubmittedRange | None,
    submitted_text: str | None,
    parent_text: str | None,
) -> AnchorResult:
    """Locate `passage` in `parent_text`. Offsets refer to `submitted_text` if it is set."""
    if not parent_text:
        return _NOT_FOUND
    locators = partial(_locate_literal, submitted_range), partial(_locate_literal, None)
    return AnchorResult(*anchor_across_rendering(passage, submitted_text, parent_text, *locators))


def _locate_literal(
    submitted_range: SubmittedRange | None, passage: str, submitted_text: str | None, text: str
) -> Location:
    result = _anchor_literal(passage, submitted_range, submitted_text, text)
    return result.anchor, result.span


def _anchor_literal(
    passage: str,
    submitted_range: SubmittedRange | None,
    submitted_text: str | None,
    parent_text: str,
) -> AnchorResult:
    if submitted_range is None:
        spans = _find_occurrences(passage, parent_text, near_offset=None)
        if len(spans) > 1:
            return _AMBIGUOUS
        return AnchorResult(Anchor.EXACT, spans[0]) if spans else _NOT_FOUND

    source_text = submitted_text or parent_text
    matched_span = _resolve_range(passage, submitted_range, source_text)
    if matched_span is not None:
        translated_span = (
            matched_span
            if source_text == parent_text
            else _translate_span(passage, matched_span, source_text, parent_text)
        )
        if translated_span is not None:
            return AnchorResult(Anchor.EXACT, translated_span)

    if not _find_occurrences(passage, parent_text, near_offset=None):
        return _NOT_FOUND  # Checked first, because translating offsets is slower.
    approximate_start = (
        matched_span.start
        if matched_span is not None
        else _estimate_start(submitted_range, source_text)
    )
    if source_text != parent_text:
        folded_start = _prepare_text(source_text).offsets.to_folded_offset(approximate_start)
        approximate_start = _prepare_text(parent_text).offsets.to_original_start(folded_start)
    spans = _find_occurrences(passage, parent_text, near_offset=approximate_start)
    return AnchorResult(
        Anchor.RELOCATED, min(spans, key=lambda span: abs(span.start - approximate_start))
    )


def trim_span(text: str, span: Span) -> Span:
    """Return `span` without leading and trailing white space, or unchanged if it is blank."""
    stripped = text[span.start : span.end].lstrip(WHITE_SPACE)
    if not stripped:
        return span
    start = span.end - len(stripped)
    return Span(start, start + len(stripped.rstrip(WHITE_SPACE)))


def normalize_passage(passage: str) -> str:
    """Return a key that ignores case, Unicode normal form and white space."""
    # Case folding depends on the order of marks and can undo a normal form, hence both folds.
    return fold_text(_fold_cached(passage).casefold())


class _PreparedText:
    """A text's search structures, each built lazily."""

    def __init__(self, text: str) -> None:
        self._text = text
        self.offsets = OffsetMap(text)

    @cached_property
    def literal(self) -> SearchableText:
        return SearchableText(self._text)

    @cached_property
    def folded(self) -> SearchableText:
        return SearchableText(fold_text(self._text))


# A batch anchors many passages in one answer: cache the parent's text and the submitted text.
_prepare_text = lru_cache(maxsize=2)(_PreparedText)
# One anchoring folds the passage and the text of its range several times.
_fold_cached = lru_cache(maxsize=2)(fold_text)


def _resolve_range(passage: str, submitted_range: SubmittedRange, text: str) -> Span | None:
    """Return the range in code points if it matches `passage` in a permitted unit, else None."""
    start, end = submitted_range.start, submitted_range.end
    in_code_points = submitted_range.unit is OffsetUnit.CODE_POINT or text.isascii()
    if not in_code_points:
        span = from_utf16_span(text, start, end)
        if span is not None and _span_matches(text, span, passage):
            return span
        if submitted_range.unit is OffsetUnit.UTF16:
            return None
    span = Span(start, end)
    return span if 0 <= start < end <= len(text) and _span_matches(text, span, passage) else None


def _span_matches(text: str, span: Span, passage: str) -> bool:
    substring = text[span.start : span.end]
    if substring == passage:
        return True
    folded = _fold_cached(passage)
    if len(substring) - len(passage) > _MAX_UNCHECKED_FOLD_LENGTH:
        # Compare lengths first, so a short passage with a huge range does not fold the whole text.
        offsets = _prepare_text(text).offsets
        if offsets.to_folded_offset(span.end) - offsets.to_folded_offset(span.start) != len(folded):
            return False
    return bool(folded) and _fold_cached(substring) == folded


def _translate_span(passage: str, span: Span, source_text: str, target_text: str) -> Span | None:
    """Return the span in `target_text` that corresponds to `span`, if it matches `passage`."""
    offsets = _prepare_text(source_text).offsets
    # Folded offsets select the same occurrence of a repeated passage in both texts.
    translated_span = _prepare_text(target_text).offsets.to_original_span(
        offsets.to_folded_offset(span.start), offsets.to_folded_offset(span.end)
    )
    for candidate in (translated_span, span):
        if candidate.end <= len(target_text) and _span_matches(target_text, candidate, passage):
            return candidate
    return None


def _estimate_start(submitted_range: SubmittedRange, text: str) -> int:
    """Return the start of a non-matching range in code points, clamped to `text`."""
    start = max(min(submitted_range.start, submitted_range.end), 0)
    if submitted_range.unit is OffsetUnit.CODE_POINT or text.isascii():
        return min(start, len(text))
    return count_code_points_before(text, start)


def _find_occurrences(passage: str, text: str, near_offset: int | None) -> list[Span]:
    """Return up to two ordered spans: those around `near_offset`, or else the first two."""
    prepared = _prepare_text(text)
    for needle in _iter_literal_forms(passage):
        literal = prepared.literal
        starts = (
            literal.find_first_two(needle)
            if near_offset is None
            else literal.find_around(needle, near_offset)
        )
        if starts:
            return [Span(start, start + len(needle)) for start in starts]

    needle = _fold_cached(passage)
    if not needle:
        return []
    if near_offset is None:
        starts = prepared.folded.find_first_two(needle)
    else:
        starts = prepared.folded.find_around(needle, prepared.offsets.to_folded_offset(near_offset))
    return [prepared.offsets.to_original_span(start, start + len(needle)) for start in starts]


def _iter_literal_forms(passage: str) -> Iterator[str]:
    yield passage
    stripped = passage.strip(WHITE_SPACE)
    if stripped and stripped != passage:
        yield stripped
