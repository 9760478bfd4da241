"""Generates votes from simulated raters and checks the comparison as they arrive."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from random import Random
from typing import NamedTuple

from benchmarks.verdicts.vote_source import SIDE_A, SIDE_B, InMemoryVoteSource, Vote
from models.domain.analytics.confidence_intervals import StratifiedDifference
from models.domain.analytics.vote_comparison import VoteComparison
from models.domain.analytics.vote_counts import PairedCounts
from models.domain.dimensions import Dimension
from models.domain.enums import Verdict
from models.domain.identity import ANONYMOUS_RATER_HASH

_MEAN_RATE = 0.7
_VOTES_PER_CHECK = 50
# The helpful rate in the hard locale, relative to the rater's own.
_HARD_LOCALE_FACTOR = 0.6

# Returns the relative number of votes of the rater with a rank, counted from 1.
type Activity = Callable[[Random, int], float]


@dataclass(frozen=True, slots=True)
class Scenario:
    name: str
    # The raters of side A and of side B. None makes every vote independent.
    rater_counts: tuple[int, int] | None = None
    # The intra-class correlation of one rater's votes.
    correlation: float = 0
    activity: Activity = lambda random, rank: 1
    has_shared_raters: bool = False
    # The share of each side's traffic in the hard locale.
    hard_locale_shares: tuple[float, float] = (0, 0)
    # Whether a rater keeps one locale, rather than drawing one for each vote.
    has_locale_per_rater: bool = False


def _create_zipf_activity(exponent: float) -> Activity:
    return lambda random, rank: rank**-exponent


def _draw_lognormal_activity(random: Random, rank: int) -> float:
    return random.lognormvariate(0, 2)


def _draw_pareto_activity(random: Random, rank: int) -> float:
    return random.paretovariate(1.1)


_ZIPF_08, _ZIPF_1 = _create_zipf_activity(0.8), _create_zipf_activity(1)
INDEPENDENT = Scenario("Independent votes")
SCENARIOS = (
    INDEPENDENT,
    Scenario("2,000 raters, Zipf 0.8, correlation 0.2", (2000, 2000), 0.2, _ZIPF_08),
    Scenario("The same 2,000 on both sides", (2000, 2000), 0.2, _ZIPF_08, has_shared_raters=True),
    Scenario("300 raters, Zipf 1, correlation 0.3", (300, 300), 0.3, _ZIPF_1),
    Scenario("20 raters, correlation 0.1", (20, 20), 0.1),
    Scenario("The same 20 on both sides", (20, 20), 0.1, has_shared_raters=True),
    Scenario("3 raters, correlation 0.1", (3, 3), 0.1),
    Scenario(
        "3 raters on both sides, Zipf 1, correlation 0.1",
        (3, 3),
        0.1,
        _ZIPF_1,
        has_shared_raters=True,
    ),
    Scenario("500 raters against 3, correlation 0.1", (500, 3), 0.1),
    Scenario("500 raters, log-normal, correlation 0.2", (500, 500), 0.2, _draw_lognormal_activity),
    Scenario("500 raters, Pareto, correlation 0.2", (500, 500), 0.2, _draw_pareto_activity),
    Scenario("Independent votes, mix 20% against 80%", hard_locale_shares=(0.2, 0.8)),
    Scenario("Independent votes, mix 45% against 55%", hard_locale_shares=(0.45, 0.55)),
    Scenario(
        "2,000 raters, Zipf 0.8, correlation 0.2, mix 20% against 80% by rater",
        (2000, 2000),
        0.2,
        _ZIPF_08,
        hard_locale_shares=(0.2, 0.8),
        has_locale_per_rater=True,
    ),
    Scenario(
        "20 raters, correlation 0.1, mix 30% against 60%",
        (20, 20),
        0.1,
        hard_locale_shares=(0.3, 0.6),
    ),
)


class _Rater(NamedTuple):
    rater_hash: int
    helpful_rate: float
    # The rater uses the hard locale if this is below the side's share of it.
    locale_quantile: float


@dataclass(frozen=True, slots=True)
class _Population:
    raters: Sequence[_Rater]
    cumulative_activity: Sequence[float]


@dataclass(frozen=True, slots=True)
class SimulationResult:
    """The number of runs by their first significant verdict, or INCONCLUSIVE without one."""

    verdicts: Counter[Verdict]
    unadjusted_verdicts: Counter[Verdict]


def simulate_comparisons(
    scenario: Scenario, *, run_count: int, votes_per_side: int, failure_reduction: float = 0
) -> SimulationResult:
    """Run `scenario`, in which side B removes the share `failure_reduction` of the failures."""
    random = Random(scenario.name)
    result = SimulationResult(Counter(), Counter())
    for _ in range(run_count):
        verdict, unadjusted_verdict = _simulate_run(
            random, scenario, votes_per_side, failure_reduction
        )
        result.verdicts[verdict] += 1
        result.unadjusted_verdicts[unadjusted_verdict] += 1
    return result


def compute_winner_rate(verdicts: Counter[Verdict]) -> float:
    return 1 - verdicts[Verdict.INCONCLUSIVE] / verdicts.total()


def simulate_miss_rate(
    a_rate: float, b_rate: float, *, traffic_ratio: int, run_count: int, b_votes: int
) -> float:
    """Return the share of runs whose interval excludes the true difference after any vote.

    Votes are independent, and side A receives `traffic_ratio` times as many as side B.
    """
    random = Random(1)
    miss_count = 0
    for _ in range(run_count):
        counts = [0] * 4
        for index in range(b_votes * (traffic_ratio + 1)):
            side, rate = (SIDE_A, a_rate) if index % (traffic_ratio + 1) else (SIDE_B, b_rate)
            counts[2 * side + (random.random() >= rate)] += 1
            if index == 0:
                continue
            difference = StratifiedDifference([PairedCounts(*counts)])
            interval = difference.compute_interval(difference.binomial_variance)
            if not interval.low <= b_rate - a_rate <= interval.high:
                miss_count += 1
                break
    return miss_count / run_count


def _simulate_run(
    random: Random, scenario: Scenario, votes_per_side: int, failure_reduction: float
) -> tuple[Verdict, Verdict]:
    a_population = _create_population(random, scenario, SIDE_A)
    b_population = (
        a_population if scenario.has_shared_raters else _create_population(random, scenario, SIDE_B)
    )
    source = InMemoryVoteSource([Dimension.LOCALE])
    verdict = unadjusted_verdict = Verdict.INCONCLUSIVE
    for _ in range(votes_per_side // _VOTES_PER_CHECK):
        _add_votes(random, scenario, source, SIDE_A, a_population, 0)
        _add_votes(random, scenario, source, SIDE_B, b_population, failure_reduction)
        comparison = VoteComparison(source, source.dimensions)
        if verdict is Verdict.INCONCLUSIVE:
            verdict = comparison.verdict
        if unadjusted_verdict is Verdict.INCONCLUSIVE:
            unadjusted_verdict = comparison.unadjusted_verdict
        if Verdict.INCONCLUSIVE not in (verdict, unadjusted_verdict):
            break
    return verdict, unadjusted_verdict


def _create_population(random: Random, scenario: Scenario, side: int) -> _Population:
    if scenario.rater_counts is None:
        return _Population([_Rater(ANONYMOUS_RATER_HASH, _MEAN_RATE, 0)], [1])
    ranks = range(1, scenario.rater_counts[side] + 1)
    concentration = 1 / scenario.correlation - 1
    alpha, beta = _MEAN_RATE * concentration, (1 - _MEAN_RATE) * concentration
    return _Population(
        [
            _Rater(random.getrandbits(63), random.betavariate(alpha, beta), random.random())
            for _ in ranks
        ],
        list(accumulate(scenario.activity(random, rank) for rank in ranks)),
    )


def _add_votes(
    random: Random,
    scenario: Scenario,
    source: InMemoryVoteSource,
    side: int,
    population: _Population,
    failure_reduction: float,
) -> None:
    raters = random.choices(
        population.raters, cum_weights=population.cumulative_activity, k=_VOTES_PER_CHECK
    )
    hard_locale_share = scenario.hard_locale_shares[side]
    draws_locale = hard_locale_share > 0 and not scenario.has_locale_per_rater
    votes: list[Vote] = []
    for rater_hash, rate, locale_quantile in raters:
        is_hard_locale = (random.random() if draws_locale else locale_quantile) < hard_locale_share
        failure_rate = 1 - rate * _HARD_LOCALE_FACTOR if is_hard_locale else 1 - rate
        is_helpful = random.random() >= failure_rate * (1 - failure_reduction)
        votes.append((is_helpful, (is_hard_locale,), rater_hash))
    source.add_votes(side, votes)
