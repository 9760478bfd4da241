"""Saves imported submissions and CSV rows through the same services as the API."""

from collections.abc import Sequence
from functools import cache
from operator import attrgetter
from typing import Any

from models.domain.auth.permissions import Permission
from models.domain.auth.principal import Principal
from models.domain.commands import Content, Submission, SubmitFeedback, SubmitVote
from models.domain.enums import Rating, Sentiment
from models.domain.errors import ErrorCode, FieldRef, InputError, InputWarning, WarningCode
from models.domain.reasons import ReasonCatalog
from models.domain.validation.consent import enforce_content_consent
from models.domain.validation.submissions import resolve_sentiment, validate_feedback, validate_vote
from models.domain.validation.validator import InputValidator
from models.services.auth.authorization import authorize
from models.services.feedback.lookup import find_record_to_overwrite
from models.services.feedback.service import submit_feedback
from models.services.feedback.votes import submit_vote
from models.services.imports import repository
from models.services.imports.file_index import FileIndex
from models.services.imports.rating_keys import get_request_id, get_turn_and_rater, is_rating
from models.services.imports.rows import CsvRow
from models.services.ingestion.batches import submit_batch
from models.services.workloads.repository import upsert_by_key
from models.storage.table_gateway import FEEDBACK, WORKLOADS
from models.storage.transaction import Transaction

_get_non_vote_values = attrgetter(
    "revised_output",
    "request_log_id",
    "provider_unique_id",
    "client_unique_id",
    "workload",
    "creator_type",
)


def submit_row(
    tx: Transaction, principal: Principal, item: Submission, line_number: int, file_index: FileIndex
) -> list[InputWarning]:
    if isinstance(item, SubmitVote | SubmitFeedback) and _is_stale_rating(
        tx, principal, item, line_number, file_index
    ):
        _validate_submission(tx, principal, item)
        return [InputWarning(WarningCode.STALE_VOTE, "Rating ignored: the rater has a later vote.")]
    if isinstance(item, CsvRow):
        return _submit_csv_row(tx, principal, item)
    (result,) = submit_batch(tx, principal, [item])
    if isinstance(result, InputError):
        raise result
    return result.warnings


def _is_stale_rating(
    tx: Transaction,
    principal: Principal,
    item: SubmitVote | SubmitFeedback,
    line_number: int,
    file_index: FileIndex,
) -> bool:
    """Return whether saving the row would overwrite a later rating."""
    if not is_rating(item):
        return False
    has_cast_at = isinstance(item, SubmitVote) and item.cast_at is not None
    # A corrected row is imported after the rows below it.
    if item.turn_id and file_index.is_reimport and not has_cast_at:
        later_keys = file_index.list_later_ratings(item, line_number)
        if later_keys and repository.find_imported_rows(tx, principal.project_id, later_keys):
            return True
    if item.created_at is None:
        return False
    return any(
        updated_at > item.created_at
        and not (has_cast_at and cast_at is not None)  # Then cast_at decides.
        # The file's own earlier rows may be overwritten, except in CSV, which is unordered.
        and (isinstance(item, CsvRow) or not file_index.has_row_at(item, updated_at))
        for updated_at, cast_at in _find_stored_ratings(tx, principal, item)
    )


def _find_stored_ratings(
    tx: Transaction, principal: Principal, item: SubmitVote | SubmitFeedback
) -> Sequence[Sequence[Any]]:
    """Return (updated_at, cast_at) of the rated records that the row could overwrite."""
    if item.turn_id:
        timestamps = repository.find_rating_timestamps(
            tx, principal.project_id, *get_turn_and_rater(item)
        )
        # Otherwise the lookup decides, because a regenerated answer has a record of its own.
        if not (timestamps and _has_answer_text(item)):
            return timestamps
    elif not get_request_id(item):
        return []
    validator = InputValidator(tx.limits)
    submission = (
        validate_vote(validator, principal, item)
        if isinstance(item, SubmitVote)
        else validate_feedback(validator, principal, item)
    )
    record = find_record_to_overwrite(tx, principal, submission)
    if record and record.sentiment is not None:
        return [(record.updated_at, record.cast_at)]
    return []


def _has_answer_text(item: SubmitVote | SubmitFeedback) -> bool:
    if isinstance(item, SubmitVote):
        return bool(item.content and item.content.answer)
    return bool(item.original_output)


def _validate_submission(
    tx: Transaction, principal: Principal, item: SubmitVote | SubmitFeedback
) -> None:
    """Raise InputError if the row is invalid, without saving it."""
    validator = InputValidator(tx.limits)
    if isinstance(item, SubmitVote):
        reasons = validate_vote(validator, principal, item).reasons
        ReasonCatalog.from_json(
            authorize(tx, principal, Permission.FEEDBACK_IMPORT).reasons
        ).require_active(reasons)
    else:
        validate_feedback(validator, principal, item)


def _submit_csv_row(tx: Transaction, principal: Principal, row: CsvRow) -> list[InputWarning]:
    """Save up to a workload, feedback and a vote, validating all before the first write."""
    vote = _build_vote_for_reasons(tx, principal, row)
    if vote and not any(_get_non_vote_values(row)):
        return submit_vote(tx, principal, vote).warnings
    if vote:
        _validate_submission(tx, principal, vote)
    validator = InputValidator(tx.limits)
    if key := validator.clean_identifier(row.workload, "workload"):
        workload = repository.find_workload_by_key(tx, principal.project_id, key)
        if workload is None:
            submission = validate_feedback(validator, principal, row)
            stored = find_record_to_overwrite(tx, principal, submission) or FEEDBACK.new()
            enforce_content_consent(validator, submission, stored.surface, stored.has_consent)
            workload = upsert_by_key(
                tx, WORKLOADS, principal.project_id, key, None, overwrite=False
            ).row
        row.workload_id = workload.id
    result = submit_feedback(tx, principal, row)
    if vote:
        submit_vote(tx, principal, vote)
    return result.warnings


def _build_vote_for_reasons(
    tx: Transaction, principal: Principal, row: CsvRow
) -> SubmitVote | None:
    if not row.reasons or resolve_sentiment(row.sentiment, row.like) != Sentiment.DISLIKE:
        return None
    if row.turn_id is None:
        raise InputError(
            ErrorCode.REQUIRED, t"A row with reasons is a vote, and needs a {FieldRef('turn_id')}."
        )
    reason_ids = _index_reason_ids(authorize(tx, principal, Permission.FEEDBACK_IMPORT).reasons)
    return SubmitVote(
        turn_id=row.turn_id,
        creator_unique_id=row.creator_unique_id,
        fingerprint_id=row.fingerprint_id,
        context=row.context,
        include_content=row.include_content,
        created_at=row.created_at,
        rating=Rating.DOWN,
        reasons=[
            reason_ids.get(name) or reason_ids.get(name.casefold(), name) for name in row.reasons
        ],
        note=row.explanation,
        content=Content(question=row.question, answer=row.original_output),
    )


@cache
def _index_reason_ids(catalog_json: str) -> dict[str, str]:
    """Map each reason's id, case-folded id and case-folded label to its id."""
    reasons = ReasonCatalog.from_json(catalog_json).all_reasons
    by_label = {reason.label.casefold(): reason.id for reason in reasons}
    by_id = {reason.id.casefold(): reason.id for reason in reasons}
    return by_label | by_id | {reason.id: reason.id for reason in reasons}
