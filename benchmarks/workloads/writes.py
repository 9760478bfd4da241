"""Vote and batch workloads. The timing includes rollups, and the stored rows are verified."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from math import ceil
from time import perf_counter

from benchmarks.client import Response, generate_load, run_without_gc
from benchmarks.results import Metric, compute_percentile
from benchmarks.systems.base import System

MAX_ROWS = 200_000
ConcurrentTask = Callable[[], Awaitable[object]]


@dataclass(frozen=True)
class LoadResult:
    per_second: float
    responses: list[Response]


@dataclass(frozen=True)
class WriteLoad:
    system: System
    connections: int
    batch_size: int = 1
    # Runs concurrently with the load. It is not cancelled, so it must terminate.
    concurrent_task: ConcurrentTask | None = None

    def send_writes(self, request_count: int, seconds: float, rate: float = 0) -> LoadResult:
        system, batch_size = self.system, self.batch_size
        batches = [
            system.generator.generate_votes(batch_size)
            for _ in range(min(request_count, MAX_ROWS // batch_size))
        ]
        requests = [
            system.build_vote_request(votes[0])
            if batch_size == 1
            else system.build_batch_request(votes)
            for votes in batches
        ]

        async def run_timed_load() -> tuple[list[Response], float]:
            start_time = perf_counter()
            responses = await generate_load(system.port, requests, self.connections, seconds, rate)
            await asyncio.to_thread(system.wait_for_rollups)
            return responses, perf_counter() - start_time

        async def run_with_concurrent_task() -> tuple[list[Response], float]:
            if self.concurrent_task is None:
                return await run_timed_load()
            return (await asyncio.gather(run_timed_load(), self.concurrent_task()))[0]

        responses, elapsed = run_without_gc(run_with_concurrent_task())
        for votes in batches[: len(responses)]:
            for vote in votes:
                system.expected_counts.add({"vote": vote})
        for response in responses:
            response.parse_or_raise()
        return LoadResult(len(responses) * batch_size / elapsed, responses)

    def measure_throughput(self, name: str) -> dict[str, Metric]:
        seconds = self.system.options.seconds
        warm_up_load = WriteLoad(self.system, self.connections, self.batch_size)
        warm_up = warm_up_load.send_writes(ceil(1000 * seconds / self.batch_size), seconds / 3)
        # Generate surplus requests, so that the run ends on its duration.
        row_count = 3 * warm_up.per_second * seconds
        result = self.send_writes(ceil(row_count / self.batch_size) + self.connections, seconds)
        self.system.check_stored_data()
        return summarize_run(name, result, "rows/s" if self.batch_size > 1 else "req/s")


def measure_writes(
    system: System, name: str, connections: int, batch_size: int = 1
) -> dict[str, Metric]:
    return WriteLoad(system, connections, batch_size).measure_throughput(name)


def summarize_run(name: str, result: LoadResult, unit: str) -> dict[str, Metric]:
    latencies = [response.seconds * 1000 for response in result.responses]
    throughput = Metric.from_runs([result.per_second], unit)
    return {name: throughput} | compute_latency_percentiles(name, latencies)


def compute_latency_percentiles(name: str, milliseconds: list[float]) -> dict[str, Metric]:
    return {
        f"{name} p{n}": Metric.from_runs([compute_percentile(milliseconds, n / 100)], "ms")
        for n in (50, 99)
    }
