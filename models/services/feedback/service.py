"""Submits, updates and deletes feedback on a whole answer."""

from collections.abc import Callable

from models.domain import timestamps
from models.domain.auth.permissions import Permission
from models.domain.auth.principal import Principal
from models.domain.commands import OMITTED, Omitted, SubmitFeedback, UpdateFeedback
from models.domain.validation.consent import enforce_content_consent
from models.domain.validation.submissions import ValidatedSubmission, validate_feedback
from models.domain.validation.validator import InputValidator
from models.services.auth.authorization import authorize, get_editable_record, require_can_modify
from models.services.feedback.editor import FeedbackEditor
from models.services.feedback.log_matching import link_request_log
from models.services.feedback.lookup import match_record_to_overwrite
from models.services.feedback.merging import apply_submission, record_author
from models.services.feedback.results import MutationResult
from models.services.feedback.submission_editor import open_editor
from models.storage.transaction import Transaction


def submit_feedback(
    tx: Transaction, principal: Principal, feedback: SubmitFeedback
) -> MutationResult:
    project = authorize(tx, principal, Permission.FEEDBACK_SUBMIT)
    validator = InputValidator(tx.limits)
    submission = validate_feedback(validator, principal, feedback)
    match = match_record_to_overwrite(tx, principal, submission)
    if match.record:
        require_can_modify(principal, match.record, "creator_unique_id")
    editor = open_editor(tx, project, principal, match, submission, validator)
    record_author(editor, principal.credential_type, submission)
    return _apply_and_save(editor, principal, submission, validator)


def update_feedback(
    tx: Transaction, principal: Principal, update: UpdateFeedback
) -> MutationResult:
    """Update a record. An omitted or blank field stays as it is, and None clears it."""
    project = authorize(tx, principal, Permission.FEEDBACK_EDIT)
    validator = InputValidator(tx.limits)
    editor = FeedbackEditor(
        tx, project, get_editable_record(tx, principal, update.id), timestamps.now()
    )
    submission = ValidatedSubmission(
        attributes={},
        has_consent=bool(principal.claims and principal.claims.include_content),
        created_at=editor.timestamp,
        sentiment=None if update.sentiment is OMITTED else update.sentiment,
        explanation=validate_optional(validator.clean_note, update.explanation, "explanation"),
    )
    submission.add_texts(
        revised_output=validate_optional(
            validator.clean_text, update.revised_output, "revised_output"
        )
    )
    if workload_id := validate_optional(
        validator.clean_identifier, update.workload_id, "workload_id"
    ):
        submission.attributes["submitted_workload_id"] = workload_id
    # Assigning a workload does not change the record's author.
    if submission.sentiment or submission.explanation or submission.texts:
        record_author(editor, principal.credential_type, submission)
    if principal.claims:  # An EMBED claim holds even where the record has another surface.
        surface = principal.claims.context.get("surface")
        enforce_content_consent(validator, submission, surface, editor.record.has_consent)

    if update.sentiment is None:
        editor.record.sentiment = None
    if update.explanation is None:
        editor.record.explanation = None
    if update.revised_output is None:
        editor.text.revised_output = None
    if update.workload_id is None:
        editor.record.submitted_workload_id = None
    return _apply_and_save(editor, principal, submission, validator)


def validate_optional(
    clean: Callable[[str | None, str], str | None], value: str | Omitted | None, path: str
) -> str | None:
    """Return the cleaned value of an update's field, or None if it was omitted."""
    return None if value is OMITTED else clean(value, path)


def _apply_and_save(
    editor: FeedbackEditor,
    principal: Principal,
    submission: ValidatedSubmission,
    validator: InputValidator,
) -> MutationResult:
    record = editor.record
    enforce_content_consent(validator, submission, record.surface, record.has_consent)
    apply_submission(editor, submission, principal.credential_type, overwrite=True)
    link_request_log(editor, submission, validator)
    record.sentiment = submission.sentiment or record.sentiment
    record.explanation = submission.explanation or record.explanation
    return MutationResult(
        principal,
        editor.project,
        editor.save(),
        validator.warnings,
        submission,
        is_new_record=editor.stored is None,
    )
