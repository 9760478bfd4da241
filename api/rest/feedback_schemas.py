"""The request bodies of /api/v2/llm_request_log_feedbacks, and their conversion to commands."""

from typing import Annotated, Any

from pydantic import BeforeValidator, model_validator

from api.rest.error_handling import METADATA_FIELD_NAMES, ErrorFormatter
from api.rest.request_parsing import IdField, MetadataField, RequestBody, build_enum_validator
from models.domain.commands import (
    OMITTED,
    Context,
    Omitted,
    SubmitFeedback,
    SubmitPartial,
    UpdateFeedback,
    UpdatePartial,
)
from models.domain.enums import CreatorType, Sentiment
from models.domain.text.anchoring import SubmittedRange
from models.domain.text.normalization import is_blank
from models.domain.validation.submissions import resolve_sentiment

ENVELOPE_KEY = "llm_request_log_feedback"
ERROR_FORMATTER = ErrorFormatter(
    {
        "original_output": "original_output",
        "revised_output": "revised_output",
        "turn_id": "turn_id",
        "request_log_id": "llm_request_log_id",
        "provider_unique_id": "llm_provider_unique_id",
        "client_unique_id": "client_unique_id",
        "workload_id": "workload_hashid",
        "creator_unique_id": "creator_unique_id",
        "fingerprint_id": "coolhand_fingerprint_id",
        "focus_section": "focus_section",
        "focus_range": "focus_range",
        "parent_id": "parent_feedback_hashid",
        "context.conversation_id": "conversation_id",
        "context.trace_id": "trace_id",
        **METADATA_FIELD_NAMES,
    }
)


class _OpinionFields(RequestBody):
    sentiment: Annotated[Sentiment | None, build_enum_validator(Sentiment)] = None
    like: bool | None = None
    explanation: str | None = None
    revised_output: str | None = None
    workload_hashid: IdField = None

    @model_validator(mode="before")
    @classmethod
    def _drop_blank_sentiment(cls, body: dict[str, Any]) -> dict[str, Any]:
        if isinstance(sentiment := body.get("sentiment"), str) and is_blank(sentiment):
            del body["sentiment"]
        return body

    @property
    def rating(self) -> Sentiment | Omitted | None:
        """Return the sentiment that `sentiment` and `like` specify.

        The widget sends `like: null` for its neutral button, but also with every `revised_output`.
        """
        if sentiment := resolve_sentiment(self.sentiment, self.like):
            return sentiment
        fields_set = self.model_fields_set
        if "like" in fields_set and "revised_output" not in fields_set:
            return Sentiment.NEUTRAL
        return None if "sentiment" in fields_set else OMITTED


class _FocusRange(RequestBody):
    start: int
    end: int


class CreateFeedbackBody(_OpinionFields):
    original_output: str | None = None
    turn_id: IdField = None
    llm_request_log_id: IdField = None
    llm_provider_unique_id: IdField = None
    client_unique_id: IdField = None
    creator_unique_id: IdField = None
    creator_type: Annotated[CreatorType | None, build_enum_validator(CreatorType)] = None
    coolhand_fingerprint_id: IdField = None
    collector: str | None = None
    conversation_id: IdField = None
    trace_id: IdField = None
    metadata: MetadataField = None
    focus_section: str | None = None
    focus_range: Annotated[
        _FocusRange | None, BeforeValidator(lambda value: None if value == {} else value)
    ] = None
    parent_feedback_hashid: IdField = None

    @property
    def is_partial(self) -> bool:
        """Return whether any passage field is set; the rating then applies to the passage only."""
        return bool(
            self.focus_range
            or _has_text(self.focus_section)
            or _has_text(self.parent_feedback_hashid)
        )

    def to_feedback_command(self) -> SubmitFeedback:
        return SubmitFeedback(revised_output=self.revised_output, **self._get_shared_fields())

    def to_partial_command(self) -> SubmitPartial:
        offsets = self.focus_range
        return SubmitPartial(
            focus_section=self.focus_section,
            focus_range=SubmittedRange(offsets.start, offsets.end, unit=None) if offsets else None,
            parent_id=self.parent_feedback_hashid,
            **self._get_shared_fields(),
        )

    def _get_shared_fields(self) -> dict[str, Any]:
        return {
            "sentiment": None if self.rating is OMITTED else self.rating,
            "explanation": self.explanation,
            "original_output": self.original_output,
            "turn_id": self.turn_id,
            "request_log_id": self.llm_request_log_id,
            "provider_unique_id": self.llm_provider_unique_id,
            "client_unique_id": self.client_unique_id,
            "workload_id": self.workload_hashid,
            "creator_unique_id": self.creator_unique_id,
            "creator_type": self.creator_type,
            "fingerprint_id": self.coolhand_fingerprint_id,
            "collector": self.collector,
            "context": self._build_context(),
        }

    def _build_context(self) -> Context | None:
        if not (self.conversation_id or self.trace_id or self.metadata):
            return None
        return Context(
            conversation_id=self.conversation_id, trace_id=self.trace_id, metadata=self.metadata
        )


class UpdateFeedbackBody(_OpinionFields):
    """A PATCH body. The widget also resends the rater, output and passage, which are ignored."""

    partial_id: IdField = None

    @property
    def is_partial(self) -> bool:
        return _has_text(self.partial_id)

    @property
    def has_correction(self) -> bool:
        return _has_text(self.revised_output)

    def to_feedback_command(self, record_id: str) -> UpdateFeedback:
        return UpdateFeedback(
            id=record_id,
            sentiment=self.rating,
            explanation=self.get_or_omitted("explanation"),
            revised_output=self.get_or_omitted("revised_output"),
            workload_id=self.get_or_omitted("workload_hashid"),
        )

    def to_partial_command(self, record_id: str) -> UpdatePartial:
        return UpdatePartial(
            id=self.partial_id or "",
            parent_id=record_id,
            sentiment=self.rating,
            explanation=self.get_or_omitted("explanation"),
        )


def _has_text(text: str | None) -> bool:
    return text is not None and not is_blank(text)
