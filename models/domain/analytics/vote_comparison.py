"""Compares two sides' helpful rates, allowing for repeated raters and a different traffic mix."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

from models.domain.analytics.confidence_intervals import Estimate, StratifiedDifference, get_verdict
from models.domain.analytics.rater_variance import (
    NO_RATER_VARIANCE,
    RaterVariance,
    estimate_rater_variance,
)
from models.domain.analytics.traffic_mix import analyze_traffic_mix
from models.domain.analytics.vote_counts import (
    BucketCounts,
    PairedCounts,
    Segment,
    SegmentCounts,
    sum_counts,
    sum_counts_by_key,
)
from models.domain.dimensions import Dimension
from models.domain.enums import Verdict


class VoteSource(Protocol):
    """The helpful and unhelpful votes of both sides. All calls must read the same snapshot."""

    def count_by_segment(self, dimensions: Sequence[Dimension]) -> SegmentCounts:
        """Return the votes grouped by the values of `dimensions`."""

    def count_by_bucket(self, dimensions: Sequence[Dimension]) -> BucketCounts:
        """Return the votes grouped by rater bucket and the values of `dimensions`, if any."""

    def count_raters(self) -> int:
        """Return the distinct raters of both sides together. Each anonymous vote counts as one.

        This is called only if the buckets suggest more than the binomial variance. Counting may
        stop at any limit above RATER_BUCKET_COUNT: the interval is then never too narrow.
        """


@dataclass(frozen=True, slots=True)
class SegmentDifference:
    value: Hashable
    counts: PairedCounts
    difference: Estimate | None


class VoteComparison:
    """B's helpful rate against A's. Bucket counts are read only when a property needs them.

    `covariates` are the dimensions that may be adjusted for; see `select_covariates`.
    """

    def __init__(self, source: VoteSource, covariates: Sequence[Dimension]) -> None:
        self._source = source
        segments = source.count_by_segment(covariates)
        self.totals = sum_counts(segments.values())
        self._has_votes = bool(self.totals.a_votes and self.totals.b_votes)
        self._mix = analyze_traffic_mix(covariates if self._has_votes else (), segments)

    @property
    def confounders(self) -> tuple[Dimension, ...]:
        """Return the dimensions whose mix differs between the sides."""
        return self._mix.confounders

    @property
    def unadjusted_confounders(self) -> tuple[Dimension, ...]:
        """Return the confounders with too little overlap, whose effect the verdict includes."""
        adjusted = self._mix.adjusted_dimensions
        return tuple(dimension for dimension in self.confounders if dimension not in adjusted)

    @cached_property
    def difference(self) -> Estimate | None:
        """Return the pooled difference, or None if either side has no votes."""
        return self._compute_pooled_interval(self.totals, self._pooled_buckets)

    @cached_property
    def adjusted_difference(self) -> Estimate | None:
        """Return the post-stratified difference, which is `difference` without confounders."""
        if not self._has_votes:
            return None
        variance = self._stratified.binomial_variance + self._rater_variance.excess
        return self._stratified.compute_interval(variance)

    @property
    def verdict(self) -> Verdict:
        """Return the verdict of `adjusted_difference`."""
        # Raters can only widen the interval, so this case needs no bucket counts.
        if self._stratified_binomial_verdict is Verdict.INCONCLUSIVE:
            return Verdict.INCONCLUSIVE
        return get_verdict(self.adjusted_difference)

    @property
    def unadjusted_verdict(self) -> Verdict:
        """Return the verdict of the pooled rates, with every vote taken as independent."""
        if not self._has_votes:
            return Verdict.INCONCLUSIVE
        return _get_binomial_verdict(StratifiedDifference([self.totals]))

    @property
    def is_changed_by_mix(self) -> bool:
        """Return whether stratification is a reason that `verdict` is not `unadjusted_verdict`."""
        return self.unadjusted_verdict not in (self._stratified_binomial_verdict, self.verdict)

    @property
    def is_changed_by_raters(self) -> bool:
        """Return whether repeated raters made an otherwise significant result inconclusive."""
        return (
            self.verdict is not self._stratified_binomial_verdict
            and self._rater_variance.is_systematic
        )

    @cached_property
    def votes_needed(self) -> int | None:
        """Return the additional votes per side for a verdict, at the same rates, mix and raters.

        The result is None if there is a verdict, or if more such votes cannot produce one.
        """
        if not self._has_votes or self.verdict is not Verdict.INCONCLUSIVE:
            return None
        vote_counts = self.totals.a_votes, self.totals.b_votes
        excess = self._rater_variance.excess
        if self._rater_variance.is_systematic:
            return self._stratified.estimate_votes_needed(*vote_counts, fixed_variance=excess)
        design_effect = 1 + excess / self._stratified.binomial_variance
        return self._stratified.estimate_votes_needed(*vote_counts, design_effect=design_effect)

    def compare_segments(self, dimension: Dimension) -> list[SegmentDifference]:
        """Return the pooled difference within each value of `dimension`, most votes first."""
        buckets_by_value: dict[Hashable, dict[tuple[int, Segment], PairedCounts]] = {}
        for (bucket, (value,)), counts in self._source.count_by_bucket([dimension]).items():
            if any(counts):
                buckets_by_value.setdefault(value, {})[bucket, ()] = counts
        differences = []
        for value, buckets in buckets_by_value.items():
            totals = sum_counts(buckets.values())
            interval = self._compute_pooled_interval(totals, buckets)
            differences.append(SegmentDifference(value, totals, interval))
        return sorted(differences, key=lambda item: (-sum(item.counts), str(item.value)))

    @cached_property
    def _stratified(self) -> StratifiedDifference:
        return StratifiedDifference(self._mix.strata.values())

    @cached_property
    def _stratified_binomial_verdict(self) -> Verdict:
        return _get_binomial_verdict(self._stratified) if self._has_votes else Verdict.INCONCLUSIVE

    @cached_property
    def _pooled_buckets(self) -> BucketCounts:
        return self._source.count_by_bucket(())

    @cached_property
    def _rater_count(self) -> int:
        return self._source.count_raters()

    @cached_property
    def _rater_variance(self) -> RaterVariance:
        if dimensions := self._mix.adjusted_dimensions:
            buckets: BucketCounts = sum_counts_by_key(
                ((bucket, self._mix.get_stratum(segment)), counts)
                for (bucket, segment), counts in self._source.count_by_bucket(dimensions).items()
            )
        else:
            buckets = self._pooled_buckets
        return self._estimate_rater_variance(self._stratified, buckets)

    def _estimate_rater_variance(
        self, difference: StratifiedDifference, buckets: BucketCounts
    ) -> RaterVariance:
        variance = estimate_rater_variance(buckets, difference.binomial_variance)
        # A single rater's strictness is the same on both sides, so it cancels out.
        if not variance.excess or self._rater_count in (1, sum(self.totals)):
            return NO_RATER_VARIANCE
        if self._rater_count == sum(any(counts) for counts in self._pooled_buckets.values()):
            return replace(variance, excess=min(variance.excess, variance.per_rater_bound))
        return variance

    def _compute_pooled_interval(
        self, totals: PairedCounts, buckets: BucketCounts
    ) -> Estimate | None:
        if not (totals.a_votes and totals.b_votes):
            return None
        difference = StratifiedDifference([totals])
        excess = self._estimate_rater_variance(difference, buckets).excess
        return difference.compute_interval(difference.binomial_variance + excess)


def _get_binomial_verdict(difference: StratifiedDifference) -> Verdict:
    return get_verdict(difference.compute_interval(difference.binomial_variance))
