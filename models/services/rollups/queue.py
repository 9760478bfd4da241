"""Enqueues rollups in the transaction of the write that makes them necessary.

A pending rollup stores the contribution that the aggregates still hold for its record. The worker
subtracts it and adds the current one, so late or duplicate job messages are harmless.
"""

from dataclasses import dataclass
from operator import attrgetter

from models.domain import timestamps
from models.domain.analytics.aggregates import CREATOR_TYPE, DIMENSIONS
from models.services.rollups.contributions import (
    compute_contributions,
    compute_record_counts,
    serialize_contribution,
)
from models.services.rollups.queue_repository import QUEUES
from models.services.tasks.repository import count_open_tasks
from models.storage.table_gateway import PENDING_ROLLUPS
from models.storage.transaction import Transaction
from models.tables import Feedback, Project

_get_key_values = attrgetter(
    *DIMENSIONS, CREATOR_TYPE, "reasons", "rater_hash", "metadata_json", "answer_id"
)


def affects_aggregates(before: Feedback, after: Feedback) -> bool:
    if _get_key_values(before) != _get_key_values(after):
        return True
    return compute_record_counts(before) != compute_record_counts(after)


def enqueue_rollup(
    tx: Transaction, project: Project, record_id: str, stored: Feedback | None
) -> None:
    """Enqueue a record before it or its partials are written. `stored` is None for a new one."""
    tx.notify_job("rollups")
    previous_contribution = None
    if stored is not None:
        if PENDING_ROLLUPS.find(tx, project_id=project.id, feedback_id=record_id):
            return
        (contribution,) = compute_contributions(tx, project, [stored])
        previous_contribution = serialize_contribution(contribution)
    PENDING_ROLLUPS.insert_deferred(
        tx, PENDING_ROLLUPS.new(project.id, record_id, timestamps.now(), previous_contribution)
    )


def count_pending_work(tx: Transaction, project_id: int) -> int:
    """Return the number of pending rollups and open tasks, which can enqueue more rollups."""
    rollup_count = sum(queue.count_pending(tx, project_id) for queue in QUEUES)
    return rollup_count + count_open_tasks(tx, project_id)


@dataclass(frozen=True, slots=True)
class Backlog:
    record_count: int
    lag_seconds: float


def get_backlog(tx: Transaction) -> Backlog:
    """Return the number of pending rollups in all projects, and the age of the oldest."""
    summaries, now = [queue.summarize_projects(tx) for queue in QUEUES], timestamps.now()
    lag = max([0, *(now - earliest for _, earliest in summaries if earliest is not None)])
    return Backlog(sum(count for count, _ in summaries), lag / timestamps.SECOND)
