"""Translates a selection of feedback into conditions on recorded answers."""

from dataclasses import replace

from sqlalchemy import ColumnElement, and_, or_, select

from models.domain.commands import FeedbackFilter, Scope
from models.services.search.scopes import resolve_scope
from models.storage.statements import Conditions
from models.storage.table_gateway import ANSWERS
from models.storage.transaction import Transaction
from models.tables import Project

# The other filters describe a rating or its rater.
_ANSWER_FILTERS = ("turn_id", "subject_id", "conversation_id", "trace_id")


def build_recipient_condition(project_id: int, creator: str) -> ColumnElement[bool]:
    """Select the answers given to this person, and their other versions that name nobody."""
    columns = ANSWERS.c
    turn_ids = select(columns.turn_id).filter_by(project_id=project_id, creator_unique_id=creator)
    return and_(
        columns.turn_id.in_(turn_ids.correlate(None)),
        or_(columns.creator_unique_id == creator, columns.creator_unique_id.is_(None)),
    )


def build_answer_conditions(
    tx: Transaction, project: Project, scope: Scope, feedback_filter: FeedbackFilter
) -> Conditions | None:
    """Return the conditions for a validated selection, or None if only feedback can match it."""
    other_filters = replace(feedback_filter, **dict.fromkeys(_ANSWER_FILTERS))
    resolved_scope = resolve_scope(tx, project, scope)
    if resolved_scope.creator_types is not None or other_filters != FeedbackFilter():
        return None
    start, end = resolved_scope.time_range
    return [
        *resolved_scope.build_dimension_conditions(ANSWERS),
        ANSWERS.c.created_at >= start,
        ANSWERS.c.created_at < end,
        *(
            ANSWERS.c[name] == value
            for name in _ANSWER_FILTERS
            if (value := getattr(feedback_filter, name)) is not None
        ),
    ]
