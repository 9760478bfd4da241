"""Performance targets, and their evaluation against the results."""

import re
from dataclasses import dataclass

from benchmarks.options import Options, format_size
from benchmarks.results import SLOW_MS, Metric, Results

THUMBNOTE = "thumbnote"
BASELINE = "baseline"
MAX_LAG_MS = 250
MAX_SLOWDOWN = 0.25
MAX_MEMORY_GROWTH = 0.25
# Below this record count, memory also grows because the page cache is still filling.
MIN_SIZE_FOR_MEMORY_CHECK = 100_000
# Sweep cases that must finish within SLOW_MS. Offset pagination is exempt.
LATENCY_LIMITED_CASES = re.compile(
    r"(list|hotspots|heatmap|compare): |rest: GET list, (?!middle page)"
)

# Metric name, description, and target ratio to the best peer.
PEER_TARGETS: list[tuple[str, str, float | None]] = [
    ("votes32", "One vote per request, 32 connections", 8),
    ("votes32 p50", "Its median latency", None),
    ("votes32 p99", "Its p99 latency", 10),
    ("votes1", "One vote per request, 1 connection", 3),
    ("votes1 p99", "Its p99 latency", None),
    ("batch", "Batches of 100, 1 connection", 10),
    ("batch4", "Batches of 100, 4 connections", None),
    ("page", "A page of 25 parents with 10 children each", 2),
    ("page p99", "Its p99 latency", None),
    ("totals", "Totals by group, just after a write", 50),
    ("series", "Daily series, just after a write", 50),
    ("startup", "Startup to first response", 3),
    ("memory", "Idle memory", 3),
]


@dataclass(frozen=True)
class Comparison:
    description: str
    size: int
    metrics: dict[str, Metric]
    best_peer: str | None
    ratio: float | None
    target: float | None
    met: bool | None


@dataclass(frozen=True)
class ThresholdResult:
    description: str
    actual: str
    target: str
    met: bool | None


def compare_with_peers(options: Options, results: Results) -> list[Comparison]:
    is_comparable_setup = (options.database, options.processes) == ("sqlite", 1)
    rows = []
    for name, description, target in PEER_TARGETS:
        size = options.largest_size if name in ("totals", "series") else options.smallest_size
        if not (metrics := results.get_metrics(name, size)):
            continue
        scores = {system: metric.score for system, metric in metrics.items()}
        best_peer = max(scores.keys() - {THUMBNOTE, BASELINE}, key=scores.__getitem__, default=None)
        ratio = scores[THUMBNOTE] / scores[best_peer] if best_peer and THUMBNOTE in scores else None
        met = ratio >= target if ratio and target and is_comparable_setup else None
        rows.append(Comparison(description, size, metrics, best_peer, ratio, target, met))
    return rows


def evaluate_thresholds(options: Options, results: Results) -> list[ThresholdResult]:
    def compute_growth(name: str, sizes: list[int]) -> tuple[str, float] | None:
        before, after = (
            results.get_metrics(name, size).get(THUMBNOTE) for size in (min(sizes), max(sizes))
        )
        if len(set(sizes)) < 2 or not before or not after:
            return None
        size_range = f"from {format_size(min(sizes))} to {format_size(max(sizes))}"
        return size_range, after.value / before.value - 1

    rows = []
    if lag := results.get_metrics("lag p99", options.smallest_size).get(THUMBNOTE):
        description = "Acknowledgement to stored score at half of peak, p99"
        rows.append(
            ThresholdResult(description, str(lag), f"under {MAX_LAG_MS} ms", lag.value < MAX_LAG_MS)
        )
    for name, description in (
        ("votes32", "Votes per second"),
        ("batch", "Batched rows per second"),
    ):
        if growth_result := compute_growth(name, options.sizes):
            size_range, change = growth_result
            target = f"above {-MAX_SLOWDOWN:+.0%}"
            rows.append(
                ThresholdResult(
                    f"{description}, {size_range}", f"{change:+.0%}", target, -change < MAX_SLOWDOWN
                )
            )
    for name in dict.fromkeys(m.name for m in results.measurements if m.name.endswith(" memory")):
        if growth_result := compute_growth(name, options.transfer_sizes):
            size_range, change = growth_result
            target = (
                f"under {MAX_MEMORY_GROWTH:+.0%}, from {format_size(MIN_SIZE_FOR_MEMORY_CHECK)} up"
            )
            is_large_enough = min(options.transfer_sizes) >= MIN_SIZE_FOR_MEMORY_CHECK
            met = change < MAX_MEMORY_GROWTH if is_large_enough else None
            rows.append(
                ThresholdResult(f"Peak {name}, {size_range}", f"{change:+.0%}", target, met)
            )
    if limited_timings := [
        x
        for x in results.sweep
        if x.size == options.largest_size and LATENCY_LIMITED_CASES.match(x.name)
    ]:
        violation_count = sum(timing.is_slow or bool(timing.error) for timing in limited_timings)
        description = (
            f"Lists, hotspots, heatmaps and comparisons that fail or take over {SLOW_MS} ms"
        )
        rows.append(
            ThresholdResult(
                description,
                f"{violation_count} of {len(limited_timings)}",
                "none",
                not violation_count,
            )
        )
    return rows
