"""Precompiled SQL for the aggregate planner."""

from typing import NamedTuple

from sqlalchemy import and_, bindparam, func, select

from models.domain.timestamps import Timestamp
from models.storage.statements import Statement
from models.storage.table_gateway import FEEDBACK, PENDING_ROLLUPS
from models.storage.transaction import Transaction

_PENDING = (
    select(PENDING_ROLLUPS.table)
    .where(*PENDING_ROLLUPS.build_equalities("project_id"))
    .limit(bindparam("limit"))
    .subquery()
)
_SUMMARIZE_PENDING = Statement(
    select(func.count(), func.count(FEEDBACK.c.id), func.min(FEEDBACK.c.created_at)).select_from(
        _PENDING.outerjoin(
            FEEDBACK.table,
            and_(
                FEEDBACK.c.id == _PENDING.c.feedback_id,
                FEEDBACK.c.project_id == _PENDING.c.project_id,
            ),
        )
    )
)


class PendingSummary(NamedTuple):
    rollup_count: int
    record_count: int  # Less than rollup_count if records were deleted.
    min_created_at: Timestamp | None  # None if record_count is 0.


def summarize_pending_rollups(tx: Transaction, project_id: int, limit: int) -> PendingSummary:
    """Summarize up to `limit` of the project's pending rollups and their records."""
    (row,) = tx.fetch_prepared(_SUMMARIZE_PENDING, {"project_id": project_id, "limit": limit})
    return PendingSummary(*row)
