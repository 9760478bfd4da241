from random import Random

import pytest

from models.domain.analytics.confidence_intervals import compute_wilson_interval
from models.domain.analytics.rater_variance import compute_rate_interval
from models.domain.analytics.vote_counts import RATER_BUCKET_COUNT


def test_interval_is_none_without_votes():
    assert compute_rate_interval([(0, 0)], lambda: 0) is None


@pytest.mark.parametrize("buckets", [[(5, 3)], [(4, 0), (0, 4)], [(9, 0), (0, 9)] * 32])
def test_interval_is_wilson_with_one_vote_per_rater(buckets):
    helpful, votes = sum(helpful for helpful, _ in buckets), sum(map(sum, buckets))
    assert compute_rate_interval(buckets, lambda: votes) == compute_wilson_interval(helpful, votes)


def test_interval_is_wilson_with_single_rater():
    assert compute_rate_interval([(135, 165)], lambda: 1) == compute_wilson_interval(135, 300)


def test_two_unanimous_raters_count_as_about_two_votes():
    interval = compute_rate_interval([(50, 0), (50, 0)], lambda: 2)
    assert compute_wilson_interval(2, 2).low <= interval.low < compute_wilson_interval(3, 3).low


def test_raters_are_not_counted_when_buckets_agree():
    interval = compute_rate_interval([(8, 2)] * 64, lambda: pytest.fail("Raters were counted."))
    assert interval == compute_wilson_interval(512, 640)


@pytest.mark.parametrize(("rater_count", "zipf_exponent"), [(3, 0), (20, 0), (300, 1)])
def test_interval_covers_population_rate(rater_count, zipf_exponent):
    random = Random(1)
    covered_count, run_count = 0, 300
    for _ in range(run_count):
        buckets = [[0, 0] for _ in range(RATER_BUCKET_COUNT)]
        for rank in range(1, rater_count + 1):
            votes = round(300 / rank**zipf_exponent)
            helpful = random.binomialvariate(votes, random.betavariate(2.8, 1.2))
            bucket = random.choice(buckets)
            bucket[0] += helpful
            bucket[1] += votes - helpful
        interval = compute_rate_interval(buckets, lambda: rater_count)
        covered_count += interval.low <= 0.7 <= interval.high
    # The nominal 95%, less two standard errors of the simulation.
    assert covered_count / run_count >= 0.925
