"""The unvalidated inputs of the service functions. Every transport builds these.

Field names are hashed into import keys and define archive keys, token claims and /export
parameters, so renaming one breaks stored data.
"""

from dataclasses import dataclass
from datetime import date
from enum import Enum
from typing import Final

from models.domain.auth.permissions import ApiKeyRole
from models.domain.dimensions import Dimension, DimensionValues
from models.domain.enums import CreatorType, CredentialType, Rating, ScoreBand, Sentiment
from models.domain.fields import declare_field
from models.domain.metadata import MetadataEntry
from models.domain.reasons import Reason
from models.domain.text.anchoring import SubmittedRange
from models.domain.timestamps import Timestamp


class Omitted(Enum):
    """The sentinel for an omitted field, where null has a different meaning."""

    OMITTED = "OMITTED"


OMITTED: Final = Omitted.OMITTED


@dataclass(slots=True, kw_only=True)
class Context(DimensionValues):
    subject_id: str | None = declare_field(
        "What the answer was about: a claim, a ticket, a document."
    )
    overridden_prompt_ids: list[str] | None = declare_field(
        "The prompts that differed from the default."
    )
    conversation_id: str | None = declare_field("The conversation that the answer belongs to.")
    trace_id: str | None = declare_field("The answer's trace in your tracing system.")
    metadata: list[MetadataEntry] | None = declare_field(
        "Your own keys and values, such as a plan or an experiment arm. Writes merge by key.",
        column="metadata_json",
    )


@dataclass(slots=True, kw_only=True)
class Content:
    question: str | None = None
    answer: str | None = None
    lookups: object = None


@dataclass(slots=True, kw_only=True)
class BaseSubmission:
    """The rater and answer fields that every submission shares."""

    turn_id: str | None = None
    creator_unique_id: str | None = None
    fingerprint_id: str | None = None
    context: Context | None = None
    include_content: bool = False
    created_at: Timestamp | None = None


@dataclass(slots=True, kw_only=True)
class SubmitVote(BaseSubmission):
    rating: Rating | Omitted | None = OMITTED
    reasons: list[str] | None = None
    note: str | None = None
    content: Content | None = None
    cast_at: Timestamp | None = None


@dataclass(slots=True, kw_only=True)
class SubmitOpinion(BaseSubmission):
    """The fields that feedback and partial submissions share."""

    sentiment: Sentiment | None = None
    like: bool | None = None
    explanation: str | None = None
    original_output: str | None = None
    request_log_id: str | None = None
    provider_unique_id: str | None = None
    client_unique_id: str | None = None
    workload_id: str | None = None
    creator_type: CreatorType | None = None
    collector: str | None = None


@dataclass(slots=True, kw_only=True)
class SubmitFeedback(SubmitOpinion):
    revised_output: str | None = None
    question: str | None = None


@dataclass(slots=True, kw_only=True)
class SubmitPartial(SubmitOpinion):
    focus_section: str | None = None
    focus_range: SubmittedRange | None = None
    parent_id: str | None = None


@dataclass(slots=True, kw_only=True)
class RecordRequestLog:
    output: str | None = None
    provider_unique_id: str | None = None
    provider_request_id: str | None = None
    client_unique_id: str | None = None
    template_id: str | None = None
    template_key: str | None = None
    template_name: str | None = None
    workload_id: str | None = None
    workload_key: str | None = None
    workload_name: str | None = None
    created_at: Timestamp | None = None


@dataclass(slots=True, kw_only=True)
class RecordAnswer:
    turn_id: str | None = None
    content: Content | None = None
    context: Context | None = None
    creator_unique_id: str | None = None  # Who asked.
    provider_unique_id: str | None = None
    workload_key: str | None = None
    include_content: bool = False
    created_at: Timestamp | None = None


Submission = SubmitFeedback | SubmitPartial | SubmitVote | RecordRequestLog | RecordAnswer


@dataclass(slots=True, kw_only=True)
class UpdateOpinion:
    id: str
    sentiment: Sentiment | Omitted | None = OMITTED
    explanation: str | Omitted | None = OMITTED


@dataclass(slots=True, kw_only=True)
class UpdateFeedback(UpdateOpinion):
    revised_output: str | Omitted | None = OMITTED
    workload_id: str | Omitted | None = OMITTED


@dataclass(slots=True, kw_only=True)
class UpdatePartial(UpdateOpinion):
    parent_id: str | None = None  # If set, the partial must belong to this record.


@dataclass(slots=True, kw_only=True)
class PromptVersion:
    id: str
    version: str


@dataclass(slots=True, kw_only=True)
class MintTurn:
    creator_unique_id: str | None = None
    context: Context | None = None
    prompts: list[PromptVersion] | None = None
    include_content: bool = False
    expires_in_seconds: int


@dataclass(slots=True, kw_only=True)
class CreateApiKey:
    name: str
    role: ApiKeyRole
    expires_at: Timestamp | None = None


@dataclass(slots=True, kw_only=True)
class UpdateProject:
    name: str | Omitted | None = OMITTED
    time_zone: str | Omitted | None = OMITTED
    reasons: list[Reason] | Omitted | None = OMITTED
    subject_url_template: str | Omitted | None = OMITTED
    replay_url_template: str | Omitted | None = OMITTED
    trace_url_template: str | Omitted | None = OMITTED
    subject_url_label: str | Omitted | None = OMITTED
    replay_url_label: str | Omitted | None = OMITTED
    trace_url_label: str | Omitted | None = OMITTED
    allow_public_writes: bool | Omitted | None = OMITTED


@dataclass(slots=True, kw_only=True)
class Scope(DimensionValues):
    from_: date | None = declare_field("The first day, in the project's time zone.")
    to: date | None = declare_field("The last day, inclusive.")
    since: Timestamp | None = declare_field("Created at or after this time.")
    until: Timestamp | None = declare_field("Created before this time.")
    workload_id: str | None = declare_field("This workload, with those merged into it.")
    creator_types: list[CreatorType] | None = declare_field(
        "Any of these rater types. By default, statistics and training exports omit AGENT."
    )
    missing: list[Dimension] | None = declare_field("Without a value for these dimensions.")
    missing_metadata: list[str] | None = declare_field("Without these metadata keys.")
    metadata: list[MetadataEntry] | None = declare_field(
        "All of these metadata entries.", column="metadata_json"
    )


@dataclass(slots=True, kw_only=True)
class FeedbackFilter:
    sentiments: list[Sentiment] | None = declare_field("Any of these sentiments.")
    reason: str | None = declare_field("The id of a reason that was given.")
    band: ScoreBand | None = declare_field("The band of the stored score.")
    turn_id: str | None = declare_field("This turn.")
    subject_id: str | None = declare_field("This subject.")
    conversation_id: str | None = declare_field("This conversation.")
    trace_id: str | None = declare_field("This trace.")
    creator_unique_id: str | None = declare_field("This rater.")
    fingerprint_id: str | None = declare_field("This device.")
    credential_types: list[CredentialType] | None = declare_field(
        "Any of these as the strongest credential that wrote the record."
    )
    disagrees_with_judge: str | None = declare_field(
        "The votes of the AGENT rater with this id that are opposite to the majority of people."
    )
    has_partials: bool | None = declare_field("With, or without, highlighted passages.")
    search: str | None = declare_field(
        "Text in a note, a highlighted passage or the question, ignoring case, accents and quote"
        " style."
    )
    explanation: str | None = declare_field("Text in the note, ignoring case.", is_public=False)
    has_request_log: bool | None = declare_field("With, or without, a log.", is_public=False)
    created_from: Timestamp | None = declare_field("Created at or after.", is_public=False)
    created_to: Timestamp | None = declare_field("Created at or before.", is_public=False)
