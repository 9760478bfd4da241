"""Processes pending rollups: stores the records' scores and updates the aggregates."""

from collections.abc import Iterable, Sequence

from models.domain import timestamps
from models.domain.analytics import scoring
from models.domain.reasons import unpack_reasons
from models.services.auth.authorization import load_project
from models.services.rollups import repository
from models.services.rollups.aggregates import AggregateDelta
from models.services.rollups.answers import enqueue_rating_changes, process_answer_batch
from models.services.rollups.contributions import compute_contributions, deserialize_contribution
from models.services.rollups.metadata_dictionary import MetadataDictionary
from models.services.rollups.queue_repository import FEEDBACK_QUEUE, list_pending_project_ids
from models.services.rollups.rebuild import find_open_rebuild
from models.services.tasks.task import is_step_budget_spent, start_task
from models.storage.table_gateway import FEEDBACK
from models.storage.transaction import Transaction
from models.tables import Feedback, Project

# A batch blocks the project's other writers, so it must stay short.
ROLLUP_BATCH_SIZE = 500
MAX_DETAILS = 2000
MAX_CHANGED_ROWS = 3000

type _Batch = Sequence[tuple[str, str | None]]  # Record ids and previous contributions.


def list_projects_with_pending_rollups(tx: Transaction) -> list[int]:
    return list_pending_project_ids(tx)


def process_rollup_batch(tx: Transaction, project_id: int) -> bool:
    """Process one batch of the project's pending rollups. Return True if more may remain."""
    project = load_project(tx, project_id)
    if rebuild := find_open_rebuild(tx, project_id):
        if not is_step_budget_spent(tx):
            start_task(tx, project, rebuild)
        return True
    has_more_records = _process_feedback_batch(tx, project)
    return (bool(project.has_answers) and process_answer_batch(tx, project)) or has_more_records


def compute_record_score(record: Feedback) -> int | None:
    return scoring.compute_score(
        record.sentiment, record.partial_positive, record.partial_negative, record.partial_neutral
    )


def _process_feedback_batch(tx: Transaction, project: Project) -> bool:
    project_id = project.id
    # Newest first, so that new feedback does not wait behind a full rebuild.
    pending_rollups = FEEDBACK_QUEUE.list_newest(tx, project_id, ROLLUP_BATCH_SIZE)
    if not pending_rollups:
        return False
    record_ids = [record_id for record_id, _ in pending_rollups]
    records = {record.id: record for record in FEEDBACK.find_in(tx, project_id, "id", record_ids)}
    stale_ids = _refresh_scores(records.values())
    batch = _limit_by_details(pending_rollups, records)
    delta = AggregateDelta(project_id, MetadataDictionary(tx, project_id, adds_entries=True))
    batch = batch[: _fill_delta(tx, project, delta, batch, records)]
    stale_records = [records[record_id] for record_id, _ in batch if record_id in stale_ids]
    repository.update_scores(tx, stale_records, timestamps.now())
    enqueue_rating_changes(tx, project, delta.rating_changes)
    delta.write_changes(tx)
    FEEDBACK_QUEUE.delete_newest(tx, project_id, min_id=batch[-1][0])
    return len(batch) < len(pending_rollups) or len(batch) == ROLLUP_BATCH_SIZE


def _refresh_scores(records: Iterable[Feedback]) -> set[str]:
    """Set the records' scores in memory, and return the ids of those that must be saved."""
    stale_ids = set()
    for record in records:
        score = compute_record_score(record)
        if record.score_pending or record.score != score:
            record.score = score
            stale_ids.add(record.id)
    return stale_ids


def _limit_by_details(batch: _Batch, records: dict[str, Feedback]) -> _Batch:
    """Return the first rollups, up to MAX_DETAILS passages and reasons, before any is loaded."""
    detail_count = 0
    for index, (record_id, previous_contribution) in enumerate(batch):
        if record := records.get(record_id):
            detail_count += record.partial_count + len(unpack_reasons(record.reasons))
        # An estimate that needs no parsing: a passage takes about 32 characters.
        detail_count += len(previous_contribution or "") // 32
        if detail_count > MAX_DETAILS:
            return batch[: max(index, 1)]
    return batch


def _fill_delta(
    tx: Transaction,
    project: Project,
    delta: AggregateDelta,
    batch: _Batch,
    records: dict[str, Feedback],
) -> int:
    """Add the first rollups to `delta`, until it has MAX_CHANGED_ROWS. Return their number."""
    batch_records = [records[record_id] for record_id, _ in batch if record_id in records]
    contributions = iter(compute_contributions(tx, project, batch_records))
    for rollup_count, (record_id, previous_contribution) in enumerate(batch, start=1):
        if previous_contribution is not None:
            delta.add_contribution(deserialize_contribution(previous_contribution), sign=-1)
        if record_id in records:
            delta.add_contribution(next(contributions))
        if delta.row_count >= MAX_CHANGED_ROWS:
            return rollup_count
    return len(batch)
