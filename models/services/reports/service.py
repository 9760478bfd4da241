"""Builds reports from the coarsest grouping set that can answer each query."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property, partial

from models.domain.analytics import periods
from models.domain.analytics.aggregates import CREATOR_TYPE, DAY
from models.domain.auth.permissions import Permission
from models.domain.auth.principal import Principal
from models.domain.commands import Scope
from models.domain.dimensions import Dimension, DimensionValues
from models.domain.enums import CreatorType, Interval, Sentiment
from models.domain.pagination import validate_page_size
from models.domain.reasons import ReasonCatalog
from models.domain.validation.validator import InputValidator
from models.services.auth.authorization import authorize
from models.services.reports.counters import CounterReader
from models.services.reports.grouping import Grouping, GroupKey
from models.services.reports.hotspots import Hotspot, HotspotQuery
from models.services.reports.judges import list_judge_agreements
from models.services.reports.repository import list_stored_metadata_keys
from models.services.reports.stats import Stats
from models.services.rollups.aggregates import ANSWER_TABLE, FEEDBACK_TABLE
from models.services.rollups.queue import count_pending_work
from models.services.search.scopes import resolve_scope
from models.services.workloads.repository import WorkloadCache
from models.storage.transaction import Transaction
from models.tables import Workload

MAX_METADATA_GROUPS = 1000
MAX_METADATA_KEYS = 1000


@dataclass(slots=True, kw_only=True)
class Group(DimensionValues):
    """One group of a report. The dimensions that were not grouped by are None."""

    stats: Stats
    workload: Workload | None = None
    creator_type: CreatorType | None = None


@dataclass(slots=True)
class MetadataGroup:
    value: str | None  # None for the records without the key.
    stats: Stats


@dataclass(slots=True)
class Point:
    date: date
    stats: Stats


class Report:
    """Queries each statistic on first access, so use it only while its transaction is open."""

    def __init__(self, tx: Transaction, principal: Principal, scope: Scope | None) -> None:
        self._tx = tx
        self._project = authorize(tx, principal, Permission.REPORT_READ)
        self._submitted_scope = resolve_scope(tx, self._project, scope)
        self._scope = self._submitted_scope.default_to_people()
        self.list_judge_agreements = partial(list_judge_agreements, tx, self._project, scope)
        self._catalog = ReasonCatalog.from_json(self._project.reasons)

    @property
    def pending(self) -> int:
        return count_pending_work(self._tx, self._project.id)

    @cached_property
    def totals(self) -> Stats:
        return Stats(self._ungrouped, (), self._catalog)

    @property
    def empty_stats(self) -> Stats:
        return Stats(self._ungrouped, (None,), self._catalog)

    @property
    def by_capability(self) -> list[Group]:
        return self.list_groups([Dimension.CAPABILITY])

    @property
    def by_prompt_set(self) -> list[Group]:
        return self.list_groups([Dimension.CAPABILITY, Dimension.PROMPT_FINGERPRINT])

    def list_groups(self, by: Sequence[Dimension], first: int | None = None) -> list[Group]:
        """Return up to `first` groups for the dimensions in `by`, largest first."""
        validate_page_size(first or 0)
        group_columns = [dimension.value for dimension in dict.fromkeys(by)]
        group_columns.sort(key=lambda name: name == CREATOR_TYPE)
        workloads = WorkloadCache.for_project(self._tx, self._project.id)

        def resolve_merged_workload(key: GroupKey) -> GroupKey:
            values = dict(zip(group_columns, key, strict=False))  # Answers have no creator type.
            if workload := workloads.resolve(values.get(Dimension.WORKLOAD)):
                values[Dimension.WORKLOAD] = workload.id
            return tuple(values.values())

        reader = self._reader
        if Dimension.CREATOR_TYPE in by:
            reader = CounterReader(self._tx, self._submitted_scope)
        map_key = resolve_merged_workload if Dimension.WORKLOAD in by else None
        grouping = Grouping(reader, group_columns, map_key)
        stats = {key: Stats(grouping, key, self._catalog) for key in grouping.list_keys()}
        sorted_keys = sorted(
            stats, key=lambda key: (*_get_size_order(stats[key]), [value or "" for value in key])
        )
        groups = []
        for key in sorted_keys[:first]:
            values = dict(zip(group_columns, key, strict=True))
            workload = workloads.resolve(values.pop(Dimension.WORKLOAD, None))
            groups.append(Group(stats=stats[key], workload=workload, **values))
        return groups

    def list_metadata_groups(self, key: str, first: int) -> list[MetadataGroup]:
        """Return up to `first` groups for the values of the metadata key, largest first."""
        validate_page_size(first, MAX_METADATA_GROUPS)
        key = InputValidator(self._tx.limits).require_metadata_key(key, "key")
        scope = self._scope
        if key in scope.metadata or key in scope.missing_metadata:
            groups = [MetadataGroup(scope.metadata.get(key), self.totals)]
        else:
            values = self._list_metadata_values(key, first)
            grouping = Grouping(self._reader, metadata_key=key, metadata_values=values)
            groups = [
                MetadataGroup(value, Stats(grouping, (value,), self._catalog)) for value in values
            ]
            missing_scope = replace(scope, missing_metadata=scope.missing_metadata | {key})
            missing_grouping = Grouping(CounterReader(self._tx, missing_scope))
            groups.append(MetadataGroup(None, Stats(missing_grouping, (), self._catalog)))
        groups = [group for group in groups if any(_get_size_order(group.stats))]
        groups.sort(key=lambda group: (*_get_size_order(group.stats), group.value or ""))
        return groups[:first]

    def build_series(self, interval: Interval) -> list[Point]:
        """Return a point for every interval from the first with feedback or answers to the last."""
        grouping = Grouping(
            self._reader,
            [DAY],
            lambda key: (periods.get_period_start(date.fromordinal(key[0]), interval),),
        )
        if not (keys := grouping.list_keys()):
            return []
        starts = periods.iter_period_starts(min(keys)[0], max(keys)[0], interval)
        return [Point(start, Stats(grouping, (start,), self._catalog)) for start in starts]

    def find_hotspots(self, sentiment: Sentiment, first: int) -> list[Hotspot]:
        validate_page_size(first, self._tx.limits.max_page_size)
        query = HotspotQuery(self._tx, self._reader, sentiment)
        return query.find_most_frequent(first, self.totals.partials.total)

    def _list_metadata_values(self, key: str, limit: int) -> set[str]:
        """Return at least the key's first `limit` values in the order of `_get_size_order`."""
        values = set(self._reader.list_frequent_values(FEEDBACK_TABLE, key, limit))
        if len(values) < limit and self._project.has_answers:
            values.update(self._reader.answer_reader.list_frequent_values(ANSWER_TABLE, key, limit))
        return values

    @cached_property
    def _reader(self) -> CounterReader:
        return CounterReader(self._tx, self._scope)

    @cached_property
    def _ungrouped(self) -> Grouping:
        return Grouping(self._reader)


def list_metadata_keys(tx: Transaction, principal: Principal) -> list[str]:
    """Return the first metadata keys of the project's feedback and answers, in code point order."""
    project = authorize(tx, principal, Permission.REPORT_READ)
    return list_stored_metadata_keys(tx, project.id, MAX_METADATA_KEYS)


def _get_size_order(stats: Stats) -> tuple[int, int]:
    """Order by descending feedback, and groups without feedback by descending answers."""
    return -stats.feedback_count, 0 if stats.feedback_count else -stats.answer_count
