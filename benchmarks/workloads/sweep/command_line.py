"""Sweep case for `thumbnote report`, including process startup."""

from collections.abc import Iterator
from time import perf_counter

import orjson

from benchmarks.errors import check_equal
from benchmarks.processes import run_command
from benchmarks.systems.thumbnote import Thumbnote
from benchmarks.workloads.sweep.cases import SweepCase


def build_cases(system: Thumbnote) -> Iterator[SweepCase]:
    def time_report() -> float:
        start_time = perf_counter()
        output = run_command([*system.base_command, "report", "--json"], system.build_environment())
        elapsed = perf_counter() - start_time
        check_equal(
            "Records",
            orjson.loads(output)["totals"]["feedbackCount"],
            system.expected_counts.record_count,
        )
        return elapsed

    yield SweepCase("command: report", time_report)
