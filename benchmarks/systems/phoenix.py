"""Arize Phoenix, where a vote is an annotation of a span, named after its capability."""

import sqlite3
from base64 import b64encode
from datetime import timedelta
from pathlib import Path
from typing import Any

from benchmarks import network
from benchmarks.client import HOST, encode_request
from benchmarks.data.generator import Json, get_utc_today
from benchmarks.errors import BenchmarkError, check_equal
from benchmarks.processes import find_free_port, wait_until
from benchmarks.systems.base import PAGE_PARENTS
from benchmarks.systems.peer import Peer, clone_rows

TIMESTAMP_SQL = "strftime('%Y-%m-%d %H:%M:%f000', ms / 1000.0, 'unixepoch')"


def _encode_global_id(kind: str, row: int) -> str:
    return b64encode(f"{kind}:{row}".encode()).decode()


def _build_project_request(fields: str) -> bytes:
    query = (
        f'{{ node(id: "{_encode_global_id("Project", 1)}") {{ ... on Project {{ {fields} }} }} }}'
    )
    return encode_request("POST", "/graphql", {"query": query})


class Phoenix(Peer):
    """Writes through REST with `sync=true`; without it, Phoenix responds before it commits."""

    name = "phoenix"
    workloads = frozenset(
        {"startup", "page", "totals", "series", "votes32", "votes1", "batch", "batch4"}
    )
    requirements = ("arize-phoenix==20.26.1", "opentelemetry-sdk<1.46")
    database_file = "phoenix.db"
    votes_table = "span_annotations"

    def get_skip_reason(self) -> str | None:
        if network.is_loopback_only():
            return None
        return (
            "it opens a gRPC port on every interface, and `unshare --net` and `ip` could not"
            " create a loopback-only network namespace"
        )

    def build_command(self) -> list[str]:
        if skip_reason := self.get_skip_reason():
            raise BenchmarkError(skip_reason)
        return [str(self.venv / "bin/phoenix"), "serve"]

    def build_environment(self) -> dict[str, str]:
        return {
            "PHOENIX_HOST": HOST,
            "PHOENIX_PORT": str(self.port),
            "PHOENIX_GRPC_PORT": str(find_free_port()),
            "PHOENIX_WORKING_DIR": str(self.directory),
            "PHOENIX_TELEMETRY_ENABLED": "false",
            "PHOENIX_ALLOW_EXTERNAL_RESOURCES": "false",
        }

    def write_template_rows(self) -> None:
        span = {
            "name": "answer",
            "context": {"trace_id": f"{1:032x}", "span_id": f"{1:016x}"},
            "span_kind": "LLM",
            "start_time": f"{get_utc_today()}T00:00:00Z",
            "end_time": f"{get_utc_today()}T00:00:01Z",
            "status_code": "OK",
        }
        self.send_request(
            encode_request("POST", "/v1/projects/default/spans", {"data": [span]})
        ).parse_or_raise()
        vote = self.build_vote_request(self.generator.generate_votes(1)[0])
        wait_until(
            lambda: self.send_request(vote).status == 200,
            "the first span",
            timeout=60,
            poll_interval=0.2,
        )

    def clone_template_rows(self, database: sqlite3.Connection) -> None:
        row = {"id": "trace + 1", "start_time": TIMESTAMP_SQL, "end_time": TIMESTAMP_SQL}
        clone_rows(database, "traces", "new_trace", trace_id="printf('%032x', trace + 1)", **row)
        clone_rows(
            database,
            "spans",
            "new_trace",
            trace_rowid="trace + 1",
            span_id="printf('%016x', trace + 1)",
            attributes="json_set(original.attributes, '$.output.value', substr(answer, 1, 1000))",
            **row,
        )
        clone_rows(
            database,
            "span_annotations",
            "new_vote",
            id="n + 1",
            span_rowid="trace + 1",
            name="capability",
            label="iif(up, 'UP', 'DOWN')",
            score="up",
            explanation="note",
            metadata="context",
            identifier="'vote-' || n",
            created_at=TIMESTAMP_SQL,
            updated_at=TIMESTAMP_SQL,
        )

    def build_readiness_request(self) -> bytes:
        return encode_request("GET", "/healthz")

    def build_vote_request(self, vote: Json) -> bytes:
        return self.build_batch_request([vote])

    def build_batch_request(self, votes: list[Json]) -> bytes:
        annotations = [
            _build_annotation_fields(vote)
            | {"span_id": f"{self.allocate_trace_index() + 1:016x}", "annotator_kind": "HUMAN"}
            | {"result": _build_result_fields(vote)}
            for vote in votes
        ]
        return encode_request("POST", "/v1/span_annotations?sync=true", {"data": annotations})

    def build_page_request(self) -> bytes:
        children = "spanAnnotations { id name label score explanation createdAt }"
        page_arguments = f"first: {PAGE_PARENTS}, sort: {{col: startTime, dir: desc}}"
        return _build_project_request(
            f"spans({page_arguments}) {{ edges {{ node {{ id {children} }} }} }}"
        )

    def build_totals_request(self) -> bytes:
        summaries = (
            f'c{n}: spanAnnotationSummary(annotationName: "{name}") {{ scoreCount meanScore }}'
            for n, name in enumerate(self.options.shape.dimensions["capability"])
        )
        return _build_project_request(" ".join(summaries))

    def build_series_request(self) -> bytes:
        start, end = self.seeded_days[0], self.seeded_days[-1] + timedelta(days=1)
        return _build_project_request(f"""
            spanAnnotationScoreTimeSeries(
                timeRange: {{start: "{start}T00:00:00Z", end: "{end}T00:00:00Z"}}
                timeBinConfig: {{scale: DAY}}
            ) {{ data {{ timestamp scoresWithLabels {{ score }} }} }}
        """)

    def count_children_per_parent(self, page: Any) -> list[int]:
        return [len(e["node"]["spanAnnotations"]) for e in page["data"]["node"]["spans"]["edges"]]

    def check_totals(self, totals: Any) -> None:
        # Phoenix invalidates its cache asynchronously, so the newest votes may be missing.
        new_vote_count = self.expected_counts["day"][get_utc_today().isoformat()]
        names = self.options.shape.dimensions["capability"]
        for name, summary in zip(names, totals["data"]["node"].values(), strict=True):
            missing_count = self.expected_counts["capability"][name] - (
                summary["scoreCount"] if summary else 0
            )
            if not 0 <= missing_count <= new_vote_count:
                raise BenchmarkError(f"The count for {name} is off by {missing_count}.")

    def check_series(self, series: Any) -> None:
        points = series["data"]["node"]["spanAnnotationScoreTimeSeries"]["data"]
        scored_day_count = sum(bool(point["scoresWithLabels"]) for point in points)
        check_equal("Days in the series", scored_day_count, len(self.seeded_days))


class PhoenixOverGraphQL(Phoenix):
    """The mutation is slower than REST for single votes, and can be faster for batches."""

    name = "phoenix-graphql"
    workloads = frozenset({"batch", "batch4"})

    def ensure_seeded(self, size: int) -> Path:
        return Phoenix(self.options).ensure_seeded(size)

    def build_batch_request(self, votes: list[Json]) -> bytes:
        query = """mutation($input: [CreateSpanAnnotationInput!]!) {
            createSpanAnnotations(input: $input) { spanAnnotations { id } }
        }"""
        annotations = [
            _build_annotation_fields(vote)
            | _build_result_fields(vote)
            | {"spanId": _encode_global_id("Span", self.allocate_trace_index() + 1)}
            | {"annotatorKind": "HUMAN", "source": "API"}
            for vote in votes
        ]
        return encode_request(
            "POST", "/graphql", {"query": query, "variables": {"input": annotations}}
        )


def _build_annotation_fields(vote: Json) -> Json:
    context = vote["context"]
    return {"name": context["capability"], "identifier": vote["turnId"], "metadata": context}


def _build_result_fields(vote: Json) -> Json:
    score = int(vote["rating"] == "UP")
    return {"label": vote["rating"], "score": score, "explanation": vote.get("note")}
