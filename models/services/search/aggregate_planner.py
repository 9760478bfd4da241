"""Uses the report aggregates to count a list's matches and to skip days that have none."""

from collections.abc import Iterator
from functools import cached_property, reduce
from operator import add
from typing import Any
from zoneinfo import ZoneInfo

from sqlalchemy import BigInteger, ColumnElement, cast, false, func, select

from models.domain.analytics.aggregates import DAY
from models.domain.commands import FeedbackFilter
from models.domain.enums import ScoreBand, Sentiment
from models.domain.timestamps import Timestamp, to_day_ordinal
from models.services.rollups.aggregates import FEEDBACK_TABLE, REASON_TABLE
from models.services.rollups.rebuild import find_open_rebuild
from models.services.search.aggregate_sources import AggregateSource, SourcePlanner
from models.services.search.repository import PendingSummary, summarize_pending_rollups
from models.services.search.scopes import ResolvedScope, TimeRange
from models.storage.statements import Conditions
from models.storage.table_gateway import FEEDBACK_AGGREGATES, REASON_AGGREGATES
from models.storage.transaction import Transaction

# From this many pending rollups on, finding the days they affect costs more than it saves.
MAX_PENDING_ROLLUPS = 1000

_counters = FEEDBACK_AGGREGATES.c
_SENTIMENT_COUNTERS = {
    Sentiment.LIKE: _counters.helpful,
    Sentiment.DISLIKE: _counters.unhelpful,
    Sentiment.NEUTRAL: _counters.neutral,
}
# The number of matches, by filter name and value.
_FILTER_COUNTERS: dict[str, dict[Any, ColumnElement[int]]] = {
    "has_request_log": {
        True: _counters.matched,
        False: _counters.feedback_count - _counters.matched,
    },
    "has_partials": {
        True: _counters.highlighted,
        False: _counters.feedback_count - _counters.highlighted,
    },
    "band": {
        ScoreBand.POSITIVE: _counters.scored_positive,
        ScoreBand.NEGATIVE: _counters.scored_negative,
        ScoreBand.MIXED: _counters.scored - _counters.scored_positive - _counters.scored_negative,
    },
}


class AggregatePlanner:
    """Reads aggregates only for days before any pending rollup, so its results are never stale."""

    def __init__(
        self, tx: Transaction, scope: ResolvedScope, feedback_filter: FeedbackFilter
    ) -> None:
        self._tx = tx
        self._scope = scope
        self._zone = ZoneInfo(scope.project.time_zone)
        reason, sentiments = feedback_filter.reason, feedback_filter.sentiments
        self._table = REASON_TABLE if reason else FEEDBACK_TABLE
        self._filter_conditions: Conditions = []
        self._match_count: ColumnElement[int] = _counters.feedback_count
        if reason:
            self._match_count = REASON_AGGREGATES.c.occurrence_count
            self._filter_conditions.append(REASON_AGGREGATES.c.reason == reason)
            if sentiments and Sentiment.DISLIKE not in sentiments:
                self._filter_conditions.append(false())  # Only a dislike has reasons.
        elif sentiments:
            self._match_count = reduce(add, map(_SENTIMENT_COUNTERS.__getitem__, sentiments))
        for name, counters in _FILTER_COUNTERS.items():
            self._match_count = counters.get(getattr(feedback_filter, name), self._match_count)

    @staticmethod
    def supports_filter(feedback_filter: FeedbackFilter) -> bool:
        """Return whether the aggregates have a counter for exactly this filter."""
        return feedback_filter in (
            FeedbackFilter(sentiments=feedback_filter.sentiments, reason=feedback_filter.reason),
            *(
                FeedbackFilter(**{name: getattr(feedback_filter, name)})
                for name in _FILTER_COUNTERS
            ),
        )

    def count_aggregated_matches(self) -> tuple[int, list[TimeRange]]:
        """Return a count, and the time ranges whose records must be counted and added to it."""
        rollup_count, record_count, min_created_at = self._pending_summary
        start, end = self._scope.time_range
        days = self._scope.days.whole
        if min_created_at is not None:
            days = range(days.start, min(days.stop, to_day_ordinal(min_created_at, self._zone)))
        # The day of a deleted record is unknown, so any day may be stale.
        has_deletions = record_count < rollup_count
        if rollup_count == MAX_PENDING_ROLLUPS or has_deletions or not days:
            return 0, [(start, end)]
        if (sources := self._source_planner.plan_total(self._table)) is None:
            return 0, [(start, end)]
        remaining_ranges = [
            (start, self._scope.get_day_range(days[0])[0]),
            (self._scope.get_day_range(days[-1])[1], end),
        ]
        count = sum(source.sign * self._sum_matches(source, days) for source in sources)
        return count, [bounds for bounds in remaining_ranges if bounds[0] < bounds[1]]

    def iter_candidate_ranges(self, start: Timestamp, end: Timestamp) -> Iterator[TimeRange]:
        """Yield the time ranges from `start` to `end` that can contain a match, newest first."""
        rollup_count, _, min_created_at = self._pending_summary
        if rollup_count == MAX_PENDING_ROLLUPS:
            yield start, end
            return
        end_day = to_day_ordinal(end, self._zone) + 1  # Exclusive.
        if min_created_at is not None:
            end_day = min(end_day, to_day_ordinal(min_created_at, self._zone))
            yield max(start, self._scope.get_day_range(end_day)[0]), end
        day, days = self._table.gateway.c.day, self._scope.days.overlapping
        source = self._source_planner.plan_superset()
        while rows := self._tx.query(
            select(day)
            .where(*self._build_conditions(source, range(days.start, min(days.stop, end_day)), DAY))
            .where(self._match_count > 0)
            .order_by(day.desc())
            .limit(1)
        ):
            end_day = rows[0][0]
            day_start, day_end = self._scope.get_day_range(end_day)
            yield day_start, min(end, day_end)

    @cached_property
    def _pending_summary(self) -> PendingSummary:
        if find_open_rebuild(self._tx, self._scope.project.id):  # Every day is stale.
            return PendingSummary(MAX_PENDING_ROLLUPS, 0, None)
        return summarize_pending_rollups(self._tx, self._scope.project.id, MAX_PENDING_ROLLUPS)

    @cached_property
    def _source_planner(self) -> SourcePlanner:
        return SourcePlanner(self._tx, self._scope)

    def _sum_matches(self, source: AggregateSource, days: range) -> int:
        query = select(cast(func.sum(self._match_count), BigInteger))
        return self._tx.query(query.where(*self._build_conditions(source, days)))[0][0] or 0

    def _build_conditions(
        self, source: AggregateSource, days: range, *group_columns: str
    ) -> Conditions:
        return [
            *source.build_conditions(self._table, self._scope, days, group_columns),
            *self._filter_conditions,
        ]
