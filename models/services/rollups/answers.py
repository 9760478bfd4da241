"""Enqueues and processes the rollups of recorded answers.

This queue works like that of feedback. Whether an answer is rated is read from `rated_answer`,
which feedback rollups maintain. They enqueue an answer before they change that.
"""

from collections.abc import Mapping, Sequence
from operator import attrgetter
from zoneinfo import ZoneInfo

import orjson

from models.domain import timestamps
from models.domain.analytics.aggregates import DIMENSIONS, AnswerContribution
from models.services.rollups.aggregates import AggregateDelta
from models.services.rollups.contributions import get_dimension_values, parse_group_key
from models.services.rollups.metadata_dictionary import MetadataDictionary
from models.services.rollups.queue_repository import ANSWER_QUEUE
from models.storage.table_gateway import ANSWERS, RATED_ANSWERS
from models.storage.transaction import Transaction
from models.tables import Answer, Project

ANSWER_BATCH_SIZE = 500
MAX_CHANGED_ROWS = 2000

_get_key_values = attrgetter(*DIMENSIONS, "created_at", "metadata_json")


def enqueue_answer_rollup(
    tx: Transaction, project: Project, before: Answer | None, after: Answer | None
) -> None:
    """Enqueue an answer if its insertion, update or deletion affects the aggregates."""
    if before is None:
        if after is not None:
            ANSWER_QUEUE.insert_if_absent(tx, project.id, after.id, None)
    elif after is None or _get_key_values(before) != _get_key_values(after):
        _enqueue_stored_answers(tx, project, [before])


def enqueue_rating_changes(tx: Transaction, project: Project, changes: Mapping[str, int]) -> None:
    """Enqueue the answers whose rating counts are about to change by these amounts."""
    if answer_ids := [answer_id for answer_id, change in changes.items() if change]:
        _enqueue_stored_answers(tx, project, ANSWERS.find_in(tx, project.id, "id", answer_ids))


def process_answer_batch(tx: Transaction, project: Project) -> bool:
    """Process one batch of the project's pending answers. Return True if more may remain."""
    rollups = ANSWER_QUEUE.list_newest(tx, project.id, ANSWER_BATCH_SIZE)
    if not rollups:
        return False
    answers = ANSWERS.find_in(tx, project.id, "id", [answer_id for answer_id, _ in rollups])
    contributions = compute_answer_contributions(tx, project, answers)
    delta = AggregateDelta(project.id, MetadataDictionary(tx, project.id, adds_entries=True))
    for answer_id, previous_contribution in rollups:
        if previous_contribution is not None:
            delta.add_answer(deserialize_answer_contribution(previous_contribution), sign=-1)
        if answer_id in contributions:
            delta.add_answer(contributions[answer_id])
        if delta.row_count >= MAX_CHANGED_ROWS:
            break
    delta.write_changes(tx)
    ANSWER_QUEUE.delete_newest(tx, project.id, min_id=answer_id)
    return answer_id != rollups[-1][0] or len(rollups) == ANSWER_BATCH_SIZE


def compute_answer_contributions(
    tx: Transaction, project: Project, answers: Sequence[Answer]
) -> dict[str, AnswerContribution]:
    """Return the contributions by answer id."""
    ratings = RATED_ANSWERS.find_in(tx, project.id, "answer_id", [answer.id for answer in answers])
    rated_ids = {rating.answer_id for rating in ratings}
    zone = ZoneInfo(project.time_zone)
    return {
        answer.id: AnswerContribution(
            (
                timestamps.to_day_ordinal(answer.created_at, zone),
                *get_dimension_values(answer),
                None,
            ),
            answer.metadata_json,
            answer.id in rated_ids,
        )
        for answer in answers
    }


def deserialize_answer_contribution(serialized: str) -> AnswerContribution:
    """Parse a stored contribution. Raise ValueError or TypeError if it is malformed."""
    group_key, metadata_json, is_rated = orjson.loads(serialized)
    return AnswerContribution(parse_group_key(group_key), metadata_json, is_rated)


def _enqueue_stored_answers(tx: Transaction, project: Project, answers: Sequence[Answer]) -> None:
    for answer_id, contribution in compute_answer_contributions(tx, project, answers).items():
        serialized = orjson.dumps(tuple(contribution)).decode()
        ANSWER_QUEUE.insert_if_absent(tx, project.id, answer_id, serialized)
