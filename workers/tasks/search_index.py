"""The job that indexes queued records for search. Only the sweep wakes it, once a second."""

from time import monotonic

from models.services.rollups.drain import write_and_pause
from models.services.rollups.processor import list_projects_with_pending_rollups
from models.services.search_index.indexer import process_index_batch
from models.services.search_index.repository import list_pending_project_ids
from workers.jobs import JobContext, JobType

# While feedback is being written, pause after each batch for this multiple of its duration.
# Searches are exact with any backlog, so writes have priority.
_BUSY_PAUSE_RATIO = 7
_MAX_PAUSE_SECONDS = 1.0


def index_pending_records(context: JobContext) -> None:
    has_more = True
    while has_more and not context.stopping.is_set():
        start_time = monotonic()
        has_more = _index_one_batch_per_project(context)
        with context.database.read() as tx:
            is_busy = bool(list_projects_with_pending_rollups(tx))
        if is_busy:
            pause_seconds = (monotonic() - start_time) * _BUSY_PAUSE_RATIO
            context.stopping.wait(min(pause_seconds, _MAX_PAUSE_SECONDS))


def _index_one_batch_per_project(context: JobContext) -> bool:
    """Return True if more records may remain."""
    results = []

    def process_batch(project_id: int) -> bool:
        # The group-commit writer is not used: on PostgreSQL, writes run beside this batch.
        results.append(
            write_and_pause(context.database, lambda tx: process_index_batch(tx, project_id))
        )
        return False  # True would start the shared pacer's pause, which also delays rollups.

    context.drain_projects(list_pending_project_ids, process_batch)
    return any(results)


JOB_TYPE = JobType(
    name="search_index", run=index_pending_records, find_pending_work=list_pending_project_ids
)
