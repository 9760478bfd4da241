"""Estimates the number of raters from the votes in each rater bucket."""

from collections.abc import Collection

from models.domain.analytics.distributions import compute_chi_squared_critical_value
from models.domain.analytics.vote_counts import RATER_BUCKET_COUNT

_CRITICAL_VALUE = compute_chi_squared_critical_value(RATER_BUCKET_COUNT - 1)


def estimate_rater_count(bucket_sizes: Collection[int]) -> int:
    """Return the number of votes if they are spread as evenly as distinct raters' would be.

    Otherwise return a lower bound: the number of occupied buckets.
    """
    vote_count = sum(bucket_sizes)
    chi_squared = (
        RATER_BUCKET_COUNT * sum(size**2 for size in bucket_sizes) / vote_count - vote_count
    )
    return vote_count if chi_squared <= _CRITICAL_VALUE else len(bucket_sizes)
