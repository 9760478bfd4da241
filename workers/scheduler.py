"""Sends a job type's messages: after a commit, at its interval, and when a sweep finds work."""

import logging
import math
from threading import Event, Thread
from time import monotonic

from dramatiq import Actor

from models.domain.errors import UnavailableError
from models.storage.database import Database
from workers.broker import MessageQueue
from workers.jobs import JobType

log = logging.getLogger("thumbnote")

# A notification is sent immediately. If another follows within BURST_GAP_SECONDS, sooner than a
# run could finish, all notifications of the next BURST_SECONDS share one message.
BURST_GAP_SECONDS = 0.002
BURST_SECONDS = 0.025
# The sweep finds work whose message was lost, or that another process left unfinished.
SWEEP_SECONDS = 1.0


class JobScheduler:
    """Has its own thread, so that a slow broker or sweep delays no commit and no other job type."""

    def __init__(
        self,
        job_type: JobType,
        actor: Actor[[], None],
        queue: MessageQueue,
        database: Database,
        *,
        run_periodically: bool,
    ) -> None:
        self._job_type = job_type
        self._actor = actor
        self._queue = queue
        self._database = database
        self._interval_seconds = job_type.interval_seconds if run_periodically else None
        self._next_run_at = math.inf if self._interval_seconds is None else monotonic()
        self._notified = Event()
        self._stopping = Event()
        self._thread = Thread(target=self._run_loop, name=f"{job_type.name}-scheduler", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def notify(self) -> None:
        self._notified.set()

    def stop(self) -> None:
        self._stopping.set()
        self._notified.set()
        self._thread.join()

    def _run_loop(self) -> None:
        is_failing = False
        while not self._stopping.is_set():
            try:
                self._send_if_due()
                is_failing = False
            except UnavailableError:
                pass  # Database has logged the outage.
            except Exception as error:
                if not is_failing:
                    name = self._job_type.name
                    log.warning("Cannot enqueue job %r: %s.", name, type(error).__name__)
                is_failing = True
            if is_failing:
                self._stopping.wait(SWEEP_SECONDS)
            elif self._notified.wait(BURST_GAP_SECONDS):
                self._stopping.wait(BURST_SECONDS)
            elif not self._stopping.is_set():
                self._notified.wait(min(SWEEP_SECONDS, self._next_run_at - monotonic()))

    def _send_if_due(self) -> None:
        if self._interval_seconds is not None and monotonic() >= self._next_run_at:
            self._next_run_at = monotonic() + self._interval_seconds
        elif not (self._notified.is_set() or self._has_pending_work()):
            return
        self._notified.clear()
        try:
            # A message that is still in the queue will cover the new work too.
            if not self._queue.count_messages(self._job_type.name):
                self._actor.send()
        except Exception:
            self._notified.set()
            raise

    def _has_pending_work(self) -> bool:
        if self._job_type.find_pending_work is None:
            return False
        with self._database.read() as tx:
            return bool(self._job_type.find_pending_work(tx))
