"""Runs waiting writes in one transaction, so that they share the cost of a commit.

All projects start in one shared queue. On PostgreSQL, a watchdog moves a project whose writes are
slow to a queue and thread of its own, so that it blocks no other project. A transaction for every
project would do that too, but at a third of the throughput when many projects are busy.
"""

import asyncio
import time
from concurrent.futures import Future
from functools import partial
from queue import SimpleQueue
from threading import Condition, Event, Thread
from typing import Any

from models.domain.errors import UnavailableError
from models.storage.database import Database
from models.storage.write_batch import PendingWrite, WriteBatch, WriteOperation

MAX_WRITES_PER_COMMIT = 256
MAX_ISOLATED_PROJECTS = 7
SLOW_PROJECT_SECONDS = 0.05
ISOLATION_SECONDS = 10.0

# A queue's key is an isolated project's id, or this.
_SHARED_QUEUE = None


class GroupCommitWriter:
    """Resolves each write after its commit. A write runs again if its batch rolls back."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._condition = Condition()
        # A queue exists while its key is in _ready_keys or a thread is committing from it.
        self._queues: dict[int | None, list[PendingWrite]] = {}
        self._ready_keys: SimpleQueue[int | None] = SimpleQueue()
        self._isolated_until: dict[int, float] = {}
        self._shared_batch: WriteBatch | None = None
        self._has_shared_batch = Event()
        self._threads: list[Thread] = []
        self._is_closed = False
        self._stopping = Event()
        if not database.is_sqlite:  # SQLite allows only one writer at a time.
            Thread(target=self._run_watchdog, name="writer-watchdog", daemon=True).start()

    def run[T](self, project_id: int, operation: WriteOperation[T]) -> asyncio.Future[T]:
        loop = asyncio.get_running_loop()
        future: asyncio.Future[T] = loop.create_future()
        resolve = partial(loop.call_soon_threadsafe, partial(_resolve_future, future))
        self._enqueue_write(PendingWrite(project_id, operation, resolve))
        return future

    def run_blocking[T](self, project_id: int, operation: WriteOperation[T]) -> T:
        future: Future[T] = Future()
        self._enqueue_write(PendingWrite(project_id, operation, partial(_resolve_future, future)))
        return future.result()

    def close(self) -> None:
        """Commit the accepted writes, then stop the threads."""
        with self._condition:
            self._is_closed = True
            self._condition.wait_for(lambda: not self._queues)
        self._stopping.set()
        self._has_shared_batch.set()
        for _ in self._threads:
            self._ready_keys.put(_SHARED_QUEUE)
        for thread in self._threads:
            thread.join()

    def _enqueue_write(self, write: PendingWrite) -> None:
        project_id = write.project_id
        with self._condition:
            if self._is_closed:
                raise UnavailableError("The server is shutting down. Try again shortly.")
            # A project changes queues only while its own is empty, which keeps its writes in order.
            is_isolated = project_id in self._isolated_until and (
                project_id in self._queues or time.monotonic() < self._isolated_until[project_id]
            )
            key = project_id if is_isolated else _SHARED_QUEUE
            if key in self._queues:
                self._queues[key].append(write)
            else:
                self._queues[key] = [write]
                self._schedule_queue(key)

    def _schedule_queue(self, key: int | None) -> None:
        """Hand the queue to a thread, or remove it if it is empty. Hold `_condition`."""
        if not self._queues[key]:
            del self._queues[key]
            self._condition.notify_all()
            return
        self._ready_keys.put(key)
        if len(self._threads) < len(self._queues):
            self._threads.append(Thread(target=self._run_writer, name="writer", daemon=True))
            self._threads[-1].start()

    def _run_writer(self) -> None:
        while True:
            key = self._ready_keys.get()
            if self._stopping.is_set():
                return
            batch = self._take_batch(key)
            retries = self._commit_batch(batch)
            with self._condition:
                if self._shared_batch is batch:
                    self._shared_batch = None
                self._queues[batch.queue_key][:0] = retries
                self._schedule_queue(batch.queue_key)

    def _take_batch(self, key: int | None) -> WriteBatch:
        with self._condition:
            queue = self._queues[key]
            size = 1 if queue[0].must_run_alone else MAX_WRITES_PER_COMMIT
            batch = WriteBatch(key, queue[:size])
            del queue[:size]
            if key is _SHARED_QUEUE:
                self._shared_batch = batch
                if not self._has_shared_batch.is_set():
                    self._has_shared_batch.set()
        return batch

    def _commit_batch(self, batch: WriteBatch) -> list[PendingWrite]:
        """Commit and resolve the batch's writes, or return them to be retried."""
        try:
            with self._database.write() as tx:
                outcomes = batch.execute(tx)
        except Exception as error:
            if batch.is_aborted:
                return []  # The watchdog has requeued the writes.
            if len(batch.writes) > 1 and not isinstance(error, UnavailableError):
                for write in batch.writes:  # Then only the faulty write fails.
                    write.must_run_alone = True
                return batch.writes
            outcomes = [error] * len(batch.writes)
        for write, outcome in zip(batch.writes, outcomes, strict=True):
            write.resolve(outcome)
        return []

    def _run_watchdog(self) -> None:
        while self._has_shared_batch.wait() and not self._stopping.wait(SLOW_PROJECT_SECONDS / 2):
            with self._condition:
                if (batch := self._shared_batch) is None:
                    if self._is_closed and not self._queues:
                        return
                    self._has_shared_batch.clear()
                    continue
                with batch.lock:
                    project_id = batch.find_slow_project(SLOW_PROJECT_SECONDS)
                    if project_id is not None:
                        self._isolate_project(project_id, batch)

    def _isolate_project(self, project_id: int, batch: WriteBatch) -> None:
        """Give the project its own queue, served by the thread that is running `batch`."""
        if not self._reserve_isolation_slot(project_id):
            return
        writes = self._queues[_SHARED_QUEUE]
        if batch.has_several_projects:
            batch.abort()  # It holds the other projects' row locks.
            writes = batch.writes + writes
        self._queues[project_id] = [write for write in writes if write.project_id == project_id]
        self._queues[_SHARED_QUEUE] = [write for write in writes if write.project_id != project_id]
        batch.queue_key, self._shared_batch = project_id, None
        self._schedule_queue(_SHARED_QUEUE)

    def _reserve_isolation_slot(self, project_id: int) -> bool:
        """Mark the project as isolated, in place of an idle one if the limit has been reached."""
        self._isolated_until.pop(project_id, None)
        if len(self._isolated_until) >= MAX_ISOLATED_PROJECTS:
            idle_id = next((key for key in self._isolated_until if key not in self._queues), None)
            if idle_id is None:
                return False
            del self._isolated_until[idle_id]
        self._isolated_until[project_id] = time.monotonic() + ISOLATION_SECONDS
        return True


def _resolve_future(future: Future[Any] | asyncio.Future[Any], outcome: object) -> None:
    if future.cancelled():
        return
    if isinstance(outcome, Exception):
        future.set_exception(outcome)
    else:
        future.set_result(outcome)
