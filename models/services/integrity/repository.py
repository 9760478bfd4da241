"""SQL for the consistency check."""

import json
from collections.abc import Sequence

from sqlalchemy import select

from models.domain.enums import Sentiment
from models.storage.statements import Statement, in_json_array
from models.storage.table_gateway import PARTIALS
from models.storage.transaction import Transaction

_SELECT_PARTIAL_SENTIMENTS = Statement(
    select(PARTIALS.c.feedback_id, PARTIALS.c.sentiment).where(
        *PARTIALS.build_equalities("project_id"), in_json_array(PARTIALS.c.feedback_id, "ids")
    )
)


def list_partial_sentiments(
    tx: Transaction, project_id: int, feedback_ids: list[str]
) -> Sequence[tuple[str, Sentiment | None]]:
    """Return (feedback id, sentiment) for each partial of these records."""
    parameters = {"project_id": project_id, "ids": json.dumps(feedback_ids)}
    return tx.fetch_prepared(_SELECT_PARTIAL_SENTIMENTS, parameters)
