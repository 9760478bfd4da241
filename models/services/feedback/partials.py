"""Submits, updates and deletes feedback on one passage."""

from operator import attrgetter

from models.domain import timestamps
from models.domain.auth.permissions import Permission
from models.domain.auth.principal import Principal, get_strongest_author
from models.domain.commands import OMITTED, SubmitPartial, UpdatePartial
from models.domain.enums import CredentialType
from models.domain.errors import ErrorCode, InputError, WarningCode, build_not_found_error
from models.domain.identity import ANONYMOUS_RATER_HASH, hash_rater
from models.domain.ids import generate_id
from models.domain.offloading import offload_call
from models.domain.text.normalization import hash_text, sanitize_text
from models.domain.validation.consent import enforce_content_consent
from models.domain.validation.submissions import (
    ValidatedSubmission,
    set_synthetic_output_hash,
    validate_partial,
)
from models.domain.validation.validator import InputValidator
from models.services.auth.authorization import (
    authorize,
    can_modify,
    find_accessible_record,
    require_can_modify,
)
from models.services.feedback.anchoring import (
    anchor_in_recorded_text,
    anchor_partial,
    get_anchor_warnings,
    get_submitted_span_key,
    hash_passage,
    reanchor_partials,
    to_submitted_partial,
)
from models.services.feedback.editor import FeedbackEditor
from models.services.feedback.log_matching import link_request_log
from models.services.feedback.lookup import get_rater_hashes, match_parent
from models.services.feedback.merging import apply_submission, fill_empty_fields, record_author
from models.services.feedback.redaction import redact_partial
from models.services.feedback.regeneration import RecordMatch
from models.services.feedback.repository import count_public_partials
from models.services.feedback.results import MutationResult
from models.services.feedback.service import validate_optional
from models.services.feedback.submission_editor import open_editor
from models.storage.table_gateway import PARTIALS
from models.storage.transaction import Transaction
from models.tables import Feedback, Partial, Project

_get_submitted_offsets = attrgetter("submitted_start", "submitted_end")


def submit_partial(
    tx: Transaction, principal: Principal, command: SubmitPartial, revised_output: str | None = None
) -> MutationResult:
    """Add or update a partial. `revised_output` corrects the whole answer, on the parent."""
    project = authorize(tx, principal, Permission.FEEDBACK_SUBMIT)
    validator = InputValidator(tx.limits)
    submission = validate_partial(validator, principal, command)
    correction = validator.clean_text(revised_output, "revised_output")
    editor = _open_parent_editor(tx, project, principal, command, submission, validator)
    if correction:
        _apply_correction(editor, principal, submission, validator, correction)

    submitted = _build_partial(editor, principal, submission, command)
    submitted_text = submission.texts.get("original_output")
    recorded_text, own_text = editor.load_recorded_output(), editor.text.original_output
    anchor_partial(submitted, submitted_text, own_text)
    (submitted,) = anchor_in_recorded_text([submitted], own_text, recorded_text)
    is_text_hidden = (
        not principal.has_permission(Permission.FEEDBACK_READ)
        and submission.attributes.get("output_hash") != editor.record.output_hash
    )
    existing = _find_duplicate_partial(editor, principal, submitted, is_text_hidden)
    if existing:
        require_can_modify(principal, existing, "focus_section")
        partial = _merge_partials(existing, submitted, is_text_hidden)
        _touch_partial(editor, principal, existing, partial)
    elif _has_reached_partial_limit(editor, principal):
        message = f"The parent has reached the limit of {tx.limits.max_partials:,} partials."
        raise InputError(ErrorCode.TOO_LARGE, message, "focus_section")
    else:
        partial = submitted
    editor.change_partial(existing, partial)
    # Before the first write, because anchoring can be offloaded.
    if not principal.has_permission(Permission.FEEDBACK_READ_ALL):
        partial, submitted = to_submitted_partial(partial), to_submitted_partial(submitted)
    if not principal.has_permission(Permission.FEEDBACK_READ):
        partial = _redact_anchor(partial, submitted, submitted_text, own_text)
        submitted = partial
    record = editor.save()

    validator.warnings += get_anchor_warnings(submitted)
    if editor.stored is None and record.is_placeholder:
        message = (
            f"Created placeholder parent feedback (ID: {record.id})"
            " for partial feedback association."
        )
        validator.add_warning(WarningCode.PLACEHOLDER_CREATED, message)
    submission.explanation = None  # It belongs to the partial, not to the redacted parent.
    return MutationResult(
        principal,
        project,
        record,
        validator.warnings,
        submission,
        partial,
        is_new_record=editor.stored is None,
    )


def update_partial(tx: Transaction, principal: Principal, update: UpdatePartial) -> MutationResult:
    """Update a partial. An omitted or blank field stays as it is, and None clears it."""
    validator = InputValidator(tx.limits)
    editor, existing = _open_partial_editor(tx, principal, update.id, update.parent_id)
    partial = PARTIALS.copy(existing)
    explanation = validate_optional(validator.clean_note, update.explanation, "explanation")
    if update.sentiment is not OMITTED:
        partial.sentiment = update.sentiment
    if explanation or update.explanation is None:
        partial.explanation = explanation
    _touch_partial(editor, principal, existing, partial)
    editor.change_partial(existing, partial)
    record = editor.save()
    if not principal.has_permission(Permission.FEEDBACK_READ_ALL):
        partial = to_submitted_partial(partial)
    if not principal.has_permission(Permission.FEEDBACK_READ):
        partial = redact_partial(partial)
        partial.explanation = explanation
    return MutationResult(principal, editor.project, record, validator.warnings, partial=partial)


def delete_partial(tx: Transaction, principal: Principal, partial_id: str) -> MutationResult:
    editor, partial = _open_partial_editor(tx, principal, partial_id, None)
    editor.change_partial(partial, None)
    return MutationResult(principal, editor.project, editor.save_or_delete(), [])


def _open_parent_editor(
    tx: Transaction,
    project: Project,
    principal: Principal,
    command: SubmitPartial,
    submission: ValidatedSubmission,
    validator: InputValidator,
) -> FeedbackEditor:
    explicit_parent = _find_explicit_parent(tx, principal, submission, validator)
    match = (
        RecordMatch(explicit_parent) if explicit_parent else match_parent(tx, principal, submission)
    )
    editor = open_editor(tx, project, principal, match, submission, validator)
    if (parent := match.record) and not can_modify(principal, parent):
        if parent.author == CredentialType.TOKEN:
            message = "The public key cannot add a partial to feedback written with a token."
            raise InputError(ErrorCode.CONFLICT, message, "parent_id")
        if explicit_parent is None:  # Only its id attaches a partial to an API key's record.
            submitted = _build_partial(editor, principal, submission, command)
            if existing := _find_duplicate_partial(editor, principal, submitted, True):
                require_can_modify(principal, existing, "focus_section")
            match = match_parent(tx, principal, submission, is_public_only=True)
            editor = open_editor(tx, project, principal, match, submission, validator)

    if match.record is None or principal.credential_type == CredentialType.TOKEN:
        record_author(editor, principal.credential_type, submission)
    enforce_content_consent(validator, submission, editor.record.surface, editor.record.has_consent)
    if explicit_parent is None:
        apply_submission(editor, submission, principal.credential_type, overwrite=False)
    elif principal.has_permission(Permission.FEEDBACK_EDIT) and can_modify(
        principal, explicit_parent
    ):
        fill_empty_fields(editor, submission, _get_other_rater_hashes(explicit_parent, submission))
    link_request_log(editor, submission, validator)
    return editor


def _get_other_rater_hashes(parent: Feedback, submission: ValidatedSubmission) -> list[int]:
    """Return the hashes of the submission's rater ids, unless the parent is that rater's."""
    creator = hash_rater(submission.attributes.get("creator_unique_id"), None)
    device = hash_rater(None, submission.attributes.get("fingerprint_id"))
    hashes = [rater_hash for rater_hash in (creator, device) if rater_hash != ANONYMOUS_RATER_HASH]
    return [] if parent.rater_hash in hashes else hashes


def _has_reached_partial_limit(editor: FeedbackEditor, principal: Principal) -> bool:
    """The public key's partials and all others count separately, so neither blocks the other."""
    record, limit = editor.record, editor.tx.limits.max_partials
    if record.partial_count < limit:
        return False
    public_count = count_public_partials(editor.tx, record)
    return (public_count if principal.is_public else record.partial_count - public_count) >= limit


def _find_explicit_parent(
    tx: Transaction,
    principal: Principal,
    submission: ValidatedSubmission,
    validator: InputValidator,
) -> Feedback | None:
    if submission.parent_id is None:
        return None
    parent = find_accessible_record(tx, principal, submission.parent_id)
    if parent is None:
        # REST clients recognize this warning by its exact text.
        message = (
            f"Invalid parent_feedback_hashid '{submission.parent_id}' - does not exist or does not"
            " belong to this client. Feedback saved without parent association."
        )
        validator.add_warning(WarningCode.INVALID_PARENT, message)
        set_synthetic_output_hash(submission)
    return parent


def _apply_correction(
    editor: FeedbackEditor,
    principal: Principal,
    submission: ValidatedSubmission,
    validator: InputValidator,
    correction: str,
) -> None:
    """Store the correction, unless the parent belongs to another rater or a stronger author."""
    record = editor.record
    record_rater_hash = hash_rater(record.creator_unique_id, record.fingerprint_id)
    has_rater_id = submission.attributes.keys() & {"creator_unique_id", "fingerprint_id"}
    is_own = not has_rater_id or record_rater_hash in get_rater_hashes(
        principal, submission.attributes
    )
    is_edit_by_id = submission.parent_id == record.id
    if is_edit_by_id and not principal.has_permission(Permission.FEEDBACK_EDIT):
        is_own = False
    if is_own and can_modify(principal, record):
        record_author(editor, principal.credential_type, submission)
        enforce_content_consent(validator, submission, record.surface, record.has_consent)
        record.has_consent = True
        editor.text.revised_output = submission.texts["revised_output"] = correction
    else:
        message = "The partial was saved, but not its correction: the parent is someone else's."
        validator.add_warning(WarningCode.CONTENT_DROPPED, message)


def _build_partial(
    editor: FeedbackEditor,
    principal: Principal,
    submission: ValidatedSubmission,
    command: SubmitPartial,
) -> Partial:
    partial = PARTIALS.new(
        project_id=editor.project.id,
        id=generate_id(),
        feedback_id=editor.record.id,
        created_at=submission.created_at,
        updated_at=submission.created_at,
        author=principal.credential_type,
        creator_unique_id=submission.attributes.get("creator_unique_id"),
        fingerprint_id=submission.attributes.get("fingerprint_id"),
        sentiment=submission.sentiment,
        explanation=submission.explanation,
        focus_section=submission.passage,
    )
    if focus_range := command.focus_range:
        partial.submitted_start, partial.submitted_end, partial.submitted_unit = (
            focus_range.start,
            focus_range.end,
            focus_range.unit,
        )
    return partial


def _find_duplicate_partial(
    editor: FeedbackEditor, principal: Principal, submitted: Partial, is_text_hidden: bool
) -> Partial | None:
    """Return the same rater's partial on the same span.

    If the parent's text is hidden from the principal, only the submitted passage and range are
    compared. Otherwise a merge would reveal that a guessed passage occurs in the text.
    """

    def is_same_rater(other: Partial) -> bool:
        if principal.claims:
            return principal.is_rater(other.creator_unique_id, other.fingerprint_id)
        if submitted.creator_unique_id and other.creator_unique_id:
            return submitted.creator_unique_id == other.creator_unique_id
        if submitted.fingerprint_id or other.fingerprint_id:
            return submitted.fingerprint_id == other.fingerprint_id
        return submitted.creator_unique_id == other.creator_unique_id

    if not is_text_hidden:
        return editor.find_partial_at(submitted, is_same_rater)
    passage, span_key = submitted.focus_section or "", get_submitted_span_key(submitted)
    passage_hash = submitted.passage_hash or offload_call(len(passage), hash_passage, passage)
    unanchored_hash = hash_text(span_key)
    for header in map(to_submitted_partial, editor.load_partial_headers(passage_hash=passage_hash)):
        if (
            is_same_rater(header)
            and _get_submitted_offsets(header) == _get_submitted_offsets(submitted)
            and (header.start_offset is not None or header.span_hash == unanchored_hash)
            and (other := PARTIALS.find(editor.tx, project_id=header.project_id, id=header.id))
            and get_submitted_span_key(other) == span_key
        ):
            return other
    return None


def _merge_partials(existing: Partial, submitted: Partial, is_text_hidden: bool) -> Partial:
    """Return `existing` with the submitted values. With hidden text it keeps its anchor."""
    partial = PARTIALS.copy(existing if is_text_hidden else submitted)
    for column in ("id", "created_at", "updated_at", "author"):
        setattr(partial, column, getattr(existing, column))
    for column in ("sentiment", "explanation", "creator_unique_id", "fingerprint_id"):
        setattr(partial, column, getattr(submitted, column) or getattr(existing, column))
    return partial


def _redact_anchor(
    partial: Partial, submitted: Partial, submitted_text: str | None, parent_text: str | None
) -> Partial:
    """Return a copy anchored only in the submitted text, so stored text cannot be probed."""
    redacted = (
        PARTIALS.copy(submitted)
        if submitted_text == parent_text
        else reanchor_partials([submitted], submitted_text)[0]
    )
    if submitted_text is None:
        redacted.anchor = None
    redacted.id, redacted.sentiment = partial.id, partial.sentiment
    redacted.created_at, redacted.updated_at = partial.created_at, partial.updated_at
    return redacted


def _touch_partial(
    editor: FeedbackEditor, principal: Principal, existing: Partial, partial: Partial
) -> None:
    if partial != existing:
        partial.updated_at = max(partial.updated_at, editor.timestamp)
        partial.author = get_strongest_author(partial.author, principal.credential_type)


def _open_partial_editor(
    tx: Transaction, principal: Principal, partial_id: str, parent_id: str | None
) -> tuple[FeedbackEditor, Partial]:
    project = authorize(tx, principal, Permission.FEEDBACK_EDIT)
    partial = PARTIALS.find(tx, project_id=project.id, id=sanitize_text(partial_id))
    if (
        partial is None
        or parent_id not in (None, partial.feedback_id)
        or not principal.is_rater(partial.creator_unique_id, partial.fingerprint_id)
        or not (parent := find_accessible_record(tx, principal, partial.feedback_id))
    ):
        raise build_not_found_error("partial", "id")
    require_can_modify(principal, partial, "id")
    return FeedbackEditor(tx, project, parent, timestamps.now()), partial
