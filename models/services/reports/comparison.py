"""Compares the helpful rates and reasons of two scopes."""

from dataclasses import dataclass
from functools import cached_property

from models.domain.analytics.confidence_intervals import Estimate
from models.domain.analytics.traffic_mix import select_covariates
from models.domain.analytics.vote_comparison import VoteComparison
from models.domain.auth.permissions import Permission
from models.domain.auth.principal import Principal
from models.domain.commands import Scope
from models.domain.dimensions import Dimension
from models.domain.enums import ComparisonSide
from models.domain.pagination import validate_page_size
from models.domain.reasons import Reason
from models.services.auth.authorization import authorize
from models.services.reports.service import Group, Report
from models.services.reports.stats import Stats, compute_ratio
from models.services.reports.vote_source import ScopeVoteSource
from models.services.search.scopes import ResolvedScope, resolve_scope
from models.services.workloads.repository import WorkloadCache
from models.storage.transaction import Transaction
from models.tables import Workload


@dataclass(frozen=True, slots=True)
class ReasonShift:
    reason: Reason
    rate_a: float | None
    rate_b: float | None


@dataclass(frozen=True, slots=True)
class SegmentComparison:
    value: str | None
    workload: Workload | None
    a: Stats
    b: Stats
    difference: Estimate | None


class Comparison:
    """Queries each statistic on first access, so use it only while its transaction is open."""

    def __init__(self, tx: Transaction, principal: Principal, a: Scope, b: Scope) -> None:
        self._tx = tx
        self._project = authorize(tx, principal, Permission.REPORT_READ)
        self._report_a, self._report_b = Report(tx, principal, a), Report(tx, principal, b)
        scopes = resolve_scope(tx, self._project, a), resolve_scope(tx, self._project, b)
        self._source = ScopeVoteSource(tx, *scopes)
        self._covariates = select_covariates(_list_differing_dimensions(*scopes))

    @property
    def a(self) -> Stats:
        return self._report_a.totals

    @property
    def b(self) -> Stats:
        return self._report_b.totals

    @cached_property
    def votes(self) -> VoteComparison:
        """Return the differences, the verdict and its causes."""
        return VoteComparison(self._source, self._covariates)

    @property
    def rater_count(self) -> int:
        return self._source.count_distinct_raters()

    @property
    def top_rater_share(self) -> float | None:
        """Return the largest share of one side's votes that a single rater cast."""
        return max(self._top_rater_shares.values(), default=None)

    @property
    def top_rater_side(self) -> ComparisonSide | None:
        """Return the side of `top_rater_share`, which is A if both sides have that share."""
        shares = self._top_rater_shares
        return max(shares, key=shares.__getitem__, default=None)

    @property
    def reasons(self) -> list[ReasonShift]:
        """Return each reason that occurs in either scope, largest rate difference first."""
        reasons = dict.fromkeys(item.reason for item in self.a.reasons + self.b.reasons)
        shifts = [
            ReasonShift(
                reason, _compute_reason_rate(self.a, reason), _compute_reason_rate(self.b, reason)
            )
            for reason in reasons
        ]
        return sorted(shifts, key=lambda shift: -abs((shift.rate_b or 0) - (shift.rate_a or 0)))

    def list_segments(self, by: Dimension, first: int | None = None) -> list[SegmentComparison]:
        """Return up to `first` values of the dimension `by` that have votes, most votes first."""
        validate_page_size(first or 0)
        stats_a, stats_b = (
            {_get_group_value(group, by): group.stats for group in report.list_groups([by])}
            for report in (self._report_a, self._report_b)
        )
        empty_stats = self._report_a.empty_stats
        workloads = WorkloadCache.for_project(self._tx, self._project.id)
        segments = []
        for segment in self.votes.compare_segments(by)[:first]:
            value = None if segment.value is None else str(segment.value)
            segments.append(
                SegmentComparison(
                    value,
                    workloads.resolve(value) if by is Dimension.WORKLOAD else None,
                    stats_a.get(value, empty_stats),
                    stats_b.get(value, empty_stats),
                    segment.difference,
                )
            )
        return segments

    @cached_property
    def _top_rater_shares(self) -> dict[ComparisonSide, float]:
        totals = self.votes.totals
        return {
            side: top_vote_count / vote_count
            for side, top_vote_count, vote_count in zip(
                ComparisonSide,
                self._source.count_top_rater_votes(),
                (totals.a_votes, totals.b_votes),
                strict=True,
            )
            if vote_count
        }


def _list_differing_dimensions(a: ResolvedScope, b: ResolvedScope) -> list[Dimension]:
    return [name for name in Dimension if _get_constraint(a, name) != _get_constraint(b, name)]


def _get_constraint(scope: ResolvedScope, dimension: Dimension) -> object:
    """Return a value that is equal for scopes that constrain `dimension` in the same way."""
    if dimension is Dimension.CREATOR_TYPE:
        return set(scope.default_to_people().creator_types or ())
    return scope.values.get(dimension), dimension in scope.missing


def _get_group_value(group: Group, dimension: Dimension) -> str | None:
    if dimension is Dimension.WORKLOAD:
        return group.workload.id if group.workload else None
    value: str | None = getattr(group, dimension)
    return value


def _compute_reason_rate(stats: Stats, reason: Reason) -> float | None:
    count = sum(item.count for item in stats.reasons if item.reason == reason)
    return compute_ratio(count, stats.helpful + stats.unhelpful)
