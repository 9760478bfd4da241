"""Loads the counters of all groups of one grouping, each kind on first access."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Sequence
from functools import cache, cached_property
from typing import Any

from models.domain.analytics.aggregates import CREATOR_TYPE, Counts
from models.domain.analytics.rater_counts import estimate_rater_count
from models.services.reports.counters import CounterReader, sum_by_key
from models.services.reports.row_counters import RATER_MEASURE
from models.services.rollups.aggregates import (
    ANSWER_TABLE,
    FEEDBACK_TABLE,
    RATER_TABLE,
    REASON_TABLE,
    AggregateTable,
)

# Up to this many records to scan, a group's raters are counted. Above it, they are estimated.
MAX_RECORDS_TO_COUNT_RATERS = 5000

type GroupKey = tuple[Any, ...]


class Grouping:
    """`map_key` may merge groups, such as the days of one week.

    In `group_columns`, DAY must be the first and CREATOR_TYPE the last.
    """

    def __init__(
        self,
        reader: CounterReader,
        group_columns: Sequence[str] = (),
        map_key: Callable[[GroupKey], GroupKey] | None = None,
        metadata_key: str | None = None,
        metadata_values: Collection[str] | None = None,
    ) -> None:
        self._reader = reader
        self._group_columns = group_columns
        self._map_key: Callable[[GroupKey], GroupKey] = cache(map_key) if map_key else tuple
        self._metadata_key = metadata_key
        self._metadata_values = metadata_values

    def list_keys(self) -> list[GroupKey]:
        """Return the keys of the groups that have feedback or answers."""
        if CREATOR_TYPE in self._group_columns:  # An answer alone belongs to no creator type.
            return [*self.counts]
        return [*(self.counts.keys() | self._answer_counts.keys())]

    def get_answer_counts(self, key: GroupKey) -> Sequence[int]:
        """Return the group's rated answers and all its answers, whatever its creator type."""
        if CREATOR_TYPE in self._group_columns:
            key = key[:-1]
        return self._answer_counts.get(key, (0, 0))

    @cached_property
    def counts(self) -> dict[GroupKey, Counts]:
        sums = self._sum_counters(self._reader, FEEDBACK_TABLE, self._group_columns)
        return {key: Counts._make(counters) for key, counters in sums.items()}

    @cached_property
    def reason_counts(self) -> dict[GroupKey, dict[str, Sequence[int]]]:
        return self._sum_details(REASON_TABLE)

    @cached_property
    def rater_buckets(self) -> dict[GroupKey, dict[int, Sequence[int]]]:
        """Return the helpful votes and all votes of each group's occupied buckets."""
        return self._sum_details(RATER_TABLE)

    def count_raters(self, key: GroupKey) -> int:
        bucket_sizes = [vote_count for _, vote_count in self.rater_buckets[key].values()]
        if self._reader.records_to_scan > MAX_RECORDS_TO_COUNT_RATERS:
            return estimate_rater_count(bucket_sizes)
        # While rollups are pending, the records can differ from the buckets.
        return min(max(self._rater_counts[key], len(bucket_sizes)), sum(bucket_sizes))

    @cached_property
    def _rater_counts(self) -> Counter[GroupKey]:
        rows = self._reader.iter_rows(RATER_MEASURE, self._group_columns, self._metadata_key)
        raters = {(self._map_key(key[:-1]), key[-1]) for key, _ in rows}
        return Counter(key for key, _ in raters)

    @cached_property
    def _answer_counts(self) -> dict[GroupKey, Sequence[int]]:
        if not self._reader.scope.project.has_answers:
            return {}
        columns = [name for name in self._group_columns if name != CREATOR_TYPE]
        return self._sum_counters(self._reader.answer_reader, ANSWER_TABLE, columns)

    def _sum_counters(
        self, reader: CounterReader, table: AggregateTable, group_columns: Sequence[str]
    ) -> dict[GroupKey, Sequence[int]]:
        terms = reader.iter_counters(
            table, group_columns, self._metadata_key, self._metadata_values
        )
        return sum_by_key((self._map_key(key), counters) for key, counters in terms)

    def _sum_details[Detail: Hashable](
        self, table: AggregateTable
    ) -> dict[GroupKey, dict[Detail, Sequence[int]]]:
        """Return each group's counters by the table's detail column."""
        terms_by_group = defaultdict(list)
        for key, counters in self._reader.iter_counters(
            table, self._group_columns, self._metadata_key, self._metadata_values
        ):
            terms_by_group[self._map_key(key[:-1])].append((key[-1], counters))
        return {key: sum_by_key(terms) for key, terms in terms_by_group.items()}
