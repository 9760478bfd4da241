"""Runs the benchmark on tiny data and without peers. No test asserts on speed."""

import sqlite3
import sys
from contextlib import closing
from dataclasses import replace
from datetime import date

import orjson
import pytest
from graphql import build_schema

from benchmarks import plan, targets
from benchmarks.__main__ import main
from benchmarks.client import Response
from benchmarks.data.data_shapes import LIFELIKE, SHAPES
from benchmarks.data.expected_counts import ExpectedCounts
from benchmarks.data.generator import FeedbackGenerator
from benchmarks.errors import BenchmarkError
from benchmarks.options import Options
from benchmarks.results import Metric, Results, SweepTiming
from benchmarks.systems.thumbnote import CHECKOUT, Thumbnote
from benchmarks.systems.thumbnote_answers import ThumbnoteWithAnswers
from benchmarks.workloads.interference.runner import LOADS
from benchmarks.workloads.sweep import mutations
from benchmarks.workloads.sweep.runner import run_sweep
from models.storage.table_gateway import FEEDBACK
from tests.support.processes import run_thumbnote

END_DATE = date(2026, 1, 1)


@pytest.fixture(scope="module")
def work_directory(tmp_path_factory):
    return tmp_path_factory.mktemp("bench")


@pytest.fixture
def options(work_directory):
    return Options([], [], [60], [], LIFELIKE, "sqlite", 1, 0.05, 1, "", work_directory)


def run_benchmark(work_directory, *arguments):
    quick_options = ["--systems=thumbnote", "--sizes=60", "--seconds=0.05", "--repeats=1"]
    status = main([*quick_options, f"--work={work_directory}", *arguments])
    results = orjson.loads((work_directory / "results.json").read_bytes())
    assert results["failures"] == []
    assert [timing for timing in results["sweep"] if timing["error"]] == []
    assert status == 0
    return results


def test_server_workloads_run_and_pass_their_checks(work_directory, capsys):
    workloads = ",".join(set(plan.WORKLOADS) - {"transfer", "interference"})
    results = run_benchmark(
        work_directory, f"--workloads={workloads}", "--only=^(?!dashboard: (compare|recent))"
    )

    measured = {measurement["name"] for measurement in results["measurements"]}
    assert measured >= {name for name, _, _ in targets.PEER_TARGETS} | {"lag p99", "mixed"}
    kinds = {timing["name"].split(":")[0] for timing in results["sweep"]}
    assert kinds >= {
        "list",
        "hotspots",
        "compare",
        "heatmap",
        "rest",
        "write",
        "dashboard",
        "answers",
    }
    assert "| Batches of 100, 1 connection | 60 |" in capsys.readouterr().out


def test_interference_reports_latency_and_memory_for_each_load(work_directory):
    results = run_benchmark(work_directory, "--workloads=interference")

    metrics = ("vote p99, same project", "vote p99, other project", "peak memory")
    values = {x["name"]: x["metric"]["value"] for x in results["measurements"]}
    assert values.keys() == {f"{load}: {metric}" for load in LOADS for metric in metrics}
    assert min(values.values()) > 0


def test_compared_runs_are_interleaved(work_directory, capsys):
    results = run_benchmark(work_directory, "--workloads=growth", "--sizes=60,70", "--repeats=2")

    lines = capsys.readouterr().err.splitlines()
    assert [line.split()[2] for line in lines if ", batch:" in line] == ["60,", "70,"] * 2
    assert {len(measurement["metric"]["runs"]) for measurement in results["measurements"]} == {2}


def test_baseline_is_seeded_and_served_by_its_own_command(work_directory, tmp_path, capsys):
    executable, call_log = tmp_path / "bin/thumbnote", tmp_path / "calls"
    executable.parent.mkdir()
    executable.write_text(
        f'#!/bin/sh\necho "$1" >> "{call_log}"\n'
        f'PYTHONPATH="{CHECKOUT}" exec "{sys.executable}" -m api "$@"\n'
    )
    executable.chmod(0o755)

    results = run_benchmark(
        work_directory, "--workloads=batch", "--repeats=2", f"--baseline={tmp_path}"
    )

    assert call_log.read_text().split() == ["serve", "serve"]
    output = capsys.readouterr()
    systems = [line.split()[0] for line in output.err.splitlines() if ", batch:" in line]
    assert systems == ["thumbnote", "baseline"] * 2
    assert "| batch | 60 |" in output.out.partition("## Compared with the baseline")[2]
    assert [row["best_peer"] for row in results["comparisons"]] == [None]


def test_baseline_without_an_installation_is_rejected(tmp_path, capsys):
    with pytest.raises(SystemExit):
        main([f"--baseline={tmp_path}"])
    assert "has no .venv/bin/thumbnote" in capsys.readouterr().err


def test_scattered_data_is_imported_and_exported(work_directory):
    results = run_benchmark(
        work_directory, "--workloads=transfer", "--transfer-sizes=60", "--shape=scattered"
    )

    assert {"import", "import jsonl", "import csv", "export jsonl", "check", "backup"} <= {
        x["name"] for x in results["measurements"]
    }


def test_postgresql_is_seeded_with_a_complete_copy(work_directory, postgres):
    assert run_benchmark(work_directory, "--workloads=totals,votes1", "--database=postgres")[
        "measurements"
    ]


def test_bulk_seeded_answers_pass_the_consistency_check(options):
    system = ThumbnoteWithAnswers(options)
    with system.open_seed_copy(60):
        output = run_thumbnote("check", database_url=system.url).stdout
    assert output.endswith("Records checked: 60. Rollups pending: 0.\nNo differences.\n")


def test_lost_write_is_detected(options):
    system = Thumbnote(options)
    with system.open_seed_copy(60), system.run_server():
        system.check_stored_data()
        system.expected_counts.add({"vote": system.generator.generate_votes(1)[0]})
        with pytest.raises(BenchmarkError, match="by capability"):
            system.check_stored_data()


def test_lost_row_and_missing_hotspot_are_detected_despite_correct_totals(options):
    system = Thumbnote(options)
    with system.open_seed_copy(60), system.run_server():
        system.expected_counts["hotspot"]["Never shown."] = 99
        with pytest.raises(BenchmarkError, match="Never shown"):
            system.check_stored_data()
        with closing(sqlite3.connect(system.directory / "thumbnote.db")) as database, database:
            table = FEEDBACK.table.name
            database.execute(f"DELETE FROM {table} WHERE id = (SELECT max(id) FROM {table})")
        with pytest.raises(BenchmarkError, match="Stored rows"):
            system.check_stored_data()


def test_wrong_count_fails_its_sweep_case(options):
    system, results = Thumbnote(replace(options, only=": no scope$")), Results()
    with system.open_seed_copy(60), system.run_server():
        system.expected_counts.add({"vote": system.generator.generate_votes(1)[0]})
        run_sweep(system, 60, results)
    failed = {timing.name.split(":")[0] for timing in results.sweep if timing.error}
    assert failed == {"totals", "byCapability", "byPromptSet", "series", "totalCount"}


@pytest.mark.parametrize(
    ("status", "body"),
    [
        (500, b"{}"),
        (200, b'{"errors": [{"message": "No."}]}'),
        (200, b'{"data": {"submitBatch": [{"userErrors": []}, {"userErrors": [{"code": "X"}]}]}}'),
    ],
)
def test_error_response_raises(status, body):
    with pytest.raises(BenchmarkError):
        Response(status, body, 0).parse_or_raise()


@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
def test_data_is_deterministic_and_focus_ranges_match_focus_sections(shape):
    history = list(FeedbackGenerator(shape, "a").generate_history(300, END_DATE))
    assert history == list(FeedbackGenerator(shape, "a").generate_history(300, END_DATE))

    answers, checked_count = {}, 0
    for item in history:
        if partial := item.get("partial"):
            start, end = (2 * partial["focusRange"][edge] for edge in ("start", "end"))
            units = answers[partial["turnId"]].encode("utf-16-le")
            assert units[start:end].decode("utf-16-le") == partial["focusSection"]
            checked_count += 1
        elif record := item.get("vote") or item.get("feedback"):
            text = record.get("originalOutput") or record.get("content", {}).get("answer")
            answers[record["turnId"]] = text
    assert checked_count > 100


def test_lifelike_data_has_its_stated_proportions():
    history = list(FeedbackGenerator(LIFELIKE, "a").generate_history(3000, END_DATE))
    expected_counts = ExpectedCounts(LIFELIKE)
    for submission in history:
        expected_counts.add(submission)
    highlighted = {item["partial"]["turnId"] for item in history if "partial" in item}

    assert (
        expected_counts.record_count,
        len(expected_counts.days),
        len(expected_counts["capability"]),
    ) == (3000, 365, 8)
    assert expected_counts["sentiment"]["LIKE"] / 3000 == pytest.approx(0.7, abs=0.03)
    assert len(highlighted) / 3000 == pytest.approx(0.2, abs=0.03)


def test_ratio_uses_the_best_peer_for_throughput_and_latency(options):
    results = Results()
    for system, rate, latency in (("thumbnote", 900, 10), ("slow", 50, 900), ("quick", 100, 400)):
        metrics = {
            "votes32": Metric.from_runs([rate], "req/s"),
            "totals": Metric.from_runs([latency], "ms"),
        }
        results.record_metrics(system, 60, metrics)

    votes, totals = targets.compare_with_peers(options, results)

    assert (votes.best_peer, votes.ratio, votes.met) == ("quick", 9, True)
    assert (totals.best_peer, totals.ratio, totals.met) == ("quick", pytest.approx(40), False)
    assert targets.compare_with_peers(replace(options, processes=2), results)[0].met is None


@pytest.mark.parametrize(
    ("name", "met"),
    [
        ("list: band MIXED", False),
        ("hotspots: no scope", False),
        ("rest: GET list, by update", False),
        ("list: search rare", False),
        ("rest: GET list, search", False),
        ("rest: GET list, middle page", True),
        ("dashboard: overview", True),
    ],
)
def test_latency_threshold_applies_to_lists_except_offset_pages(options, name, met):
    results = Results(
        sweep=[SweepTiming("list: no scope", 60, 500, 99), SweepTiming(name, 60, 101, 101)]
    )
    assert [threshold.met for threshold in targets.evaluate_thresholds(options, results)] == [met]


def test_sweep_covers_every_mutation():
    schema_mutations = build_schema((CHECKOUT / "schema.graphql").read_text()).mutation_type.fields
    assert schema_mutations.keys() == {*mutations.MUTATIONS, "submitBatch", "mintRaterToken"}
