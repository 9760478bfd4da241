"""The comparison of independent votes, which is the reference for the robust one."""

from dataclasses import dataclass

from models.domain.analytics.confidence_intervals import Estimate, StratifiedDifference, get_verdict
from models.domain.analytics.vote_counts import PairedCounts
from models.domain.enums import Verdict


@dataclass(frozen=True, slots=True)
class RateComparison:
    """`difference` is B's helpful rate minus A's, or None if either side has no votes."""

    difference: Estimate | None
    verdict: Verdict
    votes_needed: int | None


def compare_rates(
    a_helpful: int, a_unhelpful: int, b_helpful: int, b_unhelpful: int
) -> RateComparison:
    """Compare two rates of independent votes with a sequential interval."""
    counts = PairedCounts(a_helpful, a_unhelpful, b_helpful, b_unhelpful)
    if counts.a_votes == 0 or counts.b_votes == 0:
        return RateComparison(None, Verdict.INCONCLUSIVE, None)
    difference = StratifiedDifference([counts])
    interval = difference.compute_interval(difference.binomial_variance)
    if (verdict := get_verdict(interval)) is not Verdict.INCONCLUSIVE:
        return RateComparison(interval, verdict, None)
    votes_needed = difference.estimate_votes_needed(counts.a_votes, counts.b_votes)
    return RateComparison(interval, verdict, votes_needed)
