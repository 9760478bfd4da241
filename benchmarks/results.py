"""Containers for the measurements and failures of a benchmark run."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from math import ceil
from statistics import median
from typing import Self

from benchmarks.errors import format_error
from benchmarks.options import format_size, log_progress

SLOW_MS = 100


def compute_percentile(values: Sequence[float], quantile: float) -> float:
    return sorted(values)[ceil(quantile * len(values)) - 1]


@dataclass(frozen=True)
class Metric:
    """A measured quantity: `value` is the median of `runs`."""

    value: float
    unit: str
    runs: list[float]

    @classmethod
    def from_runs(cls, runs: list[float], unit: str) -> Self:
        return cls(median(runs), unit, runs)

    @property
    def score(self) -> float:
        """A value for which higher is better: a throughput, or the inverse of any other unit."""
        return self.value if self.unit.endswith("/s") else 1 / self.value

    def __str__(self) -> str:
        digits = 0 if self.value >= 100 else 1 if self.value >= 10 else 2
        return f"{self.value:,.{digits}f} {self.unit}"


@dataclass(frozen=True)
class Measurement:
    system: str
    size: int
    name: str
    metric: Metric


@dataclass(frozen=True)
class SweepTiming:
    """The latency of one sweep case at one database size."""

    name: str
    size: int
    first_ms: float | None = None
    median_ms: float | None = None
    error: str | None = None

    @property
    def is_slow(self) -> bool:
        return (self.median_ms or 0) > SLOW_MS


@dataclass
class Results:
    measurements: list[Measurement] = field(default_factory=list)
    sweep: list[SweepTiming] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    # Reported because other load on the machine makes the measurements unreliable.
    load_at_start: float = field(default_factory=lambda: os.getloadavg()[0])

    def record_metrics(self, system: str, size: int, metrics: dict[str, Metric]) -> None:
        """Store `metrics`, appending their runs to any earlier runs of the same metric."""
        for name, metric in metrics.items():
            log_progress(f"{system} on {format_size(size)}, {name}: {metric}")
            if previous := self.get_metrics(name, size).get(system):
                self.measurements.remove(Measurement(system, size, name, previous))
                metric = Metric.from_runs(previous.runs + metric.runs, metric.unit)
            self.measurements.append(Measurement(system, size, name, metric))

    def get_metrics(self, name: str, size: int) -> dict[str, Metric]:
        return {m.system: m.metric for m in self.measurements if (m.name, m.size) == (name, size)}

    @contextmanager
    def capture_failure(self, label: str) -> Iterator[None]:
        """Record an exception in `failures` and suppress it, so that the run continues."""
        try:
            yield
        except Exception as error:
            self.failures.append(f"{label}: {format_error(error)}")
            log_progress(f"FAILED {self.failures[-1]}")
