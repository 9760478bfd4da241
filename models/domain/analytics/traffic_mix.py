"""Finds the dimensions whose mix differs between two sides, and the strata that adjust for them."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass

from models.domain.analytics.distributions import compute_chi_squared_critical_value
from models.domain.analytics.vote_counts import (
    PairedCounts,
    Segment,
    SegmentCounts,
    sum_counts,
    sum_counts_by_key,
)
from models.domain.dimensions import Dimension

# A dimension's values with fewer votes, on both sides together, are pooled into one.
_MIN_SEGMENT_VOTES = 10
# The dimensions that a deploy changes. The others describe the traffic.
_TREATMENT_DIMENSIONS = (Dimension.PROMPT_FINGERPRINT, Dimension.MODEL)
# Their overlap counts as none below both _MIN_SEGMENT_VOTES and this share of the smaller side.
_MIN_OVERLAP_SHARE = 0.02
# Distinct from None, which is the value of feedback without one.
_POOLED_VALUE = object()


@dataclass(frozen=True, slots=True)
class TrafficMix:
    """The confounders of a comparison, and its votes stratified by the adjustable ones."""

    confounders: tuple[Dimension, ...]
    # For each adjusted dimension, the values that are not pooled.
    frequent_values: Mapping[Dimension, Collection[Hashable]]
    strata: SegmentCounts

    @property
    def adjusted_dimensions(self) -> tuple[Dimension, ...]:
        return tuple(self.frequent_values)

    def get_stratum(self, segment: Segment) -> Segment:
        """Return the key in `strata` of a segment of `adjusted_dimensions`."""
        return tuple(map(_pool_value, segment, self.frequent_values.values(), strict=True))


def select_covariates(differing_dimensions: Collection[Dimension]) -> tuple[Dimension, ...]:
    """Return the dimensions that may be confounders, given those that the scopes set differently.

    Scopes that differ in no dimension differ in time or metadata. The prompt and the model are then
    the treatment, and adjusting for them would remove its effect.
    """
    treatment = differing_dimensions or _TREATMENT_DIMENSIONS
    return tuple(dimension for dimension in Dimension if dimension not in treatment)


def analyze_traffic_mix(dimensions: Sequence[Dimension], segments: SegmentCounts) -> TrafficMix:
    """Return the mix of `segments`, which are keyed by `dimensions` and cover both sides."""
    confounders = []
    frequent_values: dict[Dimension, Collection[Hashable]] = {}
    # The stratum of each segment, extended by one value for each adjusted dimension.
    stratum_keys: list[Segment] = [()] * len(segments)
    strata: SegmentCounts = {(): sum_counts(segments.values())}
    for index, dimension in enumerate(dimensions):
        marginals = sum_counts_by_key((key[index], counts) for key, counts in segments.items())
        if not _has_overlap(marginals.values()):
            confounders.append(dimension)
            continue
        values = {value for value, counts in marginals.items() if sum(counts) >= _MIN_SEGMENT_VOTES}
        pooled = sum_counts_by_key(
            (_pool_value(value, values), counts) for value, counts in marginals.items()
        )
        if not _is_mix_different(pooled.values()):
            continue
        confounders.append(dimension)
        refined_keys = [
            (*stratum_key, _pool_value(segment[index], values))
            for stratum_key, segment in zip(stratum_keys, segments, strict=True)
        ]
        refined_strata = sum_counts_by_key(zip(refined_keys, segments.values(), strict=True))
        # The sides can share values of each dimension and still share no combination of them.
        is_treatment = dimension in _TREATMENT_DIMENSIONS
        has_overlap = _has_sufficient_overlap if is_treatment else _has_overlap
        if has_overlap(refined_strata.values()):
            frequent_values[dimension] = values
            stratum_keys, strata = refined_keys, refined_strata
    return TrafficMix(tuple(confounders), frequent_values, strata)


def _pool_value(value: Hashable, frequent_values: Collection[Hashable]) -> Hashable:
    return value if value in frequent_values else _POOLED_VALUE


def _has_overlap(segments: Collection[PairedCounts]) -> bool:
    return any(counts.a_votes and counts.b_votes for counts in segments)


def _has_sufficient_overlap(strata: Collection[PairedCounts]) -> bool:
    """Return whether the strata match enough votes of A with votes of B to adjust by them.

    Only strata with votes on both sides have weight. If those held just a few votes, as from a
    server that was updated late, the adjustment would discard all the others.
    """
    totals = sum_counts(strata)
    matched_votes = sum(min(counts.a_votes, counts.b_votes) for counts in strata)
    smaller_side_votes = min(totals.a_votes, totals.b_votes)
    return matched_votes >= min(_MIN_SEGMENT_VOTES, _MIN_OVERLAP_SHARE * smaller_side_votes)


def _is_mix_different(segments: Collection[PairedCounts]) -> bool:
    """Return whether Pearson's chi-squared test rejects an equal mix at 1%."""
    # The pooled segment can itself be too small for the chi-squared approximation.
    segments = [counts for counts in segments if sum(counts) >= _MIN_SEGMENT_VOTES]
    totals = sum_counts(segments)
    if len(segments) < 2 or not _has_overlap([totals]):
        return False
    statistic = sum(
        (counts.a_votes * totals.b_votes - counts.b_votes * totals.a_votes) ** 2 / sum(counts)
        for counts in segments
    ) / (totals.a_votes * totals.b_votes)
    return statistic > compute_chi_squared_critical_value(len(segments) - 1)
