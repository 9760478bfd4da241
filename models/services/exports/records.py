"""Loads the texts and partials of exported records, in their effective or submitted form."""

from enum import Enum, auto
from typing import NamedTuple

from models.services.exports import repository
from models.services.exports.redaction import redact_record
from models.services.feedback.anchoring import to_submitted_partial
from models.services.feedback.inheritance import to_submitted_record
from models.services.search.raters import Rater
from models.services.workloads.repository import WorkloadCache
from models.storage.feedback_texts import load_feedback_texts
from models.storage.transaction import Transaction
from models.tables import Feedback, FeedbackText, Partial, Project, Workload


class ExportPurpose(Enum):
    ARCHIVE = auto()  # Records are as submitted, and refer to their answers.
    SPREADSHEET = auto()
    TRAINING = auto()


class ExportRecord(NamedTuple):
    feedback: Feedback
    text: FeedbackText
    partials: list[Partial]  # Oldest first; read only for an archive or an export by rater.
    workload: Workload | None  # After merges.
    inherited_log_id: str | None
    rates_unrecorded_text: bool  # Its turn has recorded answers, and it rates none of them.


def needs_partials(purpose: ExportPurpose, rater: Rater | None) -> bool:
    return purpose is ExportPurpose.ARCHIVE or rater is not None


def load_export_records(
    tx: Transaction,
    project: Project,
    records: list[Feedback],
    purpose: ExportPurpose,
    rater: Rater | None,
) -> list[ExportRecord]:
    is_archive = purpose is ExportPurpose.ARCHIVE
    withheld_ids: set[str] = set()
    if rater and purpose is not ExportPurpose.TRAINING:
        withheld_ids = _find_records_on_foreign_answers(tx, project, records)
    submitted_ids = {record.id for record in records} if is_archive else withheld_ids
    effective_ids = [record.id for record in records if record.id not in submitted_ids]
    texts = load_feedback_texts(tx, project.id, effective_ids) | load_feedback_texts(
        tx, project.id, sorted(submitted_ids), is_submitted=True
    )
    partials = (
        repository.load_partials(tx, project.id, records) if needs_partials(purpose, rater) else {}
    )
    answered_turn_ids = (
        repository.find_answered_turn_ids(tx, project.id, records)
        if is_archive and project.has_answers
        else set()
    )
    resolve_workload = WorkloadCache.for_project(tx, project.id).resolve
    exported = []
    for stored in records:
        record = stored
        if stored.answer_id and stored.id in submitted_ids:
            record = to_submitted_record(stored)
        if stored.id in withheld_ids:
            record.answer_id = None
        rows = record, texts[stored.id], [*map(to_submitted_partial, partials.get(stored.id, ()))]
        if rater:
            rows = redact_record(rater, *rows)
        record = rows[0]
        exported.append(
            ExportRecord(
                *rows,
                workload=resolve_workload(record.workload_id),
                inherited_log_id=stored.request_log_id if record.answer_id else None,
                rates_unrecorded_text=not stored.answer_id and record.turn_id in answered_turn_ids,
            )
        )
    return exported


def _find_records_on_foreign_answers(
    tx: Transaction, project: Project, records: list[Feedback]
) -> set[str]:
    """Return the ids of the records whose answer was given to someone other than their rater."""
    answers = repository.find_answers(tx, project.id, records)
    return {
        record.id
        for record in records
        if (answer := answers.get(record.answer_id or ""))
        and answer.creator_unique_id not in (None, record.creator_unique_id)
    }
