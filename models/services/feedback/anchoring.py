"""Sets a partial's anchor and offsets within its parent's text."""

from collections.abc import Sequence
from operator import attrgetter
from typing import Any

import orjson

from models.domain.enums import Anchor, OffsetUnit
from models.domain.errors import InputWarning, WarningCode
from models.domain.offloading import offload_call
from models.domain.text.anchoring import (
    SubmittedRange,
    anchor_passage,
    normalize_passage,
    trim_span,
)
from models.domain.text.normalization import hash_text
from models.domain.text.offsets import Span, to_utf16_span
from models.storage.table_gateway import PARTIALS
from models.tables import Partial

_INPUT_COLUMNS = ("focus_section", "submitted_start", "submitted_end", "submitted_unit")
_LOCATION_COLUMNS = ("anchor", "start_offset", "end_offset", "start_utf16", "end_utf16")
_ANCHOR_COLUMNS = (*_LOCATION_COLUMNS, "submitted_anchor", "span_hash", "passage_hash")
_get_location = attrgetter(*_LOCATION_COLUMNS)
_get_inputs = attrgetter(*_INPUT_COLUMNS)

_WARNINGS = {
    # REST clients recognize this warning by its exact text.
    Anchor.NOT_FOUND: (
        WarningCode.SECTION_NOT_FOUND,
        "focus_section text was not found within original_output."
        " The feedback was saved but the section may not match the intended content.",
    ),
    Anchor.AMBIGUOUS: (
        WarningCode.SECTION_AMBIGUOUS,
        "The passage occurs more than once in the answer. Send a range to say which is meant.",
    ),
    Anchor.RELOCATED: (
        WarningCode.RANGE_CORRECTED,
        "The range does not hold the passage, so the nearest occurrence was taken.",
    ),
}


def anchor_partial(partial: Partial, submitted_text: str | None, parent_text: str | None) -> None:
    """Set the partial's anchor, offsets and hashes from its passage and submitted range."""
    _anchor_partials([partial], submitted_text, parent_text)


def hash_passage(passage: str) -> int:
    """Return a hash that is equal for passages that make one hotspot."""
    return hash_text(normalize_passage(passage))


def set_span(partial: Partial, span: Span | None, parent_text: str | None) -> None:
    partial.passage_hash = hash_passage(partial.focus_section or "")
    if span is None or parent_text is None:
        partial.start_offset = partial.end_offset = partial.start_utf16 = partial.end_utf16 = None
        partial.span_hash = hash_text(get_submitted_span_key(partial))
    else:
        partial.start_offset, partial.end_offset = span
        partial.start_utf16, partial.end_utf16 = to_utf16_span(parent_text, span)
        partial.span_hash = hash_text("{}-{}".format(*trim_span(parent_text, span)))


def get_submitted_span_key(partial: Partial) -> str:
    """Return a key for the passage and range as submitted, independent of the parent's text."""
    return (
        f"{partial.submitted_start} {partial.submitted_end} {(partial.focus_section or '').strip()}"
    )


def reanchor_partial(partial: Partial, parent_text: str | None) -> Partial:
    """Return a copy of the partial, anchored in `parent_text`. This never offloads."""
    copy = PARTIALS.copy(partial)
    _set_anchor(copy, None, parent_text)
    return copy


def reanchor_partials(partials: Sequence[Partial], parent_text: str | None) -> list[Partial]:
    """Return copies of the partials, anchored in `parent_text`."""
    copies = [PARTIALS.copy(partial) for partial in partials]
    _anchor_partials(copies, None, parent_text)
    return copies


def to_submitted_partial(stored: Partial) -> Partial:
    """Return the partial as it is anchored in the text that its parent's rater submitted."""
    if stored.submitted_anchor is None:
        return stored
    partial = _copy_with_location(stored, orjson.loads(stored.submitted_anchor))
    partial.submitted_anchor = None
    return partial


def anchor_in_recorded_text(
    partials: Sequence[Partial], own_text: str | None, recorded_text: str | None
) -> list[Partial]:
    """Return the partials, which are anchored in `own_text`, as anchored in `recorded_text`.

    They keep their `span_hash`, so that duplicates are detected without the recorded text.
    """
    partials = [*map(to_submitted_partial, partials)]
    if not partials or recorded_text is None or recorded_text == own_text:
        return partials
    inputs = tuple((_get_inputs(partial), _get_location(partial)) for partial in partials)
    cost = _estimate_cost(partials, own_text, recorded_text)
    locations = offload_call(cost, _translate_locations, inputs, own_text, recorded_text)
    anchored = []
    for partial, location in zip(partials, locations, strict=True):
        anchored.append(_copy_with_location(partial, location))
        anchored[-1].submitted_anchor = orjson.dumps(_get_location(partial)).decode()
    return anchored


def get_submitted_range(partial: Partial) -> SubmittedRange | None:
    if partial.submitted_start is None or partial.submitted_end is None:
        return None
    unit = partial.submitted_unit and OffsetUnit(partial.submitted_unit)
    return SubmittedRange(partial.submitted_start, partial.submitted_end, unit or None)


def get_span(partial: Partial, unit: OffsetUnit) -> Span | None:
    if unit == OffsetUnit.UTF16:
        start, end = partial.start_utf16, partial.end_utf16
    else:
        start, end = partial.start_offset, partial.end_offset
    return None if start is None or end is None else Span(start, end)


def get_anchor_warnings(partial: Partial) -> list[InputWarning]:
    return [InputWarning(*_WARNINGS[partial.anchor])] if partial.anchor in _WARNINGS else []


def _anchor_partials(
    partials: Sequence[Partial], submitted_text: str | None, parent_text: str | None
) -> None:
    if not partials:
        return
    cost = _estimate_cost(partials, submitted_text, parent_text)
    inputs = tuple(map(_get_inputs, partials))
    results = offload_call(cost, _compute_anchors, inputs, submitted_text, parent_text)
    for partial, anchored in zip(partials, results, strict=True):
        for column in _ANCHOR_COLUMNS:
            setattr(partial, column, getattr(anchored, column))


def _estimate_cost(partials: Sequence[Partial], *texts: str | None) -> int:
    # A text is prepared once. Searching it for each passage costs far less.
    text_length = max(len(text or "") for text in texts)
    return text_length + sum(
        len(partial.focus_section or "") + text_length // 16 for partial in partials
    )


def _copy_with_location(partial: Partial, location: Sequence[Any]) -> Partial:
    copy = PARTIALS.copy(partial)
    for column, value in zip(_LOCATION_COLUMNS, location, strict=True):
        setattr(copy, column, value)
    return copy


def _translate_locations(
    inputs: Sequence[tuple[Sequence[Any], Sequence[Any]]], own_text: str | None, recorded_text: str
) -> list[Sequence[Any]]:
    is_prefix = own_text is not None and recorded_text.startswith(own_text)
    locations: list[Sequence[Any]] = []
    for row, location in inputs:
        columns = (*_INPUT_COLUMNS, *_LOCATION_COLUMNS)
        partial = PARTIALS.new(**dict(zip(columns, (*row, *location), strict=True)))
        if (own_span := get_span(partial, OffsetUnit.CODE_POINT)) is None:
            _set_anchor(partial, None, recorded_text)
        elif not is_prefix:
            own_range = SubmittedRange(*own_span, OffsetUnit.CODE_POINT)
            result = anchor_passage(partial.focus_section or "", own_range, own_text, recorded_text)
            if result.anchor is not Anchor.EXACT:
                partial.anchor = result.anchor
            set_span(partial, result.span, recorded_text)
        locations.append(_get_location(partial))
    return locations


def _compute_anchors(
    inputs: Sequence[Sequence[Any]], submitted_text: str | None, parent_text: str | None
) -> list[Partial]:
    partials = [PARTIALS.new(**dict(zip(_INPUT_COLUMNS, row, strict=True))) for row in inputs]
    for partial in partials:
        _set_anchor(partial, submitted_text, parent_text)
    return partials


def _set_anchor(partial: Partial, submitted_text: str | None, parent_text: str | None) -> None:
    passage = partial.focus_section or ""
    result = anchor_passage(passage, get_submitted_range(partial), submitted_text, parent_text)
    partial.anchor, partial.submitted_anchor = result.anchor, None
    set_span(partial, result.span, parent_text)
