"""Projects without a worker, whose tasks advance by the smallest possible steps."""

from collections import Counter
from functools import partial

import pytest

from models.domain import offloading
from models.domain.errors import InputError
from models.domain.offloading import ComputationRequiredError, enable_offloading
from models.services.auth.authorization import authenticate_key
from models.services.feedback import deletion, reanchoring
from models.services.maintenance.drain import drain_pending_work
from models.services.maintenance.runner import advance_task, run_next_step
from models.services.request_logs import record_scans
from models.services.rollups import processor, rebuild
from models.services.rollups.drain import write_and_pause
from models.services.tasks import task
from models.services.tasks.repository import count_open_tasks
from tests.reports.conftest import OfflineProject, offline_postgresql, offline_sqlite

__all__ = ["offline_postgresql", "offline_sqlite"]

SMALLEST_STEPS = [
    (task, "STEP_BUDGET_SECONDS", 0),
    (task, "BATCH_SECONDS", 0),
    (task, "MIN_BATCH_SIZE", 1),
    (offloading, "MAX_INLINE_COST", 0),
    (reanchoring, "MAX_PARTIALS_PER_BATCH", 1),
    (deletion, "PARTIALS_PER_BATCH", 1),
    (record_scans, "MAX_LISTED_RECORDS", 4),
    (record_scans, "RECORDS_PER_WINDOW", 3),
    (rebuild, "ROWS_PER_BATCH", 3),
    (processor, "MAX_DETAILS", 8),
    (processor, "MAX_CHANGED_ROWS", 20),
]


class SteppedProject(OfflineProject):
    def __init__(self, url, database):
        super().__init__(url, database)
        self.retries = Counter()
        with database.read() as tx:
            self.public_principal = authenticate_key(tx, self.keys.public_key)

    def send(self, use_case, *arguments, is_public=False):
        """Run a write as a request does, and return its result or InputError."""
        principal = self.public_principal if is_public else self.principal
        operation = enable_offloading(lambda tx: use_case(tx, principal, *arguments))
        while True:
            try:
                with self.database.write() as tx:
                    return tx.call_catching_error(InputError, operation)
            except ComputationRequiredError as error:
                self.retries["computation"] += 1
                error.compute_result()
            except task.TaskPendingError as error:
                self.retries["task"] += 1
                self.send(advance_task, error.task_id)

    def run_step(self):
        return run_next_step(self.id, partial(write_and_pause, self.database))

    def drain_pending_work(self):
        drain_pending_work(self.database, self.id)

    def count_open_tasks(self):
        return self.read(lambda tx, _: count_open_tasks(tx, self.id))

    def load_rows(self, gateway):
        return self.read(lambda tx, _: gateway.find_all(tx, project_id=self.id))


@pytest.fixture
def create_project(request, backend):
    return partial(SteppedProject, *request.getfixturevalue(f"offline_{backend}"))


@pytest.fixture
def use_smallest_steps(monkeypatch):
    def apply_settings():
        for module, name, value in SMALLEST_STEPS:
            monkeypatch.setattr(module, name, value)

    return apply_settings


@pytest.fixture
def stepped_project(create_project, use_smallest_steps):
    use_smallest_steps()
    return create_project()
