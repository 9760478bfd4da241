"""Sweep cases for reads while rollups are pending, as on a busy server."""

from collections.abc import Iterator
from functools import partial

from benchmarks.systems.thumbnote import Thumbnote, build_graphql_request
from benchmarks.workloads.sweep import lists, reports
from benchmarks.workloads.sweep.cases import (
    SweepCase,
    build_count_check,
    build_request_case,
    build_scopes,
)

# Large enough that the rollups are still pending when the next request arrives.
VOTE_COUNT = 100


def build_cases(system: Thumbnote) -> Iterator[SweepCase]:
    def submit_votes_before(read_request: bytes) -> bytes:
        system.submit_batch(
            [{"vote": vote} for vote in system.generator.generate_votes(VOTE_COUNT)]
        )
        return read_request

    expected_counts, scopes = system.expected_counts, build_scopes(system)
    for name in ("no scope", "capability common", "all rare values", "model absent"):
        scope = scopes[name]
        for kind, document, check in (
            (
                "list",
                lists.PAGE_QUERY,
                build_count_check(expected_counts, scope, lists.count_nodes, 25),
            ),
            (
                "totalCount",
                lists.COUNT_QUERY,
                build_count_check(expected_counts, scope, lists.get_total_count),
            ),
            ("byPromptSet", reports.BY_PROMPT_SET_QUERY, None),
            ("hotspots", reports.HOTSPOTS_QUERY, None),
        ):
            build_request = partial(
                submit_votes_before, build_graphql_request(document, scope=scope)
            )
            yield build_request_case(
                system, f"{kind}: {name}, just after writes", build_request, check
            )
    compare_request = build_graphql_request(
        reports.COMPARE_QUERY, a=scopes["model common"], b=scopes["model rare"]
    )
    yield build_request_case(
        system, "compare: just after writes", partial(submit_votes_before, compare_request)
    )
