"""Sweep cases for GraphQL totals, groups, series, hotspots and comparisons."""

from collections.abc import Iterator

from benchmarks.data.generator import Json
from benchmarks.systems.thumbnote import Thumbnote
from benchmarks.workloads.sweep.cases import (
    SweepCase,
    build_count_check,
    build_query_case,
    build_scopes,
)

STATS_FIELDS = """
    feedbackCount helpful unhelpful neutral helpfulRate { value low high } meanScore matchRate
    partials { total positive negative neutral } reasons { reason { id } count }
"""
SUMMARY_FIELDS = "stats { feedbackCount helpful unhelpful helpfulRate { value low high } }"
GROUP_DIMENSIONS = (
    *("CAPABILITY", "PROMPT_FINGERPRINT", "MODEL", "WORKLOAD"),
    *("CHANNEL", "SURFACE", "LOCALE", "BRAND"),
)
COMPARE_QUERY = f"""query($a: Scope!, $b: Scope!) {{ compare(a: $a, b: $b) {{
    a {{ {STATS_FIELDS} }} b {{ {STATS_FIELDS} }}
    difference {{ value low high }} verdict votesNeeded
    reasons {{ reason {{ id }} rateA rateB }}
}} }}"""


def _build_report_query(fields: str) -> str:
    return f"query($scope: Scope) {{ report(scope: $scope) {{ {fields} }} }}"


TOTALS_QUERY = _build_report_query(f"totals {{ {STATS_FIELDS} }}")
BY_CAPABILITY_QUERY = _build_report_query(
    f"byCapability {{ capability stats {{ {STATS_FIELDS} }} }}"
)
BY_PROMPT_SET_QUERY = _build_report_query(
    f"byPromptSet {{ capability promptFingerprint {SUMMARY_FIELDS} }}"
)
SERIES_QUERY = _build_report_query(f"series {{ date {SUMMARY_FIELDS} }}")
HOTSPOTS_QUERY = _build_report_query("hotspots { text count examples { id explanation } }")
DASHBOARD_REPORTS = (
    TOTALS_QUERY,
    BY_CAPABILITY_QUERY,
    BY_PROMPT_SET_QUERY,
    SERIES_QUERY,
    HOTSPOTS_QUERY,
)


def _count_reported_records(data: Json) -> int:
    """Return the record count of the totals, or its sum over all groups or series points."""
    (section,) = data["report"].values()
    parts = [part["stats"] for part in section] if isinstance(section, list) else [section]
    return sum(stats["feedbackCount"] for stats in parts)


def _count_side_b_records(data: Json) -> int:
    return int(data["compare"]["b"]["feedbackCount"])


def build_cases(system: Thumbnote) -> Iterator[SweepCase]:
    def build_report_case(name: str, document: str, scope: Json) -> SweepCase:
        return build_query_case(
            system,
            name,
            document,
            build_count_check(system.expected_counts, scope, _count_reported_records),
            scope=scope,
        )

    scopes = build_scopes(system)
    for name, scope in scopes.items():
        yield build_report_case(f"totals: {name}", TOTALS_QUERY, scope)
    for name, scope in scopes.items():
        yield build_query_case(system, f"hotspots: {name}", HOTSPOTS_QUERY, scope=scope)
    for sentiment in ("LIKE", "NEUTRAL"):
        document = _build_report_query(
            f"hotspots(sentiment: {sentiment}, first: 100) {{ text count }}"
        )
        yield build_query_case(system, f"hotspots: first 100 {sentiment}", document)

    grouped = {
        "byCapability": BY_CAPABILITY_QUERY,
        "byPromptSet": BY_PROMPT_SET_QUERY,
        "series": SERIES_QUERY,
    }
    for kind, document in grouped.items():
        for name in ("no scope", "last 30 days", "model common", "locale rare", "workload common"):
            yield build_report_case(f"{kind}: {name}", document, scopes[name])
    for interval in ("DAY", "WEEK", "MONTH"):
        document = _build_report_query(
            f"series(interval: {interval}) {{ date stats {{ {STATS_FIELDS} }} }}"
        )
        yield build_report_case(f"series: all statistics by {interval}", document, {})
    for by in (*GROUP_DIMENSIONS, "MODEL, LOCALE", ", ".join(GROUP_DIMENSIONS)):
        document = _build_report_query(
            f"groups(by: [{by}]) {{ capability model workload {{ name }} {SUMMARY_FIELDS} }}"
        )
        yield build_query_case(
            system, f"groups: by {by if by.count(',') < 2 else 'all dimensions'}", document
        )

    for a, b in (
        ("no scope", "last 30 days"),
        ("promptFingerprint common", "promptFingerprint rare"),
        ("capability common", "capability rare"),
        ("model common", "model rare"),
        ("locale common", "brand rare"),
        ("workload common", "workload rare"),
        ("all common values", "all rare values"),
        ("model absent", "brand absent"),
    ):
        sides = {"a": scopes[a], "b": scopes[b]}
        check = build_count_check(system.expected_counts, sides["b"], _count_side_b_records)
        yield build_query_case(system, f"compare: {a} with {b}", COMPARE_QUERY, check, **sides)
