"""The additive counts from which rates are estimated and compared."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from typing import NamedTuple

from models.domain.identity import ANONYMOUS_RATER_HASH
from models.domain.text.normalization import hash_text

RATER_BUCKET_COUNT = 64


class PairedCounts(NamedTuple):
    """The votes on both sides of a comparison."""

    a_helpful: int
    a_unhelpful: int
    b_helpful: int
    b_unhelpful: int

    @property
    def a_votes(self) -> int:
        return self.a_helpful + self.a_unhelpful

    @property
    def b_votes(self) -> int:
        return self.b_helpful + self.b_unhelpful


# One value for each requested dimension, in order. None is a value like any other.
type Segment = tuple[Hashable, ...]
type SegmentCounts = Mapping[Segment, PairedCounts]
# Keyed by rater bucket and segment.
type BucketCounts = Mapping[tuple[int, Segment], PairedCounts]


def compute_rater_bucket(rater_hash: int, record_id: str) -> int:
    """Return a vote's rater bucket. An anonymous vote counts as a rater of its own."""
    key = hash_text(record_id) if rater_hash == ANONYMOUS_RATER_HASH else rater_hash
    return key % RATER_BUCKET_COUNT


def sum_counts(counts: Iterable[PairedCounts]) -> PairedCounts:
    return PairedCounts(*map(sum, zip((0, 0, 0, 0), *counts, strict=True)))


def sum_counts_by_key[Key](items: Iterable[tuple[Key, PairedCounts]]) -> dict[Key, PairedCounts]:
    """Return the sum of the counts for each key, omitting keys without votes."""
    groups = defaultdict[Key, list[PairedCounts]](list)
    for key, counts in items:
        groups[key].append(counts)
    return {
        key: total
        for key, group in groups.items()
        if any(total := sum_counts(group) if len(group) > 1 else group[0])
    }
