"""SQL for stored tasks."""

from sqlalchemy import bindparam, delete, func, select

from models.domain.timestamps import Timestamp
from models.storage.statements import Statement
from models.storage.table_gateway import TASKS
from models.storage.transaction import Transaction
from models.tables import MaintenanceTask

_IS_OPEN = TASKS.c.state.is_not(None)
_SELECT_PROJECT_IDS = Statement(select(TASKS.c.project_id).where(_IS_OPEN).distinct())
_COUNT_OPEN = Statement(select(func.count()).where(*TASKS.build_equalities("project_id"), _IS_OPEN))
_SELECT_NEXT = Statement(
    select(TASKS.table)
    .where(*TASKS.build_equalities("project_id"), _IS_OPEN)
    .order_by(TASKS.c.updated_at, TASKS.c.id)
    .limit(1)
)
_DELETE_FINISHED = Statement(
    delete(TASKS.table).where(
        *TASKS.build_equalities("project_id"), ~_IS_OPEN, TASKS.c.updated_at < bindparam("before")
    )
)


def list_projects_with_open_tasks(tx: Transaction) -> list[int]:
    return [project_id for (project_id,) in tx.fetch_prepared(_SELECT_PROJECT_IDS, {})]


def count_open_tasks(tx: Transaction, project_id: int) -> int:
    count: int = tx.fetch_prepared(_COUNT_OPEN, {"project_id": project_id})[0][0]
    return count


def find_next_task(tx: Transaction, project_id: int) -> MaintenanceTask | None:
    """Return the least recently run open task, so that a long task delays no short one."""
    return next(
        iter(TASKS.build_rows(tx.fetch_prepared(_SELECT_NEXT, {"project_id": project_id}))), None
    )


def delete_finished_tasks(tx: Transaction, project_id: int, before: Timestamp) -> None:
    tx.execute_prepared(_DELETE_FINISHED, {"project_id": project_id, "before": before})
