"""Thumbs up, thumbs down and withdrawals."""

from models.domain.auth.permissions import Permission
from models.domain.auth.principal import Principal
from models.domain.commands import SubmitVote
from models.domain.errors import FieldRef, WarningCode
from models.domain.reasons import ReasonCatalog, pack_reasons, unpack_reasons
from models.domain.validation.consent import enforce_content_consent
from models.domain.validation.submissions import validate_vote
from models.domain.validation.validator import InputValidator
from models.services.auth.authorization import authorize, require_can_modify
from models.services.feedback.log_matching import link_request_log
from models.services.feedback.lookup import match_record_to_overwrite
from models.services.feedback.merging import apply_submission, record_author
from models.services.feedback.results import MutationResult
from models.services.feedback.submission_editor import open_editor
from models.services.feedback.tombstones import advance_cast_at, is_stale_vote
from models.storage.transaction import Transaction


def submit_vote(tx: Transaction, principal: Principal, vote: SubmitVote) -> MutationResult:
    project = authorize(tx, principal, Permission.FEEDBACK_SUBMIT)
    validator = InputValidator(tx.limits)
    submission = validate_vote(validator, principal, vote)
    match = match_record_to_overwrite(tx, principal, submission)
    if stored := match.record:
        require_can_modify(principal, stored, "turn_id")
    catalog = ReasonCatalog.from_json(project.reasons)
    catalog.require_active(
        submission.reasons, previous_ids=unpack_reasons(stored.reasons if stored else None)
    )
    if is_stale_vote(tx, principal, submission, stored):
        message = t"Vote ignored: {FieldRef('cast_at')} precedes that of the turn's last vote."
        validator.add_warning(WarningCode.STALE_VOTE, message)
        return MutationResult(principal, project, stored, validator.warnings)

    editor = open_editor(tx, project, principal, match, submission, validator)
    record = editor.record
    record_author(editor, principal.credential_type, submission)
    enforce_content_consent(validator, submission, record.surface, record.has_consent)
    apply_submission(editor, submission, principal.credential_type, overwrite=True)
    link_request_log(editor, submission, validator)
    record.sentiment = submission.sentiment
    record.reasons = pack_reasons(submission.reasons)
    record.explanation = submission.explanation
    advance_cast_at(record, submission.cast_at)
    saved = editor.save() if submission.sentiment else editor.save_or_delete()
    return MutationResult(
        principal, project, saved, validator.warnings, submission, is_new_record=stored is None
    )
