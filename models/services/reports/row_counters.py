"""Computes counters from the records, for the parts of a scope that no aggregate row matches."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import (
    ColumnElement,
    FromClause,
    Integer,
    Select,
    bindparam,
    case,
    func,
    literal_column,
    select,
)

from models.domain.analytics.aggregates import CREATOR_TYPE, DAY, compute_counts
from models.domain.analytics.vote_counts import RATER_BUCKET_COUNT, compute_rater_bucket
from models.domain.enums import CreatorType, Sentiment
from models.domain.identity import ANONYMOUS_RATER_HASH
from models.domain.reasons import unpack_reasons
from models.services.search.scopes import ResolvedScope
from models.storage.statements import Conditions, Statement, json_member
from models.storage.table_gateway import ANSWERS, FEEDBACK, RATED_ANSWERS, TableGateway
from models.storage.transaction import Transaction
from models.tables.columns import TIME_INDEX_CONDITION

type CounterRow = tuple[tuple[Any, ...], Sequence[int]]  # A key and its counters.

_feedback = FEEDBACK.c
IS_VOTE = (_feedback.sentiment == Sentiment.LIKE) | (_feedback.sentiment == Sentiment.DISLIKE)
ANONYMOUS_RECORD_ID = case((_feedback.rater_hash == ANONYMOUS_RATER_HASH, _feedback.id))


@dataclass(frozen=True, slots=True)
class RowMeasure:
    """`convert` maps the values of `inputs` to the detail key and counters of one such row."""

    inputs: Sequence[ColumnElement[Any]]
    convert: Callable[..., Iterable[CounterRow]]
    conditions: Sequence[ColumnElement[bool]] = ()
    gateway: TableGateway[Any] = FEEDBACK
    source: FromClause = FEEDBACK.table


def _convert_vote(sentiment: str, bucket: int, anonymous_id: str | None) -> list[CounterRow]:
    if anonymous_id is not None:
        bucket = compute_rater_bucket(ANONYMOUS_RATER_HASH, anonymous_id)
    return [((bucket,), (int(sentiment == Sentiment.LIKE), 1))]


FEEDBACK_MEASURE = RowMeasure(
    [
        *(_feedback.sentiment, _feedback.score, _feedback.partial_count),
        *(_feedback.partial_positive, _feedback.partial_negative, _feedback.partial_neutral),
        _feedback.request_log_id.is_not(None),
    ],
    lambda *inputs: [((), compute_counts(*inputs))],
)
REASON_MEASURE = RowMeasure(
    [_feedback.reasons],
    lambda reasons: [((reason,), (1,)) for reason in unpack_reasons(reasons)],
    [_feedback.reasons.is_not(None)],
)
RATER_BUCKET_MEASURE = RowMeasure(
    # The bucket count is a power of two, and SQL's remainder of a negative hash is negative.
    [
        _feedback.sentiment,
        _feedback.rater_hash.bitwise_and(RATER_BUCKET_COUNT - 1),
        ANONYMOUS_RECORD_ID,
    ],
    _convert_vote,
    [IS_VOTE],
)
ANSWER_MEASURE = RowMeasure(
    [RATED_ANSWERS.c.answer_id.is_not(None)],
    lambda is_rated: [((), (int(is_rated), 1))],
    gateway=ANSWERS,
    source=ANSWERS.table.outerjoin(
        RATED_ANSWERS.table,
        (RATED_ANSWERS.c.project_id == ANSWERS.c.project_id)
        & (RATED_ANSWERS.c.answer_id == ANSWERS.c.id),
    ),
)
# The votes by rater hash, or by record id for an anonymous vote.
RATER_MEASURE = RowMeasure(
    [_feedback.rater_hash, ANONYMOUS_RECORD_ID],
    lambda rater_hash, anonymous_id: [((anonymous_id or rater_hash,), (1,))],
    [IS_VOTE],
)


def select_group_counts(terms: Sequence[ColumnElement[Any]]) -> Select[*tuple[Any, ...]]:
    """Select the row count of each group, followed by the `terms` that define it."""
    # PostgreSQL would not recognize a repeated term as equal, because it gets new parameters.
    positions = [literal_column(str(index + 2), Integer) for index in range(len(terms))]
    return select(func.count(), *terms).group_by(*positions)


def iter_row_counters(
    tx: Transaction,
    measure: RowMeasure,
    scope: ResolvedScope,
    days: Sequence[int],
    group_columns: Sequence[str],
    metadata_key: str | None,
) -> Iterator[CounterRow]:
    """Yield the counters of the scope's rows on `days`. A key can occur more than once.

    A key has the values of `group_columns`, which may start with DAY, then that of `metadata_key`,
    then the measure's details. With `metadata_key`, the rows without that key are omitted.
    """
    if not days:
        return
    columns = measure.gateway.c
    keys: list[ColumnElement[Any]] = [
        func.coalesce(columns[name], CreatorType.UNKNOWN.value)
        if name == CREATOR_TYPE
        else columns[name]
        for name in group_columns
        if name != DAY
    ]
    conditions: Conditions = [
        *scope.build_dimension_conditions(measure.gateway),
        *measure.conditions,
        measure.gateway.build_index_condition(TIME_INDEX_CONDITION),
        columns.created_at >= bindparam("start"),
        columns.created_at < bindparam("end"),
    ]
    if metadata_key is not None:
        keys.append(json_member(columns.metadata_json, metadata_key))
    query = select_group_counts([*keys, *measure.inputs]).select_from(measure.source)
    statement = Statement(query.where(*conditions))
    inputs_index = 1 + len(keys)
    for day in days:
        start, end = scope.clip_time_range(*scope.get_day_range(day))
        day_key = (day,) if DAY in group_columns else ()
        for row in tx.fetch_prepared(statement, {"start": start, "end": end}):
            row_count, key = row[0], day_key + row[1:inputs_index]
            if metadata_key is None or key[-1] is not None:
                for details, counters in measure.convert(*row[inputs_index:]):
                    yield key + details, [row_count * counter for counter in counters]
