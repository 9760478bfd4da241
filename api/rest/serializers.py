"""Serializes records for /api/v2. Views are already redacted for their principal."""

from collections.abc import Sequence
from typing import Any

from api.rest.error_handling import ErrorFormatter
from models.domain import timestamps
from models.domain.auth.permissions import Permission
from models.domain.enums import Sentiment
from models.domain.errors import InputWarning
from models.domain.metadata import parse_metadata
from models.domain.timestamps import Timestamp
from models.services.feedback.anchoring import get_submitted_range
from models.services.feedback.views import FeedbackView
from models.storage.transaction import Transaction
from models.tables import Partial

type JsonObject = dict[str, Any]

_LIKE_BY_SENTIMENT: dict[Sentiment | None, bool] = {Sentiment.LIKE: True, Sentiment.DISLIKE: False}


def serialize_feedback_summary(tx: Transaction, view: FeedbackView) -> JsonObject:
    """Return a list item: the record without its outputs and partials."""
    rollup, workload = view.rollup, view.load_workload(tx)
    counts = rollup.partials
    return {
        "id": view.id,
        "client_id": _get_client_id(view),
        "workload_id": workload.id if workload else None,
        "llm_request_log_id": view.record.request_log_id,
        "llm_provider_unique_id": view.provider_unique_id,
        "client_unique_id": view.client_unique_id,
        "turn_id": view.turn_id,
        "conversation_id": view.record.conversation_id,
        "trace_id": view.record.trace_id,
        "metadata": parse_metadata(view.record.metadata_json),
        "creator_unique_id": view.creator_unique_id,
        "creator_type": view.creator_type.lower(),
        "coolhand_fingerprint_id": view.fingerprint_id,
        "collector": view.record.collector,
        **_serialize_opinion(view.sentiment, view.explanation),
        "partial_feedback_count": counts.total,
        "partial_positive_count": counts.positive,
        "partial_negative_count": counts.negative,
        "partial_sentiment_summary": {
            "total": counts.total,
            "positive": counts.positive,
            "negative": counts.negative,
            "neutral": counts.neutral,
        },
        "computed_sentiment_score": rollup.score,
        "computed_sentiment_updated_at": format_timestamp(rollup.score_updated_at),
        "created_at": format_timestamp(view.created_at),
        "updated_at": format_timestamp(view.updated_at),
    }


def serialize_feedback(tx: Transaction, view: FeedbackView) -> JsonObject:
    return serialize_feedback_with_texts(tx, view) | serialize_partials(tx, view)


def serialize_feedback_with_texts(tx: Transaction, view: FeedbackView) -> JsonObject:
    """Return the record with its outputs, and an empty list of partials."""
    return serialize_feedback_summary(tx, view) | {
        "original_output": view.load_text(tx, "original_output"),
        "revised_output": view.load_text(tx, "revised_output"),
        "feedback_partials": [],
    }


def serialize_partials(tx: Transaction, view: FeedbackView) -> JsonObject:
    partials = view.load_partials(tx) if view.record.partial_count else []
    return {"feedback_partials": [_serialize_partial(view, partial) for partial in partials]}


def serialize_highlight(partial: Partial) -> JsonObject:
    """Return the passage and its rating, with the submitted range that the widget redraws from."""
    submitted_range = get_submitted_range(partial)
    return {
        "focus_section": partial.focus_section,
        "focus_range": {"start": submitted_range.start, "end": submitted_range.end}
        if submitted_range
        else None,
        **_serialize_opinion(partial.sentiment, partial.explanation),
    }


def serialize_warnings(
    warnings: Sequence[InputWarning], formatter: ErrorFormatter
) -> list[JsonObject]:
    return [
        {
            "message": formatter.format_message(warning.template),
            "timestamp": format_timestamp(warning.timestamp),
            "code": warning.code,
        }
        for warning in warnings
    ]


def format_timestamp(timestamp: Timestamp | None) -> str | None:
    return None if timestamp is None else timestamps.to_iso(timestamp).replace("+00:00", "Z")


def format_enum(value: str | None) -> str | None:
    return value and value.lower()


def _serialize_partial(view: FeedbackView, partial: Partial) -> JsonObject:
    return {
        "id": partial.id,
        "llm_request_log_feedback_id": partial.feedback_id,
        "client_id": _get_client_id(view),
        **serialize_highlight(partial),
        "creator_unique_id": partial.creator_unique_id,
        "coolhand_fingerprint_id": partial.fingerprint_id,
        "created_at": format_timestamp(partial.created_at),
        "updated_at": format_timestamp(partial.updated_at),
    }


def _serialize_opinion(sentiment: Sentiment | None, explanation: str | None) -> JsonObject:
    return {
        "sentiment": format_enum(sentiment),
        "like": _LIKE_BY_SENTIMENT.get(sentiment),
        "explanation": explanation,
    }


def _get_client_id(view: FeedbackView) -> str | None:
    can_read = view.page.principal.has_permission(Permission.FEEDBACK_READ)
    return view.page.project.public_id if can_read else None
