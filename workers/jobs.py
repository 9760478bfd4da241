"""The declaration of a job type, and the context in which it runs."""

import logging
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from threading import Event
from time import monotonic

from models.domain.errors import UnavailableError
from models.storage.background_pacer import BackgroundPacer
from models.storage.database import Database
from models.storage.group_commit import GroupCommitWriter
from models.storage.transaction import Transaction

log = logging.getLogger("thumbnote")

MIN_RETRY_SECONDS = 0.25
MAX_RETRY_SECONDS = 60.0


@dataclass(frozen=True, slots=True)
class JobType:
    """A kind of background work, with its own queue and worker thread.

    Messages carry no arguments and may be lost or duplicated, so `run` reads its work from the
    database. It must be idempotent, and safe to run in several processes at once.
    """

    # The queue name, and the argument of `Transaction.notify_job`.
    name: str
    # Processes all pending work. If it raises, it is retried with exponential backoff.
    run: Callable[[JobContext], None]
    # A cheap query for the sweep, which wakes the job if the result is truthy.
    find_pending_work: Callable[[Transaction], object] | None = None
    # If set, every process that hosts workers also runs the job at start-up and at this interval.
    interval_seconds: float | None = None
    # The longest time for which an idle worker leaves a message in Redis.
    redis_poll_seconds: float = 1.0


class Backoff:
    """A retry delay that doubles with each consecutive failure."""

    def __init__(self) -> None:
        self.retry_at = 0.0
        self._delay_seconds = MIN_RETRY_SECONDS

    def record_failure(self) -> float:
        """Return the seconds to wait before the next attempt."""
        delay_seconds = self._delay_seconds
        self._delay_seconds = min(delay_seconds * 2, MAX_RETRY_SECONDS)
        self.retry_at = monotonic() + delay_seconds
        return delay_seconds


class JobContext:
    """The resources of one job type in one process. Long jobs return once `stopping` is set."""

    def __init__(
        self,
        job_name: str,
        database: Database,
        writer: GroupCommitWriter,
        pacer: BackgroundPacer,
        stopping: Event,
    ) -> None:
        self.database = database
        self.writer = writer
        self.stopping = stopping
        self._pacer = pacer
        self._job_name = job_name
        self._project_backoffs: defaultdict[int, Backoff] = defaultdict(Backoff)

    def drain_projects(
        self,
        list_project_ids: Callable[[Transaction], Sequence[int]],
        process_batch: Callable[[int], bool],
    ) -> None:
        """Call `process_batch(project_id)` round-robin until it returns False for every project.

        A project whose batch raises is skipped until its backoff expires, so it delays no other
        project. The job type's `find_pending_work` triggers the retry.
        """
        has_more = True
        while has_more and not self.stopping.is_set():
            with self.database.read() as tx:
                project_ids = list_project_ids(tx)
            has_more = False
            for project_id in project_ids:
                start_time = monotonic()
                if self._try_batch(project_id, process_batch):
                    has_more = True
                    self._pacer.record_step(start_time)
                    while (pause := self._pacer.get_pause_seconds()) and not self.stopping.is_set():
                        self.stopping.wait(pause)
                else:
                    self._pacer.record_final_step(start_time)

    def _try_batch(self, project_id: int, process_batch: Callable[[int], bool]) -> bool:
        backoff = self._project_backoffs.get(project_id)
        if self.stopping.is_set() or (backoff and monotonic() < backoff.retry_at):
            return False
        try:
            has_more = process_batch(project_id)
        except UnavailableError:
            raise
        except Exception:
            log.exception("Job %r failed for project %d.", self._job_name, project_id)
            self._project_backoffs[project_id].record_failure()
            return False
        self._project_backoffs.pop(project_id, None)
        return has_more
