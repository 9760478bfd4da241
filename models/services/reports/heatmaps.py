"""Builds a heatmap of people's highlights on one answer."""

from collections.abc import Iterator
from dataclasses import replace

from models.domain.analytics.heatmap import Segment, flatten_highlights
from models.domain.auth.permissions import Permission
from models.domain.enums import OffsetUnit, Sentiment
from models.domain.text.anchoring import SubmittedRange, anchor_passage
from models.domain.text.comparison import compare_texts
from models.domain.text.markdown import AnswerRelation
from models.domain.text.offsets import Span, to_utf16_offsets
from models.services.feedback.anchoring import get_span, get_submitted_range
from models.services.feedback.views import FeedbackView
from models.services.reports import repository
from models.storage.transaction import Transaction
from models.tables import Feedback


def build_heatmap(tx: Transaction, view: FeedbackView, unit: OffsetUnit) -> list[Segment]:
    """Return the segments. They reveal other raters' feedback, so they need FEEDBACK_READ_ALL."""
    if not view.page.principal.has_permission(Permission.FEEDBACK_READ_ALL):
        return []
    text = view.load_text(tx, "original_output")
    if text is None:
        return []
    segments = flatten_highlights(_iter_highlights(tx, view.record, text))
    if unit == OffsetUnit.CODE_POINT:
        return segments
    offsets = [offset for segment in segments for offset in (segment.start, segment.end)]
    utf16_offsets = to_utf16_offsets(text, offsets)
    return [
        replace(segment, start=utf16_offsets[segment.start], end=utf16_offsets[segment.end])
        for segment in segments
    ]


def _iter_highlights(
    tx: Transaction, record: Feedback, text: str
) -> Iterator[tuple[Span, Sentiment, int]]:
    """Yield (span in `text`, sentiment, rater count) for the highlights on the record's answer."""
    for start, end, sentiment, count in repository.count_highlights_in_text(tx, record, text):
        yield Span(start, end), Sentiment(sentiment), count
    # Other raters' copies may be renderings, prefixes or missing. A regenerated text is excluded.
    highlights = repository.list_highlights_in_other_texts(tx, record, text)
    excluded_texts = {
        other_text
        for other_text in {other_text for other_text, _ in highlights}
        if other_text is not None and compare_texts(text, other_text) is AnswerRelation.DIFFERENT
    }
    for other_text, partial in highlights:
        if other_text in excluded_texts:
            continue
        stored_span = get_span(partial, OffsetUnit.CODE_POINT)
        range_hint = (
            SubmittedRange(*stored_span, OffsetUnit.CODE_POINT)
            if stored_span
            else get_submitted_range(partial)
        )
        span = anchor_passage(partial.focus_section or "", range_hint, other_text, text).span
        if span is not None and partial.sentiment is not None:
            yield span, Sentiment(partial.sentiment), 1
