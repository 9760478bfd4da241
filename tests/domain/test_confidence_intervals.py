from bisect import bisect
from functools import cache
from itertools import accumulate
from math import comb
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from models.domain.analytics.confidence_intervals import (
    StratifiedDifference,
    compute_wilson_interval,
    get_verdict,
)
from models.domain.analytics.vote_counts import PairedCounts
from models.domain.enums import Verdict
from tests.domain.independent_votes import RateComparison, compare_rates

deterministic = settings(derandomize=True, database=None, deadline=None, max_examples=300)
counts = st.integers(0, 30) | st.integers(0, 100_000)


def test_wilson_intervals():
    assert compute_wilson_interval(0, 0) is None
    three_up = compute_wilson_interval(3, 3)
    assert (three_up.value, round(three_up.low, 4), three_up.high) == (1.0, 0.4385, 1.0)
    mixed = compute_wilson_interval(5, 8)
    assert (mixed.value, round(mixed.low, 4), round(mixed.high, 4)) == (0.625, 0.3057, 0.8632)


@deterministic
@given(counts, counts.filter(bool))
def test_wilson_interval_contains_observed_rate(first_count, second_count):
    for successes in (first_count, second_count):
        estimate = compute_wilson_interval(successes, first_count + second_count)
        assert 0 <= estimate.low <= estimate.value <= estimate.high <= 1


@pytest.mark.parametrize(
    ("a", "b", "verdict"),
    [
        ((9, 1), (850, 150), Verdict.INCONCLUSIVE),
        ((135, 165), (125, 175), Verdict.INCONCLUSIVE),
        ((135, 165), (60, 240), Verdict.A_BETTER),
        ((60, 240), (135, 165), Verdict.B_BETTER),
        ((1, 0), (0, 1), Verdict.INCONCLUSIVE),
        ((3, 0), (0, 3), Verdict.INCONCLUSIVE),
        ((30, 0), (0, 30), Verdict.A_BETTER),
        ((30, 0), (90_000, 10_000), Verdict.INCONCLUSIVE),
        ((0, 1), (100_000, 0), Verdict.INCONCLUSIVE),
        ((5, 0), (100_000, 0), Verdict.INCONCLUSIVE),
    ],
)
def test_verdicts(a, b, verdict):
    assert compare_rates(*a, *b).verdict is verdict


def test_difference_is_none_when_one_side_has_no_votes():
    assert (
        compare_rates(0, 0, 5, 3)
        == compare_rates(5, 3, 0, 0)
        == RateComparison(None, Verdict.INCONCLUSIVE, None)
    )


def test_votes_needed_is_none_when_significant_or_equal():
    assert compare_rates(135, 165, 60, 240).votes_needed is None
    assert compare_rates(1, 2, 100, 200).votes_needed is None


def test_votes_needed_is_capped_at_graphql_int_maximum():
    assert compare_rates(500_000, 500_000, 500_001, 500_000).votes_needed == 2**31 - 1


@deterministic
@given(counts, counts, counts, counts)
def test_verdict_is_significant_when_interval_excludes_zero(a_up, a_down, b_up, b_down):
    result, swapped = (
        compare_rates(a_up, a_down, b_up, b_down),
        compare_rates(b_up, b_down, a_up, a_down),
    )
    if (difference := result.difference) is not None:
        assert -1 <= difference.low <= difference.value <= difference.high <= 1
        assert (result.verdict is Verdict.B_BETTER) == (difference.low > 0)
        assert (result.verdict is Verdict.A_BETTER) == (difference.high < 0)
        assert swapped.difference.low == pytest.approx(-difference.high)


@pytest.mark.parametrize(
    ("a", "b"),
    [((135, 165), (125, 175)), ((9, 1), (850, 150)), ((7, 3), (8, 2)), ((3, 0), (970, 30))],
)
def test_votes_needed_reaches_significance_and_three_quarters_does_not(a, b):
    def get_verdict_after(extra_votes):
        new_counts = []
        for up, down in (a, b):
            extra_upvotes = round(extra_votes * up / (up + down))
            new_counts += [up + extra_upvotes, down + extra_votes - extra_upvotes]
        return compare_rates(*new_counts).verdict

    needed = compare_rates(*a, *b).votes_needed
    assert get_verdict_after(needed) is not Verdict.INCONCLUSIVE
    assert get_verdict_after(needed * 3 // 4) is Verdict.INCONCLUSIVE


@cache
def compute_binomial_cdf(votes, rate):
    probabilities = (comb(votes, up) * rate**up * (1 - rate) ** (votes - up) for up in range(votes))
    return list(accumulate(probabilities))


def simulate_sequential_tests(a_rate, b_rate, check_count, a_step=50, b_step=50, run_count=1000):
    """Return each run's verdict, testing after every step and stopping when significant."""
    random = Random(1)
    a_cdf = compute_binomial_cdf(a_step, a_rate)
    b_cdf = compute_binomial_cdf(b_step, b_rate)
    verdicts = []
    for _ in range(run_count):
        a_up = b_up = 0
        for check_number in range(1, check_count + 1):
            a_up += bisect(a_cdf, random.random())
            b_up += bisect(b_cdf, random.random())
            a_down, b_down = check_number * a_step - a_up, check_number * b_step - b_up
            difference = StratifiedDifference([PairedCounts(a_up, a_down, b_up, b_down)])
            verdict = get_verdict(difference.compute_interval(difference.binomial_variance))
            if verdict is not Verdict.INCONCLUSIVE:
                break
        verdicts.append(verdict)
    return verdicts


def get_significant_fraction(verdicts):
    return 1 - verdicts.count(Verdict.INCONCLUSIVE) / len(verdicts)


@pytest.mark.parametrize("rate", [0.5, 0.8, 0.97])
def test_false_positive_rate_is_bounded_under_sequential_testing(rate):
    assert (
        get_significant_fraction(
            simulate_sequential_tests(rate, rate, check_count=100, run_count=400)
        )
        <= 0.05
    )


@pytest.mark.parametrize("rate", [0.5, 0.9])
def test_false_positive_rate_is_bounded_with_unequal_sample_sizes(rate):
    verdicts = simulate_sequential_tests(rate, rate, check_count=100, a_step=1, run_count=200)
    assert get_significant_fraction(verdicts) <= 0.05


def test_ten_point_difference_is_detected_within_1000_votes_per_side():
    verdicts = simulate_sequential_tests(0.7, 0.8, check_count=20)
    assert verdicts.count(Verdict.B_BETTER) / len(verdicts) >= 0.9
