"""Starts and stops a process's background threads: the writer, schedulers and job workers."""

from collections.abc import Sequence
from threading import Event
from time import monotonic

from models.storage.background_pacer import BackgroundPacer
from models.storage.database import Database
from models.storage.group_commit import GroupCommitWriter
from models.storage.transaction import Transaction
from workers.broker import open_queue
from workers.job_worker import JobWorker
from workers.jobs import JobContext, JobType
from workers.scheduler import JobScheduler
from workers.tasks import JOB_TYPES

SHUTDOWN_TIMEOUT_SECONDS = 10


class Runtime:
    """Schedules every job type. With `run_jobs`, this process also runs the jobs."""

    def __init__(
        self,
        database: Database,
        broker_url: str | None,
        *,
        run_jobs: bool,
        job_types: Sequence[JobType] = JOB_TYPES,
    ) -> None:
        self.writer = GroupCommitWriter(database)
        self.pacer = BackgroundPacer(has_remote_requests=broker_url is not None)
        self._database = database
        self._stopping = Event()
        self._schedulers: dict[str, JobScheduler] = {}
        self._workers: list[JobWorker] = []
        for job_type in job_types:
            queue = open_queue(broker_url)  # Dramatiq expects one Worker for each Broker object.
            context = JobContext(job_type.name, database, self.writer, self.pacer, self._stopping)
            worker = JobWorker(job_type, queue, context)
            self._schedulers[job_type.name] = JobScheduler(
                job_type, worker.actor, queue, database, run_periodically=run_jobs
            )
            if run_jobs:
                self._workers.append(worker)
        database.commit_listeners.append(self._notify_jobs)
        for worker in self._workers:
            worker.start()
        for scheduler in self._schedulers.values():
            scheduler.start()

    def close(self) -> None:
        """Commit the accepted writes and stop. Unfinished jobs resume at the next start."""
        self._stopping.set()
        deadline = monotonic() + SHUTDOWN_TIMEOUT_SECONDS
        for scheduler in self._schedulers.values():
            scheduler.stop()
        for worker in self._workers:
            worker.stop(deadline)
        self.writer.close()
        self._database.commit_listeners.remove(self._notify_jobs)

    def _notify_jobs(self, tx: Transaction) -> None:
        for name in tx.notified_jobs:
            if scheduler := self._schedulers.get(name):
                scheduler.notify()
