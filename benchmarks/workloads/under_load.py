"""Rollup lag and report latency under a concurrent write load."""

import asyncio
from itertools import cycle, islice
from math import ceil
from time import perf_counter

from benchmarks.client import Response, generate_load, open_connection
from benchmarks.results import Metric
from benchmarks.systems.thumbnote import Thumbnote, build_graphql_request
from benchmarks.workloads.sweep.reports import DASHBOARD_REPORTS
from benchmarks.workloads.writes import WriteLoad, compute_latency_percentiles

PROBES_PER_SECOND = 40
MAX_REPORT_REQUESTS = 5000
SCORE_QUERY = "query($id: ID!) { feedback(id: $id) { rollup { pending score } } }"


def measure_rollup_lag(system: Thumbnote, peak_rate: float) -> dict[str, Metric]:
    """Measure the time from a vote's acknowledgement to a readable score, at half `peak_rate`.

    Probes start on a fixed schedule, which avoids coordinated omission. The lag includes the
    request that reads the score, so it is an upper bound.
    """
    seconds, rate = system.options.seconds, peak_rate / 2
    lags: list[float] = []

    async def run_probe(delay: float) -> float:
        (vote,) = system.generator.generate_votes(1)
        await asyncio.sleep(delay)
        async with open_connection(system.port) as connection:
            response = (
                await connection.send_request(system.build_vote_request(vote))
            ).parse_or_raise()
            acknowledged_at = perf_counter()
            system.expected_counts.add({"vote": vote})
            score_request = build_graphql_request(
                SCORE_QUERY, id=response["data"]["submitVote"]["feedback"]["id"]
            )
            while True:
                rollup = (await connection.send_request(score_request)).parse_or_raise()["data"][
                    "feedback"
                ]["rollup"]
                elapsed = perf_counter() - acknowledged_at
                if not rollup["pending"] and rollup["score"] is not None:
                    return elapsed * 1000
                await asyncio.sleep(elapsed / 4)

    async def run_probes() -> None:
        delays = (n / PROBES_PER_SECOND for n in range(ceil(seconds * PROBES_PER_SECOND)))
        lags.extend(await asyncio.gather(*map(run_probe, delays)))

    writes = WriteLoad(system, connections=32, concurrent_task=run_probes)
    actual_rate = writes.send_writes(ceil(rate * seconds), seconds, rate).per_second
    system.check_stored_data()
    return {"lag load": Metric.from_runs([actual_rate], "req/s")} | compute_latency_percentiles(
        "lag", lags
    )


def measure_mixed_load(system: Thumbnote) -> dict[str, Metric]:
    """Measure votes on 32 connections while 2 more connections read reports continuously."""
    requests = [build_graphql_request(query) for query in DASHBOARD_REPORTS]
    report_responses: list[Response] = []

    async def read_reports() -> None:
        report_requests = islice(cycle(requests), MAX_REPORT_REQUESTS)
        report_responses.extend(
            await generate_load(system.port, report_requests, 2, system.options.seconds)
        )

    metrics = WriteLoad(system, connections=32, concurrent_task=read_reports).measure_throughput(
        "mixed"
    )
    for response in report_responses:
        response.parse_or_raise()
    return metrics | compute_latency_percentiles(
        "mixed reports", [response.seconds * 1000 for response in report_responses]
    )
