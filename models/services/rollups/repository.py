"""SQL for stored scores and aggregate rows."""

import json
from collections.abc import Sequence
from operator import itemgetter
from typing import Any

from sqlalchemy import (
    ClauseElement,
    Dialect,
    bindparam,
    delete,
    false,
    literal,
    literal_column,
    select,
    tuple_,
    update,
)

from models.domain.timestamps import Timestamp
from models.storage.statements import Statement, build_dialect_insert, in_json_array
from models.storage.table_gateway import (
    FEEDBACK,
    PARTIALS,
    TableGateway,
)
from models.storage.transaction import Transaction
from models.tables import Feedback

_SELECT_RATED_PASSAGES = Statement(
    select(PARTIALS.c.feedback_id, PARTIALS.c.sentiment, PARTIALS.c.passage_hash).where(
        *PARTIALS.build_equalities("project_id"),
        in_json_array(PARTIALS.c.feedback_id, "ids"),
        PARTIALS.c.sentiment.is_not(None),
    )
)
_UPDATE_SCORE = Statement(
    update(FEEDBACK.table)
    .values(score=bindparam("score"), score_updated_at=bindparam("now"), score_pending=false())
    .where(*FEEDBACK.primary_key_conditions)
)


def delete_first_rows(
    tx: Transaction, gateway: TableGateway[Any], project_id: int, limit: int
) -> bool:
    """Delete up to `limit` of the project's rows. Return True if more may remain."""
    key = [column for column in gateway.table.primary_key if column.name != "project_id"]
    conditions = [gateway.c.project_id == project_id]
    last_keys = tx.query(select(*key).where(*conditions).order_by(*key).offset(limit - 1).limit(1))
    if last_keys:
        values = (
            literal(value, column.type) for column, value in zip(key, last_keys[0], strict=True)
        )
        conditions.append(tuple_(*key) <= tuple_(*values))
    tx.execute(delete(gateway.table).where(*conditions))
    return bool(last_keys)


def list_rated_passages(
    tx: Transaction, project_id: int, feedback_ids: list[str]
) -> Sequence[tuple[str, str, int]]:
    """Return (feedback id, sentiment, passage hash) for each partial that has a sentiment."""
    parameters = {"project_id": project_id, "ids": json.dumps(feedback_ids)}
    return tx.fetch_prepared(_SELECT_RATED_PASSAGES, parameters)


def update_scores(tx: Transaction, records: Sequence[Feedback], now: Timestamp) -> None:
    """Store each record's `score` and clear its `score_pending`."""
    rows = [(record.score, now, record.project_id, record.id) for record in records]
    tx.execute_prepared_many(_UPDATE_SCORE, rows)


class AggregateWriter:
    """Writes the rows of one aggregate table, whose last columns are `counters`."""

    def __init__(self, gateway: TableGateway[Any], counters: Sequence[str], row_counter: str):
        self._gateway = gateway
        self._counters = counters
        self._upsert = Statement(self._build_upsert)
        self._delete_if_empty = Statement(
            delete(gateway.table).where(
                *gateway.primary_key_conditions, gateway.c[row_counter] == literal_column("0")
            )
        )
        self._get_primary_key = itemgetter(*map(gateway.columns.index, gateway.primary_key_columns))

    def increment_counters(self, tx: Transaction, rows: Sequence[Sequence[Any]]) -> None:
        """Add each row's counters to the stored row with its key, or insert the row."""
        tx.execute_prepared_many(self._upsert, rows)

    def delete_empty_rows(self, tx: Transaction, row_keys: Sequence[Sequence[Any]]) -> None:
        """Delete those of the rows whose row counter is zero."""
        tx.execute_prepared_many(self._delete_if_empty, [*map(self._get_primary_key, row_keys)])

    def _build_upsert(self, dialect: Dialect) -> ClauseElement:
        statement = build_dialect_insert(dialect, self._gateway.table)
        sums = {name: self._gateway.c[name] + statement.excluded[name] for name in self._counters}
        return statement.on_conflict_do_update(
            index_elements=self._gateway.primary_key_columns, set_=sums
        )
