"""Short versions of the simulations in `python -m benchmarks.verdicts`."""

import pytest

from benchmarks.verdicts.simulation import (
    INDEPENDENT,
    SCENARIOS,
    compute_winner_rate,
    simulate_comparisons,
    simulate_miss_rate,
)
from models.domain.enums import Verdict


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda scenario: scenario.name)
def test_false_winner_rate_is_at_most_five_percent(scenario):
    result = simulate_comparisons(scenario, run_count=100, votes_per_side=1000)
    assert compute_winner_rate(result.verdicts) <= 0.05


def test_ten_point_difference_is_detected_within_1000_independent_votes_per_side():
    result = simulate_comparisons(
        INDEPENDENT, run_count=200, votes_per_side=1000, failure_reduction=1 / 3
    )
    assert result.verdicts[Verdict.B_BETTER] / 200 >= 0.95


def test_interval_covers_true_difference_with_unequal_traffic():
    assert simulate_miss_rate(0.95, 0.6, traffic_ratio=10, run_count=400, b_votes=60) <= 0.05
