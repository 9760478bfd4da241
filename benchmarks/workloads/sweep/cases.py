"""The sweep's case type, case builders and shared scopes."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from benchmarks.data.expected_counts import ExpectedCounts
from benchmarks.data.generator import Json
from benchmarks.errors import check_equal
from benchmarks.systems.thumbnote import Thumbnote, build_graphql_request

DIMENSIONS = ("capability", "promptFingerprint", "model", "channel", "surface", "locale", "brand")
ENUM_DIMENSIONS = ("channel", "surface")

Check = Callable[[Any], None]


@dataclass(frozen=True)
class SweepCase:
    name: str
    # Executes the case once and returns the elapsed seconds, excluding setup.
    time_execution: Callable[[], float]
    # True if the case cannot be repeated, for example because it deletes its data.
    single_run: bool = False


def build_request_case(
    system: Thumbnote,
    name: str,
    build_request: Callable[[], bytes],
    check: Check | None = None,
    *,
    single_run: bool = False,
) -> SweepCase:
    def time_execution() -> float:
        response = system.send_request(build_request())
        body = response.parse_or_raise()
        if check:
            check(body)
        return response.seconds

    return SweepCase(name, time_execution, single_run)


def build_query_case(
    system: Thumbnote, name: str, document: str, check: Check | None = None, /, **variables: object
) -> SweepCase:
    return build_request_case(
        system, name, lambda: build_graphql_request(document, **variables), check
    )


def build_count_check(
    expected_counts: ExpectedCounts,
    criteria: Json,
    extract_count: Callable[[Any], int],
    page_size: int = 0,
) -> Check:
    """Return a check of the record count for `criteria`, skipped if that count is unknown."""

    def check(body: Any) -> None:
        if (expected := _compute_expected_count(expected_counts, criteria)) is not None:
            check_equal(
                "Records", extract_count(body["data"]), min(expected, page_size or expected)
            )

    return check


def _compute_expected_count(expected_counts: ExpectedCounts, criteria: Json) -> int | None:
    if criteria.keys() <= {"from", "to"}:
        first, last = criteria.get("from", date.min), criteria.get("to", date.max)
        return sum(
            expected_counts["day"][str(day)] for day in expected_counts.days if first <= day <= last
        )
    (name, value), *other_criteria = criteria.items()
    if other_criteria:
        return None
    if name == "sentiments":
        return sum(expected_counts["sentiment"][sentiment] for sentiment in value)
    category = "rater" if name == expected_counts.shape.rater_field else name
    return (
        expected_counts[category][value]
        if category in (*DIMENSIONS, "subjectId", "reason", "rater")
        else None
    )


def upsert_workload(system: Thumbnote, key: str) -> str:
    upsert = "mutation($key: String!) { upsertWorkload(key: $key) { workload { id } } }"
    return str(system.execute_graphql(upsert, key=key)["upsertWorkload"]["workload"]["id"])


def build_scopes(system: Thumbnote) -> dict[str, Json]:
    """Return scopes with a common, rare and absent value of each field, and some combinations."""
    expected_counts = system.expected_counts
    scopes_by_name: dict[str, Json] = {"no scope": {}}
    for name in DIMENSIONS:
        scopes_by_name[f"{name} common"] = {name: expected_counts.get_most_common(name)}
        scopes_by_name[f"{name} rare"] = {name: expected_counts.get_least_common(name)}
        if name not in ENUM_DIMENSIONS:
            scopes_by_name[f"{name} absent"] = {name: "zu-ZA"}
    keys = {
        "common": expected_counts.get_most_common("capability"),
        "rare": expected_counts.get_least_common("capability"),
        "absent": "-",
    }
    for kind, key in keys.items():
        scopes_by_name[f"workload {kind}"] = {"workloadId": upsert_workload(system, key)}
    first, last = expected_counts.days[0], expected_counts.days[-1]
    month = {"from": last - timedelta(days=29), "to": last}
    return scopes_by_name | {
        "last 30 days": month,
        "first day": {"from": first, "to": first},
        "days without data": {"to": first - timedelta(days=1)},
        "last 30 days, capability and model": month
        | scopes_by_name["capability common"]
        | scopes_by_name["model common"],
        "all common values": {
            x: expected_counts.get_most_common(x) for x in DIMENSIONS if x != "promptFingerprint"
        },
        "all rare values": {
            x: expected_counts.get_least_common(x) for x in DIMENSIONS if x != "promptFingerprint"
        },
    }
