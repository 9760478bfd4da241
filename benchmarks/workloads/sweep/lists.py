"""Sweep cases for GraphQL lists, single records and heatmaps."""

from collections.abc import Iterator
from datetime import date
from functools import cache

from benchmarks.data.generator import RARE_WORD, Json, get_utc_today
from benchmarks.systems.thumbnote import Thumbnote, build_graphql_request
from benchmarks.workloads.sweep.cases import (
    SweepCase,
    build_count_check,
    build_query_case,
    build_request_case,
    build_scopes,
)

FEEDBACK_FIELDS = """
    id turnId sentiment explanation question originalOutput createdAt reasons { id label }
    context { capability model promptFingerprint } workload { name } requestLog { id }
    rollup { score band partials { total } }
    partials { id focusSection sentiment explanation focusRange { start end } }
"""
PAGE_QUERY = f"""query($scope: Scope, $filter: FeedbackFilter, $first: Int! = 25, $after: String) {{
    feedbacks(scope: $scope, filter: $filter, first: $first, after: $after) {{
        nodes {{ {FEEDBACK_FIELDS} }} pageInfo {{ hasNextPage endCursor }}
    }}
}}"""
COUNT_QUERY = """query($scope: Scope, $filter: FeedbackFilter) {
    feedbacks(scope: $scope, filter: $filter) { totalCount }
}"""
FEEDBACK_QUERY = f"query($id: ID!) {{ feedback(id: $id) {{ {FEEDBACK_FIELDS} }} }}"
HEATMAP_FIELDS = "heatmap { start end likes dislikes neutrals }"
HEATMAP_QUERY = f"query($id: ID!) {{ feedback(id: $id) {{ {HEATMAP_FIELDS} }} }}"
HEATMAP_RATER_COUNT = 100


def count_nodes(data: Json) -> int:
    return len(data["feedbacks"]["nodes"])


def get_total_count(data: Json) -> int:
    return int(data["feedbacks"]["totalCount"])


def _build_filters(system: Thumbnote, old_turn_id: str) -> dict[str, Json]:
    expected_counts = system.expected_counts
    filters: dict[str, Json] = {
        f"sentiment {x}": {"sentiments": [x]} for x in ("LIKE", "DISLIKE", "NEUTRAL")
    }
    filters |= {f"band {x}": {"band": x} for x in ("POSITIVE", "MIXED", "NEGATIVE")}
    filters |= {f"hasPartials {x}": {"hasPartials": x} for x in (True, False)}
    categories = {"reason": "reason", "subjectId": "subjectId", "creatorUniqueId": "rater"}
    for name, category in categories.items():
        filters[f"{name} common"] = {name: expected_counts.get_most_common(category)}
        filters[f"{name} rare"] = {name: expected_counts.get_least_common(category)}
        filters[f"{name} absent"] = {name: "absent"}
    common_word = system.options.shape.text_generator.words.split()[0]
    return filters | {
        "turnId old": {"turnId": old_turn_id},
        "turnId absent": {"turnId": "absent"},
        "liked, with a reason (none)": {
            "sentiments": ["LIKE"],
            "reason": expected_counts.get_most_common("reason"),
        },
        "liked, band NEGATIVE": {"sentiments": ["LIKE"], "band": "NEGATIVE"},
        "search common": {"search": common_word},
        "search short": {"search": common_word[:2]},
        "search common, disliked": {"search": common_word, "sentiments": ["DISLIKE"]},
        "search rare": {"search": RARE_WORD},
        "search absent": {"search": "absent"},
    }


def build_cases(system: Thumbnote) -> Iterator[SweepCase]:
    days, scopes = system.expected_counts.days, build_scopes(system)

    def fetch_newest(**variables: object) -> Json:
        page = system.execute_graphql(PAGE_QUERY, first=1, **variables)["feedbacks"]
        return {**page["nodes"][0], "cursor": page["pageInfo"]["endCursor"]}

    def build_page_request_from(day: date) -> bytes:
        return build_graphql_request(PAGE_QUERY, after=fetch_newest(scope={"to": day})["cursor"])

    old_record = fetch_newest(scope={"to": days[len(days) // 2]}, filter={"hasPartials": True})
    filters = _build_filters(system, old_record["turnId"])
    variables_by_name: dict[str, Json] = {name: {"scope": scope} for name, scope in scopes.items()}
    variables_by_name |= {
        name: {"filter": selected_filter} for name, selected_filter in filters.items()
    }
    for scope, selected_filter in (
        ("capability common", "sentiment DISLIKE"),
        ("capability rare", "reason rare"),
        ("locale rare", "band MIXED"),
        ("last 30 days", "sentiment DISLIKE"),
        ("last 30 days", "search common"),
        ("capability common", "search rare"),
    ):
        variables_by_name[f"{scope}, {selected_filter}"] = {
            "scope": scopes[scope],
            "filter": filters[selected_filter],
        }
    for kind, document, extract_count, page_size in (
        ("list", PAGE_QUERY, count_nodes, 25),
        ("totalCount", COUNT_QUERY, get_total_count, 0),
    ):
        for name, variables in variables_by_name.items():
            criteria = variables.get("scope", {}) | variables.get("filter", {})
            check = build_count_check(system.expected_counts, criteria, extract_count, page_size)
            yield build_query_case(system, f"{kind}: {name}", document, check, **variables)

    yield build_query_case(system, "list: page of 100", PAGE_QUERY, first=100)
    yield build_request_case(
        system, "list: middle page", lambda: build_page_request_from(days[len(days) // 2])
    )
    yield build_request_case(
        system, "list: page near the end", lambda: build_page_request_from(days[1])
    )
    yield build_query_case(system, "read: one feedback", FEEDBACK_QUERY, id=old_record["id"])
    yield build_query_case(system, "read: unknown id", FEEDBACK_QUERY, id="absent")
    yield build_query_case(
        system, "read: project and reasons", "{ project { name } reasons { id label } }"
    )
    yield build_query_case(
        system, "read: workloads", "{ workloads { id key name mergedInto { id } } }"
    )

    @cache
    def create_answer_with_many_raters() -> str:
        generator = system.generator
        answer, submissions = generator.generate_answer(get_utc_today(), passage_count=10), []
        for rater in (f"heatmap-rater-{n}" for n in range(HEATMAP_RATER_COUNT)):
            submissions.append({"vote": generator.generate_vote(answer, rater)})
            submissions += [{"partial": x} for x in generator.generate_partials(answer, rater, 3)]
        first = system.submit_batch(submissions)[0]
        system.wait_for_rollups()
        return first

    yield build_query_case(system, "heatmap: an old answer", HEATMAP_QUERY, id=old_record["id"])
    yield build_query_case(
        system, "heatmap: a page of 25", f"{{ feedbacks {{ nodes {{ {HEATMAP_FIELDS} }} }} }}"
    )
    yield build_request_case(
        system,
        f"heatmap: {HEATMAP_RATER_COUNT} raters",
        lambda: build_graphql_request(HEATMAP_QUERY, id=create_answer_with_many_raters()),
    )
