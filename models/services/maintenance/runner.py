"""Runs one step of a stored task, for a worker or for a request that waits for it."""

from collections.abc import Callable
from functools import partial

import orjson

from models.domain.auth.principal import Principal
from models.domain.errors import UnavailableError
from models.domain.offloading import ComputationRequiredError, enable_offloading
from models.services.auth.authorization import load_project
from models.services.maintenance.registry import TASK_TYPES
from models.services.tasks.repository import find_next_task
from models.services.tasks.task import TaskResult, is_step_budget_spent, run_step, save_task
from models.storage.table_gateway import TASKS
from models.storage.transaction import Transaction
from models.tables import MaintenanceTask, Project


def run_next_step(project_id: int, write: Callable[[Callable[[Transaction], bool]], bool]) -> bool:
    """Run a step with the blocking `write`, and its offloaded computations on this thread."""
    operation = enable_offloading(partial(process_task_step, project_id=project_id))
    while True:
        try:
            return write(operation)
        except ComputationRequiredError as error:
            error.compute_result()


def process_task_step(tx: Transaction, project_id: int) -> bool:
    """Run one step of the project's next open task. Return True if more may remain."""
    project = load_project(tx, project_id)
    row = find_next_task(tx, project_id)
    if row is not None:
        _resume_task(tx, project, row)
    return row is not None


def advance_task(tx: Transaction, principal: Principal, task_id: str) -> TaskResult | None:
    """Run one step of a task that `principal` waits for. Return its result once it has finished."""
    project = load_project(tx, principal.project_id)
    row = TASKS.find(tx, project_id=project.id, id=task_id)
    if row is None:
        raise UnavailableError(f"Task {task_id} has finished, but its result has expired.")
    _resume_task(tx, project, row)
    result: TaskResult | None = None if row.result is None else orjson.loads(row.result)
    return result


def _resume_task(tx: Transaction, project: Project, row: MaintenanceTask) -> None:
    # Many waiting requests can share one commit, and must not each add a batch to it.
    if row.state is not None and not is_step_budget_spent(tx):
        task_type = {task_type.kind: task_type for task_type in TASK_TYPES}[row.kind]
        task = task_type(**orjson.loads(row.state))
        save_task(tx, row, TASKS.copy(row), task, has_more=run_step(tx, project, task))
