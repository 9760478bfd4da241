"""Rematches feedback in batches, after a change to logs, templates or workloads."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field

from models.domain.auth.principal import Principal
from models.domain.enums import CredentialType
from models.domain.offloading import is_offloading_enabled
from models.services.auth.authorization import load_project
from models.services.feedback.log_lookup import has_log_outside_templates
from models.services.feedback.log_matching import rematch_record
from models.services.request_logs import record_scans
from models.services.request_logs.record_scans import RecordScan
from models.services.tasks.task import (
    Task,
    TaskPendingError,
    find_open_task,
    iter_batch,
    start_task,
)
from models.storage.table_gateway import FEEDBACK
from models.storage.transaction import Transaction
from models.tables import Project


@dataclass
class RematchTask(Task):
    """A project has at most one for the public key's changes, and one for those of API keys."""

    kind = "rematch_feedback"

    author: CredentialType
    record_ids: list[str] = field(default_factory=list)
    scans: list[RecordScan] = field(default_factory=list)

    def get_id(self) -> str:
        return f"{self.kind}:{self.author}"

    def run_batch(self, tx: Transaction, project: Project) -> bool:
        if self.record_ids:
            for record_id in iter_batch(reversed(self.record_ids.copy())):
                if record := FEEDBACK.find(tx, project_id=project.id, id=record_id):
                    rematch_record(tx, project, record)
                self.record_ids.pop()
        else:
            while self.scans and not _advance_scan(tx, project, self.scans[0]):
                del self.scans[0]
        return bool(self.record_ids or self.scans)


def start_rematch(
    tx: Transaction,
    project: Project,
    author: CredentialType,
    record_ids: Sequence[str] = (),
    scans: Sequence[RecordScan] = (),
) -> None:
    """Add the records and scans to the author's task, and run it within the step budget."""
    task = _find_task(tx, project.id, author) or RematchTask(author)
    task.record_ids = [*dict.fromkeys([*task.record_ids, *record_ids])]
    task.scans += scans
    start_task(tx, project, task)


def list_blocking_tasks(tx: Transaction, project_id: int, author: CredentialType) -> list[Task]:
    """Return the open tasks that must finish before the author's next change.

    A public log only fills in a missing workload, so its effect depends on the order of changes.
    An API key's change overrides that effect, and never waits for the public key.
    """
    authors = dict.fromkeys([CredentialType.API_KEY, author])
    return [task for other in authors if (task := _find_task(tx, project_id, other))]


def wait_for_rematch(tx: Transaction, principal: Principal) -> None:
    """Return once the blocking tasks have finished. Call this before the use case's first write."""
    project = load_project(tx, principal.project_id)
    for task in list_blocking_tasks(tx, project.id, principal.credential_type):
        if is_offloading_enabled():
            raise TaskPendingError(str(task.get_id()))
        while task.run_batch(tx, project):  # An import has no driver that could retry it.
            pass
        start_task(tx, project, task)


def _find_task(tx: Transaction, project_id: int, author: CredentialType) -> RematchTask | None:
    return find_open_task(tx, project_id, RematchTask, RematchTask(author).get_id())


def _advance_scan(tx: Transaction, project: Project, scan: RecordScan) -> bool:
    """Rematch a batch of the scan's records. Return True if more may remain."""
    window = record_scans.read_scan_window(tx, project.id, scan)
    selected_keys = [(created_at, key) for created_at, key, is_selected in window if is_selected]
    template_ids = set(json.loads(scan["parameters"].get("template_ids", "[]")))
    for created_at, record_id in iter_batch(selected_keys):
        scan["after"] = (created_at, record_id)
        record = FEEDBACK.find(tx, project_id=project.id, id=record_id)
        assert record is not None
        if (
            scan["filter"] != "outputs"
            or record.answer_id
            or has_log_outside_templates(tx, record, template_ids)
        ):
            rematch_record(tx, project, record)
    if selected_keys and scan["after"] != selected_keys[-1]:
        return True
    if len(window) < record_scans.RECORDS_PER_WINDOW:
        return False
    scan["after"] = window[-1][:2]
    return True
