"""Reads a record's texts, which are split between its own row and its recorded answer's.

The effective texts are those that readers with an API key see: a recorded answer's take precedence.
The submitted texts are those that the rater sent.
"""

import json
from collections.abc import Sequence
from functools import cache

from sqlalchemy import ColumnElement, case, func, literal_column, select

from models.storage.statements import Statement, in_json_array
from models.storage.table_gateway import ANSWER_TEXTS, FEEDBACK, TEXTS
from models.storage.transaction import Transaction
from models.tables import FeedbackText

# The bits of Feedback.shared_text_mask, for each column that a recorded answer has too.
SHARED_TEXT_BITS = {"question": 1, "original_output": 2, "lookups": 4}
_TEXT_COLUMNS = (*SHARED_TEXT_BITS, "revised_output")


def build_text_column(column: str, *, is_submitted: bool = False) -> ColumnElement[str]:
    """Return the effective or submitted FeedbackText column, for a query that selects FEEDBACK."""
    own_text = (
        select(TEXTS.c[column])
        .where(TEXTS.c.feedback_id == FEEDBACK.c.id, TEXTS.c.project_id == FEEDBACK.c.project_id)
        .correlate(FEEDBACK.table)
        .scalar_subquery()
    )
    if column not in SHARED_TEXT_BITS:
        return own_text
    recorded_text = (
        select(ANSWER_TEXTS.c[column])
        .where(
            ANSWER_TEXTS.c.answer_id == FEEDBACK.c.answer_id,
            ANSWER_TEXTS.c.project_id == FEEDBACK.c.project_id,
            ANSWER_TEXTS.c.text_hash == FEEDBACK.c.answer_text_hash,
        )
        .correlate(FEEDBACK.table)
        .scalar_subquery()
    )
    if not is_submitted:
        return func.coalesce(recorded_text, own_text)
    bit: ColumnElement[int] = literal_column(str(SHARED_TEXT_BITS[column]))
    is_shared = FEEDBACK.c.shared_text_mask.bitwise_and(bit) == bit
    return case((is_shared, recorded_text), else_=own_text)


def load_feedback_texts(
    tx: Transaction,
    project_id: int,
    record_ids: Sequence[str],
    columns: tuple[str, ...] = _TEXT_COLUMNS,
    *,
    is_submitted: bool = False,
) -> dict[str, FeedbackText]:
    """Return the effective or submitted texts by record id. Only `columns` are set."""
    parameters = {"project_id": project_id, "ids": json.dumps(record_ids)}
    rows = tx.fetch_prepared(_build_text_query(columns, is_submitted), parameters)
    return {
        record_id: TEXTS.new(project_id, record_id, **dict(zip(columns, values, strict=True)))
        for record_id, *values in rows
    }


@cache
def _build_text_query(columns: tuple[str, ...], is_submitted: bool) -> Statement:
    texts = (build_text_column(column, is_submitted=is_submitted) for column in columns)
    return Statement(
        select(FEEDBACK.c.id, *texts).where(
            *FEEDBACK.build_equalities("project_id"), in_json_array(FEEDBACK.c.id, "ids")
        )
    )
