"""Runs the CPU-bound work that a document causes, off the event loop and fairly among clients."""

import asyncio
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from api.graphql.execution.document_cache import DocumentCache
from api.graphql.execution.documents import PreparedDocument
from api.graphql.execution.pacing import TIME_SLICE_SECONDS, enable_pacing, start_time_slice
from models.domain.errors import UnavailableError

MAX_QUEUED_TASKS_PER_CLIENT = 64
MAX_QUEUED_TASKS = 512

type ClientId = int | str


class DocumentWorker:
    """One thread and one cache. Each credential type has its own, so none delays another."""

    def __init__(self, prepare: Callable[[str], PreparedDocument], *, is_trusted: bool) -> None:
        self.cache = DocumentCache(max_characters=(256 if is_trusted else 128) * 1024)
        self._prepare = prepare
        self._is_trusted = is_trusted
        pause_seconds = TIME_SLICE_SECONDS * (0.2 if is_trusted else 4)
        self._executor = ThreadPoolExecutor(1, "documents", enable_pacing, (pause_seconds,))
        self._pending_documents: dict[tuple[ClientId, str], asyncio.Task[PreparedDocument]] = {}
        self._client_locks: dict[ClientId, asyncio.Lock] = {}
        self._task_counts: Counter[ClientId] = Counter()

    async def prepare_document(self, client_id: ClientId, text: str) -> PreparedDocument:
        """Prepare and cache a document. A client's concurrent requests for it share one task."""
        key = (client_id, text)
        if task := self._pending_documents.get(key):
            return await asyncio.shield(task)
        task = asyncio.create_task(self.run_task(client_id, lambda: self._prepare(text)))
        self._pending_documents[key] = task
        try:
            document = await asyncio.shield(task)
        finally:
            del self._pending_documents[key]
        self.cache.add_document(text, document)
        return document

    async def run_task[T](self, client_id: ClientId, work: Callable[[], T]) -> T:
        """Run `work` in the thread. Each client submits one task at a time: a round robin."""
        if not self._is_trusted and (
            self._task_counts[client_id] >= MAX_QUEUED_TASKS_PER_CLIENT
            or self._task_counts.total() >= MAX_QUEUED_TASKS
        ):
            raise UnavailableError("Too many GraphQL documents are queued. Try again shortly.")

        def run_in_new_time_slice() -> T:
            start_time_slice()
            return work()

        self._task_counts[client_id] += 1
        try:
            async with self._client_locks.setdefault(client_id, asyncio.Lock()):
                loop = asyncio.get_running_loop()
                return await loop.run_in_executor(self._executor, run_in_new_time_slice)
        finally:
            self._task_counts[client_id] -= 1
            if not self._task_counts[client_id]:
                del self._task_counts[client_id], self._client_locks[client_id]
