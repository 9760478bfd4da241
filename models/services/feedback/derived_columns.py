"""Computes the feedback columns that follow from other values."""

from models.domain.enums import Sentiment
from models.domain.identity import compute_answer_id_mask, hash_rater
from models.domain.text.normalization import normalize_for_search
from models.tables import Feedback, FeedbackText


def set_derived_columns(record: Feedback, text: FeedbackText | None) -> None:
    """Set the columns that are computed from others. `text` may be None if it is unchanged."""
    if record.sentiment != Sentiment.DISLIKE:
        record.reasons = None
    if text is not None:
        record.has_correction = text.revised_output is not None
    record.is_placeholder = record.partial_count > 0 and not has_opinion(record)
    record.explanation_folded = record.explanation and normalize_for_search(record.explanation)
    record.answer_id_mask = compute_answer_id_mask(
        record.turn_id, record.submitted_log_id, record.provider_unique_id
    )
    record.rater_hash = hash_rater(record.creator_unique_id, record.fingerprint_id)
    if record.output_hash is None:
        record.visible_hash = None


def adjust_partial_counts(record: Feedback, sentiment: Sentiment | None, delta: int) -> None:
    record.partial_count += delta
    if sentiment == Sentiment.LIKE:
        record.partial_positive += delta
    elif sentiment == Sentiment.DISLIKE:
        record.partial_negative += delta
    elif sentiment == Sentiment.NEUTRAL:
        record.partial_neutral += delta


def has_opinion(record: Feedback) -> bool:
    return bool(record.sentiment or record.explanation or record.has_correction)
