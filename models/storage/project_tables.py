"""Declares how the archive, erasure and an import's dry run treat each table of a project.

A new table needs an entry here. The tests of those features derive their checks from this list.
"""

from dataclasses import dataclass

from sqlmodel import SQLModel

from models import tables


@dataclass(frozen=True, slots=True)
class ProjectTable:
    model: type[SQLModel]
    is_archived: bool  # Restoring an archive reproduces every column.
    is_read_by_import: bool  # A dry run copies it.
    has_rater_data: bool  # It can hold a value that a rater submitted, which erasure must remove.


# Each table follows those that it references.
PROJECT_TABLES = (
    ProjectTable(tables.Workload, is_archived=True, is_read_by_import=True, has_rater_data=False),
    ProjectTable(tables.Template, is_archived=True, is_read_by_import=True, has_rater_data=False),
    *(
        ProjectTable(model, is_archived=True, is_read_by_import=True, has_rater_data=True)
        for model in (
            tables.RequestLog,
            tables.Answer,
            tables.AnswerText,
            tables.VoteTombstone,
            tables.Feedback,
            tables.FeedbackText,
            tables.Partial,
        )
    ),
    # Only hashes. They outlive an erasure, so that a reimport does not undo it.
    ProjectTable(
        tables.ImportedRow, is_archived=False, is_read_by_import=True, has_rater_data=False
    ),
    # An archive holds no credentials, and the command line needs none.
    ProjectTable(tables.ApiKey, is_archived=False, is_read_by_import=False, has_rater_data=False),
    # An open erasure task holds the rater's ids.
    ProjectTable(
        tables.MaintenanceTask, is_archived=False, is_read_by_import=False, has_rater_data=True
    ),
    # Derived from the records, and deleted in the transaction that changes one.
    ProjectTable(
        tables.SearchDocument, is_archived=False, is_read_by_import=False, has_rater_data=True
    ),
    ProjectTable(
        tables.PendingDocument, is_archived=False, is_read_by_import=False, has_rater_data=False
    ),
    # Derived from the records. They hold only hashes and generated ids.
    *(
        ProjectTable(model, is_archived=False, is_read_by_import=False, has_rater_data=False)
        for model in (tables.MetadataDictionaryEntry, tables.RatedAnswer)
    ),
    # Derived from the records. They hold dimension values until the rollups are processed.
    *(
        ProjectTable(model, is_archived=False, is_read_by_import=False, has_rater_data=True)
        for model in (
            tables.PendingRollup,
            tables.FeedbackAggregate,
            tables.ReasonAggregate,
            tables.RaterAggregate,
            tables.PendingAnswerRollup,
            tables.AnswerAggregate,
            tables.PassageAggregate,
        )
    ),
)
