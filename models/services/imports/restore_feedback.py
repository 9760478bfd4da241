"""Restores an archived record with its partials. Derived values are recomputed."""

import reprlib

from models.domain.auth.permissions import Permission
from models.domain.commands import SubmitFeedback
from models.domain.enums import Anchor, CredentialType, OffsetUnit
from models.domain.errors import ErrorCode, FieldRef, InputError, WarningCode, build_too_large_error
from models.domain.identity import hash_rater
from models.domain.reasons import ReasonCatalog, pack_reasons
from models.domain.text.anchoring import SubmittedRange, anchor_passage
from models.domain.timestamps import Timestamp
from models.domain.validation.consent import enforce_content_consent
from models.domain.validation.submissions import (
    ValidatedSubmission,
    clamp_cast_at,
    validate_feedback,
)
from models.domain.validation.validator import InputValidator, require_value
from models.services.auth.authorization import authorize
from models.services.feedback.anchoring import anchor_partial, set_span
from models.services.feedback.contributions import Contributions, set_contributions
from models.services.feedback.editor import FeedbackEditor
from models.services.feedback.log_matching import match_request_log
from models.services.feedback.recorded_answers import find_version_by_id, list_answer_versions
from models.services.feedback.repository import find_record_ids_on_turn, has_any_partial
from models.services.imports.archive_schema import (
    CONTRIBUTED_FIELD_KEYS,
    ArchivedFeedback,
    ArchivedOpinion,
    ArchivedPartial,
)
from models.services.imports.idempotency_keys import build_feedback_key, build_tombstone_key
from models.services.imports.restore import Restorer, validate_archived_id
from models.services.workloads.repository import WorkloadCache
from models.storage.table_gateway import (
    FEEDBACK,
    LOGS,
    PARTIALS,
    TEXTS,
    TOMBSTONES,
)
from models.storage.transaction import Transaction
from models.tables import Feedback, Partial, Project

_CONTRIBUTED_COLUMNS = {key: column for column, key in CONTRIBUTED_FIELD_KEYS.items()}
_MAX_RATER_HASHES = 2  # Of a creator id and a fingerprint.


def restore_feedback(
    restorer: Restorer, tx: Transaction, validator: InputValidator, archived: ArchivedFeedback
) -> bool:
    """Insert a record whose id is new. Return False if its rater has withdrawn it since."""
    project = authorize(tx, restorer.principal, Permission.FEEDBACK_IMPORT)
    record_id = validate_archived_id(validator, archived.id, "id")
    submission = _validate_submission(restorer, validator, archived)
    record = _build_record(project, validator, archived, submission)
    set_contributions(record, _validate_contributions(archived))
    record.workload_id = restorer.get_local_id(archived.workload_id)
    text = TEXTS.new(project_id=project.id, feedback_id=record_id, **submission.texts)
    partials = _build_partials(tx, validator, record, archived.partials or [], text.original_output)
    has_opinion = record.sentiment or record.explanation or text.revised_output
    record.is_placeholder = bool(partials) and not has_opinion
    if not _can_restore(tx, restorer, record):
        return False
    _restore_links(
        tx, record, validator.clean_identifier(archived.request_log_id, "request_log_id")
    )
    versions = list_answer_versions(tx, project.id, record.turn_id)
    answer = find_version_by_id(versions, archived.answer_id)
    record.answer_id = answer.id if answer else None
    # Choosing again could give another result, because the rater's other records may be absent.
    keep_answer = answer is not None or archived.rates_unrecorded_text
    editor = FeedbackEditor(tx, project, None, record.updated_at)
    editor.restore(record, text, partials, keep_answer=keep_answer)
    return True


def _validate_submission(
    restorer: Restorer, validator: InputValidator, archived: ArchivedFeedback
) -> ValidatedSubmission:
    submitted = SubmitFeedback(
        turn_id=archived.turn_id,
        creator_unique_id=archived.creator_unique_id,
        fingerprint_id=archived.fingerprint_id,
        context=archived.context,
        include_content=bool(archived.include_content),
        created_at=archived.created_at,
        sentiment=archived.sentiment,
        explanation=archived.explanation,
        original_output=archived.original_output,
        revised_output=archived.revised_output,
        question=archived.question,
        request_log_id=archived.cited_request_log_id,
        provider_unique_id=archived.provider_unique_id,
        client_unique_id=archived.client_unique_id,
        workload_id=restorer.get_local_id(archived.cited_workload_id),
        creator_type=archived.creator_type,
        collector=archived.collector,
    )
    submission = validate_feedback(validator, restorer.principal, submitted)
    submission.add_texts(lookups=validator.clean_lookups(archived.lookups, "lookups"))
    # A stored record can have partials without consent: the public key's consent is not kept.
    if archived.partials and archived.include_content is None:
        submission.passage = archived.partials[0].focus_section
    enforce_content_consent(validator, submission, None, False)
    # An archive has the hash of a text only where the text itself was dropped.
    if archived.output_hash is not None:
        submission.attributes.setdefault("output_hash", archived.output_hash)
    if archived.visible_hash is not None:
        submission.attributes.setdefault("visible_hash", archived.visible_hash)
    if archived.question_hash is not None:
        submission.attributes.setdefault("question_hash", archived.question_hash)
    return submission


def _build_record(
    project: Project,
    validator: InputValidator,
    archived: ArchivedFeedback,
    submission: ValidatedSubmission,
) -> Feedback:
    reasons = validator.clean_identifiers(archived.reasons or [], "reasons")
    if reasons:
        catalog = ReasonCatalog.from_json(project.reasons)
        catalog.require_active(reasons, previous_ids=[reason.id for reason in catalog.all_reasons])
    cast_at, scored_at = archived.cast_at, archived.score_updated_at
    has_consent = archived.include_content
    if has_consent is None:
        has_consent = bool(submission.texts or submission.passage)
    return FEEDBACK.new(
        **submission.attributes,
        project_id=project.id,
        id=archived.id,
        created_at=submission.created_at,
        updated_at=_validate_updated_at(validator, archived, "updated_at"),
        author=archived.author,
        sentiment=submission.sentiment,
        reasons=pack_reasons(reasons),
        explanation=submission.explanation,
        has_consent=has_consent,
        has_explicit_consent=archived.has_explicit_consent,
        has_public_content=archived.has_public_content,
        cast_at=cast_at and clamp_cast_at(cast_at),
        score_updated_at=scored_at and validator.validate_timestamp(scored_at, "score_updated_at"),
        score_pending=archived.score_pending,
    )


def _validate_contributions(archived: ArchivedFeedback) -> Contributions:
    contributions: Contributions = {}
    for contribution in archived.contributed_fields or []:
        if contribution.field not in _CONTRIBUTED_COLUMNS:
            message = (
                f"contributedFields.field must be one of {', '.join(_CONTRIBUTED_COLUMNS)},"
                f" got {reprlib.repr(contribution.field)}."
            )
            raise InputError(ErrorCode.INVALID, message)
        if len(contribution.rater_hashes) > _MAX_RATER_HASHES:
            path = "contributed_fields.rater_hashes"
            raise build_too_large_error(path, _MAX_RATER_HASHES, "hashes")
        contributions[_CONTRIBUTED_COLUMNS[contribution.field]] = [*contribution.rater_hashes]
    return contributions


def _build_partials(
    tx: Transaction,
    validator: InputValidator,
    record: Feedback,
    archived: list[ArchivedPartial],
    output: str | None,
) -> list[Partial]:
    public_count = sum(partial.author == CredentialType.PUBLIC_KEY for partial in archived)
    if max(public_count, len(archived) - public_count) > tx.limits.max_partials:
        raise build_too_large_error("partials", tx.limits.max_partials, "partials")
    partials = [_build_partial(validator, record, partial, output) for partial in archived]
    ids = [partial.id for partial in partials]
    if len(set(ids)) < len(ids) or has_any_partial(tx, record.project_id, ids):
        raise InputError(ErrorCode.CONFLICT, "partials.id is in use by another partial.")
    return partials


def _build_partial(
    validator: InputValidator, record: Feedback, archived: ArchivedPartial, output: str | None
) -> Partial:
    path = "partials.focus_section"
    passage = require_value(validator.clean_text(archived.focus_section, path), path)
    partial = PARTIALS.new(
        project_id=record.project_id,
        id=validate_archived_id(validator, archived.id, "partials.id"),
        feedback_id=record.id,
        created_at=validator.validate_timestamp(archived.created_at, "partials.created_at"),
        updated_at=_validate_updated_at(validator, archived, "partials.updated_at"),
        author=archived.author,
        creator_unique_id=validator.clean_identifier(
            archived.creator_unique_id, "partials.creator_unique_id"
        ),
        fingerprint_id=validator.clean_identifier(
            archived.fingerprint_id, "partials.fingerprint_id"
        ),
        sentiment=archived.sentiment,
        explanation=validator.clean_note(archived.explanation, "partials.explanation"),
        focus_section=passage,
    )
    if submitted := archived.submitted_range:
        partial.submitted_start, partial.submitted_end, partial.submitted_unit = (
            submitted.start,
            submitted.end,
            submitted.unit,
        )
    if (archived_range := archived.focus_range) is None:
        anchor_partial(partial, None, output)
        return partial
    submitted_range = SubmittedRange(
        archived_range.start, archived_range.end, archived_range.unit or OffsetUnit.CODE_POINT
    )
    result = anchor_passage(passage, submitted_range, None, output)
    partial.anchor = result.anchor
    if result.span != (archived_range.start, archived_range.end):
        code = WarningCode.RANGE_CORRECTED if result.span else WarningCode.SECTION_NOT_FOUND
        validator.add_warning(
            code, t"A partial's {FieldRef('focus_range')} does not hold its passage."
        )
    elif archived.anchor in (Anchor.EXACT, Anchor.RELOCATED):
        partial.anchor = archived.anchor
    set_span(partial, result.span, output)
    return partial


def _validate_updated_at(
    validator: InputValidator, archived: ArchivedOpinion, path: str
) -> Timestamp:
    return validator.validate_timestamp(
        max(archived.updated_at or archived.created_at, archived.created_at), path
    )


def _can_restore(tx: Transaction, restorer: Restorer, record: Feedback) -> bool:
    """Return False if the vote was withdrawn later; raise if the rater has a record on the turn.

    Imported records and tombstones are ignored, because an archive is consistent with itself.
    """
    if record.turn_id is None:
        return True
    project_id, turn_id = record.project_id, record.turn_id
    rater_hash = hash_rater(record.creator_unique_id, record.fingerprint_id)
    for other_id in find_record_ids_on_turn(tx, project_id, turn_id, rater_hash):
        if restorer.was_imported(tx, build_feedback_key(other_id)):
            continue
        (other,) = FEEDBACK.find_all(tx, project_id=project_id, id=other_id)
        if not (_can_coexist(record, other) or _can_coexist(other, record)):
            message = f"The rater has a record on this turn already, which is kept: {other_id}."
            raise InputError(ErrorCode.CONFLICT, message, "turn_id")
    return record.cast_at is None or all(
        tombstone.cast_at <= record.cast_at
        # Anyone could have sent a public-key cast_at to block the restore.
        or (
            tombstone.author == CredentialType.PUBLIC_KEY
            and record.author != CredentialType.PUBLIC_KEY
        )
        or restorer.was_imported(
            tx, build_tombstone_key(tombstone.turn_id, tombstone.rater_hash, tombstone.cast_at)
        )
        for tombstone in TOMBSTONES.find_all(
            tx, project_id=project_id, turn_id=turn_id, rater_hash=rater_hash
        )
    )


def _can_coexist(placeholder: Feedback, other: Feedback) -> bool:
    """Return whether `placeholder` holds public-key partials beside an API key's record."""
    authors = (placeholder.author, other.author)
    return placeholder.is_placeholder and authors == (
        CredentialType.PUBLIC_KEY,
        CredentialType.API_KEY,
    )


def _restore_links(tx: Transaction, record: Feedback, log_id: str | None) -> None:
    """Keep the archived log and workload if the project has them, or else rematch."""
    record.request_log_id = log_id
    workloads = WorkloadCache.for_project(tx, record.project_id)
    if (log_id and not LOGS.find(tx, project_id=record.project_id, id=log_id)) or (
        record.workload_id is not None and not workloads.resolve(record.workload_id)
    ):
        match_request_log(tx, record)
