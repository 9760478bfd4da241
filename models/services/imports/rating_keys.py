"""Identifies the rater and the answer of a row before the row is validated."""

from models.domain.commands import BaseSubmission, SubmitFeedback, SubmitVote
from models.domain.identity import hash_rater
from models.domain.text.normalization import is_blank, sanitize_text


def is_rating(item: object) -> bool:
    """Return whether the row sets or withdraws the rating of a whole answer."""
    if isinstance(item, SubmitFeedback):
        return item.sentiment is not None or item.like is not None
    return isinstance(item, SubmitVote)


def get_turn_and_rater(item: BaseSubmission) -> tuple[str | None, int]:
    rater_hash = hash_rater(
        _normalize_identifier(item.creator_unique_id), _normalize_identifier(item.fingerprint_id)
    )
    return _normalize_identifier(item.turn_id), rater_hash


def get_request_id(item: BaseSubmission) -> str | None:
    """Return the id that identifies the answer of a row without a turn_id."""
    return getattr(item, "request_log_id", None) or getattr(item, "provider_unique_id", None)


def compute_rating_key(item: BaseSubmission) -> int | None:
    """Hash the rater and the answer. The key is never persisted, so `hash` suffices."""
    turn_id, rater_hash = get_turn_and_rater(item)
    request_id = None if turn_id else get_request_id(item)
    return hash((turn_id, request_id, rater_hash)) if turn_id or request_id else None


def _normalize_identifier(value: str | None) -> str | None:
    return None if value is None or is_blank(value) else sanitize_text(value)
