"""/api/feedback: votes as flat JSON, and the report on them."""

from enum import StrEnum
from typing import Annotated, Any

import orjson
from pydantic import ConfigDict, Field, create_model, model_validator
from pydantic.alias_generators import to_camel
from starlette.requests import Request
from starlette.responses import Response

from api.rest import request_parsing, serializers
from api.rest.error_handling import METADATA_FIELD_NAMES, ErrorFormatter, InvalidFieldsError
from api.rest.pagination import DEFAULT_PAGE_SIZE
from api.rest.request_parsing import (
    IdField,
    MetadataField,
    RequestBody,
    TimestampField,
    build_enum_validator,
)
from api.rest.serializers import JsonObject, format_enum
from api.server.backend import RequestContext
from api.server.json_io import build_json_response
from models.domain.auth.principal import Principal
from models.domain.commands import Content, Context, FeedbackFilter, SubmitVote
from models.domain.enums import Rating, Sentiment
from models.domain.errors import InputError
from models.domain.fields import FieldSpec, get_field_specs
from models.domain.metadata import MetadataEntry
from models.domain.text.normalization import is_blank
from models.services.feedback.views import FeedbackView
from models.services.feedback.votes import submit_vote
from models.services.reports.service import Group, Report
from models.services.search.listing import Listing
from models.storage.transaction import Transaction

_CONTEXT_SPECS = get_field_specs(Context)
_CONTEXT_API_NAMES = [spec.api_name for spec in _CONTEXT_SPECS]
ERROR_FORMATTER = ErrorFormatter(
    {f"context.{spec.name}": spec.api_name for spec in _CONTEXT_SPECS} | METADATA_FIELD_NAMES
)
_CLAIM_ID_FORMATTER = ErrorFormatter({"context.subject_id": "claimId"})

_SENTIMENTS_BY_RATING = {
    "down": [Sentiment.DISLIKE],
    "up": [Sentiment.LIKE],
    "all": [Sentiment.LIKE, Sentiment.DISLIKE],
}

_StringList = Annotated[list[str], Field(fail_fast=True)] | None


class _ContentBody(RequestBody):
    question: str | None = None
    answer: str | None = None
    lookups: Any = None


class _BaseVoteBody(RequestBody):
    """A vote body without the context fields that `_VoteBody` adds."""

    model_config = ConfigDict(alias_generator=to_camel)

    turn_id: IdField = None
    rating: Annotated[Rating | None, build_enum_validator(Rating, blank_is_null=False)] = None
    reasons: _StringList = None
    note: str | None = None
    creator_unique_id: IdField = None
    fingerprint_id: IdField = None
    content: _ContentBody | None = None
    include_content: bool | None = None
    cast_at: TimestampField = None

    claim_id: IdField = None  # An alias of `subject_id`.
    subject_id: IdField = None
    conversation_id: IdField = None
    trace_id: IdField = None

    @model_validator(mode="before")
    @classmethod
    def _flatten_context(cls, body: dict[str, Any]) -> dict[str, Any]:
        """Accept GraphQL's nested `context` too: ignoring its EMBED surface would store content."""
        nested = body.get("context")
        if not isinstance(nested, dict):
            return body
        return body | {
            name: nested.get(name) for name in _CONTEXT_API_NAMES if body.get(name) is None
        }

    @property
    def has_subject_id(self) -> bool:
        return not is_blank(self.subject_id or "")

    def to_command(self) -> SubmitVote:
        context = Context(**{spec.name: getattr(self, spec.name) for spec in _CONTEXT_SPECS})
        if not self.has_subject_id:
            context.subject_id = self.claim_id
        return SubmitVote(
            turn_id=self.turn_id,
            rating=self.get_or_omitted("rating"),
            reasons=self.reasons,
            note=self.note,
            creator_unique_id=self.creator_unique_id,
            fingerprint_id=self.fingerprint_id,
            context=context,
            content=Content(**dict(self.content)) if self.content else None,
            include_content=bool(self.include_content),
            cast_at=self.cast_at,
        )


def _is_enum(spec: FieldSpec) -> bool:
    return isinstance(spec.value_type, type) and issubclass(spec.value_type, StrEnum)


def _get_annotation(spec: FieldSpec) -> Any:
    if _is_enum(spec):
        return Annotated[Any, build_enum_validator(spec.value_type)]
    if spec.value_type == list[MetadataEntry]:
        return MetadataField
    return _StringList if spec.value_type == list[str] else spec.value_type | None


_CONTEXT_FIELDS: dict[str, Any] = {
    spec.name: (_get_annotation(spec), None)
    for spec in _CONTEXT_SPECS
    if spec.name not in _BaseVoteBody.model_fields
}
_VoteBody = create_model("VoteBody", __base__=_BaseVoteBody, **_CONTEXT_FIELDS)


async def create_vote(request: Request, request_context: RequestContext) -> Response:
    vote = await request_parsing.parse_body(request, request_context, _VoteBody)
    try:
        result = await request_context.write(submit_vote, vote.to_command())
    except InputError as error:
        if error.path == "context.subject_id" and not vote.has_subject_id:
            raise _CLAIM_ID_FORMATTER.build_fields_error(error) from None
        raise
    return build_json_response(
        {
            "id": result.id,
            "warnings": serializers.serialize_warnings(result.warnings, ERROR_FORMATTER),
        }
    )


async def show_report(request: Request, request_context: RequestContext) -> Response:
    sentiments = _SENTIMENTS_BY_RATING.get(request.query_params.get("rating") or "down")
    if sentiments is None:
        raise InvalidFieldsError(
            {"rating": [f"Input should be one of {', '.join(_SENTIMENTS_BY_RATING)}"]}
        )
    return build_json_response(await request_context.read(_read_report, sentiments))


def _read_report(tx: Transaction, principal: Principal, sentiments: list[Sentiment]) -> JsonObject:
    report = Report(tx, principal, None)
    listing = Listing(tx, principal, None, FeedbackFilter(sentiments=sentiments))
    read_recent = listing.prepare_page(None, min(DEFAULT_PAGE_SIZE, tx.limits.max_page_size))
    return {
        "byCapability": [*map(_serialize_group, report.by_capability)],
        "byPromptSet": [*map(_serialize_group, report.by_prompt_set)],
        "recent": [_serialize_vote(tx, view) for view in read_recent().views],
        "pending": report.pending,
    }


def _serialize_group(group: Group) -> JsonObject:
    return {
        "capability": group.capability,
        "promptFingerprint": group.prompt_fingerprint,
        "helpful": group.stats.helpful,
        "unhelpful": group.stats.unhelpful,
    }


def _serialize_context(context: Context) -> JsonObject:
    serialized = {}
    for spec in _CONTEXT_SPECS:
        value = getattr(context, spec.name)
        serialized[spec.api_name] = format_enum(value) if _is_enum(spec) else value
    return serialized | {"metadata": {entry.key: entry.value for entry in context.metadata or ()}}


def _serialize_vote(tx: Transaction, view: FeedbackView) -> JsonObject:
    """Return the record in the format of the request body."""
    context, lookups = view.context, view.load_text(tx, "lookups")
    return {
        "id": view.id,
        "turnId": view.turn_id,
        "rating": "up" if view.sentiment == Sentiment.LIKE else "down",
        "reasons": [reason.id for reason in view.reasons],
        "note": view.explanation,
        "creatorUniqueId": view.creator_unique_id,
        "fingerprintId": view.fingerprint_id,
        **_serialize_context(context),
        "claimId": context.subject_id,
        "content": {
            "question": view.load_text(tx, "question"),
            "answer": view.load_text(tx, "original_output"),
            "lookups": lookups and orjson.Fragment(lookups),
        },
        "createdAt": serializers.format_timestamp(view.created_at),
        "updatedAt": serializers.format_timestamp(view.updated_at),
    }
