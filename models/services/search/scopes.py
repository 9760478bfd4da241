"""Validates a scope and translates it into SQL conditions on records and aggregates."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

import orjson
from sqlalchemy import ColumnElement, and_, false, literal, or_

from models.domain import timestamps
from models.domain.analytics.aggregates import CREATOR_TYPE, PERSON_TYPES
from models.domain.commands import Scope
from models.domain.dimensions import Dimension
from models.domain.enums import CreatorType
from models.domain.errors import ErrorCode, InputError
from models.domain.timestamps import Timestamp, get_start_of_day, to_day_ordinal
from models.domain.validation.validator import InputValidator
from models.services.workloads.repository import WorkloadCache
from models.storage.statements import Conditions, contains, json_member
from models.storage.table_gateway import FEEDBACK, TableGateway
from models.storage.transaction import Transaction
from models.tables import Project

type TimeRange = tuple[Timestamp, Timestamp]  # The start is inclusive, the end exclusive.

# No record lies outside these days. Dates are clamped to them, since 9999-12-31 has no next day.
_MIN_DATE = date(1969, 12, 30)
_MAX_DATE = date(2100, 1, 2)
ALL_DAYS = range(_MIN_DATE.toordinal(), _MAX_DATE.toordinal() + 1)


class ScopeDays(NamedTuple):
    """The local days of a scope, as ordinals."""

    overlapping: range
    whole: range  # Without the days that `since` or `until` divides.

    @property
    def partial(self) -> list[int]:
        edges = {*self.overlapping[:1], *self.overlapping[-1:]}
        return sorted(day for day in edges if day not in self.whole)


@dataclass(frozen=True, slots=True)
class ResolvedScope:
    """A validated scope. `values` maps each constrained dimension column to its allowed values."""

    project: Project
    values: dict[str, list[str]] = field(default_factory=dict)
    missing: frozenset[str] = frozenset()  # The dimension columns that must be null.
    creator_types: Collection[CreatorType] | None = None  # None allows all.
    metadata: dict[str, str] = field(default_factory=dict)
    missing_metadata: frozenset[str] = frozenset()
    since: Timestamp | None = None
    until: Timestamp | None = None

    @property
    def dimension_columns(self) -> set[str]:
        return {*self.values, *self.missing}

    @property
    def has_metadata_conditions(self) -> bool:
        return bool(self.metadata or self.missing_metadata)

    @property
    def has_conditions(self) -> bool:
        """Return whether anything but the time range can exclude a record."""
        return bool(self.dimension_columns or self.has_metadata_conditions or self.excludes_types)

    @property
    def time_range(self) -> TimeRange:
        start, end = self.get_time_range(None, None)
        return (
            start if self.since is None else min(max(self.since, start), end),
            end if self.until is None else min(max(self.until, start), end),
        )

    @property
    def days(self) -> ScopeDays:
        if self.since is None and self.until is None:
            return ScopeDays(ALL_DAYS, ALL_DAYS)
        start, end = self.time_range
        if start >= end:
            return ScopeDays(range(0), range(0))
        zone = ZoneInfo(self.project.time_zone)
        first, last = to_day_ordinal(start, zone), to_day_ordinal(Timestamp(end - 1), zone)
        first_whole = first + (self.get_day_range(first)[0] < start)
        last_whole = last - (self.get_day_range(last)[1] > end)
        return ScopeDays(range(first, last + 1), range(first_whole, last_whole + 1))

    def get_time_range(self, first_day: date | None, last_day: date | None) -> TimeRange:
        """Return the range from the start of `first_day` to the end of `last_day`."""
        zone = ZoneInfo(self.project.time_zone)
        next_day = (last_day or _MAX_DATE) + timedelta(days=1)
        return get_start_of_day(first_day or _MIN_DATE, zone), get_start_of_day(next_day, zone)

    def get_day_range(self, day_ordinal: int) -> TimeRange:
        day = date.fromordinal(day_ordinal)
        return self.get_time_range(day, day)

    def clip_time_range(self, start: Timestamp, end: Timestamp) -> TimeRange:
        """Return the part of the range that is in the scope. It is empty if start >= end."""
        return (
            start if self.since is None else max(start, self.since),
            end if self.until is None else min(end, self.until),
        )

    def narrow_to_time_range(self, start: Timestamp, end: Timestamp) -> ResolvedScope:
        since, until = self.clip_time_range(start, end)
        return replace(self, since=since, until=until)

    def default_to_people(self) -> ResolvedScope:
        """Return a scope that omits AGENT feedback, unless this one lists its creator types."""
        return replace(self, creator_types=PERSON_TYPES) if self.creator_types is None else self

    def build_dimension_conditions(self, gateway: TableGateway[Any]) -> Conditions:
        """Return the conditions, except on time, for a table with a row per record or answer."""
        conditions = self.build_group_conditions(gateway)
        column = gateway.c.metadata_json
        for key, value in self.metadata.items():
            # The substring test is not exact, but it rejects most rows without parsing them.
            substring = orjson.dumps({key: value}).decode()[1:-1]
            conditions.append(and_(contains(column, substring), json_member(column, key) == value))
        conditions += [json_member(column, key).is_(None) for key in sorted(self.missing_metadata)]
        return conditions

    def build_group_conditions(self, gateway: TableGateway[Any]) -> Conditions:
        """Return the conditions on the columns that aggregate rows have too."""
        conditions = [gateway.c.project_id == self.project.id]
        for name, values in self.values.items():
            is_locale = name == Dimension.LOCALE
            build_condition = _build_locale_condition if is_locale else _build_membership_condition
            conditions.append(build_condition(gateway.c[name], values))
        conditions += [gateway.c[name].is_(None) for name in sorted(self.missing)]
        if self.excludes_types:
            conditions.append(build_creator_type_condition(gateway, self.creator_types or ()))
        return conditions

    def build_record_conditions(self) -> Conditions:
        return [
            *self.build_dimension_conditions(FEEDBACK),
            *build_created_at_conditions(*self.time_range),
        ]

    @property
    def excludes_types(self) -> bool:
        return self.creator_types is not None and len(self.creator_types) < len(CreatorType)


def resolve_scope(tx: Transaction, project: Project, scope: Scope | None) -> ResolvedScope:
    scope = scope or Scope()
    _validate_time_bounds(scope)
    validator = InputValidator(tx.limits)
    values = {
        column: [str(value)] for column, value in validator.clean_dimensions(scope, "scope").items()
    }
    if workload_id := validator.clean_identifier(scope.workload_id, "scope.workload_id"):
        workloads = WorkloadCache.for_project(tx, project.id)
        workload = workloads.resolve(workload_id)
        if workload is None:
            message = f"Workload not found: {workload_id!r}."
            raise InputError(ErrorCode.NOT_FOUND, message, "scope.workload_id")
        values["workload_id"] = workloads.list_merged_ids(workload)
    missing = {dimension.value for dimension in scope.missing or ()}
    creator_types = set(scope.creator_types) if scope.creator_types else None
    if CREATOR_TYPE in missing:  # A record without a creator type is UNKNOWN.
        creator_types = {CreatorType.UNKNOWN}.intersection(creator_types or CreatorType)
    missing_keys, path = scope.missing_metadata or [], "scope.missing_metadata"
    validator.validate_list_length(missing_keys, path)
    resolved = ResolvedScope(
        project,
        values,
        frozenset(missing - {CREATOR_TYPE}),
        creator_types,
        validator.clean_metadata(scope.metadata, "scope.metadata"),
        frozenset(validator.require_metadata_key(key, path) for key in missing_keys),
        scope.since,
        scope.until,
    )
    if scope.from_ or scope.to:
        date_range = resolved.get_time_range(_clamp_date(scope.from_), _clamp_date(scope.to))
        return resolved.narrow_to_time_range(*date_range)
    return resolved


def build_created_at_conditions(start: int, end: int) -> Conditions:
    return [FEEDBACK.c.created_at >= start, FEEDBACK.c.created_at < end]


def build_creator_type_condition(
    gateway: TableGateway[Any], creator_types: Collection[CreatorType]
) -> ColumnElement[bool]:
    column = gateway.c.creator_type
    condition = _build_membership_condition(column, sorted(map(str, creator_types)))
    return or_(column.is_(None), condition) if CreatorType.UNKNOWN in creator_types else condition


def _build_membership_condition(
    column: ColumnElement[str], values: list[str]
) -> ColumnElement[bool]:
    if len(values) == 1:
        return column == values[0]
    return column.in_([literal(value) for value in values]) if values else false()


def _build_locale_condition(column: ColumnElement[str], locales: list[str]) -> ColumnElement[bool]:
    """Match each locale and those that add subtags to it. In byte order, "." follows "-"."""
    return or_(
        *(
            or_(column == locale, and_(column >= f"{locale}-", column < f"{locale}."))
            for locale in locales
        )
    )


def _validate_time_bounds(scope: Scope) -> None:
    if scope.from_ and scope.to and scope.from_ > scope.to:
        message = f"The date range is inverted: from {scope.from_} is after to {scope.to}."
        raise InputError(ErrorCode.INVALID, message, "scope.from")
    if scope.since is not None and scope.until is not None and scope.since > scope.until:
        # A valid DateTime can lie outside the years that `to_iso` supports, once it is in UTC.
        seconds = (scope.since - scope.until) / timestamps.SECOND
        message = f"The time range is inverted: since is {seconds:g} seconds after until."
        raise InputError(ErrorCode.INVALID, message, "scope.since")


def _clamp_date(day: date | None) -> date | None:
    return day and min(max(day, _MIN_DATE), _MAX_DATE)
