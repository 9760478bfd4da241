"""Adapter for the Thumbnote in this checkout."""

import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import Any

from benchmarks.client import HOST, encode_request
from benchmarks.data.expected_counts import ExpectedCounts
from benchmarks.data.generator import FeedbackGenerator, Json, get_utc_today
from benchmarks.errors import check_equal
from benchmarks.options import Options
from benchmarks.processes import wait_until
from benchmarks.systems import postgres, seeding
from benchmarks.systems.base import PAGE_CHILDREN, PAGE_PARENTS, System

CHECKOUT = Path(__file__).parents[2]
# A change to these files invalidates the cached seed databases.
SEED_SOURCES = ("models/migrations/**/*.py", "models/**/aggregates.py", "benchmarks/data/*.py")
PRIVATE_KEY = "benchmark-private-key-0123456789"
PUBLIC_KEY = "benchmark-public-key-0123456789"

VOTE_MUTATION = """mutation($input: VoteInput!) {
    submitVote(input: $input) { feedback { id } userErrors { code message } }
}"""
BATCH_MUTATION = """mutation($items: [Submission!]!) {
    submitBatch(items: $items) { id userErrors { code message } }
}"""
PAGE_QUERY = f"""{{ feedbacks(first: {PAGE_PARENTS}) {{ nodes {{
    id partials {{ id focusSection sentiment explanation creatorUniqueId createdAt }}
}} }} }}"""
TOTALS_QUERY = "{ report { pending byCapability { capability stats { helpful unhelpful } } } }"
SERIES_QUERY = "{ report { pending series { date stats { feedbackCount } } } }"
COUNTS_QUERY = """{ report {
    totals { partials { positive negative neutral } reasons { reason { id } count } }
    hotspots(first: 3) { text count }
} }"""


def build_graphql_request(query: str, key: str = PRIVATE_KEY, /, **variables: object) -> bytes:
    body = {"query": query, "variables": variables}
    return encode_request("POST", "/graphql", body, {"Authorization": f"Bearer {key}"})


class Thumbnote(System):
    name = "thumbnote"
    workloads = frozenset(
        {"startup", "page", "totals", "series", "votes32", "votes1", "batch", "batch4"}
    )

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        # The installed `thumbnote` command could belong to another checkout.
        self.base_command = [sys.executable, "-m", "api"]

    def get_seed_name(self) -> str:
        return f"{self.name}-{self.options.database}"

    def get_seed_version(self) -> str:
        digest = sha256()
        for source in SEED_SOURCES:
            for path in sorted(CHECKOUT.glob(source)):
                digest.update(path.read_bytes())
        return digest.hexdigest()[:12]

    def generate_history(self, size: int) -> Iterator[Json]:
        """Yield the submissions for `size` records, adding each to `expected_counts`."""
        generator = FeedbackGenerator(self.options.shape, "history")
        for submission in generator.generate_history(size, end=get_utc_today()):
            self.expected_counts.add(submission)
            yield submission

    def seed_database(self, size: int) -> None:
        with self.run_database():
            if self.options.database == "sqlite":
                self.seed_sqlite(size)
            else:
                sqlite_system = type(self)(replace(self.options, database="sqlite"))
                sqlite_seed = sqlite_system.ensure_seeded(size)
                self.expected_counts = ExpectedCounts.load(self.options.shape, sqlite_seed)
                seeding.copy_to_postgres(sqlite_seed / "thumbnote.db", self.url)

    def seed_sqlite(self, size: int) -> None:
        history = self.generate_history(size)
        seeding.seed_through_services(self.url, PUBLIC_KEY, PRIVATE_KEY, history)

    @contextmanager
    def run_database(self) -> Iterator[None]:
        if self.options.database == "sqlite":
            self.url = f"sqlite:///{self.directory / 'thumbnote.db'}"
            yield
        else:
            log_path = self.create_log_path().with_suffix(".postgres.log")
            with postgres.run_cluster(self.directory / "postgres", log_path) as self.url:
                yield

    def build_command(self) -> list[str]:
        address = ["--host", HOST, "--port", str(self.port)]
        return [*self.base_command, "serve", *address, "--workers", str(self.options.processes)]

    def build_environment(self) -> dict[str, str]:
        return {
            "PYTHONPATH": str(CHECKOUT),
            "THUMBNOTE_DATABASE_URL": self.url,
            "THUMBNOTE_PUBLIC_KEY": PUBLIC_KEY,
            "THUMBNOTE_PRIVATE_KEY": PRIVATE_KEY,
            # All load comes from one address.
            "THUMBNOTE_MAX_WRITES_PER_MINUTE": str(10**9),
            "THUMBNOTE_MAX_PUBLIC_RECORDS_PER_MINUTE": str(10**9),
            "THUMBNOTE_MAX_WRITE_BYTES_PER_MINUTE": str(10**12),
        }

    def execute_graphql(self, query: str, key: str = PRIVATE_KEY, /, **variables: object) -> Any:
        response = self.send_request(build_graphql_request(query, key, **variables))
        return response.parse_or_raise()["data"]

    def submit_batch(self, submissions: list[Json]) -> list[str]:
        results = self.execute_graphql(BATCH_MUTATION, items=submissions)["submitBatch"]
        for submission in submissions:
            self.expected_counts.add(submission)
        return [result["id"] for result in results]

    def build_readiness_request(self) -> bytes:
        return build_graphql_request("{ project { id } }")

    def build_vote_request(self, vote: Json) -> bytes:
        return build_graphql_request(VOTE_MUTATION, input=vote)

    def build_batch_request(self, votes: list[Json]) -> bytes:
        return build_graphql_request(BATCH_MUTATION, items=[{"vote": vote} for vote in votes])

    def build_page_request(self) -> bytes:
        return build_graphql_request(PAGE_QUERY)

    def build_totals_request(self) -> bytes:
        return build_graphql_request(TOTALS_QUERY)

    def build_series_request(self) -> bytes:
        return build_graphql_request(SERIES_QUERY)

    def prepare_page(self) -> None:
        for _ in range(PAGE_PARENTS):
            self.submit_batch(self.generator.generate_vote_with_partials(PAGE_CHILDREN))
        self.wait_for_rollups()

    def wait_for_rollups(self) -> None:
        def is_idle() -> bool:
            return not self.execute_graphql("{ report { pending } }")["report"]["pending"]

        wait_until(is_idle, "the rollups", timeout=120, poll_interval=0.005)

    def is_report_current(self, report: Any) -> bool:
        return not report["data"]["report"]["pending"]

    def count_children_per_parent(self, page: Any) -> list[int]:
        return [len(node["partials"]) for node in page["data"]["feedbacks"]["nodes"]]

    def check_totals(self, totals: Any) -> None:
        groups = totals["data"]["report"]["byCapability"]
        for sentiment, field in (("LIKE", "helpful"), ("DISLIKE", "unhelpful")):
            actual = Counter({group["capability"]: group["stats"][field] for group in groups})
            check_equal(f"{field} by capability", actual, self.expected_counts[sentiment])

    def check_series(self, series: Any) -> None:
        points = series["data"]["report"]["series"]
        actual = Counter({point["date"]: point["stats"]["feedbackCount"] for point in points})
        check_equal("Records by day", actual, self.expected_counts["day"])

    def check_stored_data(self) -> None:
        self.wait_for_rollups()
        self.check_totals(self.send_request(self.build_totals_request()).parse_or_raise())
        data, expected_counts = self.execute_graphql(COUNTS_QUERY), self.expected_counts
        totals, hotspots = data["report"]["totals"], data["report"]["hotspots"]
        expected_rows = {
            "records": expected_counts.record_count,
            "partials": expected_counts["partial"].total(),
        }
        check_equal("Stored rows", seeding.count_rows(self.url), expected_rows)
        partials = [
            expected_counts["partial"][sentiment] for sentiment in ("LIKE", "DISLIKE", "NEUTRAL")
        ]
        check_equal("Partials", list(totals["partials"].values()), partials)
        reasons = Counter({item["reason"]["id"]: item["count"] for item in totals["reasons"]})
        check_equal("Reasons", reasons, expected_counts["reason"])
        check_equal("Report has hotspots", bool(hotspots), bool(partials[1]))
        # Only frequent sentences are counted here, but a canned answer's can rank as high.
        actual_hotspots = {hotspot["text"]: hotspot["count"] for hotspot in hotspots}
        lowest_count = min(actual_hotspots.values(), default=0)
        for text, count in expected_counts["hotspot"].items():
            if text in actual_hotspots or count > lowest_count:
                check_equal(f"The hotspot {text!r}", actual_hotspots.get(text), count)
