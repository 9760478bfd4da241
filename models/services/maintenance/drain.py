"""Finishes background work synchronously, for commands that may run without a server."""

from functools import partial

from models.services.maintenance.runner import run_next_step
from models.services.rollups.drain import drain_rollup_queue, run_until_done, write_and_pause
from models.services.search_index.indexer import process_index_batch
from models.storage.database import Database


def drain_pending_work(database: Database, project_id: int) -> None:
    """Finish the project's open tasks, and then the rollups, which tasks can enqueue."""
    while run_next_step(project_id, partial(write_and_pause, database)):
        pass
    drain_rollup_queue(database, project_id)


def drain_search_queue(database: Database, project_id: int) -> None:
    """Index the project's queued records, after the work that could change them."""
    drain_pending_work(database, project_id)
    run_until_done(database, project_id, process_index_batch)
