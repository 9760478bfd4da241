"""Reads feedback records: one by id, a rater's own, or a filtered page."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Any, Literal

from sqlalchemy import ColumnElement, func, select

from models.domain.auth.permissions import Permission
from models.domain.auth.principal import Principal
from models.domain.commands import FeedbackFilter, Scope
from models.domain.identity import hash_rater
from models.domain.pagination import decode_cursor, validate_page_size
from models.domain.timestamps import Timestamp
from models.domain.validation.validator import InputValidator
from models.services.auth.authorization import authorize, find_accessible_record, is_in_token_scope
from models.services.feedback.load_budget import ROW_BYTES, LoadBudget, build_bounded_query
from models.services.feedback.views import FeedbackLoader, FeedbackView
from models.services.search.aggregate_planner import AggregatePlanner
from models.services.search.filters import (
    build_filter_conditions,
    get_filter_values,
    has_dedicated_index,
    validate_filter,
)
from models.services.search.scopes import (
    ResolvedScope,
    TimeRange,
    build_created_at_conditions,
    resolve_scope,
)
from models.services.search.text_search import TextSearch
from models.services.search_index.facets import FacetGroups, encode_criteria, encode_metadata
from models.storage.statements import Conditions, Statement, in_json_array
from models.storage.table_gateway import FEEDBACK
from models.storage.transaction import Transaction
from models.tables import Feedback
from models.tables.columns import TIME_INDEX_CONDITION
from models.tables.feedback import UPDATE_INDEX_CONDITION

# Up to this many matches, sorting them is faster than scanning the `updated_at` index.
MAX_ROWS_TO_SORT = 10_000

_LONG_COLUMNS = ("explanation", "explanation_folded", "overridden_prompt_ids", "metadata_json")


def get_feedback(tx: Transaction, principal: Principal, record_id: str) -> FeedbackView | None:
    project = authorize(tx, principal, Permission.FEEDBACK_READ)
    record = find_accessible_record(tx, principal, record_id)
    return FeedbackLoader(principal, project, [record]).views[0] if record else None


def list_own_feedback(
    tx: Transaction, principal: Principal, turn_ids: Sequence[str]
) -> list[FeedbackView]:
    """Return the token's records on these turns, or every rater's for an API key."""
    project = authorize(tx, principal, Permission.FEEDBACK_READ)
    turn_ids = InputValidator(tx.limits).clean_identifiers(turn_ids, "turn_ids")
    budget, claims = LoadBudget.for_transaction(tx, principal), principal.claims
    parameters = {
        "project_id": project.id,
        "turn_ids": json.dumps(turn_ids),
        "rater_hash": hash_rater(claims.creator_id, None) if claims else None,
        "max_bytes": budget.get_remaining_bytes(),
    }
    query = _build_turns_query(tx.dialect.name, is_one_rater=claims is not None)
    rows = budget.consume_rows(tx.fetch_prepared(query, parameters))
    records = [
        record for record in FEEDBACK.build_rows(rows) if is_in_token_scope(principal, record)
    ]
    records.sort(key=lambda record: (turn_ids.index(record.turn_id or ""), record.created_at))
    return FeedbackLoader(principal, project, records).views


@cache
def _build_turns_query(dialect_name: str, *, is_one_rater: bool) -> Statement:
    conditions = [
        *FEEDBACK.build_equalities("project_id"),
        in_json_array(FEEDBACK.c.turn_id, "turn_ids"),
    ]
    if is_one_rater:
        conditions += FEEDBACK.build_equalities("rater_hash")
    columns: list[ColumnElement[Any]] = list(FEEDBACK.c)
    return Statement(
        build_bounded_query(dialect_name, FEEDBACK.table, columns, conditions, _LONG_COLUMNS)
    )


@dataclass(frozen=True, slots=True)
class FeedbackPage:
    views: list[FeedbackView]
    has_more: bool


class Listing:
    """Counts and paginates the records in a scope that match a filter."""

    def __init__(
        self,
        tx: Transaction,
        principal: Principal,
        scope: Scope | None,
        feedback_filter: FeedbackFilter | None,
    ) -> None:
        self._tx = tx
        self._principal = principal
        self._project = authorize(tx, principal, Permission.FEEDBACK_READ_ALL)
        resolved_scope = resolve_scope(tx, self._project, scope)
        feedback_filter = validate_filter(InputValidator(tx.limits), feedback_filter)
        self._conditions = [
            *resolved_scope.build_dimension_conditions(FEEDBACK),
            *build_filter_conditions(feedback_filter),
        ]
        self._has_dedicated_index = has_dedicated_index(feedback_filter)
        self._search: TextSearch | None = None
        # The index also narrows a search in explanations, whose matches are a subset.
        if search_text := feedback_filter.search or feedback_filter.explanation:
            facet_groups = _encode_facets(resolved_scope, feedback_filter)
            self._search = TextSearch(tx, self._project.id, search_text, facet_groups)
            # Each group stands for one condition, and the remaining one selects the project.
            self._has_only_facets = len(self._conditions) == len(facet_groups) + 1
            # A filter such as a turn or a rater selects fewer records than a term does.
            self._uses_search_index = self._has_only_facets or not self._has_dedicated_index
        self._planner = (
            AggregatePlanner(tx, resolved_scope, feedback_filter)
            if AggregatePlanner.supports_filter(feedback_filter)
            else None
        )
        self._is_filtered = resolved_scope.has_conditions or feedback_filter != FeedbackFilter()
        self._start, self._end = resolved_scope.time_range
        if feedback_filter.created_from is not None:
            self._start = max(self._start, feedback_filter.created_from)
        if feedback_filter.created_to is not None:
            self._end = min(self._end, Timestamp(feedback_filter.created_to + 1))

    @cached_property
    def total_count(self) -> int:
        if self._search and self._uses_search_index:
            count = self._search.count_matches(
                self._conditions, self._start, self._end, are_facets=self._has_only_facets
            )
            if count is not None:
                return count
        count, time_ranges = 0, [(self._start, self._end)]
        if self._planner:
            count, time_ranges = self._planner.count_aggregated_matches()
        for time_range in time_ranges:
            query = select(func.count()).where(*self.build_conditions(*time_range))
            count += self._tx.query(query)[0][0]
        return count

    def build_conditions(
        self, start: int | None = None, end: int | None = None, order: str = TIME_INDEX_CONDITION
    ) -> Conditions:
        """Return the conditions for matches created from `start` (inclusive) to `end` (exclusive).

        Each side gets a single bound, because a query planner may seek by the wider of two.
        """
        start = self._start if start is None else max(start, self._start)
        end = self._end if end is None else min(end, self._end)
        conditions = [*self._conditions, *build_created_at_conditions(start, end)]
        if self._search:
            id_condition = (
                self._search.build_id_condition(start, end) if self._uses_search_index else None
            )
            if id_condition is not None:
                return [*conditions, id_condition]
            conditions.append(self._search.build_scan_condition(start, end))
        if not self._has_dedicated_index:
            conditions.append(FEEDBACK.build_index_condition(order))
        return conditions

    def prepare_page(self, cursor: str | None, first: int) -> Callable[[], FeedbackPage]:
        """Validate `first` and return a function that reads the page, which a count can skip."""
        validate_page_size(first, self._tx.limits.max_page_size)
        return partial(self._read_page, cursor, first)

    def read_at_offset(
        self, offset: int, size: int, by: Literal["created_at", "updated_at"], *, ascending: bool
    ) -> list[FeedbackView]:
        """Return one page for offset-based pagination."""
        validate_page_size(size, self._tx.limits.max_page_size)
        order = [
            column if ascending else column.desc() for column in (FEEDBACK.c[by], FEEDBACK.c.id)
        ]
        use_update_index = by == "updated_at" and self.total_count > MAX_ROWS_TO_SORT
        conditions = self.build_conditions(
            order=UPDATE_INDEX_CONDITION if use_update_index else TIME_INDEX_CONDITION
        )
        query = select(FEEDBACK.table).where(*conditions).order_by(*order)
        return self._build_views(
            FEEDBACK.build_rows(self._tx.query(query.offset(offset).limit(size)))
        )

    def _read_page(self, cursor: str | None, first: int) -> FeedbackPage:
        """Return the page after `cursor`, newest first. New records do not shift a cursor."""
        query = select(FEEDBACK.table).order_by(FEEDBACK.c.created_at.desc(), FEEDBACK.c.id.desc())
        end = self._end
        if cursor:
            created_at, record_id = decode_cursor(cursor)
            end = min(end, max(self._start, Timestamp(created_at + 1)))
            query = query.where((FEEDBACK.c.created_at != created_at) | (FEEDBACK.c.id < record_id))
        time_ranges: Iterable[TimeRange] = [(self._start, end)]
        if self._planner and self._is_filtered:  # Avoids a full scan for rare matches.
            time_ranges = self._planner.iter_candidate_ranges(self._start, end)
        elif self._search and self._uses_search_index:
            time_ranges = self._search.split_time_range(self._start, end)
        records: list[Feedback] = []
        for time_range in time_ranges:
            range_query = query.where(*self.build_conditions(*time_range)).limit(
                first + 1 - len(records)
            )
            records += FEEDBACK.build_rows(self._tx.query(range_query))
            if len(records) > first:
                break
        return FeedbackPage(self._build_views(records[:first]), has_more=len(records) > first)

    def _build_views(self, records: list[Feedback]) -> list[FeedbackView]:
        # The page size bounds one page, and the budget bounds the number of aliased pages.
        text_size = sum(len(getattr(row, name) or "") for row in records for name in _LONG_COLUMNS)
        budget = LoadBudget.for_transaction(self._tx, self._principal)
        budget.consume_bytes(text_size + ROW_BYTES * len(records))
        return FeedbackLoader(self._principal, self._project, records).views


def _encode_facets(scope: ResolvedScope, feedback_filter: FeedbackFilter) -> FacetGroups:
    """Return one group for each condition that the search index can evaluate."""
    criteria = scope.values | get_filter_values(feedback_filter)
    if scope.creator_types and scope.excludes_types:
        criteria["creator_types"] = [*scope.creator_types]
    return encode_criteria(criteria) + encode_metadata(scope.metadata)
