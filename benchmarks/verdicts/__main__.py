"""Prints the simulated error rates that docs/reports.md gives."""

from benchmarks.verdicts.simulation import (
    SCENARIOS,
    compute_winner_rate,
    simulate_comparisons,
    simulate_miss_rate,
)
from models.domain.enums import Verdict

_RUN_COUNT = 200


def main() -> None:
    print("| Traffic | False winners, unadjusted | False winners | Better side found |")
    print("|---|---|---|---|")
    for scenario in SCENARIOS:
        equal = simulate_comparisons(scenario, run_count=_RUN_COUNT, votes_per_side=5000)
        improved = simulate_comparisons(
            scenario, run_count=_RUN_COUNT, votes_per_side=1000, failure_reduction=1 / 3
        )
        print(
            f"| {scenario.name} | {compute_winner_rate(equal.unadjusted_verdicts):.1%}"
            f" | {compute_winner_rate(equal.verdicts):.1%}"
            f" | {improved.verdicts[Verdict.B_BETTER] / _RUN_COUNT:.1%} |",
            flush=True,
        )
    miss_rate = simulate_miss_rate(0.95, 0.6, traffic_ratio=10, run_count=_RUN_COUNT, b_votes=500)
    print(f"\n95% against 60%, traffic 10 to 1: the interval misses in {miss_rate:.1%} of runs.")


if __name__ == "__main__":
    main()
