"""Counts the helpful and unhelpful votes of a comparison's two scopes."""

from collections.abc import Hashable, Sequence
from functools import cached_property

from models.domain.analytics.vote_counts import (
    RATER_BUCKET_COUNT,
    BucketCounts,
    PairedCounts,
    Segment,
    SegmentCounts,
    sum_counts,
    sum_counts_by_key,
)
from models.domain.dimensions import Dimension
from models.services.reports.counters import CounterReader
from models.services.reports.grouping import GroupKey
from models.services.reports.row_counters import ANONYMOUS_RECORD_ID, IS_VOTE, select_group_counts
from models.services.rollups.aggregates import FEEDBACK_TABLE, RATER_TABLE
from models.services.search.scopes import ResolvedScope
from models.services.workloads.repository import WorkloadCache
from models.storage.table_gateway import FEEDBACK
from models.storage.transaction import Transaction
from models.tables.columns import TIME_INDEX_CONDITION

# Above this many records to scan, the variance uses RATER_COUNT_LIMIT instead of an exact count.
MAX_RECORDS_TO_SCAN = 100_000
RATER_COUNT_LIMIT = RATER_BUCKET_COUNT + 1


class ScopeVoteSource:
    """The `VoteSource` of two scopes. Segments hold stored values, with workloads after merges.

    Segments and buckets come from the aggregates. Exact rater counts scan the sides' records.
    """

    def __init__(self, tx: Transaction, a: ResolvedScope, b: ResolvedScope) -> None:
        self._tx = tx
        self._readers = [CounterReader(tx, scope.default_to_people()) for scope in (a, b)]
        self._workloads = WorkloadCache.for_project(tx, a.project.id)

    def count_by_segment(self, dimensions: Sequence[Dimension]) -> SegmentCounts:
        columns = [dimension.value for dimension in dimensions]
        return sum_counts_by_key(
            (self._resolve_workload(dimensions, key), _pair_counts(side, *counters))
            for side, reader in enumerate(self._readers)
            for key, counters in reader.iter_counters(
                FEEDBACK_TABLE, columns, counter_names=("helpful", "unhelpful")
            )
        )

    def count_by_bucket(self, dimensions: Sequence[Dimension]) -> BucketCounts:
        return self._load_buckets(dimensions) if dimensions else self._pooled_buckets

    def count_raters(self) -> int:
        buckets = self._pooled_buckets
        if (
            len(buckets) > 1
            and sum(sum_counts(buckets.values())) > RATER_COUNT_LIMIT
            and sum(reader.records_to_scan for reader in self._readers) > MAX_RECORDS_TO_SCAN
        ):
            return RATER_COUNT_LIMIT
        return self.count_distinct_raters()

    def count_distinct_raters(self) -> int:
        """Return the exact number of raters on both sides together."""
        a_votes, b_votes = self._votes_by_rater
        return len(a_votes.keys() | b_votes.keys())

    def count_top_rater_votes(self) -> list[int]:
        """Return the number of votes by the most active rater of A, and of B."""
        return [max(votes.values(), default=0) for votes in self._votes_by_rater]

    @cached_property
    def _pooled_buckets(self) -> BucketCounts:
        return self._load_buckets(())

    @cached_property
    def _votes_by_rater(self) -> list[dict[Hashable, int]]:
        """Return each side's votes by rater hash, or by record id for an anonymous vote."""
        query = select_group_counts([FEEDBACK.c.rater_hash, ANONYMOUS_RECORD_ID])
        query = query.where(IS_VOTE, FEEDBACK.build_index_condition(TIME_INDEX_CONDITION))
        sides = []
        for reader in self._readers:
            scope = reader.scope.narrow_to_time_range(*reader.find_time_range())
            rows = self._tx.query(query.where(*scope.build_record_conditions()))
            sides.append({record_id or rater_hash: count for count, rater_hash, record_id in rows})
        return sides

    def _load_buckets(self, dimensions: Sequence[Dimension]) -> BucketCounts:
        columns = [dimension.value for dimension in dimensions]
        return sum_counts_by_key(
            (
                (key[-1], self._resolve_workload(dimensions, key[:-1])),
                _pair_counts(side, helpful, vote_count - helpful),
            )
            for side, reader in enumerate(self._readers)
            for key, (helpful, vote_count) in reader.iter_counters(RATER_TABLE, columns)
        )

    def _resolve_workload(self, dimensions: Sequence[Dimension], key: GroupKey) -> Segment:
        if Dimension.WORKLOAD in dimensions:
            index = dimensions.index(Dimension.WORKLOAD)
            if workload := self._workloads.resolve(key[index]):
                return (*key[:index], workload.id, *key[index + 1 :])
        return key


def _pair_counts(side: int, helpful: int, unhelpful: int) -> PairedCounts:
    return (
        PairedCounts(0, 0, helpful, unhelpful) if side else PairedCounts(helpful, unhelpful, 0, 0)
    )
