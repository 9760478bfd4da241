"""Runs one job type on a dedicated Dramatiq worker thread, with retries."""

import logging
from threading import Lock
from time import monotonic

from dramatiq import Worker, actor

from models.domain.errors import UnavailableError
from workers.broker import MessageQueue
from workers.jobs import MIN_RETRY_SECONDS, Backoff, JobContext, JobType

log = logging.getLogger("thumbnote")

# An in-memory queue wakes its consumer immediately, so this only sets how often idle threads run.
_MEMORY_QUEUE_TIMEOUT_SECONDS = 10.0


class JobWorker:
    def __init__(self, job_type: JobType, queue: MessageQueue, context: JobContext) -> None:
        self._job_type = job_type
        self._context = context
        self._run_lock = Lock()
        name = job_type.name
        self.actor = actor(broker=queue.broker, actor_name=name, queue_name=name)(
            self._run_with_retries
        )
        # No message is ever delayed, and each delay queue would get its own polling thread.
        queue.broker.delay_queues.clear()
        timeout_seconds = (
            job_type.redis_poll_seconds if queue.is_polled else _MEMORY_QUEUE_TIMEOUT_SECONDS
        )
        self._worker = Worker(
            queue.broker,
            worker_threads=1,
            worker_timeout=round(timeout_seconds * 1000),
        )

    def start(self) -> None:
        self._worker.start()

    def stop(self, deadline: float) -> None:
        """Wait for a running job until the monotonic `deadline`. Set `context.stopping` first."""
        if self._run_lock.acquire(timeout=max(deadline - monotonic(), 0)):
            self._run_lock.release()
        else:
            log.warning("Job %r did not stop before the shutdown timeout.", self._job_type.name)
        # Idle threads exit when their poll times out. They start no job, so do not wait for them.
        self._worker.stop(timeout=0)

    def _run_with_retries(self) -> None:
        stopping, backoff = self._context.stopping, Backoff()
        with self._run_lock:
            while not stopping.is_set():
                try:
                    self._job_type.run(self._context)
                    return
                except UnavailableError:
                    # No backoff, so that the job resumes as soon as the database recovers.
                    stopping.wait(MIN_RETRY_SECONDS)
                except Exception:
                    log.exception("Job %r failed and will be retried.", self._job_type.name)
                    stopping.wait(backoff.record_failure())
