"""Rebuilds a project's scores and aggregates from its records and answers.

No rollup is processed until the task ends. By then every row has a pending rollup without a
previous contribution, and the aggregates are empty, so each row is counted exactly once.
"""

from dataclasses import dataclass
from typing import Any

from models.services.rollups import repository
from models.services.rollups.aggregates import COUNTER_TABLES
from models.services.rollups.queue_repository import QUEUES
from models.services.tasks.task import Task, find_open_task, start_task
from models.storage.table_gateway import METADATA_DICTIONARY, TableGateway
from models.storage.transaction import Transaction
from models.tables import Project

ROWS_PER_BATCH = 500

_FIRST_KEY = (-1, "")  # Precedes every (created_at, id).
_DERIVED_TABLES: list[TableGateway[Any]] = [
    *(table.gateway for table in COUNTER_TABLES),
    METADATA_DICTIONARY,
]


@dataclass
class RebuildTask(Task):
    kind = "rebuild_aggregates"

    finished_queue_count: int = 0
    # The cursors of the current queue's two phases.
    last_record_key: tuple[int, str] | None = _FIRST_KEY  # None once all rows are enqueued.
    last_pending_id: str = ""
    cleared_table_count: int = 0

    def get_id(self) -> str:
        return self.kind

    def run_batch(self, tx: Transaction, project: Project) -> bool:
        # Each phase continues into the next, so that a small project needs only one batch.
        for queue in QUEUES[self.finished_queue_count :]:
            if self.last_record_key is not None:
                self.last_record_key = queue.enqueue_rows_after(
                    tx, project.id, self.last_record_key, ROWS_PER_BATCH
                )
                if self.last_record_key is not None:
                    return True
            # Every row is pending now, so no edit stores another previous contribution.
            last_id = queue.clear_previous_contributions(
                tx, project.id, self.last_pending_id, ROWS_PER_BATCH
            )
            if last_id is not None:
                self.last_pending_id = last_id
                return True
            self.finished_queue_count += 1
            self.last_record_key, self.last_pending_id = _FIRST_KEY, ""
        for gateway in _DERIVED_TABLES[self.cleared_table_count :]:
            if repository.delete_first_rows(tx, gateway, project.id, ROWS_PER_BATCH):
                return True
            self.cleared_table_count += 1
        tx.notify_job("rollups")
        return False


def start_full_rebuild(tx: Transaction, project: Project) -> None:
    """Start a rebuild, or restart the open one."""
    start_task(tx, project, RebuildTask())


def find_open_rebuild(tx: Transaction, project_id: int) -> RebuildTask | None:
    """Return the open rebuild. While there is one, the aggregates are stale or incomplete."""
    return find_open_task(tx, project_id, RebuildTask, RebuildTask.kind)
