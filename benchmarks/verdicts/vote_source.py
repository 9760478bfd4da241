"""An in-memory implementation of the counts that a comparison reads."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from operator import itemgetter

from models.domain.analytics.vote_counts import (
    BucketCounts,
    PairedCounts,
    Segment,
    SegmentCounts,
    compute_rater_bucket,
    sum_counts_by_key,
)
from models.domain.dimensions import Dimension
from models.domain.identity import ANONYMOUS_RATER_HASH

SIDE_A, SIDE_B = 0, 1


# Whether the vote is helpful, its segment and its rater hash.
type Vote = tuple[bool, Segment, int]


class InMemoryVoteSource:
    """Votes whose segments hold a value for each of `dimensions`."""

    def __init__(self, dimensions: Sequence[Dimension] = ()) -> None:
        self.dimensions = dimensions
        self._segments = defaultdict[Segment, list[int]](lambda: [0] * 4)
        self._buckets = defaultdict[tuple[int, Segment], list[int]](lambda: [0] * 4)
        # Most simulated checks read no rater counts, so those are updated on demand.
        self._pending_batches: list[tuple[int, Sequence[Vote]]] = []
        self._rater_hashes: set[int] = set()
        self._anonymous_vote_count = 0

    def add_votes(self, side: int, votes: Sequence[Vote]) -> None:
        for (is_helpful, segment), count in Counter(map(itemgetter(0, 1), votes)).items():
            self._segments[segment][2 * side + (not is_helpful)] += count
        self._pending_batches.append((side, votes))

    def count_by_segment(self, dimensions: Sequence[Dimension]) -> SegmentCounts:
        indexes = [self.dimensions.index(dimension) for dimension in dimensions]
        return sum_counts_by_key(
            (tuple([segment[index] for index in indexes]), PairedCounts(*counts))
            for segment, counts in self._segments.items()
        )

    def count_by_bucket(self, dimensions: Sequence[Dimension]) -> BucketCounts:
        self._update_rater_counts()
        indexes = [self.dimensions.index(dimension) for dimension in dimensions]
        return sum_counts_by_key(
            ((bucket, tuple([segment[index] for index in indexes])), PairedCounts(*counts))
            for (bucket, segment), counts in self._buckets.items()
        )

    def count_raters(self) -> int:
        self._update_rater_counts()
        return len(self._rater_hashes) + self._anonymous_vote_count

    def _update_rater_counts(self) -> None:
        for side, votes in self._pending_batches:
            for is_helpful, segment, rater_hash in votes:
                if rater_hash == ANONYMOUS_RATER_HASH:
                    self._anonymous_vote_count += 1
                else:
                    self._rater_hashes.add(rater_hash)
                bucket = compute_rater_bucket(rater_hash, str(self._anonymous_vote_count))
                self._buckets[bucket, segment][2 * side + (not is_helpful)] += 1
        self._pending_batches.clear()
