"""Erases everything that one rater wrote, and the answers given to them."""

from dataclasses import dataclass, field
from typing import ClassVar, override

from models.domain.auth.permissions import Permission
from models.domain.auth.principal import Principal
from models.domain.errors import ErrorCode, FieldRef, InputError
from models.domain.validation.validator import InputValidator
from models.services.answers.service import delete_answer
from models.services.auth.authorization import authorize
from models.services.erasure.answers import find_answer_given_to
from models.services.erasure.open_tasks import list_blocking_task_ids, run_task_batch
from models.services.erasure.records import erase_from_record
from models.services.erasure.repository import find_rows, scan_contributions
from models.services.erasure.request_logs import (
    LogKey,
    clear_log_ids,
    list_answer_log_keys,
    list_log_keys,
    list_turn_log_keys,
)
from models.services.feedback.inheritance import to_submitted_record
from models.services.rollups.processor import process_rollup_batch
from models.services.search.raters import Rater
from models.services.tasks.task import Task, TaskHandle, TaskResult, iter_batch, start_task
from models.storage.table_gateway import FEEDBACK, PARTIALS, TOMBSTONES
from models.storage.transaction import Transaction
from models.tables import Feedback, Project

SCAN_BATCH_SIZE = 200


def erase_rater(
    tx: Transaction, principal: Principal, creator: str | None, fingerprint: str | None
) -> TaskHandle:
    """Start the erasure. Its result has `feedback_count`, `partial_count` and `answer_count`."""
    project = authorize(tx, principal, Permission.RATER_ERASE)
    validator = InputValidator(tx.limits)
    creator = validator.clean_identifier(creator, "creator_unique_id")
    fingerprint = validator.clean_identifier(fingerprint, "fingerprint_id")
    if creator is None and fingerprint is None:
        message = (
            t"Name the rater with {FieldRef('creator_unique_id')},"
            t" {FieldRef('fingerprint_id')} or both."
        )
        raise InputError(ErrorCode.REQUIRED, message, "creator_unique_id")
    # An application may use a rater's id as the client id of its request logs.
    log_keys: list[LogKey] = [("client_unique_id", id_) for id_ in (creator, fingerprint) if id_]
    # An open task may still match the rater's records to logs whose ids must be cleared.
    task_ids = list_blocking_task_ids(tx, project.id)
    return start_task(tx, project, RaterErasureTask(creator, fingerprint, log_keys, task_ids))


@dataclass(repr=False)
class RaterErasureTask(Task):
    kind: ClassVar[str] = "erase_rater"

    creator_unique_id: str | None
    fingerprint_id: str | None
    log_keys: list[LogKey] = field(default_factory=list)  # Of the logs that remain to be cleared.
    task_ids: list[str] = field(default_factory=list)  # Of the other tasks that must finish first.
    has_listed_tasks: bool = False  # Whether the open tasks were listed after the last change.
    contribution_cursor: str | None = ""  # The last scanned record id; None after the scan.
    feedback_count: int = 0
    partial_count: int = 0
    answer_count: int = 0

    @property
    def rater(self) -> Rater:
        return Rater(self.creator_unique_id, self.fingerprint_id)

    @override
    def run_batch(self, tx: Transaction, project: Project) -> bool:
        """Run the first stage that has work. Feedback that arrives meanwhile is erased too."""
        if self.task_ids:
            if not run_task_batch(tx, project, self.task_ids[-1]):
                self.task_ids.pop()
            return True
        if (
            self._clear_next_logs(tx, project)
            # Before the records: a placeholder would keep the dimensions that it inherited.
            or self._delete_next_answer(tx, project)
            or self._erase_next_record(tx, project)
            or self._clear_next_contribution(tx, project)
            or self._delete_next_tombstones(tx, project)
        ):
            self.has_listed_tasks = False
            return True
        if not self.has_listed_tasks:  # Only once, or steady writes could keep the erasure open.
            self.task_ids, self.has_listed_tasks = list_blocking_task_ids(tx, project.id), True
            return True
        # Pending rollups and aggregates hold the erased records' dimension values.
        if process_rollup_batch(tx, project.id):
            return True
        tx.request_compaction()
        return False

    @override
    def get_result(self) -> TaskResult:
        return {
            "feedback_count": self.feedback_count,
            "partial_count": self.partial_count,
            "answer_count": self.answer_count,
        }

    def _clear_next_logs(self, tx: Transaction, project: Project) -> bool:
        if not self.log_keys:
            return False
        if not clear_log_ids(tx, project, self.rater, self.log_keys[-1]):
            self.log_keys.pop()
        return True

    def _delete_next_answer(self, tx: Transaction, project: Project) -> bool:
        creator = self.creator_unique_id
        if not (creator and project.has_answers):
            return False
        answer = find_answer_given_to(tx, project.id, creator)
        if answer is None:
            return False
        if delete_answer(tx, project, answer):
            self.answer_count += 1
            self.log_keys += list_answer_log_keys(tx, answer)
        return True

    def _erase_next_record(self, tx: Transaction, project: Project) -> bool:
        """Erase from one record, or delete a batch of its partials."""
        for column, value in self.rater.ids_by_column.items():
            records = find_rows(tx, FEEDBACK, project.id, column, value, 1) or [
                parent
                for partial in find_rows(tx, PARTIALS, project.id, column, value, 1)
                for parent in FEEDBACK.find_all(tx, project_id=project.id, id=partial.feedback_id)
            ]
            if records:
                self._erase_from_record(tx, project, records[0])
                return True
        return False

    def _clear_next_contribution(self, tx: Transaction, project: Project) -> bool:
        """Scan for the values that a partial filled in before it was deleted."""
        if self.contribution_cursor is None:
            return False
        rows = scan_contributions(
            tx, project.id, self.rater, self.contribution_cursor, SCAN_BATCH_SIZE
        )
        for record_id, is_candidate in rows:
            self.contribution_cursor = record_id
            if is_candidate:
                (record,) = FEEDBACK.find_all(tx, project_id=project.id, id=record_id)
                self._erase_from_record(tx, project, record)
                return True
        if len(rows) < SCAN_BATCH_SIZE:
            self.contribution_cursor = None
        return True

    def _delete_next_tombstones(self, tx: Transaction, project: Project) -> bool:
        for rater_hash in self.rater.hashes:
            if rows := find_rows(
                tx, TOMBSTONES, project.id, "rater_hash", rater_hash, SCAN_BATCH_SIZE
            ):
                for tombstone in iter_batch(rows):
                    self.log_keys += list_turn_log_keys(tx, project, tombstone.turn_id)
                    TOMBSTONES.delete(tx, tombstone)
                return True
        return False

    def _erase_from_record(self, tx: Transaction, project: Project, stored: Feedback) -> None:
        is_own = self.rater.owns_row(stored)
        edited, partial_count = erase_from_record(tx, project, self.rater, stored)
        self.partial_count += partial_count
        if edited is None:
            return
        self.log_keys += list_log_keys(to_submitted_record(stored), None if is_own else edited)
        if is_own:
            self.log_keys += list_turn_log_keys(tx, project, stored.turn_id)
            self.feedback_count += 1
