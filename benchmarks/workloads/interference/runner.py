"""Times votes in two projects while each load runs against a newly started server."""

import asyncio
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import orjson

from benchmarks.client import open_connection, run_without_gc
from benchmarks.processes import run_command
from benchmarks.results import Metric, Results, compute_percentile
from benchmarks.systems.thumbnote import PUBLIC_KEY, VOTE_MUTATION, Thumbnote, build_graphql_request
from benchmarks.workloads.interference import loads
from benchmarks.workloads.interference.loads import Load, Scenario

VOTES_PER_SECOND = 50

LOADS: dict[str, Callable[[Scenario], Load]] = {
    "no load": loads.prepare_idle,
    "late answer": loads.prepare_late_answer,
    "shared provider id": loads.prepare_shared_provider_id,
    "huge passages": loads.prepare_huge_passages,
    "aliased query": loads.prepare_aliased_query,
    "unfinished bodies, no credential": partial(loads.prepare_unfinished_bodies, key=""),
    "unfinished bodies, public key": partial(loads.prepare_unfinished_bodies, key=PUBLIC_KEY),
    "unique documents, no credential": partial(loads.prepare_unique_documents, key=""),
    "unique documents, public key": partial(loads.prepare_unique_documents, key=PUBLIC_KEY),
    "template move": loads.prepare_template_move,
    "time zone change": loads.prepare_time_zone_change,
    "erasure": loads.prepare_erasure,
}


def measure_interference(system: Thumbnote, size: int, results: Results) -> None:
    """Run every load on a new database. `size` only scales the loads."""
    scenario = Scenario(system, scale=min(1, size / loads.FULL_SCALE_SIZE))
    with TemporaryDirectory(prefix="run-", dir=system.options.work_directory) as directory:
        system.directory = Path(directory)
        with system.run_database():
            with system.run_server():
                keys = {"same project": PUBLIC_KEY, "other project": _create_project(system)}
                prepared_loads = {name: prepare(scenario) for name, prepare in LOADS.items()}
                system.wait_for_rollups()
            for name, load in prepared_loads.items():
                # A restart resets the peak memory.
                with (
                    results.capture_failure(f"{system.name}, {name}"),
                    system.run_server() as server,
                ):
                    latencies = run_without_gc(_time_votes(system, keys, load))
                    metrics = {
                        f"{name}: vote p99, {project}": Metric.from_runs(
                            [compute_percentile(milliseconds, 0.99)], "ms"
                        )
                        for project, milliseconds in latencies.items()
                    }
                    peak_memory = Metric.from_runs([server.read_memory_mib("VmHWM")], "MiB")
                    metrics[f"{name}: peak memory"] = peak_memory
                    results.record_metrics(system.name, size, metrics)


def _create_project(system: Thumbnote) -> str:
    """Create a second project and return its public key."""
    command = [*system.base_command, "project", "create", "other", "--json"]
    output = run_command(command, system.build_environment(), cwd=system.directory)
    return str(orjson.loads(output)["publicKey"])


async def _time_votes(
    system: Thumbnote, keys: dict[str, str], load: Load
) -> dict[str, list[float]]:
    """Return each key's vote latencies in ms, until `seconds` after the load has finished.

    A latency starts at the vote's scheduled time, which avoids coordinated omission.
    """
    seconds = system.options.seconds
    end_time = perf_counter() + loads.MAX_LOAD_SECONDS + seconds
    warmed_up = asyncio.Barrier(len(keys) + 1)

    def build_vote_request(key: str) -> bytes:
        vote = {"turnId": f"timed-{perf_counter()}", "rating": "UP"}
        return build_graphql_request(VOTE_MUTATION, key, input=vote)

    async def send_votes(key: str) -> list[float]:
        latencies: list[float] = []
        async with open_connection(system.port, loads.MAX_LOAD_SECONDS + seconds) as connection:
            (await connection.send_request(build_vote_request(key))).parse_or_raise()
            await warmed_up.wait()
            scheduled_time = perf_counter()
            while scheduled_time < end_time:
                await asyncio.sleep(scheduled_time - perf_counter())
                response = await connection.send_request(build_vote_request(key))
                latencies.append(max(perf_counter() - scheduled_time, response.seconds) * 1000)
                response.parse_or_raise()
                scheduled_time += 1 / VOTES_PER_SECOND
        return latencies

    async def run_load() -> None:
        nonlocal end_time
        await warmed_up.wait()
        await load()
        end_time = perf_counter() + seconds  # Covers the background work that the load started.

    votes = asyncio.gather(*map(send_votes, keys.values()))
    latencies_by_key, _ = await asyncio.gather(votes, run_load())
    return dict(zip(keys, latencies_by_key, strict=True))
