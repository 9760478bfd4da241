from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from models.domain.analytics.heatmap import Segment, flatten_highlights
from models.domain.enums import Sentiment
from models.domain.text.offsets import Span

LIKE, DISLIKE, NEUTRAL = Sentiment.LIKE, Sentiment.DISLIKE, Sentiment.NEUTRAL


def test_overlapping_spans_are_split_and_gaps_omitted():
    highlights = [(Span(20, 25), NEUTRAL, 1), (Span(0, 10), LIKE, 2), (Span(5, 15), DISLIKE, 3)]
    assert flatten_highlights(highlights) == [
        Segment(0, 5, 2, 0, 0),
        Segment(5, 10, 2, 3, 0),
        Segment(10, 15, 0, 3, 0),
        Segment(20, 25, 0, 0, 1),
    ]


def test_adjacent_segments_with_equal_counts_are_merged():
    assert flatten_highlights([(Span(0, 4), LIKE, 1), (Span(4, 9), LIKE, 1)]) == [
        Segment(0, 9, 1, 0, 0)
    ]


def test_no_highlights_produce_no_segments():
    assert flatten_highlights([]) == []


spans = st.tuples(st.integers(0, 20), st.integers(0, 20)).map(lambda ends: Span(*sorted(ends)))


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.tuples(spans, st.sampled_from(Sentiment), st.integers(1, 3))))
def test_segments_match_per_character_counts(highlights):
    expected_counts = {}
    for span, sentiment, rater_count in highlights:
        for offset in range(*span):
            counts = expected_counts.setdefault(offset, [0, 0, 0])
            counts[(LIKE, DISLIKE, NEUTRAL).index(sentiment)] += rater_count

    segments = flatten_highlights(highlights)
    actual_counts = [
        (offset, [segment.likes, segment.dislikes, segment.neutrals])
        for segment in segments
        for offset in range(segment.start, segment.end)
    ]
    assert actual_counts == sorted(expected_counts.items())
    for left, right in pairwise(segments):
        assert left.end < right.start or expected_counts[left.start] != expected_counts[right.start]
