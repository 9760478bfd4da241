"""Selects the workloads for each system and database size, and runs them in order."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from typing import Any

from benchmarks.options import Options, format_size
from benchmarks.results import Metric, Results
from benchmarks.systems.base import System
from benchmarks.systems.baseline import Baseline
from benchmarks.systems.mlflow import MLflow, MLflowWithRollups
from benchmarks.systems.phoenix import Phoenix, PhoenixOverGraphQL
from benchmarks.systems.thumbnote import Thumbnote
from benchmarks.systems.thumbnote_answers import ThumbnoteWithAnswers
from benchmarks.workloads import reads, under_load
from benchmarks.workloads.interference.runner import measure_interference
from benchmarks.workloads.sweep import answers
from benchmarks.workloads.sweep.runner import run_sweep
from benchmarks.workloads.transfer import measure_transfer
from benchmarks.workloads.writes import measure_writes

SYSTEMS: dict[str, type[System]] = {
    system.name: system
    for system in (Thumbnote, MLflow, MLflowWithRollups, Phoenix, PhoenixOverGraphQL)
}

# In execution order: reads come first, because writes change their results.
COMPARED_WORKLOADS: dict[str, Callable[[System], dict[str, Metric]]] = {
    "page": reads.measure_page,
    "totals": reads.measure_totals,
    "series": reads.measure_series,
    "votes1": partial(measure_writes, name="votes1", connections=1),
    "votes32": partial(measure_writes, name="votes32", connections=32),
    "batch": partial(measure_writes, name="batch", connections=1, batch_size=100),
    "batch4": partial(measure_writes, name="batch4", connections=4, batch_size=100),
}
LARGEST_SIZE_WORKLOADS = {"totals", "series"}
THUMBNOTE_ONLY_WORKLOADS = (
    "lag",
    "growth",
    "mixed",
    "sweep",
    "answers",
    "transfer",
    "interference",
)
WORKLOADS = ("startup", *COMPARED_WORKLOADS, *THUMBNOTE_ONLY_WORKLOADS)


def select_workloads(system: System, size: int) -> list[str]:
    options = system.options
    requested = set(options.workloads)
    selected = {
        name
        for name in requested & system.workloads
        if size
        == (options.largest_size if name in LARGEST_SIZE_WORKLOADS else options.smallest_size)
    }
    if isinstance(system, Thumbnote):
        if not isinstance(system, Baseline):
            selected |= requested & {"sweep"}
        if "growth" in requested:
            selected |= {"votes32", "batch"}
        if "lag" in requested and size == options.smallest_size:
            selected |= {"votes32", "lag"}
        if size == options.largest_size:
            selected |= requested & {"mixed"}
    return [name for name in WORKLOADS if name in selected]


def select_systems(options: Options) -> list[System]:
    """Return the requested systems that support at least one requested workload."""
    systems = [SYSTEMS[name](options) for name in options.systems]
    if options.baseline:
        systems.append(Baseline(options))
    return [x for x in systems if isinstance(x, Thumbnote) or x.workloads & set(options.workloads)]


def run_benchmarks(options: Options, seed_only: bool = False) -> Results:
    options.work_directory.mkdir(parents=True, exist_ok=True)
    results = Results()
    subjects = _seed_subjects(options, results)
    if Thumbnote.name in options.systems and "answers" in options.workloads:
        _run_answer_sweep(options, results, seed_only)
    if seed_only:
        return results
    _run_interleaved(subjects, options, results)
    for subject in subjects:
        system, size = subject.system, subject.size
        if "sweep" in subject.workloads:
            assert isinstance(system, Thumbnote)
            # Use a fresh copy, without the rows that the write workloads added.
            with (
                results.capture_failure(f"{subject}, sweep"),
                system.open_seed_copy(size),
                system.run_server(),
            ):
                run_sweep(system, size, results)
    if Thumbnote.name in options.systems and "transfer" in options.workloads:
        for size in options.transfer_sizes:
            with results.capture_failure(f"import of {format_size(size)}"):
                measure_transfer(Thumbnote(options), size, results)
    if "interference" in options.workloads:
        for system in select_systems(options) * options.repeats:
            if isinstance(system, Thumbnote):
                with results.capture_failure(f"{system.name}, interference"):
                    measure_interference(system, options.smallest_size, results)
    return results


def _run_answer_sweep(options: Options, results: Results, seed_only: bool) -> None:
    system, size = ThumbnoteWithAnswers(options), options.largest_size
    with results.capture_failure(f"recorded answers on {format_size(size)}"):
        system.ensure_seeded(size)
        if not seed_only:
            with system.open_seed_copy(size), system.run_server():
                run_sweep(system, size, results, [answers.build_cases])


@dataclass(frozen=True)
class _Subject:
    """A system under test with one database size."""

    system: System
    size: int
    workloads: list[str]

    def __str__(self) -> str:
        return f"{self.system.name} on {format_size(self.size)}"


def _seed_subjects(options: Options, results: Results) -> list[_Subject]:
    subjects = []
    for system in select_systems(options):
        if skip_reason := system.get_skip_reason():
            results.skipped.append(f"{system.name}: {skip_reason}")
            continue
        for size in sorted(set(options.sizes)):
            subject = _Subject(type(system)(options), size, select_workloads(system, size))
            if subject.workloads:
                with results.capture_failure(str(subject)):
                    subject.system.ensure_seeded(size)
                    subjects.append(subject)
    return subjects


def _run_interleaved(subjects: list[_Subject], options: Options, results: Results) -> None:
    """Alternate between subjects in each repeat, so that CPU speed drift affects all equally."""

    def run_rounds(name: str, available: list[_Subject]) -> None:
        for subject in [x for x in available if name in x.workloads] * options.repeats:
            with results.capture_failure(f"{subject}, {name}"):
                results.record_metrics(
                    subject.system.name, subject.size, _run_workload(subject, name, results)
                )

    with ExitStack() as stack:

        def enter_contexts(
            context: Callable[[_Subject], Any], candidates: Iterable[_Subject]
        ) -> list[_Subject]:
            entered = []
            for subject in candidates:
                with results.capture_failure(str(subject)):
                    stack.enter_context(context(subject))
                    entered.append(subject)
            return entered

        candidates = (x for x in subjects if x.workloads != ["sweep"])
        opened_subjects = enter_contexts(lambda x: x.system.open_seed_copy(x.size), candidates)
        run_rounds("startup", opened_subjects)
        running_subjects = enter_contexts(lambda x: x.system.run_server(), opened_subjects)
        for name in (*COMPARED_WORKLOADS, "lag", "mixed"):
            run_rounds(name, running_subjects)


def _run_workload(subject: _Subject, name: str, results: Results) -> dict[str, Metric]:
    system = subject.system
    if name == "startup":
        return reads.measure_startup(system)
    if name in COMPARED_WORKLOADS:
        return COMPARED_WORKLOADS[name](system)
    assert isinstance(system, Thumbnote)
    if name == "lag":
        return under_load.measure_rollup_lag(
            system, peak_rate=results.get_metrics("votes32", subject.size)[system.name].value
        )
    return under_load.measure_mixed_load(system)
