"""Derives the statistics of a set of feedback from its counters."""

from dataclasses import dataclass
from functools import cached_property, partial

from models.domain.analytics.aggregates import Counts
from models.domain.analytics.confidence_intervals import Estimate
from models.domain.analytics.rater_variance import compute_rate_interval
from models.domain.analytics.scoring import SCALE
from models.domain.reasons import Reason, ReasonCatalog
from models.services.feedback.views import SentimentSummary
from models.services.reports.grouping import Grouping, GroupKey

_NO_COUNTS = Counts()


@dataclass(frozen=True, slots=True)
class ReasonCount:
    reason: Reason
    count: int


class HelpfulRate:
    """An estimate that loads the rater buckets only if its interval is read."""

    def __init__(self, value: float, grouping: Grouping, key: GroupKey) -> None:
        self.value = value
        self._grouping = grouping
        self._key = key

    @property
    def low(self) -> float:
        return self._estimate.low

    @property
    def high(self) -> float:
        return self._estimate.high

    @cached_property
    def _estimate(self) -> Estimate:
        buckets = self._grouping.rater_buckets.get(self._key, {}).values()
        estimate = compute_rate_interval(
            [(helpful, vote_count - helpful) for helpful, vote_count in buckets],
            partial(self._grouping.count_raters, self._key),
        )
        # The buckets can be missing while a rebuild clears the tables one by one.
        return estimate or Estimate(self.value, 0, 1)


class Stats:
    """The statistics of one group. A rate whose denominator is zero is None."""

    __slots__ = ("_catalog", "_counts", "_grouping", "_key")

    def __init__(self, grouping: Grouping, key: GroupKey, catalog: ReasonCatalog) -> None:
        self._grouping = grouping
        self._key = key
        self._catalog = catalog
        self._counts = grouping.counts.get(key, _NO_COUNTS)

    @property
    def feedback_count(self) -> int:
        return self._counts.feedback_count

    @property
    def helpful(self) -> int:
        return self._counts.helpful

    @property
    def unhelpful(self) -> int:
        return self._counts.unhelpful

    @property
    def neutral(self) -> int:
        return self._counts.neutral

    @property
    def helpful_rate(self) -> HelpfulRate | None:
        value = compute_ratio(self.helpful, self.helpful + self.unhelpful)
        return None if value is None else HelpfulRate(value, self._grouping, self._key)

    @property
    def answer_count(self) -> int:
        return self._grouping.get_answer_counts(self._key)[1]

    @property
    def rated_share(self) -> float | None:
        return compute_ratio(*self._grouping.get_answer_counts(self._key))

    @property
    def mean_score(self) -> float | None:
        return compute_ratio(self._counts.score_sum, self._counts.scored * SCALE)

    @property
    def match_rate(self) -> float | None:
        return compute_ratio(self._counts.matched, self.feedback_count)

    @property
    def partials(self) -> SentimentSummary:
        counts = self._counts
        return SentimentSummary(
            counts.partial_count,
            counts.partial_positive,
            counts.partial_negative,
            counts.partial_neutral,
        )

    @property
    def reasons(self) -> list[ReasonCount]:
        """Return the reasons that occur, most frequent first."""
        counts = self._grouping.reason_counts.get(self._key, {})
        return [
            ReasonCount(self._catalog[reason_id], counts[reason_id][0])
            for reason_id in sorted(counts, key=lambda name: (-counts[name][0], name))
        ]


def compute_ratio(numerator: int, denominator: int) -> float | None:
    return numerator / denominator if denominator else None
