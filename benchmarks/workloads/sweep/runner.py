"""Runs the sweep's cases. A failed case is recorded and does not stop the others."""

import re
from collections.abc import Callable, Iterable, Sequence
from statistics import median
from time import perf_counter

from benchmarks.errors import format_error
from benchmarks.options import format_size, log_progress
from benchmarks.results import Results, SweepTiming
from benchmarks.systems.thumbnote import Thumbnote
from benchmarks.workloads.sweep import (
    command_line,
    dashboard,
    lists,
    mutations,
    pending_rollups,
    reports,
    rest,
)
from benchmarks.workloads.sweep.cases import SweepCase

# Reads run first, because the write cases do not update the expected counts.
CASE_BUILDERS = (
    reports.build_cases,
    lists.build_cases,
    dashboard.build_cases,
    command_line.build_cases,
    rest.build_cases,
    pending_rollups.build_cases,
    rest.build_write_cases,
    mutations.build_cases,
    mutations.build_bulk_update_cases,
)


def run_sweep(
    system: Thumbnote,
    size: int,
    results: Results,
    case_builders: Sequence[Callable[[Thumbnote], Iterable[SweepCase]]] = CASE_BUILDERS,
) -> None:
    for build_cases in case_builders:
        with results.capture_failure(f"{build_cases.__module__} on {format_size(size)}"):
            for case in build_cases(system):
                if re.search(system.options.only, case.name):
                    results.sweep.append(_time_case(system, case, size))


def _time_case(system: Thumbnote, case: SweepCase, size: int) -> SweepTiming:
    """Time the first, cold call separately, then repeat `case` until the time budget ends."""
    system.wait_for_rollups()
    try:
        first_seconds = case.time_execution()
        repeat_seconds: list[float] = []
        deadline = perf_counter() + system.options.seconds / 3 - first_seconds
        while (
            not case.single_run
            and len(repeat_seconds) < system.options.repeats
            and perf_counter() < deadline
        ):
            repeat_seconds.append(case.time_execution())
    except Exception as error:
        log_progress(f"FAILED {case.name}: {format_error(error)}")
        return SweepTiming(case.name, size, error=format_error(error))
    median_ms = median(repeat_seconds or [first_seconds]) * 1000
    timing = SweepTiming(case.name, size, first_seconds * 1000, median_ms)
    if timing.is_slow:
        log_progress(f"Slow on {format_size(size)}, {case.name}: {median_ms:,.0f} ms")
    return timing
