"""Serializes a vote as one line of JSON, for StdoutBackend."""

import json
from collections.abc import Mapping
from typing import Any

from models.domain import timestamps
from models.domain.auth.principal import Principal
from models.domain.commands import SubmitVote
from models.domain.reasons import DEFAULT_REASONS, ReasonCatalog
from models.domain.stored_context import serialize_context
from models.domain.validation.consent import enforce_content_consent
from models.domain.validation.submissions import validate_vote
from models.domain.validation.validator import InputValidator, drop_none_values

_REASON_CATALOG = ReasonCatalog(DEFAULT_REASONS)


def serialize_vote(validator: InputValidator, principal: Principal, vote: SubmitVote) -> str:
    """Validate the vote and return its storable values as a VoteInput, for resubmission."""
    submission = validate_vote(validator, principal, vote)
    _REASON_CATALOG.require_active(submission.reasons)
    enforce_content_consent(validator, submission, stored_surface=None, stored_consent=False)

    attributes, texts = submission.attributes, submission.texts
    content = {
        "question": texts.get("question"),
        "answer": texts.get("original_output"),
        "lookups": _parse_optional_json(texts.get("lookups")),
    }
    cast_at = None if submission.cast_at is None else max(submission.cast_at, timestamps.EARLIEST)
    optional_fields = {
        "reasons": submission.reasons or None,
        "note": submission.explanation,
        "creatorUniqueId": attributes.get("creator_unique_id"),
        "fingerprintId": attributes.get("fingerprint_id"),
        "context": _serialize_context(attributes) or None,
        "content": drop_none_values(content) or None,
        "includeContent": submission.has_consent or None,
        "castAt": None if cast_at is None else timestamps.to_iso(cast_at),
        "createdAt": timestamps.to_iso(submission.created_at),
    }
    # ASCII output: some readers treat characters such as U+2028 as line breaks.
    line = {"turnId": attributes["turn_id"], "rating": vote.rating} | drop_none_values(
        optional_fields
    )
    return json.dumps(line, separators=(",", ":")) + "\n"


def _serialize_context(attributes: Mapping[str, Any]) -> dict[str, Any]:
    context = serialize_context(attributes)
    if metadata := context.get("metadata"):
        context["metadata"] = [{"key": key, "value": value} for key, value in metadata.items()]
    return context


def _parse_optional_json(text: str | None) -> Any:
    return None if text is None else json.loads(text)
