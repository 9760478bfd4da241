"""Finds the recorded answers that an erasure or a bulk deletion removes."""

from sqlalchemy import func, or_, select, union

from models.services.erasure.repository import build_after_condition, find_rows
from models.services.feedback.recorded_answers import list_answer_versions
from models.services.search.listing import Listing
from models.storage.statements import Conditions
from models.storage.table_gateway import ANSWERS, FEEDBACK
from models.storage.transaction import Transaction
from models.tables import Answer, Feedback


def find_answer_given_to(tx: Transaction, project_id: int, creator: str) -> Answer | None:
    """Return an answer to this person. A version that names nobody counts, and comes first."""
    for answer in find_rows(tx, ANSWERS, project_id, "creator_unique_id", creator, 1):
        versions = list_answer_versions(tx, project_id, answer.turn_id)
        return next((other for other in versions if other.creator_unique_id is None), answer)
    return None


def has_match_on_turn(tx: Transaction, listing: Listing, record: Feedback) -> bool:
    """Return whether the record's turn has a match, except the placeholders up to `record`."""
    query = select(FEEDBACK.c.id).where(
        *listing.build_conditions(),
        FEEDBACK.c.turn_id == record.turn_id,
        or_(
            ~FEEDBACK.c.is_placeholder,
            build_after_condition(FEEDBACK, (record.created_at, record.id)),
        ),
    )
    return bool(tx.query(query.limit(1)))


def count_selected_answers(
    tx: Transaction, project_id: int, listing: Listing, answer_conditions: Conditions | None
) -> int:
    """Count the answers on the turns of the listed records and of the matching answers."""
    turn_queries = [select(FEEDBACK.c.turn_id).where(*listing.build_conditions())]
    if answer_conditions is not None:
        turn_queries.append(select(ANSWERS.c.turn_id).where(*answer_conditions))
    turn_ids = union(*(query.correlate(None) for query in turn_queries))
    query = select(func.count()).where(
        ANSWERS.c.project_id == project_id, ANSWERS.c.turn_id.in_(turn_ids)
    )
    answer_count: int = tx.query(query)[0][0]
    return answer_count
