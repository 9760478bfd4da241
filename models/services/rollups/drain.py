"""Processes the rollup queue synchronously, for commands that may run without a server."""

import time
from collections.abc import Callable

from models.services.rollups.processor import process_rollup_batch
from models.storage.database import Database
from models.storage.transaction import Transaction

# Pause after each batch for this fraction of its duration. SQLite's blocked writers poll for the
# lock, so they would starve without a pause.
_PAUSE_RATIO = 0.25


def drain_rollup_queue(database: Database, project_id: int) -> None:
    """Process all of the project's pending rollups, one batch per transaction."""
    run_until_done(database, project_id, process_rollup_batch)


def run_until_done(
    database: Database, project_id: int, process_batch: Callable[[Transaction, int], bool]
) -> None:
    """Call `process_batch` in a new transaction until it returns False."""
    while write_and_pause(database, lambda tx: process_batch(tx, project_id)):
        pass


def write_and_pause(database: Database, process_batch: Callable[[Transaction], bool]) -> bool:
    """Commit one batch, and pause for other processes' writers if it returns True."""
    with database.write() as tx:
        start_time = time.monotonic()
        has_more = process_batch(tx)
    if has_more:
        time.sleep((time.monotonic() - start_time) * _PAUSE_RATIO)
    return has_more
