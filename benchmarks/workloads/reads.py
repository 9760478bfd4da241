"""Page, report and startup workloads, shared by all systems."""

from collections.abc import Callable
from itertools import repeat
from statistics import median
from time import perf_counter, sleep
from typing import Any

from benchmarks.client import generate_load, open_connection, run_without_gc
from benchmarks.errors import check_equal
from benchmarks.results import Metric
from benchmarks.systems.base import PAGE_CHILDREN, PAGE_PARENTS, System
from benchmarks.workloads.writes import LoadResult, summarize_run

MAX_PAGE_REQUESTS = 5000
MAX_REPORT_SAMPLES = 15


def measure_startup(system: System) -> dict[str, Metric]:
    start_time = perf_counter()
    with system.run_server() as server:
        seconds = perf_counter() - start_time
        sleep(min(1, system.options.seconds))
        memory = server.read_memory_mib("VmRSS")
    return {
        "startup": Metric.from_runs([seconds], "s"),
        "memory": Metric.from_runs([memory], "MiB"),
    }


def measure_page(system: System) -> dict[str, Metric]:
    def read_pages(seconds: float) -> LoadResult:
        requests = repeat(system.build_page_request(), MAX_PAGE_REQUESTS)
        start_time = perf_counter()
        responses = run_without_gc(generate_load(system.port, requests, 1, seconds))
        elapsed = perf_counter() - start_time
        for response in responses:
            children = system.count_children_per_parent(response.parse_or_raise())
            check_equal("Children per parent", children, [PAGE_CHILDREN] * PAGE_PARENTS)
        return LoadResult(len(responses) / elapsed, responses)

    options = system.options
    system.prepare_page()
    read_pages(options.seconds / 6)
    return summarize_run("page", read_pages(options.seconds), "req/s")


def measure_totals(system: System) -> dict[str, Metric]:
    return {"totals": _measure_report(system, system.build_totals_request(), system.check_totals)}


def measure_series(system: System) -> dict[str, Metric]:
    return {"series": _measure_report(system, system.build_series_request(), system.check_series)}


def _measure_report(system: System, request: bytes, check: Callable[[Any], None]) -> Metric:
    async def time_report_after_write() -> float:
        """Return the milliseconds from a vote's acknowledgement to an up-to-date report."""
        (vote,) = system.generator.generate_votes(1)
        system.expected_counts.add({"vote": vote})
        async with open_connection(system.port) as connection:
            (await connection.send_request(system.build_vote_request(vote))).parse_or_raise()
            acknowledged_at = perf_counter()
            while True:
                response = await connection.send_request(request)
                elapsed = perf_counter() - acknowledged_at
                if system.is_report_current(report := response.parse_or_raise()):
                    check(report)
                    return elapsed * 1000

    run_without_gc(time_report_after_write())
    deadline = perf_counter() + system.options.seconds / 3
    samples = [run_without_gc(time_report_after_write())]
    while perf_counter() < deadline and len(samples) < MAX_REPORT_SAMPLES:
        samples.append(run_without_gc(time_report_after_write()))
    return Metric.from_runs([median(samples)], "ms")
