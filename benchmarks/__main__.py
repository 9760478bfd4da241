"""Benchmarks Thumbnote against MLflow, Phoenix or a baseline version, over loopback.

Tables go to standard output and progress to standard error. The exit status is 1 if a request
failed or returned a wrong result; a missed target does not change it.
"""

import argparse
import os
import signal
import sys
from collections.abc import Callable, Collection
from pathlib import Path

from benchmarks import network, output, plan
from benchmarks.data.data_shapes import SHAPES
from benchmarks.options import Options, log_progress, parse_size
from benchmarks.systems.baseline import find_executable
from benchmarks.systems.phoenix import Phoenix


def _build_list_parser(choices: Collection[str]) -> Callable[[str], list[str]]:
    def parse_names(text: str) -> list[str]:
        if unknown := set(text.split(",")) - set(choices):
            raise argparse.ArgumentTypeError(f"{unknown.pop()} is not one of {', '.join(choices)}")
        return text.split(",")

    return parse_names


def parse_sizes(text: str) -> list[int]:
    return [parse_size(size) for size in text.split(",")]


def _parse_baseline(text: str) -> Path:
    installation = Path(text).expanduser().resolve()
    if not find_executable(installation):
        raise argparse.ArgumentTypeError(f"{text} has no .venv/bin/thumbnote or bin/thumbnote")
    return installation


def _build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "python -m benchmarks",
        description=__doc__,
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    cache_directory = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    add_argument = parser.add_argument
    for short_flag, name, choices in (
        ("-w", "workloads", plan.WORKLOADS),
        ("-s", "systems", plan.SYSTEMS),
    ):
        add_argument(
            short_flag,
            f"--{name}",
            type=_build_list_parser(choices),
            default=",".join(choices),
            help="comma-separated",
        )
    add_argument(
        "--baseline",
        type=_parse_baseline,
        metavar="DIRECTORY",
        help="another Thumbnote checkout or virtual environment to compare with",
    )
    add_argument(
        "--sizes", type=parse_sizes, default="100k,1M", help="record counts of the databases"
    )
    add_argument(
        "--transfer-sizes", type=parse_sizes, default="5k,25k", help="records to import and export"
    )
    add_argument("--shape", choices=SHAPES, default="lifelike", help="shape of the generated data")
    add_argument(
        "--database", choices=["sqlite", "postgres"], default="sqlite", help="Thumbnote's database"
    )
    add_argument("--processes", type=int, default=1, help="Thumbnote's server processes")
    add_argument("--seconds", type=float, default=2, help="duration of one run")
    add_argument("--repeats", type=int, default=3, help="runs to take the median of")
    add_argument("--only", default="", metavar="REGEX", help="filter for the sweep's case names")
    add_argument(
        "--work",
        type=Path,
        default=cache_directory / "thumbnote-bench",
        help="directory for caches, logs and results",
        dest="work_directory",
    )
    add_argument(
        "--json", type=Path, help="results file, instead of results.json in the work directory"
    )
    add_argument("--seed-only", action="store_true", help="seed the databases and exit")
    return parser


def main(arguments: list[str] | None = None) -> int:
    values = vars(_build_parser().parse_args(arguments))
    seed_only, json_path = values.pop("seed_only"), values.pop("json")
    values.update(shape=SHAPES[values["shape"]], work_directory=values["work_directory"].resolve())
    options = Options(**values)

    systems = plan.select_systems(options)
    for system in systems:
        system.install()
    if any(isinstance(system, Phoenix) for system in systems):
        network.reexec_in_namespace()

    results = plan.run_benchmarks(options, seed_only)
    print(output.format_markdown(options, results))
    if not seed_only:
        json_path = json_path or options.work_directory / "results.json"
        json_path.write_bytes(output.format_json(options, results))
        log_progress(f"Wrote the results to {json_path}")
    return int(bool(results.failures) or any(timing.error for timing in results.sweep))


if __name__ == "__main__":
    # Raise on SIGTERM so that context managers stop the servers, which have their own sessions.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.exit(main())
