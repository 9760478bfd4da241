"""Confidence intervals for a rate and for the difference between two, given independent votes."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import inf, log, sqrt

from models.domain.analytics.distributions import ALPHA, Z
from models.domain.analytics.vote_counts import PairedCounts
from models.domain.enums import Verdict

# The sequential interval is tightest for differences of about this prior deviation.
_PRIOR_VARIANCE = 0.1**2
# Votes added to each outcome when a side's own variance is estimated: z squared over 2, as in the
# Agresti-Coull interval, for a sequential critical value of about 2.8.
_PSEUDOCOUNT = 4
# The largest Int that GraphQL can carry.
_MAX_VOTES_NEEDED = 2**31 - 1


@dataclass(frozen=True, slots=True)
class Estimate:
    """A value with its 95% interval."""

    value: float
    low: float
    high: float


def compute_wilson_interval(
    successes: int, trials: int, design_effect: float = 1
) -> Estimate | None:
    """Return the rate with its Wilson score interval, or None if `trials` is 0.

    The effective sample size is `trials / design_effect`.
    """
    if trials == 0:
        return None
    failures = trials - successes
    z = Z * sqrt(design_effect)
    centre = (successes + z**2 / 2) / (trials + z**2)
    radius = z * sqrt(successes * failures / trials + z**2 / 4) / (trials + z**2)
    # At a rate of 0 or 1 the bound is exact; rounding must not exclude the rate from the interval.
    low = centre - radius if successes else 0.0
    high = centre + radius if failures else 1.0
    return Estimate(successes / trials, low, high)


def compute_stratum_terms(
    a_helpful: int, a_unhelpful: int, b_helpful: int, b_unhelpful: int
) -> tuple[float, float]:
    """Return a stratum's weighted difference and its Mantel-Haenszel weight.

    Both are 0 if either side has no votes.
    """
    a_votes, b_votes = a_helpful + a_unhelpful, b_helpful + b_unhelpful
    votes = a_votes + b_votes or 1
    return (b_helpful * a_votes - a_helpful * b_votes) / votes, a_votes * b_votes / votes


class StratifiedDifference:
    """The weighted mean over strata of B's rate minus A's. One stratum gives the pooled difference.

    At least one stratum must have votes on both sides; the others have no weight.
    """

    def __init__(self, strata: Iterable[PairedCounts]) -> None:
        self._strata = [counts for counts in strata if counts.a_votes and counts.b_votes]
        terms = [compute_stratum_terms(*counts) for counts in self._strata]
        total_weight = sum(weight for _, weight in terms)
        self._weights = [weight / total_weight for _, weight in terms]
        self.value = sum(
            weight * (counts.b_helpful / counts.b_votes - counts.a_helpful / counts.a_votes)
            for counts, weight in zip(self._strata, self._weights, strict=True)
        )
        self.binomial_variance = _compute_binomial_variance(self._strata, self._weights, 1, 1)

    def compute_interval(self, variance: float) -> Estimate:
        """Return the sequential interval, which stays valid under repeated testing."""
        # Rounding in the weights can take the value just outside its range.
        value, radius = min(max(self.value, -1.0), 1.0), _compute_radius(variance)
        return Estimate(value, max(value - radius, -1.0), min(value + radius, 1.0))

    def estimate_votes_needed(
        self, a_votes: int, b_votes: int, *, design_effect: float = 1, fixed_variance: float = 0
    ) -> int | None:
        """Return the votes to add to `a_votes` and `b_votes` to make the difference significant.

        More votes reduce the binomial variance, which `design_effect` multiplies, but not
        `fixed_variance`. The result is None if no number of votes is enough.
        """
        if abs(self.value) <= _compute_radius(fixed_variance) + 1e-12:
            return None

        def is_significant(extra_votes: int) -> bool:
            a_total, b_total = a_votes + extra_votes, b_votes + extra_votes
            variance = fixed_variance + design_effect * _compute_binomial_variance(
                self._strata, self._weights, a_total / a_votes, b_total / b_votes
            )
            # Vote counts are integers, so each side may miss its rate by half a vote.
            rounding_error = 0.5 / a_total + 0.5 / b_total
            return abs(self.value) - rounding_error > _compute_radius(variance)

        return bisect_left(range(_MAX_VOTES_NEEDED), True, key=is_significant)


def get_verdict(difference: Estimate | None) -> Verdict:
    if difference is None or difference.low <= 0 <= difference.high:
        return Verdict.INCONCLUSIVE
    return Verdict.B_BETTER if difference.value > 0 else Verdict.A_BETTER


def _compute_radius(variance: float) -> float:
    """Return the half-width of the normal-mixture (mSPRT) interval."""
    if variance in (0, inf):
        return variance
    inflation_factor = 1 + variance / _PRIOR_VARIANCE
    return sqrt(variance * inflation_factor * log((1 + _PRIOR_VARIANCE / variance) / ALPHA**2))


def _compute_binomial_variance(
    strata: Sequence[PairedCounts], weights: Sequence[float], a_scale: float, b_scale: float
) -> float:
    """Return the variance of the weighted difference, with each side's counts scaled."""
    # Each side's own variance is too small when a short run happens to be all UP; the pooled one
    # is too small when both are, or when the larger side is near 0 or 1. The greater is safe.
    unpooled_variance = pooled_variance = total_votes = 0.0
    for (a_helpful, a_unhelpful, b_helpful, b_unhelpful), weight in zip(
        strata, weights, strict=True
    ):
        a_votes, b_votes = (a_helpful + a_unhelpful) * a_scale, (b_helpful + b_unhelpful) * b_scale
        votes = a_votes + b_votes
        total_votes += votes
        # The strata share the pseudocount, so that many small ones do not inflate the variance.
        pseudocount = _PSEUDOCOUNT * weight
        a_rate = (a_helpful * a_scale + pseudocount) / (a_votes + 2 * pseudocount)
        b_rate = (b_helpful * b_scale + pseudocount) / (b_votes + 2 * pseudocount)
        unpooled_variance += weight**2 * (
            a_rate * (1 - a_rate) / a_votes + b_rate * (1 - b_rate) / b_votes
        )
        rate = (a_helpful * a_scale + b_helpful * b_scale) / votes
        bessel_correction = votes / (votes - 1)
        pooled_variance += (
            weight**2 * rate * (1 - rate) * (1 / a_votes + 1 / b_votes) * bessel_correction
        )
    # Bessel's correction is needed for small strata only, so that of the whole sample is undone.
    return max(unpooled_variance, pooled_variance * (total_votes - 1) / total_votes)
