"""Sums a scope's counters: whole days from the aggregates, and the rest from the records."""

import heapq
import json
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from operator import add, neg
from typing import Any

from sqlalchemy import BigInteger, Select, cast, func, select

from models.domain.analytics.aggregates import DAY
from models.domain.dimensions import Dimension
from models.services.reports import row_counters
from models.services.reports.row_counters import CounterRow, RowMeasure, iter_row_counters
from models.services.rollups.aggregates import (
    ANSWER_TABLE,
    FEEDBACK_TABLE,
    RATER_TABLE,
    REASON_TABLE,
    AggregateTable,
)
from models.services.search.aggregate_sources import AggregateSource, SourcePlanner
from models.services.search.scopes import ResolvedScope, TimeRange
from models.storage.statements import in_json_array
from models.storage.transaction import Transaction

_METADATA_VALUE = "metadata_value"
_ROW_MEASURES = {
    FEEDBACK_TABLE: row_counters.FEEDBACK_MEASURE,
    REASON_TABLE: row_counters.REASON_MEASURE,
    RATER_TABLE: row_counters.RATER_BUCKET_MEASURE,
    ANSWER_TABLE: row_counters.ANSWER_MEASURE,
}


class CounterReader:
    def __init__(self, tx: Transaction, scope: ResolvedScope) -> None:
        self._tx = tx
        self.scope = scope
        self._days = scope.days
        self._planner = SourcePlanner(tx, scope)
        self._candidate_days: dict[AggregateTable, list[int]] = {}

    def iter_counters(
        self,
        table: AggregateTable,
        group_columns: Sequence[str],
        metadata_key: str | None = None,
        metadata_values: Collection[str] | None = None,
        counter_names: Sequence[str] = (),
    ) -> Iterator[CounterRow]:
        """Yield the terms of each group's sum, with keys as in `iter_row_counters`.

        With `metadata_key`, the groups include at least those of `metadata_values`.
        `counter_names` defaults to all of the table's counters.
        """
        counter_names = counter_names or table.counters
        if metadata_key is None:
            sources, key_columns = self._planner.plan_total(table), [*group_columns]
        else:
            sources = self._planner.plan_values(table, metadata_key, metadata_values)
            key_columns = [*group_columns, _METADATA_VALUE]
        key_columns += table.detail_columns
        key_length = len(key_columns)
        for source in sources if sources and self._days.whole else ():
            query = self._select_sums(table, source, group_columns, key_columns, counter_names)
            for row in self._tx.query(query):
                if row[-1] is not None:  # An ungrouped sum of no rows is null.
                    counters = row[key_length:]
                    yield row[:key_length], counters if source.sign > 0 else [*map(neg, counters)]
        indexes = [*map(table.counters.index, counter_names)]
        for key, values in self._iter_remaining_rows(table, sources, group_columns, metadata_key):
            yield key, [values[index] for index in indexes]

    def iter_rows(
        self, measure: RowMeasure, group_columns: Sequence[str], metadata_key: str | None = None
    ) -> Iterator[CounterRow]:
        """Yield a measure that has no aggregate table, from all of the scope's records."""
        days = self._list_candidate_days(FEEDBACK_TABLE)
        return iter_row_counters(self._tx, measure, self.scope, days, group_columns, metadata_key)

    def list_frequent_values(self, table: AggregateTable, key: str, limit: int) -> list[str]:
        """Return up to `limit` values of the metadata key, by descending row counter."""
        sources = self._planner.plan_values(table, key, None)
        counts = Counter[str]()
        for (value,), counters in self._iter_remaining_rows(table, sources, (), key):
            counts[value] += counters[table.row_counter_index]
        row_values = [*counts]
        row_counter = [table.counters[table.row_counter_index]]
        for source in sources if sources and self._days.whole else ():
            query = self._select_sums(table, source, (), [_METADATA_VALUE], row_counter)
            value_column, count_column = query.selected_columns
            ranking = query.order_by(count_column.desc(), value_column).limit(limit)
            aggregated_counts = dict(self._tx.query(ranking))
            # A value outside the ranking can overtake it only with the records of a partial day.
            if row_values and len(aggregated_counts) == limit:
                is_row_value = in_json_array(value_column, "values")
                rows = self._tx.query(
                    query.where(is_row_value).params(values=json.dumps(row_values))
                )
                aggregated_counts |= dict(rows)
            counts.update(aggregated_counts)
        return heapq.nsmallest(limit, counts, key=lambda value: (-counts[value], value))

    @cached_property
    def answer_reader(self) -> CounterReader:
        """Return the reader for ANSWER_TABLE. Answers have no creator type to select by."""
        return CounterReader(self._tx, replace(self.scope, creator_types=None))

    @cached_property
    def records_to_scan(self) -> int:
        """Return the number of the project's records on the days that `iter_rows` reads."""
        days = self._list_candidate_days(FEEDBACK_TABLE)
        if not days:
            return 0
        columns, project_scope = FEEDBACK_TABLE.gateway.c, ResolvedScope(self.scope.project)
        day_range = range(days[0], days[-1] + 1)
        conditions = AggregateSource().build_conditions(FEEDBACK_TABLE, project_scope, day_range)
        query = select(cast(func.sum(columns.feedback_count), BigInteger)).where(*conditions)
        return self._tx.query(query)[0][0] or 0

    def find_time_range(self) -> TimeRange:
        """Return a part of the scope's time range that has all its rolled-up records."""
        days = self._list_candidate_days(FEEDBACK_TABLE)
        if not days:
            return self.scope.time_range
        start, end = self.scope.get_day_range(days[0])[0], self.scope.get_day_range(days[-1])[1]
        return self.scope.clip_time_range(start, end)

    def _iter_remaining_rows(
        self,
        table: AggregateTable,
        sources: list[AggregateSource] | None,
        group_columns: Sequence[str],
        metadata_key: str | None,
    ) -> Iterator[CounterRow]:
        """Yield the counters that `sources` do not cover."""
        days = self._list_candidate_days(table) if sources is None else self._days.partial
        measure = _ROW_MEASURES[table]
        return iter_row_counters(self._tx, measure, self.scope, days, group_columns, metadata_key)

    def _list_candidate_days(self, table: AggregateTable) -> list[int]:
        """Return at least the days on which the table's aggregates have rows in the scope."""
        if table in (REASON_TABLE, RATER_TABLE):  # They have more rows and no other days.
            table = FEEDBACK_TABLE
        if table not in self._candidate_days:
            # The other dimensions need a large grouping set, and rarely exclude a day.
            values = {
                name: values
                for name, values in self.scope.values.items()
                if name == Dimension.PROMPT_FINGERPRINT
            }
            scope = replace(self.scope, values=values, missing=frozenset())
            conditions = self._planner.plan_superset().build_conditions(
                table, scope, self._days.overlapping, [DAY]
            )
            rows = self._tx.query(select(table.gateway.c.day).where(*conditions).distinct())
            self._candidate_days[table] = sorted(day for (day,) in rows)
        return self._candidate_days[table]

    def _select_sums(
        self,
        table: AggregateTable,
        source: AggregateSource,
        group_columns: Sequence[str],
        key_columns: Sequence[str],
        counters: Sequence[str],
    ) -> Select[*tuple[Any, ...]]:
        columns = table.gateway.c
        keys = [columns[name] for name in key_columns]
        sums = [cast(func.sum(columns[name]), BigInteger) for name in counters]
        conditions = source.build_conditions(table, self.scope, self._days.whole, group_columns)
        return select(*keys, *sums).where(*conditions).group_by(*keys)


def sum_by_key[Key](terms: Iterable[tuple[Key, Sequence[int]]]) -> dict[Key, Sequence[int]]:
    """Return the sum of the counters for each key, omitting the sums that are zero."""
    sums: dict[Key, Sequence[int]] = {}
    for key, counters in terms:
        sums[key] = [*map(add, sums[key], counters, strict=True)] if key in sums else counters
    return {key: counters for key, counters in sums.items() if any(counters)}
