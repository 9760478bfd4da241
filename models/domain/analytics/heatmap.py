"""Flattens the overlapping highlights on one answer into disjoint segments."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from models.domain.enums import Sentiment
from models.domain.text.offsets import Span


@dataclass(frozen=True, slots=True)
class Segment:
    start: int
    end: int
    likes: int
    dislikes: int
    neutrals: int


def flatten_highlights(highlights: Iterable[tuple[Span, Sentiment, int]]) -> list[Segment]:
    """Return sorted, disjoint segments for (span, sentiment, rater count) highlights.

    Ranges without highlights are omitted, and adjacent segments with equal counts are merged.
    """
    changes: defaultdict[int, Counter[Sentiment]] = defaultdict(Counter)
    for span, sentiment, rater_count in highlights:
        changes[span.start][sentiment] += rater_count
        changes[span.end][sentiment] -= rater_count
    boundaries = sorted(offset for offset, change in changes.items() if any(change.values()))

    segments = []
    likes = dislikes = neutrals = 0
    for start, end in pairwise(boundaries):
        change = changes[start]
        likes += change[Sentiment.LIKE]
        dislikes += change[Sentiment.DISLIKE]
        neutrals += change[Sentiment.NEUTRAL]
        if likes or dislikes or neutrals:
            segments.append(Segment(start, end, likes, dislikes, neutrals))
    return segments
