"""The SQLModel tables. A change here needs a migration in models/migrations."""

from models.tables.aggregates import (
    AnswerAggregate,
    FeedbackAggregate,
    MetadataDictionaryEntry,
    PassageAggregate,
    PendingAnswerRollup,
    PendingRollup,
    RatedAnswer,
    RaterAggregate,
    ReasonAggregate,
)
from models.tables.answers import Answer, AnswerText
from models.tables.api_keys import ApiKey
from models.tables.feedback import Feedback, FeedbackText, Partial, VoteTombstone
from models.tables.imports import ImportedRow
from models.tables.projects import Project
from models.tables.search import PendingDocument, SearchDocument
from models.tables.tasks import MaintenanceTask
from models.tables.workloads import RequestLog, Template, Workload

__all__ = [
    "Answer",
    "AnswerAggregate",
    "AnswerText",
    "ApiKey",
    "Feedback",
    "FeedbackAggregate",
    "FeedbackText",
    "ImportedRow",
    "MaintenanceTask",
    "MetadataDictionaryEntry",
    "Partial",
    "PassageAggregate",
    "PendingAnswerRollup",
    "PendingDocument",
    "PendingRollup",
    "Project",
    "RatedAnswer",
    "RaterAggregate",
    "ReasonAggregate",
    "RequestLog",
    "SearchDocument",
    "Template",
    "VoteTombstone",
    "Workload",
]
