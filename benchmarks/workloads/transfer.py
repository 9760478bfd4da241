"""Throughput and peak memory of the import, export, check and backup commands."""

import csv
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import orjson

from benchmarks.data.expected_counts import ExpectedCounts
from benchmarks.errors import check_equal
from benchmarks.processes import wait_until
from benchmarks.results import Metric, Results
from benchmarks.systems.seeding import count_rows
from benchmarks.systems.thumbnote import Thumbnote


def count_csv_records(lines: Iterable[str]) -> int:
    return sum(1 for _ in csv.DictReader(lines))


def _count_archive_records(lines: Iterable[str]) -> int:
    return sum(orjson.loads(line)["type"] == "feedback" for line in lines)


def _count_lines(lines: Iterable[str]) -> int:
    return sum(1 for _ in lines)


# DPO is omitted: it needs corrections, which the generator does not produce.
EXPORT_COUNTERS = {"jsonl": _count_archive_records, "csv": count_csv_records, "kto": _count_lines}


def measure_transfer(system: Thumbnote, size: int, results: Results) -> None:
    """Import `size` records, run export, check and backup, then import the exported files."""
    with TemporaryDirectory(
        prefix="run-", dir=system.options.work_directory
    ) as temporary_directory:
        file_directory = Path(temporary_directory)
        system.expected_counts = ExpectedCounts(system.options.shape)
        expected = {"jsonl": size, "csv": size, "kto": 0}
        with (file_directory / "submissions.jsonl").open("wb") as lines:
            for item in system.generate_history(size):
                lines.write(orjson.dumps(item) + b"\n")
                expected["kto"] += "content" in item.get("vote", ())

        with _import_into_new_database(
            system, "import", file_directory / "submissions.jsonl", size, results
        ):
            _check_database(system)
            for export_format, count_records in EXPORT_COUNTERS.items():
                with results.capture_failure(f"export {export_format}"):
                    metrics = _measure_command(
                        system,
                        f"export {export_format}",
                        ["export", "--format", export_format],
                        size,
                    )
                    exported = (system.directory / "output").rename(
                        file_directory / f"export.{export_format}"
                    )
                    with exported.open(encoding="utf-8", newline="") as output:
                        check_equal(
                            "Exported records", count_records(output), expected[export_format]
                        )
                    results.record_metrics(system.name, size, metrics)
            results.record_metrics(
                system.name, size, _measure_command(system, "check", ["check"], size)
            )
            if system.options.database == "sqlite":
                results.record_metrics(
                    system.name,
                    size,
                    _measure_command(system, "backup", ["backup", "copy.db"], size),
                )
        with _import_into_new_database(
            system, "import jsonl", file_directory / "export.jsonl", size, results
        ):
            _check_database(system)
        with _import_into_new_database(
            system, "import csv", file_directory / "export.csv", size, results
        ):
            check_equal("Records from CSV", count_rows(system.url)["records"], size)


@contextmanager
def _import_into_new_database(
    system: Thumbnote, name: str, source: Path, size: int, results: Results
) -> Iterator[None]:
    """Create a database, measure the import of `source`, and keep it open for the block."""
    with TemporaryDirectory(prefix="run-", dir=system.options.work_directory) as directory:
        system.directory = Path(directory)
        os.sync()
        with system.run_database():
            with system.run_server():  # The first start creates the project.
                pass
            results.record_metrics(
                system.name, size, _measure_command(system, name, ["import", str(source)], size)
            )
            yield


def _check_database(system: Thumbnote) -> None:
    with system.run_server():
        system.check_stored_data()


def _measure_command(
    system: Thumbnote, name: str, arguments: list[str], size: int
) -> dict[str, Metric]:
    output = system.directory / "output"
    memory_samples = []
    start_time = perf_counter()
    with (
        output.open("wb") as output_file,
        system.launch_process([*system.base_command, *arguments], stdout=output_file) as command,
    ):

        def poll_process() -> bool:
            # RssAnon excludes memory-mapped database pages, which are kernel page cache.
            memory_samples.append(command.read_memory_mib("RssAnon"))
            return command.process.poll() is not None

        wait_until(poll_process, name, timeout=60 + size / 100, poll_interval=0.05)
        elapsed = perf_counter() - start_time
        if command.process.returncode:
            raise command.build_exit_error()
    return {
        name: Metric.from_runs([size / elapsed], "records/s"),
        f"{name} memory": Metric.from_runs([max(memory_samples)], "MiB"),
    }
