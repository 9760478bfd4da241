"""Validates votes, feedback and partials, and applies a token's claims to them."""

from dataclasses import dataclass, field
from typing import Any, TypedDict, cast

from models.domain import timestamps
from models.domain.auth.permissions import Permission
from models.domain.auth.principal import Claims, Principal
from models.domain.commands import (
    OMITTED,
    BaseSubmission,
    Content,
    SubmitFeedback,
    SubmitOpinion,
    SubmitPartial,
    SubmitVote,
)
from models.domain.enums import CreatorType, Rating, Sentiment, Surface
from models.domain.errors import ErrorCode, FieldRef, InputError
from models.domain.identity import LOOKUP_COLUMNS
from models.domain.metadata import merge_metadata, parse_metadata
from models.domain.text.comparison import hash_visible_content
from models.domain.text.normalization import hash_content, hash_text
from models.domain.timestamps import Timestamp
from models.domain.validation.validator import InputValidator, drop_none_values, require_value

_SENTIMENTS = {Rating.UP: Sentiment.LIKE, Rating.DOWN: Sentiment.DISLIKE, None: None}
_INT32 = range(-(2**31), 2**31)


class RecordAttributes(TypedDict, total=False):
    """Feedback columns that identify the rater and the answer. A key is absent, never None.

    It also holds the other columns of Context, which code reads only by iterating.
    """

    turn_id: str
    submitted_log_id: str
    submitted_workload_id: str
    provider_unique_id: str
    client_unique_id: str
    output_hash: int
    visible_hash: int
    question_hash: int
    surface: Surface
    metadata_json: str
    creator_unique_id: str
    fingerprint_id: str
    creator_type: CreatorType
    collector: str


@dataclass(slots=True, kw_only=True)
class ValidatedSubmission:
    attributes: RecordAttributes
    texts: dict[str, str] = field(default_factory=dict)  # By FeedbackText column.
    has_consent: bool
    created_at: Timestamp
    sentiment: Sentiment | None = None
    explanation: str | None = None
    reasons: list[str] = field(default_factory=list)
    cast_at: Timestamp | None = None
    is_withdrawal: bool = False
    passage: str = ""
    parent_id: str | None = None

    def add_texts(self, **texts: str | None) -> None:
        """Add the texts that are not None, and the hashes of the answer and the question."""
        self.texts |= drop_none_values(texts)
        if output := texts.get("original_output"):
            self.attributes["output_hash"] = hash_content(output)
            self.attributes["visible_hash"] = hash_visible_content(output)
        if question := texts.get("question"):
            self.attributes["question_hash"] = hash_content(question)


def validate_vote(
    validator: InputValidator, principal: Principal, vote: SubmitVote
) -> ValidatedSubmission:
    submission = _validate_common_fields(validator, principal, vote, {})
    require_value(submission.attributes.get("turn_id"), "turn_id")
    if vote.rating is OMITTED:
        message = t"{FieldRef('rating')} is required. Send null to withdraw a vote."
        raise InputError(ErrorCode.REQUIRED, message, "rating")
    submission.sentiment = _SENTIMENTS[vote.rating]
    submission.is_withdrawal = vote.rating is None
    if vote.rating == Rating.DOWN:
        submission.reasons = validator.clean_identifiers(vote.reasons or [], "reasons")
        submission.explanation = validator.clean_note(vote.note, "note")
    add_content(validator, submission, vote.content)
    if vote.cast_at is not None:
        submission.cast_at = clamp_cast_at(vote.cast_at)
    return submission


def add_content(
    validator: InputValidator, submission: ValidatedSubmission, content: Content | None
) -> None:
    if content is not None:
        submission.add_texts(
            question=validator.clean_text(content.question, "content.question"),
            original_output=validator.clean_text(content.answer, "content.answer"),
            lookups=validator.clean_lookups(content.lookups, "content.lookups"),
        )


def clamp_cast_at(cast_at: Timestamp) -> Timestamp:
    """Replace a time over a day ahead with now, or it would make all later votes stale."""
    now = timestamps.now()
    return now if cast_at > now + timestamps.DAY else cast_at


def validate_feedback(
    validator: InputValidator, principal: Principal, feedback: SubmitFeedback
) -> ValidatedSubmission:
    submission = _validate_opinion(validator, principal, feedback)
    submission.add_texts(
        question=validator.clean_text(feedback.question, "question"),
        revised_output=validator.clean_text(feedback.revised_output, "revised_output"),
    )
    return submission


def validate_partial(
    validator: InputValidator, principal: Principal, partial: SubmitPartial
) -> ValidatedSubmission:
    submission = _validate_opinion(validator, principal, partial)
    passage = validator.clean_text(partial.focus_section, "focus_section")
    submission.passage = require_value(passage, "focus_section")
    submission.parent_id = validator.clean_identifier(partial.parent_id, "parent_id")
    if not (submission.parent_id or submission.attributes.keys() & {"turn_id", "output_hash"}):
        message = (
            t"A partial needs {FieldRef('original_output')}, {FieldRef('turn_id')}"
            t" or {FieldRef('parent_id')} to identify its answer."
        )
        raise InputError(ErrorCode.REQUIRED, message, "original_output")
    focus_range = partial.focus_range
    if focus_range and not (focus_range.start in _INT32 and focus_range.end in _INT32):
        message = t"{FieldRef('focus_range')} must hold 32-bit integers."
        raise InputError(ErrorCode.INVALID, message, "focus_range")
    return submission


def set_synthetic_output_hash(submission: ValidatedSubmission) -> None:
    """Identify the answer by the unknown `parent_id` if nothing else does, so retries match."""
    if submission.attributes.keys().isdisjoint(LOOKUP_COLUMNS):
        submission.attributes["output_hash"] = hash_text(f"\0{submission.parent_id}")


def resolve_created_at(
    validator: InputValidator, principal: Principal, created_at: Timestamp | None
) -> Timestamp:
    if created_at is None:
        return timestamps.now()
    if not principal.has_permission(Permission.FEEDBACK_SET_CREATED_AT):
        message = t"Only an API key may set {FieldRef('created_at')}."
        raise InputError(ErrorCode.INVALID, message, "created_at")
    return validator.validate_timestamp(created_at, "created_at")


def resolve_sentiment(sentiment: Sentiment | None, like: bool | None) -> Sentiment | None:
    """Return `sentiment`, or else the equivalent of the deprecated `like`."""
    if sentiment is not None or like is None:
        return sentiment
    return Sentiment.LIKE if like else Sentiment.DISLIKE


def _validate_opinion(
    validator: InputValidator, principal: Principal, opinion: SubmitOpinion
) -> ValidatedSubmission:
    clean = validator.clean_identifier
    attributes = {
        "submitted_log_id": clean(opinion.request_log_id, "request_log_id"),
        "provider_unique_id": clean(opinion.provider_unique_id, "provider_unique_id"),
        "client_unique_id": clean(opinion.client_unique_id, "client_unique_id"),
        "submitted_workload_id": clean(opinion.workload_id, "workload_id"),
        "creator_type": opinion.creator_type,
        "collector": clean(opinion.collector, "collector"),
    }
    submission = _validate_common_fields(validator, principal, opinion, attributes)
    submission.sentiment = resolve_sentiment(opinion.sentiment, opinion.like)
    submission.explanation = validator.clean_note(opinion.explanation, "explanation")
    submission.add_texts(
        original_output=validator.clean_text(opinion.original_output, "original_output")
    )
    return submission


def _validate_common_fields(
    validator: InputValidator,
    principal: Principal,
    command: BaseSubmission,
    extra_attributes: dict[str, Any],
) -> ValidatedSubmission:
    clean = validator.clean_identifier
    attributes = validator.clean_context(command.context) | drop_none_values(
        {
            "turn_id": clean(command.turn_id, "turn_id"),
            "creator_unique_id": clean(command.creator_unique_id, "creator_unique_id"),
            "fingerprint_id": clean(command.fingerprint_id, "fingerprint_id"),
            **extra_attributes,
        }
    )
    has_consent = command.include_content
    if principal.claims:
        _apply_claims(attributes, principal.claims)
        has_consent = principal.claims.include_content
    return ValidatedSubmission(
        attributes=cast(RecordAttributes, attributes),
        has_consent=has_consent,
        created_at=resolve_created_at(validator, principal, command.created_at),
    )


def _merge_claimed_metadata(submitted: str, claimed: str) -> str | None:
    """Add the submitted entries to a token's, and reject another value for one of its keys."""
    submitted_values = parse_metadata(submitted)
    for key, value in parse_metadata(claimed).items():
        if submitted_values.get(key, value) != value:
            path = "context.metadata"
            message = t"{FieldRef(path)} {key!r} differs from what the token was issued for."
            raise InputError(ErrorCode.CONFLICT, message, path)
    return merge_metadata(submitted, claimed)


def _apply_claims(attributes: dict[str, Any], claims: Claims) -> None:
    """Fill `attributes` from the claims, and reject any value that contradicts them."""
    claimed = claims.context | drop_none_values({"turn_id": claims.turn_id})
    if "metadata_json" in claimed and "metadata_json" in attributes:
        claimed["metadata_json"] = _merge_claimed_metadata(
            attributes.pop("metadata_json"), claimed["metadata_json"]
        )
    for column, value in (claimed | {"creator_unique_id": claims.creator_id}).items():
        if attributes.get(column, value) != value:
            path = f"context.{column}" if column in claims.context else column
            message = t"{FieldRef(path)} differs from what the token was issued for."
            raise InputError(ErrorCode.CONFLICT, message, path)
    attributes |= claimed
    if claims.creator_id:
        attributes["creator_unique_id"] = claims.creator_id
    else:
        attributes.pop("fingerprint_id", None)  # Such a token writes the turn's anonymous record.
