"""Defines and starts tasks. `models.services.maintenance` resumes the unfinished ones."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from time import monotonic
from typing import Any, ClassVar

import orjson

from models.domain import timestamps
from models.domain.errors import ApplicationError
from models.domain.ids import generate_id
from models.domain.offloading import ComputationRequiredError
from models.services.tasks.repository import delete_finished_tasks
from models.storage.table_gateway import TASKS
from models.storage.transaction import Transaction
from models.tables import MaintenanceTask, Project

TASK_JOB_NAME = "maintenance"
# The time after which a transaction starts no further batch. All its tasks share it.
STEP_BUDGET_SECONDS = 0.03
BATCH_SECONDS = 0.01
# So that small cases finish inline even on a busy machine.
MIN_BATCH_SIZE = 10

# A worker can finish a task between two steps of the request that waits for its result.
_RESULT_LIFETIME = 600 * timestamps.SECOND
_SPENT_SECONDS_KEY = "task_spent_seconds"

type TaskResult = dict[str, Any]


class Task(ABC):
    """Subclass this as a dataclass, and list it in `models.services.maintenance.registry`.

    The fields are stored as JSON between transactions, so they must be JSON values. Their names
    and `kind` are part of the database format.
    """

    kind: ClassVar[str]

    @abstractmethod
    def run_batch(self, tx: Transaction, project: Project) -> bool:
        """Do about 10 ms of work, and update the fields. Return True if more may remain.

        Other writes can commit between two batches. `offload_call` must precede any change.
        """

    def get_id(self) -> str | None:
        """Return a fixed id if this task replaces the stored one with that id."""
        return None

    def get_result(self) -> TaskResult:
        """Return JSON values for a waiting request. They outlive the task: omit personal data."""
        return {}


@dataclass(frozen=True, slots=True)
class TaskHandle:
    id: str
    result: TaskResult | None  # None while the task is open.


class TaskPendingError(ApplicationError):
    """The write has changed nothing. Its driver must advance the task, and then retry it."""

    def __init__(self, task_id: str) -> None:
        super().__init__(f"The write must wait for task {task_id}.")
        self.task_id = task_id


def start_task(tx: Transaction, project: Project, task: Task) -> TaskHandle:
    """Run `task` within the step budget, and store it for the worker if it is unfinished.

    A use case can be retried, so it must create `task` itself.
    """
    try:
        has_more = run_step(tx, project, task)
    except ComputationRequiredError:
        has_more = True
    task_id = task.get_id()
    stored = TASKS.find(tx, project_id=project.id, id=task_id) if task_id else None
    task_id = task_id or generate_id()
    if has_more or (stored and stored.state):
        save_task(tx, TASKS.new(project.id, task_id), stored, task, has_more=has_more)
    return TaskHandle(task_id, None if has_more else task.get_result())


def find_open_task[T: Task](
    tx: Transaction, project_id: int, task_type: type[T], task_id: str
) -> T | None:
    row = TASKS.find(tx, project_id=project_id, id=task_id)
    return task_type(**orjson.loads(row.state)) if row and row.state else None


def save_task(
    tx: Transaction,
    row: MaintenanceTask,
    stored: MaintenanceTask | None,
    task: Task,
    *,
    has_more: bool,
) -> None:
    """Write the task's state, or its result if it has finished, to `row`."""
    row.kind, row.updated_at = task.kind, timestamps.now()
    row.state = orjson.dumps(task).decode() if has_more else None
    row.result = None if has_more else orjson.dumps(task.get_result()).decode()
    TASKS.save(tx, stored, row)
    if has_more:
        tx.notify_job(TASK_JOB_NAME)
    else:
        expired_before = timestamps.Timestamp(row.updated_at - _RESULT_LIFETIME)
        delete_finished_tasks(tx, row.project_id, expired_before)


def run_step(tx: Transaction, project: Project, task: Task) -> bool:
    """Run one batch, then more while the budget lasts. Return True if more may remain."""
    start_time = monotonic() - tx.cache.get(_SPENT_SECONDS_KEY, 0.0)
    has_more = task.run_batch(tx, project)
    try:
        while has_more and monotonic() - start_time < STEP_BUDGET_SECONDS:
            has_more = task.run_batch(tx, project)
    except ComputationRequiredError:
        pass  # Commit the earlier batches. The next step raises this again, before any write.
    tx.cache[_SPENT_SECONDS_KEY] = monotonic() - start_time
    return has_more


def is_step_budget_spent(tx: Transaction) -> bool:
    return bool(tx.cache.get(_SPENT_SECONDS_KEY, 0.0) > STEP_BUDGET_SECONDS)


def iter_batch[T](items: Iterable[T]) -> Iterator[T]:
    """Yield the first items, until the caller has spent BATCH_SECONDS on them."""
    deadline = monotonic() + BATCH_SECONDS
    for item_count, item in enumerate(items, start=1):
        yield item
        if item_count >= MIN_BATCH_SIZE and monotonic() >= deadline:
            return
