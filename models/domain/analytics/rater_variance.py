"""Rater-robust variances, from a jackknife that deletes one bucket of raters at a time."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from math import inf
from operator import sub

from models.domain.analytics.confidence_intervals import (
    Estimate,
    compute_stratum_terms,
    compute_wilson_interval,
)
from models.domain.analytics.distributions import (
    Z,
    compute_chi_squared_critical_value,
    compute_t_critical_value,
)
from models.domain.analytics.vote_counts import (
    RATER_BUCKET_COUNT,
    BucketCounts,
    sum_counts,
    sum_counts_by_key,
)

# A few raters can agree by chance, so below this limit the variance of their rates has a minimum:
# the prior variance divided by the degrees of freedom.
_MIN_RELIABLE_DEGREES_OF_FREEDOM = 10
# The variance of raters' rates at an intra-class correlation of 0.1 and of 1, for a mean of 50%.
_PRIOR_RATER_VARIANCE = 0.025
_MAX_RATER_VARIANCE = 0.25


@dataclass(frozen=True, slots=True)
class RaterVariance:
    """The variance that repeated raters add to the binomial variance of a difference."""

    excess: float
    # False if sampling noise among independent votes could explain `excess`.
    is_systematic: bool
    # An upper bound on `excess` that holds only if each bucket is a single rater.
    per_rater_bound: float = inf


NO_RATER_VARIANCE = RaterVariance(0, is_systematic=False)
# One bucket cannot show how much raters differ from each other.
_UNBOUNDED_RATER_VARIANCE = RaterVariance(inf, is_systematic=True)


def estimate_rater_variance(buckets: BucketCounts, binomial_variance: float) -> RaterVariance:
    """Return the excess variance of the difference stratified by the segments of `buckets`."""
    strata = sum_counts_by_key((segment, counts) for (_, segment), counts in buckets.items())
    terms = {segment: compute_stratum_terms(*counts) for segment, counts in strata.items()}
    total_difference = sum(difference for difference, _ in terms.values())
    total_weight = sum(weight for _, weight in terms.values())

    # The numerator and denominator of the estimate without each bucket.
    numerators = defaultdict[int, float](lambda: total_difference)
    denominators = defaultdict[int, float](lambda: total_weight)
    a_weights, b_weights = defaultdict[int, float](float), defaultdict[int, float](float)
    for (bucket, segment), counts in buckets.items():
        if not any(counts) or not terms[segment][1]:
            continue
        stratum, (difference, weight) = strata[segment], terms[segment]
        remaining_difference, remaining_weight = compute_stratum_terms(
            *map(sub, stratum, counts, strict=True)
        )
        numerators[bucket] += remaining_difference - difference
        denominators[bucket] += remaining_weight - weight
        if a_votes := counts.a_votes:
            a_weights[bucket] += weight * a_votes / stratum.a_votes
        if b_votes := counts.b_votes:
            b_weights[bucket] += weight * b_votes / stratum.b_votes
    # A stratum with votes on both sides has a weight of at least 0.5; less is rounding error.
    if min(denominators.values(), default=0) < 0.25:
        return _UNBOUNDED_RATER_VARIANCE

    variance = _compute_jackknife_variance(
        [numerator / denominators[bucket] for bucket, numerator in numerators.items()]
    )
    degrees_of_freedom = min(
        _compute_degrees_of_freedom(weights.values()) for weights in (a_weights, b_weights)
    )
    # A rater's strictness matters only as far as their weight differs between the sides.
    imbalance = sum(
        ((a_weights.get(bucket, 0) - b_weights.get(bucket, 0)) / total_weight) ** 2
        for bucket in numerators
    )
    excess = max(variance - binomial_variance, 0) * _compute_t_correction(degrees_of_freedom)
    if degrees_of_freedom < _MIN_RELIABLE_DEGREES_OF_FREEDOM:
        excess = max(excess, imbalance * _PRIOR_RATER_VARIANCE / degrees_of_freedom)
    critical_ratio = compute_chi_squared_critical_value(degrees_of_freedom) / degrees_of_freedom
    if variance > critical_ratio * binomial_variance:
        return RaterVariance(excess, is_systematic=True)
    weighted_totals = sum_counts(counts for segment, counts in strata.items() if terms[segment][1])
    is_systematic = _has_few_raters(len(a_weights), weighted_totals.a_votes) or _has_few_raters(
        len(b_weights), weighted_totals.b_votes
    )
    return RaterVariance(excess, is_systematic, imbalance * _MAX_RATER_VARIANCE)


def compute_rate_interval(
    buckets: Iterable[tuple[int, int]], count_raters: Callable[[], int]
) -> Estimate | None:
    """Return the helpful rate with its rater-robust interval, or None without votes.

    `buckets` holds the helpful and unhelpful counts of each rater bucket. `count_raters` returns
    the number of distinct raters of those votes, and is called only if the buckets suggest a wider
    interval than Wilson's. The interval is Wilson's with one rater, or with one vote per rater.
    """
    occupied = [(helpful, helpful + unhelpful) for helpful, unhelpful in buckets]
    occupied = [(helpful, votes) for helpful, votes in occupied if votes]
    total_helpful = sum(helpful for helpful, _ in occupied)
    total_votes = sum(votes for _, votes in occupied)
    design_effect = _estimate_design_effect(occupied, total_helpful, total_votes)
    if design_effect > 1:
        rater_count = count_raters()
        # The worst case: one rater cast every repeated vote, and always voted the same way.
        upper_bound = ((total_votes - rater_count + 1) ** 2 + rater_count - 1) / total_votes
        design_effect = 1 if rater_count == 1 else min(design_effect, upper_bound)
    return compute_wilson_interval(total_helpful, total_votes, design_effect)


def _estimate_design_effect(
    buckets: Sequence[tuple[int, int]], total_helpful: int, total_votes: int
) -> float:
    """Return a rate's variance over its binomial variance, from (helpful, votes) per bucket."""
    if len(buckets) <= 1:
        return total_votes
    sizes = [votes for _, votes in buckets]
    variance_ratio = 1.0
    if 0 < total_helpful < total_votes:
        rate = total_helpful / total_votes
        variance = _compute_jackknife_variance(
            [(total_helpful - helpful) / (total_votes - votes) for helpful, votes in buckets]
        )
        variance_ratio = max(variance * total_votes / (rate * (1 - rate)), 1)
    correction = _compute_t_correction(_compute_degrees_of_freedom(sizes))
    if _has_few_raters(len(buckets), total_votes):
        # A few raters can agree by chance, so the correction applies to the whole variance.
        design_effect = variance_ratio * correction
    else:
        design_effect = 1 + (variance_ratio - 1) * correction
    # At worst, the votes within each bucket are perfectly correlated.
    return min(design_effect, sum(size**2 for size in sizes) / total_votes)


def _compute_jackknife_variance(estimates: Sequence[float]) -> float:
    mean = sum(estimates) / len(estimates)
    return (1 - 1 / len(estimates)) * sum((estimate - mean) ** 2 for estimate in estimates)


def _compute_degrees_of_freedom(bucket_weights: Collection[float]) -> int:
    """Return Kish's effective number of buckets minus one, and at least 1."""
    effective_count = sum(bucket_weights) ** 2 / sum(weight**2 for weight in bucket_weights)
    return max(round(effective_count) - 1, 1)


def _compute_t_correction(degrees_of_freedom: int) -> float:
    """Return the factor that allows for a variance's own sampling error."""
    return (compute_t_critical_value(degrees_of_freedom) / Z) ** 2


def _has_few_raters(bucket_count: int, vote_count: int) -> bool:
    """Return whether the votes occupy clearly fewer buckets than distinct raters would."""
    return bucket_count < min(vote_count, RATER_BUCKET_COUNT) / 2
