"""Matches a record to its request log when the record or the logs change."""

from operator import attrgetter

from models.domain.enums import CredentialType
from models.domain.errors import WarningCode
from models.domain.validation.submissions import ValidatedSubmission
from models.domain.validation.validator import InputValidator
from models.services.feedback.editor import FeedbackEditor
from models.services.feedback.log_lookup import find_request_log, set_request_log
from models.services.workloads.repository import WorkloadCache
from models.storage.table_gateway import LOGS
from models.storage.transaction import Transaction
from models.tables import Feedback, Project, RequestLog

_get_match_inputs = attrgetter(
    "submitted_log_id",
    "provider_unique_id",
    "client_unique_id",
    "output_hash",
    "submitted_workload_id",
)


def link_request_log(
    editor: FeedbackEditor, submission: ValidatedSubmission, validator: InputValidator
) -> None:
    """Rematch the record if its match inputs changed, and warn about unknown ids."""
    tx, record = editor.tx, editor.record
    if editor.stored is None or _get_match_inputs(editor.stored) != _get_match_inputs(record):
        match_request_log(tx, record)
    log_id, workload_id = (
        submission.attributes.get("submitted_log_id"),
        submission.attributes.get("submitted_workload_id"),
    )
    if log_id and not LOGS.find(tx, project_id=record.project_id, id=log_id):
        message = f"No request log has the id {log_id!r}. The feedback was saved without it."
        validator.add_warning(WarningCode.INVALID_REQUEST_LOG, message)
    if workload_id and not WorkloadCache.for_project(tx, record.project_id).resolve(workload_id):
        message = f"No workload has the id {workload_id!r}. The feedback was saved without it."
        validator.add_warning(WarningCode.INVALID_WORKLOAD, message)


def match_request_log(tx: Transaction, record: Feedback) -> None:
    """Set the record's request log and workload from the logs that exist."""
    set_request_log(tx, record, find_request_log(tx, record))


def rematch_record(tx: Transaction, project: Project, record: Feedback) -> None:
    """Rematch a record after a change to logs or templates. It keeps its `updated_at`."""
    editor = FeedbackEditor(tx, project, record, record.updated_at)
    log = find_request_log(tx, record)
    if record.author != CredentialType.PUBLIC_KEY:
        log = _protect_match(tx, editor.record, log)
    set_request_log(tx, editor.record, log)
    editor.save()


def _protect_match(tx: Transaction, record: Feedback, log: RequestLog | None) -> RequestLog | None:
    """Return the log for a stronger author's record: public logs only fill a missing workload."""
    if log and log.author != CredentialType.PUBLIC_KEY:
        return log
    current = None
    if record.request_log_id:
        current = LOGS.find(tx, project_id=record.project_id, id=record.request_log_id)
    if log is None:
        return current if current and current.author == CredentialType.PUBLIC_KEY else None
    has_workload = WorkloadCache.for_project(tx, record.project_id).get_template_workload(
        log.template_id
    )
    return log if record.workload_id is None and (current is None or has_workload) else current
