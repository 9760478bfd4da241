"""The parsed command-line options, and helpers for sizes and progress output."""

import sys
from dataclasses import dataclass
from pathlib import Path

from benchmarks.data.data_shapes import DataShape


@dataclass(frozen=True)
class Options:
    workloads: list[str]
    systems: list[str]
    sizes: list[int]
    transfer_sizes: list[int]
    shape: DataShape
    database: str
    processes: int
    seconds: float
    repeats: int
    only: str
    work_directory: Path
    baseline: Path | None = None

    @property
    def smallest_size(self) -> int:
        return min(self.sizes)

    @property
    def largest_size(self) -> int:
        return max(self.sizes)


def parse_size(text: str) -> int:
    return int(text.lower().replace("k", "000").replace("m", "000000"))


def format_size(size: int) -> str:
    for suffix, unit in (("M", 1_000_000), ("k", 1000)):
        if size % unit == 0:
            return f"{size // unit}{suffix}"
    return str(size)


def log_progress(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
