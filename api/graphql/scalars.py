"""The schema's scalars and enums."""

from datetime import date
from typing import Any

import strawberry
from strawberry.scalars import JSON

from models.domain import enums, errors, timestamps
from models.domain.auth.permissions import ApiKeyRole, Permission
from models.domain.dimensions import Dimension

SCALARS: dict[object, Any] = {
    timestamps.Timestamp: strawberry.scalar(
        name="DateTime",
        description="An ISO 8601 time, such as 2026-06-28T05:00:00Z. Without a zone it is UTC.",
        serialize=timestamps.to_iso,
        parse_value=timestamps.from_iso,
    ),
    date: strawberry.scalar(
        name="Date",
        description="An ISO 8601 date, such as 2026-06-28.",
        serialize=date.isoformat,
        parse_value=date.fromisoformat,
    ),
    JSON: strawberry.scalar(name="JSON", description="Any JSON value."),
}

_ENUM_DESCRIPTIONS: dict[Any, str] = {
    enums.Sentiment: "A rater's rating of an answer or a passage.",
    enums.Rating: "A thumb. UP is stored as LIKE, and DOWN as DISLIKE.",
    enums.Channel: "Whether the answer was typed or spoken.",
    enums.Surface: "Where the answer was shown: in your own app, or in a host's page.",
    enums.CreatorType: "Whether a person or a program gave the feedback.",
    enums.CredentialType: "The kind of credential that authenticated a request.",
    enums.OffsetUnit: "The unit of offsets. JavaScript uses UTF16, Python CODE_POINT.",
    enums.Anchor: (
        "How a passage was anchored. EXACT: at the submitted range or its only occurrence."
        " RELOCATED: at the occurrence nearest to an incorrect range."
        " AMBIGUOUS: it occurs several times and no range was submitted."
        " NOT_FOUND: it is not in the answer."
    ),
    enums.ScoreBand: "POSITIVE from 0.5, NEGATIVE below -0.1, MIXED between them.",
    Dimension: "A property by which a report can be grouped.",
    enums.Interval: "The bucket size of a series. Weeks start on Monday.",
    enums.Verdict: "The side with the significantly higher helpful rate, if there is one.",
    enums.ComparisonSide: "One of the two scopes of a comparison.",
    ApiKeyRole: (
        "ADMIN: everything. REVIEWER and VIEWER: read and export."
        " INGEST: submit, record and mint; its results are redacted."
    ),
    Permission: "An action that a role may perform.",
    errors.ErrorCode: "Why an input was rejected.",
    errors.WarningCode: "Why an accepted input produced a warning.",
}
for _enum, _description in _ENUM_DESCRIPTIONS.items():
    strawberry.enum(_enum, description=_description)
