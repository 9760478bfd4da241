"""The line types of an archive. Like models.domain.commands, they hold unvalidated input.

These names are the documented format: they stay the same when the tables change.
"""

from dataclasses import dataclass
from typing import NewType

from models.domain.commands import Content, Context
from models.domain.enums import Anchor, CreatorType, CredentialType, OffsetUnit, Sentiment
from models.domain.fields import get_field_specs, to_api_name
from models.domain.reasons import Reason
from models.domain.timestamps import Timestamp

VERSION = 2
READABLE_VERSIONS = range(1, VERSION + 1)  # Each version only adds optional fields.

Hash = NewType("Hash", int)

# The archive key of each column that another rater's partial can fill in.
CONTRIBUTED_FIELD_KEYS = (
    {
        "submitted_log_id": "citedRequestLogId",
        "submitted_workload_id": "citedWorkloadId",
    }
    | {
        column: to_api_name(column)
        for column in (
            "turn_id",
            "provider_unique_id",
            "client_unique_id",
            "output_hash",
            "original_output",
        )
    }
    | {spec.column: spec.api_name for spec in get_field_specs(Context)}
)


@dataclass(slots=True, kw_only=True)
class ArchivedProject:
    id: str
    name: str | None = None
    time_zone: str | None = None
    reasons: list[Reason] | None = None
    subject_url_template: str | None = None
    replay_url_template: str | None = None
    trace_url_template: str | None = None
    subject_url_label: str | None = None
    replay_url_label: str | None = None
    trace_url_label: str | None = None
    allow_public_writes: bool = True
    created_at: Timestamp | None = None


@dataclass(slots=True, kw_only=True)
class ArchivedKeyed:
    id: str
    key: str
    name: str | None = None
    created_at: Timestamp
    author: CredentialType = CredentialType.API_KEY


@dataclass(slots=True, kw_only=True)
class ArchivedWorkload(ArchivedKeyed):
    merged_into_id: str | None = None


@dataclass(slots=True, kw_only=True)
class ArchivedTemplate(ArchivedKeyed):
    workload_id: str | None = None


@dataclass(slots=True, kw_only=True)
class ArchivedLog:
    id: str
    template_id: str | None = None
    provider_unique_id: str | None = None
    provider_request_id: str | None = None
    client_unique_id: str | None = None
    output_hash: Hash | None = None
    visible_hash: Hash | None = None
    created_at: Timestamp
    author: CredentialType = CredentialType.API_KEY


@dataclass(slots=True, kw_only=True)
class ArchivedAnswer:
    id: str
    turn_id: str
    version: int = 1
    created_at: Timestamp
    content: Content | None = None
    output_hash: Hash | None = None
    visible_hash: Hash | None = None
    context: Context | None = None
    creator_unique_id: str | None = None
    provider_unique_id: str | None = None
    workload_id: str | None = None
    include_content: bool = False


@dataclass(slots=True, kw_only=True)
class ArchivedTombstone:
    turn_id: str
    rater_hash: Hash
    author: CredentialType
    cast_at: Timestamp


@dataclass(slots=True, kw_only=True)
class Range:
    start: int
    end: int
    unit: OffsetUnit | None = None


@dataclass(slots=True, kw_only=True)
class ArchivedOpinion:
    id: str
    created_at: Timestamp
    updated_at: Timestamp | None = None
    author: CredentialType = CredentialType.API_KEY
    sentiment: Sentiment | None = None
    explanation: str | None = None
    creator_unique_id: str | None = None
    fingerprint_id: str | None = None


@dataclass(slots=True, kw_only=True)
class ArchivedPartial(ArchivedOpinion):
    focus_section: str
    anchor: Anchor | None = None
    focus_range: Range | None = None  # In code points.
    submitted_range: Range | None = None


@dataclass(slots=True, kw_only=True)
class ArchivedContribution:
    field: str  # A value of CONTRIBUTED_FIELD_KEYS.
    rater_hashes: list[Hash]


@dataclass(slots=True, kw_only=True)
class ArchivedFeedback(ArchivedOpinion):
    turn_id: str | None = None
    answer_id: str | None = None
    rates_unrecorded_text: bool = False
    reasons: list[str] | None = None
    question: str | None = None
    original_output: str | None = None
    revised_output: str | None = None
    lookups: object = None
    question_hash: Hash | None = None
    output_hash: Hash | None = None
    visible_hash: Hash | None = None
    context: Context | None = None
    creator_type: CreatorType | None = None
    collector: str | None = None
    include_content: bool | None = None  # If None, it is derived as for API input.
    has_explicit_consent: bool = False
    has_public_content: bool = False
    contributed_fields: list[ArchivedContribution] | None = None
    cast_at: Timestamp | None = None
    provider_unique_id: str | None = None
    client_unique_id: str | None = None
    cited_request_log_id: str | None = None
    cited_workload_id: str | None = None
    request_log_id: str | None = None
    workload_id: str | None = None
    score: object = None  # Informational: a restored record's score is recomputed.
    score_updated_at: Timestamp | None = None
    score_pending: bool = False
    partials: list[ArchivedPartial] | None = None


Archived = (
    ArchivedProject
    | ArchivedWorkload
    | ArchivedTemplate
    | ArchivedLog
    | ArchivedAnswer
    | ArchivedTombstone
    | ArchivedFeedback
)
