"""SQL for reports, hotspots and heatmaps."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any

from sqlalchemy import BigInteger, and_, bindparam, cast, func, literal_column, select, union

from models.domain.analytics.aggregates import GROUP_COLUMNS, PERSON_TYPES, Partition
from models.domain.enums import Sentiment
from models.services.feedback.lookup import MATCHED_COLUMNS, build_same_answer_conditions
from models.services.rollups.aggregates import ANSWER_TABLE, FEEDBACK_TABLE, PASSAGE_TABLE
from models.services.search.aggregate_sources import AggregateSource
from models.services.search.scopes import ResolvedScope, TimeRange, build_creator_type_condition
from models.storage.feedback_texts import build_text_column
from models.storage.statements import Statement
from models.storage.table_gateway import FEEDBACK, PARTIALS, PASSAGE_AGGREGATES
from models.storage.transaction import Transaction
from models.tables import Feedback, Partial
from models.tables.feedback import HAS_PARTIALS

type PassageCounts = Sequence[Any]  # Rows of (count, passage hash).

_feedback, _partial, _passage = FEEDBACK.c, PARTIALS.c, PASSAGE_AGGREGATES.c
_FEEDBACK_JOIN_PARTIALS = FEEDBACK.table.join(
    PARTIALS.table,
    and_(_partial.project_id == _feedback.project_id, _partial.feedback_id == _feedback.id),
)


def list_stored_metadata_keys(tx: Transaction, project_id: int, limit: int) -> list[str]:
    keys = set[str]()
    for table in (FEEDBACK_TABLE, ANSWER_TABLE):
        columns = table.gateway.c
        query = select(columns.metadata_key).distinct().order_by(columns.metadata_key).limit(limit)
        query = query.where(
            columns.project_id == project_id, columns.grouping_set == Partition.ENTRY.value
        )
        keys.update(key for (key,) in tx.query(query))
    return sorted(keys)[:limit]


class PassageRepository:
    """Queries the highlighted passages that have one sentiment in a scope.

    The aggregates have whole days and no metadata, so they may cover more than the scope.
    """

    def __init__(self, tx: Transaction, scope: ResolvedScope, sentiment: Sentiment) -> None:
        self._tx = tx
        self._scope = scope
        self._sentiment = sentiment
        self._aggregate_conditions = [
            *AggregateSource().build_conditions(
                PASSAGE_TABLE, scope, scope.days.overlapping, GROUP_COLUMNS
            ),
            _passage.sentiment == sentiment,
        ]

    def list_project_ranking(self, limit: int) -> PassageCounts:
        """Return the most frequent passages that people highlight, ignoring the scope."""
        return self._tx.query(
            select(_passage.occurrence_count, _passage.passage_hash)
            .where(
                _passage.project_id == self._scope.project.id,
                _passage.sentiment == self._sentiment,
                _passage.grouping_set == literal_column("0"),  # Matches the partial index.
            )
            .order_by(_passage.occurrence_count.desc(), _passage.passage_hash.desc())
            .limit(limit)
        )

    def sum_occurrences(self, passage_hashes: list[int]) -> PassageCounts:
        """Return the counts of these passages in the scope, from the aggregates."""
        return self._tx.query(
            select(cast(func.sum(_passage.occurrence_count), BigInteger), _passage.passage_hash)
            .where(*self._aggregate_conditions, _passage.passage_hash.in_(passage_hashes))
            .group_by(_passage.passage_hash)
        )

    def count_partials(self, limit: int) -> PassageCounts:
        """Return the most frequent passages in the scope, by scanning its partials."""
        return self._tx.query(
            select(func.count(), _partial.passage_hash)
            .select_from(_FEEDBACK_JOIN_PARTIALS)
            .where(
                *self._scope.build_record_conditions(), FEEDBACK.build_index_condition(HAS_PARTIALS)
            )
            .where(_partial.sentiment == self._sentiment)
            .group_by(_partial.passage_hash)
            .order_by(func.count().desc(), _partial.passage_hash.desc())
            .limit(limit)
        )

    def list_latest_days(self, passage_hash: int, limit: int) -> list[int]:
        """Return the distinct days of the passage's `limit` latest aggregate rows."""
        rows = self._tx.fetch_prepared(self._select_days, {"passage": passage_hash, "limit": limit})
        return [*dict.fromkeys(day for (day,) in rows)]

    def list_partials(self, passage_hash: int, time_range: TimeRange, limit: int) -> list[Partial]:
        """Return the passage's partials under records created in `time_range`, newest first."""
        start, end = time_range
        parameters = {"passage": passage_hash, "start": start, "end": end, "limit": limit}
        return PARTIALS.build_rows(self._tx.fetch_prepared(self._select_partials, parameters))

    @cached_property
    def _select_days(self) -> Statement:
        return Statement(
            select(_passage.day)
            .where(*self._aggregate_conditions, _passage.passage_hash == bindparam("passage"))
            .order_by(_passage.day.desc())
            .limit(bindparam("limit"))
        )

    @cached_property
    def _select_partials(self) -> Statement:
        return Statement(
            select(PARTIALS.table)
            .select_from(_FEEDBACK_JOIN_PARTIALS)
            .where(
                *self._scope.build_dimension_conditions(FEEDBACK),
                FEEDBACK.build_index_condition(HAS_PARTIALS),
                _feedback.created_at >= bindparam("start"),
                _feedback.created_at < bindparam("end"),
                _partial.sentiment == self._sentiment,
                _partial.passage_hash == bindparam("passage"),
            )
            .order_by(_feedback.created_at.desc(), _feedback.id.desc(), _partial.id.desc())
            .limit(bindparam("limit"))
        )


def count_highlights_in_text(
    tx: Transaction, record: Feedback, text: str
) -> Sequence[tuple[int, int, str, int]]:
    """Return (start, end, sentiment, count) for the answer's rated partials anchored in `text`."""
    columns, parameters = _build_answer_parameters(record, text)
    return tx.fetch_prepared(_build_highlight_statements(columns)[0], parameters)


def list_highlights_in_other_texts(
    tx: Transaction, record: Feedback, text: str
) -> list[tuple[str | None, Partial]]:
    """Return (parent's effective text, partial) for the candidates under any other text."""
    columns, parameters = _build_answer_parameters(record, text)
    rows = tx.fetch_prepared(_build_highlight_statements(columns)[1], parameters)
    return [(other_text, PARTIALS.new(*values)) for other_text, *values in rows]


def _build_answer_parameters(record: Feedback, text: str) -> tuple[frozenset[str], dict[str, Any]]:
    """Return the record's non-null answer columns, and the highlight statements' parameters."""
    values = {name: getattr(record, name) for name in (*MATCHED_COLUMNS, "answer_id")}
    columns = frozenset(name for name, value in values.items() if value is not None)
    return columns, values | {"project_id": record.project_id, "text": text}


@lru_cache(maxsize=128)
def _build_highlight_statements(answer_columns: frozenset[str]) -> tuple[Statement, Statement]:
    alternatives = [*build_same_answer_conditions(answer_columns).values()]
    if "visible_hash" in answer_columns:
        by_rendering = build_same_answer_conditions(answer_columns, "visible_hash")
        alternatives += [
            by_rendering[column]
            for column in ("provider_unique_id", "visible_hash")
            if column in by_rendering
        ]
    record_conditions = [
        _feedback.partial_count > 0,
        build_creator_type_condition(FEEDBACK, PERSON_TYPES),
    ]
    if "answer_id" in answer_columns:
        record_conditions.append(
            _feedback.answer_id.is_(None) | (_feedback.answer_id == bindparam("answer_id"))
        )
    record_ids = union(
        *(
            select(_feedback.id).where(*conditions, *record_conditions).correlate(None)
            for conditions in alternatives
        )
    )
    text = build_text_column("original_output")
    rated_conditions = (
        *PARTIALS.build_equalities("project_id"),
        _partial.feedback_id.in_(record_ids),
        _partial.sentiment.is_not(None),
    )
    group_columns = (_partial.start_offset, _partial.end_offset, _partial.sentiment)
    in_same_text = (
        select(*group_columns, func.count())
        .select_from(_FEEDBACK_JOIN_PARTIALS)
        .where(*rated_conditions, _partial.start_offset.is_not(None), text == bindparam("text"))
        .group_by(*group_columns)
    )
    in_other_texts = (
        select(text, PARTIALS.table)
        .select_from(_FEEDBACK_JOIN_PARTIALS)
        .where(*rated_conditions, text.is_distinct_from(bindparam("text")))
    )
    return Statement(in_same_text), Statement(in_other_texts)
