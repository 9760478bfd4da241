"""Finishes the other open tasks that an erasure depends on."""

from sqlalchemy import select

from models.services.erasure.selections import SelectionDeletionTask
from models.services.feedback.answer_linking import LinkTurnTask
from models.services.feedback.reanchoring import ReanchorTask
from models.services.request_logs.rematching import RematchTask
from models.services.tasks.task import Task, find_open_task, save_task
from models.storage.table_gateway import TASKS
from models.storage.transaction import Transaction
from models.tables import Project

# Their state can hold a rater's log, turn or creator ids, or they complete an erasure's changes.
_BLOCKING_TYPES: dict[str, type[Task]] = {
    task_type.kind: task_type
    for task_type in (RematchTask, LinkTurnTask, ReanchorTask, SelectionDeletionTask)
}


def list_blocking_task_ids(tx: Transaction, project_id: int) -> list[str]:
    query = select(TASKS.c.id).where(
        TASKS.c.project_id == project_id,
        TASKS.c.state.is_not(None),
        TASKS.c.kind.in_(_BLOCKING_TYPES),
    )
    return [task_id for (task_id,) in tx.query(query.order_by(TASKS.c.id))]


def run_task_batch(tx: Transaction, project: Project, task_id: str) -> bool:
    """Run one batch of a blocking task. Return True if it is still open."""
    row = TASKS.find(tx, project_id=project.id, id=task_id)
    if row is None:
        return False
    task = find_open_task(tx, project.id, _BLOCKING_TYPES[row.kind], task_id)
    if task is None:
        return False
    has_more = task.run_batch(tx, project)
    save_task(tx, TASKS.copy(row), row, task, has_more=has_more)
    return has_more
