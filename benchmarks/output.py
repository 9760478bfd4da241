"""Formats results as Markdown and JSON."""

import os
import platform
import sqlite3
from collections.abc import Iterable, Sequence
from pathlib import Path

import orjson

from benchmarks.options import Options, format_size
from benchmarks.results import Metric, Results, SweepTiming
from benchmarks.targets import BASELINE, THUMBNOTE, compare_with_peers, evaluate_thresholds

TARGET_LABELS = {True: "met", False: "**missed**", None: ""}


def _describe_setup(options: Options, results: Results) -> dict[str, object]:
    cpu_models = [x for x in Path("/proc/cpuinfo").read_text().splitlines() if "model name" in x]
    return {
        "processor": cpu_models[0].partition(": ")[2] if cpu_models else platform.machine(),
        "cores": len(os.sched_getaffinity(0)),
        "memory GiB": round(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30),
        "load average at the start": round(results.load_at_start, 1),
        "Python": platform.python_version(),
        "SQLite": sqlite3.sqlite_version,
        "data": options.shape.name,
        "Thumbnote's database": options.database,
        "Thumbnote's processes": options.processes,
        "seconds per run": options.seconds,
        "runs": options.repeats,
    }


def format_json(options: Options, results: Results) -> bytes:
    document = {
        "setup": _describe_setup(options, results),
        "comparisons": compare_with_peers(options, results),
        "thresholds": evaluate_thresholds(options, results),
        **vars(results),
    }
    return orjson.dumps(document, option=orjson.OPT_INDENT_2)


def format_markdown(options: Options, results: Results) -> str:
    """Format the results with the long tables first, so that the summary is printed last."""
    errors = [f"{x.name} on {format_size(x.size)}: {x.error}" for x in results.sweep if x.error]
    sections = {
        "Setup": "; ".join(
            f"{name}: {value}" for name, value in _describe_setup(options, results).items()
        ),
        "Sweep, in ms: median (first call)": _format_sweep_table(results),
        "Thumbnote's metrics": _format_metrics_table(results),
        "Compared with peers": _format_peer_table(options, results),
        "Thresholds": _format_table(
            ["Workload", "Actual", "Target", ""],
            (
                [x.description, x.actual, x.target, TARGET_LABELS[x.met]]
                for x in evaluate_thresholds(options, results)
            ),
        ),
        "Compared with the baseline": _format_baseline_table(results),
        "Skipped": "\n".join(f"- {line}" for line in results.skipped),
        "Failed": "\n".join(f"- {line}" for line in results.failures + errors),
    }
    return "\n".join(f"## {title}\n\n{body}\n" for title, body in sections.items() if body)


def _format_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    if not (body := list(rows)):
        return ""
    lines = [header, ["---"] * len(header), *body]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def _format_peer_table(options: Options, results: Results) -> str:
    rows = compare_with_peers(options, results)
    systems = [name for name in options.systems if any(name in row.metrics for row in rows)]
    return _format_table(
        ["Workload", "Records", *systems, "Ratio to the best peer", "Target", ""],
        (
            [
                *(row.description, format_size(row.size)),
                *(row.metrics.get(system, "") for system in systems),
                f"{row.ratio:.1f}x" if row.ratio else "",
                f"{row.target}x" if row.target else "",
                TARGET_LABELS[row.met],
            ]
            for row in rows
        ),
    )


def _format_baseline_table(results: Results) -> str:
    def format_cell(metric: Metric) -> str:
        return f"{metric} ({min(metric.runs):.4g} to {max(metric.runs):.4g})"

    rows = []
    for measurement in results.measurements:
        name, size, current = measurement.name, measurement.size, measurement.metric
        baseline = results.get_metrics(name, size).get(BASELINE)
        if baseline and measurement.system == THUMBNOTE:
            ratio = f"{current.score / baseline.score:.2f}x"
            rows.append(
                [name, format_size(size), format_cell(current), format_cell(baseline), ratio]
            )
    return _format_table(
        ["Metric", "Records", THUMBNOTE, BASELINE, "Ratio (above 1 is better)"], rows
    )


def _format_metrics_table(results: Results) -> str:
    return _format_table(
        ["Metric", "Records", "Median", "Runs"],
        (
            [m.name, format_size(m.size), m.metric, ", ".join(f"{x:.5g}" for x in m.metric.runs)]
            for m in results.measurements
            if m.system == THUMBNOTE
        ),
    )


def _format_sweep_table(results: Results) -> str:
    def format_cell(timing: SweepTiming | None) -> str:
        if timing is None or timing.error:
            return "failed"
        median_text = f"{timing.median_ms:,.1f}"
        if timing.is_slow:
            median_text = f"**{median_text} slow**"
        return f"{median_text} ({timing.first_ms:,.0f})"

    sizes = sorted({timing.size for timing in results.sweep})
    timings = {(timing.name, timing.size): timing for timing in results.sweep}
    names = dict.fromkeys(timing.name for timing in results.sweep)
    return _format_table(
        ["Case", *map(format_size, sizes)],
        ([name, *(format_cell(timings.get((name, size))) for size in sizes)] for name in names),
    )
