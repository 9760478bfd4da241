"""MLflow, where a vote is an assessment of a trace, named after its capability."""

import os
import shutil
import sqlite3
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

from benchmarks.client import HOST, encode_request
from benchmarks.data.expected_counts import ExpectedCounts
from benchmarks.data.generator import Json, get_utc_today
from benchmarks.errors import check_equal
from benchmarks.processes import run_command
from benchmarks.systems.base import PAGE_PARENTS
from benchmarks.systems.peer import Peer, clone_rows

TRACES_PATH = "/api/3.0/mlflow/traces"
LOCATION = {"type": "MLFLOW_EXPERIMENT", "mlflow_experiment": {"experiment_id": "0"}}
TRACE_ID_SQL = "printf('tr-%032x', trace)"
BUILD_ROLLUPS_SCRIPT = """
import sys, sqlalchemy
from mlflow.store.db.trace_rollups import run_sql_trace_rollups
run_sql_trace_rollups(sqlalchemy.create_engine(sys.argv[1]), max_partitions_per_run=100_000)
"""


class MLflow(Peer):
    name = "mlflow"
    workloads = frozenset({"startup", "page", "totals", "series", "votes32", "votes1"})
    requirements = ("mlflow==3.19.0",)
    database_file = "mlflow.db"
    votes_table = "assessments"

    @property
    def url(self) -> str:
        return f"sqlite:///{self.directory / self.database_file}"

    def build_command(self) -> list[str]:
        address = ["--host", HOST, "--port", str(self.port)]
        store = ["--backend-store-uri", self.url]
        return [str(self.venv / "bin/mlflow"), "server", *address, "--workers", "1", *store]

    def build_environment(self) -> dict[str, str]:
        return {
            "PATH": f"{self.venv / 'bin'}{os.pathsep}{os.environ['PATH']}",
            "MLFLOW_DISABLE_TELEMETRY": "true",
            "MLFLOW_MODEL_CATALOG_URI": "",
            "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
        }

    def write_template_rows(self) -> None:
        trace = {
            "trace_id": f"tr-{0:032x}",
            "trace_location": LOCATION,
            "request_time": f"{get_utc_today()}T00:00:00Z",
            "execution_duration": "1s",
            "state": "OK",
        }
        self.send_request(
            encode_request("POST", TRACES_PATH, {"trace": {"trace_info": trace}})
        ).parse_or_raise()
        self.send_request(
            self.build_vote_request(self.generator.generate_votes(1)[0])
        ).parse_or_raise()

    def clone_template_rows(self, database: sqlite3.Connection) -> None:
        trace = {"timestamp_ms": "ms", "response_preview": "substr(answer, 1, 1000)"}
        clone_rows(database, "trace_info", "new_trace", request_id=TRACE_ID_SQL, **trace)
        clone_rows(database, "trace_tags", "new_trace", request_id=TRACE_ID_SQL)
        clone_rows(database, "trace_request_metadata", "new_trace", request_id=TRACE_ID_SQL)
        clone_rows(
            database,
            "assessments",
            "new_vote",
            assessment_id="printf('a-%032x', n)",
            trace_id=TRACE_ID_SQL,
            name="capability",
            value="iif(up, 'true', 'false')",
            aggregate_value="up",
            rationale="note",
            assessment_metadata="context",
            created_timestamp="ms",
            last_updated_timestamp="ms",
            trace_timestamp_ms="ms",
        )

    def build_readiness_request(self) -> bytes:
        return encode_request("GET", "/health")

    def build_vote_request(self, vote: Json) -> bytes:
        trace_id = f"tr-{self.allocate_trace_index():032x}"
        assessment = {
            "trace_id": trace_id,
            "assessment_name": vote["context"]["capability"],
            "source": {"source_type": "HUMAN", "source_id": vote[self.options.shape.rater_field]},
            "feedback": {"value": vote["rating"] == "UP"},
            "rationale": vote.get("note"),
            "metadata": vote["context"],
        }
        return encode_request(
            "POST", f"{TRACES_PATH}/{trace_id}/assessments", {"assessment": assessment}
        )

    def build_page_request(self) -> bytes:
        search = {"locations": [LOCATION], "max_results": PAGE_PARENTS}
        return encode_request("POST", f"{TRACES_PATH}/search", search)

    def _build_metrics_request(self, **query: object) -> bytes:
        counts = {
            "experiment_ids": ["0"],
            "view_type": "ASSESSMENTS",
            "metric_name": "assessment_count",
            "aggregations": [{"aggregation_type": "COUNT"}],
        }
        return encode_request("POST", f"{TRACES_PATH}/metrics", counts | query)

    def build_totals_request(self) -> bytes:
        return self._build_metrics_request(dimensions=["assessment_name", "assessment_value"])

    def build_series_request(self) -> bytes:
        # Its rollups serve only ranges of whole days.
        return self._build_metrics_request(
            time_interval_seconds=86_400,
            start_time_ms=_to_epoch_ms(self.seeded_days[0]),
            end_time_ms=_to_epoch_ms(self.seeded_days[-1] + timedelta(days=1)) - 1,
        )

    def count_children_per_parent(self, page: Any) -> list[int]:
        return [len(trace["assessments"]) for trace in page["traces"]]

    def check_totals(self, totals: Any) -> None:
        for sentiment, value in (("LIKE", "true"), ("DISLIKE", "false")):
            actual = {
                point["dimensions"]["assessment_name"]: point["values"]["COUNT"]
                for point in totals["data_points"]
                if point["dimensions"]["assessment_value"] == value
            }
            check_equal(f"{sentiment} by capability", actual, self.expected_counts[sentiment])

    def check_series(self, series: Any) -> None:
        # A new vote counts on its trace's day, so only the sum over all days can be checked.
        points = series["data_points"]
        check_equal("Days in the series", len(points), len(self.seeded_days))
        check_equal(
            "Votes in the series",
            sum(p["values"]["COUNT"] for p in points),
            self.expected_counts.record_count,
        )


class MLflowWithRollups(MLflow):
    """MLflow with its opt-in daily rollups fully built. They affect only reports."""

    name = "mlflow-rollups"
    workloads = frozenset({"totals", "series"})

    def build_environment(self) -> dict[str, str]:
        return super().build_environment() | {"MLFLOW_SQL_TRACE_ROLLUPS_ENABLED": "true"}

    def seed_database(self, size: int) -> None:
        mlflow_seed = MLflow(self.options).ensure_seeded(size)
        shutil.copy(mlflow_seed / self.database_file, self.directory)
        self.expected_counts = ExpectedCounts.load(self.options.shape, mlflow_seed)
        run_command(
            [self.venv / "bin/python", "-c", BUILD_ROLLUPS_SCRIPT, self.url],
            self.build_environment(),
        )
        with self.connect_database() as database:
            rollup_row = database.execute("SELECT 1 FROM sql_assessment_daily_rollups").fetchone()
        check_equal("Rollups were built", bool(rollup_row), True)


def _to_epoch_ms(day: date) -> int:
    return int(datetime.combine(day, time(), UTC).timestamp() * 1000)
