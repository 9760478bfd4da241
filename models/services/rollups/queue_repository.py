"""SQL for the two rollup queues: that of feedback, and that of recorded answers."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Integer, bindparam, delete, exists, func, null, or_, select, tuple_, update
from sqlalchemy.dialects import postgresql

from models.domain import timestamps
from models.storage.statements import Statement
from models.storage.table_gateway import (
    ANSWERS,
    FEEDBACK,
    PENDING_ANSWER_ROLLUPS,
    PENDING_ROLLUPS,
    PROJECTS,
    TableGateway,
)
from models.storage.transaction import Transaction
from models.tables.columns import TIME_INDEX_CONDITION


class RollupQueue:
    """A table of pending rollups, whose `id_column` refers to the rows of `source`."""

    def __init__(self, gateway: TableGateway[Any], id_column: str, source: TableGateway[Any]):
        self.gateway = gateway
        row_id, previous = gateway.c[id_column], gateway.c.previous_contribution
        in_project = gateway.build_equalities("project_id")
        limit = bindparam("limit", type_=Integer)
        self._count = Statement(select(func.count()).where(*in_project))
        self._select_newest = Statement(
            select(row_id, previous).where(*in_project).order_by(row_id.desc()).limit(limit)
        )
        self._delete_newest = Statement(
            delete(gateway.table).where(*in_project, row_id >= bindparam("min_id"))
        )
        # SQLite has the same syntax.
        self._insert_if_absent = Statement(
            postgresql.insert(gateway.table).inline().on_conflict_do_nothing()
        )
        source_key = (source.c.created_at, source.c.id)
        self._select_source_keys = Statement(
            select(*source_key)
            .where(
                *source.build_equalities("project_id"),
                source.build_index_condition(TIME_INDEX_CONDITION),
                tuple_(*source_key) > tuple_(bindparam("created_at"), bindparam("id")),
            )
            .order_by(*source_key)
            .limit(limit)
        )
        is_after = (*in_project, row_id > bindparam("after_id"))
        self._select_ids = Statement(select(row_id).where(*is_after).order_by(row_id).limit(limit))
        self._clear_previous = Statement(
            update(gateway.table)
            .values(previous_contribution=null())
            .where(*is_after, row_id <= bindparam("last_id"), previous.is_not(None))
        )

    def count_pending(self, tx: Transaction, project_id: int) -> int:
        count: int = tx.fetch_prepared(self._count, {"project_id": project_id})[0][0]
        return count

    def summarize_projects(self, tx: Transaction) -> tuple[int, timestamps.Timestamp | None]:
        """Return the number of rollups in all projects, and their earliest `enqueued_at`."""
        ((count, earliest),) = tx.query(select(func.count(), func.min(self.gateway.c.enqueued_at)))
        return count, earliest

    def list_newest(
        self, tx: Transaction, project_id: int, limit: int
    ) -> Sequence[tuple[str, str | None]]:
        """Return (id, previous contribution) rows, by descending id."""
        return tx.fetch_prepared(self._select_newest, {"project_id": project_id, "limit": limit})

    def delete_newest(self, tx: Transaction, project_id: int, min_id: str) -> None:
        tx.execute_prepared(self._delete_newest, {"project_id": project_id, "min_id": min_id})

    def insert_if_absent(
        self, tx: Transaction, project_id: int, row_id: str, previous_contribution: str | None
    ) -> None:
        tx.notify_job("rollups")
        row = (project_id, row_id, timestamps.now(), previous_contribution)
        tx.defer_insert(self._insert_if_absent, row)

    def enqueue_rows_after(
        self, tx: Transaction, project_id: int, key: tuple[int, str], limit: int
    ) -> tuple[int, str] | None:
        """Enqueue `limit` rows after (created_at, id). Return the last key, or None at the end."""
        parameters = {"project_id": project_id, "created_at": key[0], "id": key[1], "limit": limit}
        rows, now = tx.fetch_prepared(self._select_source_keys, parameters), timestamps.now()
        tx.execute_prepared_many(
            self._insert_if_absent, [(project_id, row_id, now, None) for _, row_id in rows]
        )
        return rows[-1] if len(rows) == limit else None

    def clear_previous_contributions(
        self, tx: Transaction, project_id: int, after_id: str, limit: int
    ) -> str | None:
        """Clear `limit` rollups after `after_id`. Return the last id, or None at the end."""
        parameters = {"project_id": project_id, "after_id": after_id, "limit": limit}
        rows = tx.fetch_prepared(self._select_ids, parameters)
        if rows:
            tx.execute_prepared(self._clear_previous, parameters | {"last_id": rows[-1][0]})
        return rows[-1][0] if len(rows) == limit else None


FEEDBACK_QUEUE = RollupQueue(PENDING_ROLLUPS, "feedback_id", FEEDBACK)
ANSWER_QUEUE = RollupQueue(PENDING_ANSWER_ROLLUPS, "answer_id", ANSWERS)
QUEUES = (FEEDBACK_QUEUE, ANSWER_QUEUE)

_SELECT_PENDING_PROJECT_IDS = Statement(
    select(PROJECTS.c.id).where(
        or_(*(exists().where(queue.gateway.c.project_id == PROJECTS.c.id) for queue in QUEUES))
    )
)


def list_pending_project_ids(tx: Transaction) -> list[int]:
    return [project_id for (project_id,) in tx.fetch_prepared(_SELECT_PENDING_PROJECT_IDS, {})]
