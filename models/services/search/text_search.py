"""Plans the `search` filter. It combines the index with the queued records, so it is exact."""

import json
from typing import NamedTuple

from sqlalchemy import JSON, ColumnElement, Text, cast, func, literal, select

from models.domain.text.search_folding import fold_for_search
from models.domain.timestamps import Timestamp
from models.services.search.document_queries import create_document_query
from models.services.search.scopes import TimeRange, build_created_at_conditions
from models.services.search_index.contents import iter_contents
from models.services.search_index.document_ids import round_up_to_hour
from models.services.search_index.facets import FacetGroups
from models.storage.statements import Conditions, contains
from models.storage.table_gateway import FEEDBACK, PENDING_DOCUMENTS, SEARCH_DOCUMENTS
from models.storage.table_scan import scan_table
from models.storage.transaction import Transaction
from models.tables.columns import TIME_INDEX_CONDITION

# Up to this many matches, fetching them by id is faster than scanning records in time order.
MAX_LISTED_MATCHES = 500
PENDING_BATCH_SIZE = 2000
# Stands in for a term of invisible characters, which folds to "". No content contains it.
_UNMATCHABLE_TERM = "\t\t\t"


class _MatchList(NamedTuple):
    """Includes every indexed match from `start` to `end`."""

    start: int
    end: int
    record_ids: list[str]


class TextSearch:
    """Finds the records that contain `text`. Each `end` is exclusive.

    `facet_groups` only narrow the index lookups: the record conditions must still include them.
    """

    def __init__(
        self, tx: Transaction, project_id: int, text: str, facet_groups: FacetGroups
    ) -> None:
        self._tx = tx
        self._project_id = project_id
        self._term = fold_for_search(text) or _UNMATCHABLE_TERM
        self._documents = create_document_query(tx, project_id, self._term, facet_groups)
        self._match_lists: dict[tuple[int, int], _MatchList] = {}
        self._all_pending_matches: list[str] | None = None

    def count_matches(
        self, conditions: Conditions, start: int, end: int, *, are_facets: bool
    ) -> int | None:
        """Return the number of matches that meet `conditions`, or None if a scan is faster.

        With `are_facets`, the conditions equal the facet groups, so the index alone counts.
        """
        conditions = [*conditions, *build_created_at_conditions(start, end)]
        if are_facets:
            count = self._documents.count_matches(start, end)
        elif self._documents.is_common(start, end):
            return None
        else:
            matches = self._documents.select_matches(start, end).subquery()
            count = self._count_records(
                *conditions, FEEDBACK.c.id.in_(select(matches.c.feedback_id))
            )
        if pending_ids := self._find_pending_matches(start, end):
            count += self._count_records(*conditions, self._build_in_ids(pending_ids))
        return count

    def split_time_range(self, start: Timestamp, end: Timestamp) -> list[TimeRange]:
        """Return the newest part of the range, whose matches are known by id, and the rest."""
        boundary = Timestamp(self._list_newest_matches(start, end).start)
        return [
            (first, last) for first, last in ((boundary, end), (start, boundary)) if first < last
        ]

    def build_id_condition(self, start: int, end: int) -> ColumnElement[bool] | None:
        """Return a condition that lists the range's matches, or None if there are too many."""
        match_list = self._list_newest_matches(start, end)
        if match_list.start > start:
            return None
        return self._build_in_ids(match_list.record_ids + self._find_pending_matches(start, end))

    def build_scan_condition(self, start: int, end: int) -> ColumnElement[bool]:
        """Return a condition that looks up each scanned record's document."""
        documents = SEARCH_DOCUMENTS.c
        is_match = select(contains(documents.content, self._term)).where(
            documents.feedback_id == FEEDBACK.c.id, documents.project_id == FEEDBACK.c.project_id
        )
        is_pending_match = self._build_in_ids(self._find_pending_matches(start, end))
        return func.coalesce(is_match.scalar_subquery(), is_pending_match)

    def _list_newest_matches(self, start: int, end: int) -> _MatchList:
        for match_list in self._match_lists.values():
            if match_list.start <= start and end <= match_list.end:
                return match_list
        if (start, end) not in self._match_lists:
            self._match_lists[start, end] = self._query_newest_matches(start, end)
        return self._match_lists[start, end]

    def _query_newest_matches(self, start: int, end: int) -> _MatchList:
        if self._documents.is_common(start, end):
            return _MatchList(end, end, [])
        query = self._documents.select_matches(start, end)
        rows = self._tx.query(
            query.order_by(query.selected_columns.id.desc()).limit(MAX_LISTED_MATCHES)
        )
        if len(rows) == MAX_LISTED_MATCHES:  # The last row's hour may have further matches.
            start = min(round_up_to_hour(rows[-1].created_at + 1), end)
        return _MatchList(start, end, [row.feedback_id for row in rows])

    def _find_pending_matches(self, start: int, end: int) -> list[str]:
        """Return the ids of the range's queued matches, and possibly those of other ranges."""
        if self._all_pending_matches is None:
            # The queue is long after an upgrade, and a bulk deletion asks for many short ranges.
            if (record_ids := self._list_pending_in_short_range(start, end)) is not None:
                return self._filter_by_content(record_ids)
            batches = scan_table(self._tx, PENDING_DOCUMENTS, self._project_id, PENDING_BATCH_SIZE)
            self._all_pending_matches = [
                record_id
                for rows in map(PENDING_DOCUMENTS.build_rows, batches)
                for record_id in self._filter_by_content([row.feedback_id for row in rows])
            ]
        return self._all_pending_matches

    def _list_pending_in_short_range(self, start: int, end: int) -> list[str] | None:
        """Return the range's queued records, or None if it has more than a batch of records."""
        query = select(FEEDBACK.c.id).where(
            FEEDBACK.c.project_id == self._project_id,
            FEEDBACK.build_index_condition(TIME_INDEX_CONDITION),
            *build_created_at_conditions(start, end),
        )
        query = query.order_by(FEEDBACK.c.created_at)
        if self._tx.query(query.offset(PENDING_BATCH_SIZE).limit(1)):
            return None
        record_ids = [record_id for (record_id,) in self._tx.query(query)]
        rows = PENDING_DOCUMENTS.find_in(self._tx, self._project_id, "feedback_id", record_ids)
        return [row.feedback_id for row in rows]

    def _filter_by_content(self, record_ids: list[str]) -> list[str]:
        contents = iter_contents(self._tx, self._project_id, record_ids)
        return [record_id for record_id, content in contents if self._term in content]

    def _build_in_ids(self, record_ids: list[str]) -> ColumnElement[bool]:
        """Return a subquery condition, which is hashed. `in_json_array` is searched linearly."""
        array = literal(json.dumps(record_ids), Text)
        if self._tx.dialect.name == "sqlite":
            elements = func.json_each(array)
        else:
            elements = func.json_array_elements_text(cast(array, JSON))
        condition: ColumnElement[bool] = FEEDBACK.c.id.in_(select(elements.table_valued("value")))
        return condition

    def _count_records(self, *conditions: ColumnElement[bool]) -> int:
        count: int = self._tx.query(select(func.count()).where(*conditions))[0][0]
        return count
