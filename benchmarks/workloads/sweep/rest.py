"""Sweep cases for the REST routes."""

from collections.abc import Callable, Iterator
from functools import partial
from io import StringIO
from urllib.parse import urlencode

from benchmarks.client import encode_request
from benchmarks.data.generator import RARE_WORD, Json
from benchmarks.errors import check_equal
from benchmarks.systems.thumbnote import PRIVATE_KEY, Thumbnote
from benchmarks.workloads.sweep.cases import SweepCase, build_request_case, upsert_workload
from benchmarks.workloads.sweep.mutations import WriteScenario, build_scenario_cases
from benchmarks.workloads.transfer import count_csv_records

FEEDBACKS_PATH = "/api/v2/llm_request_log_feedbacks"


def _build_request(method: str, path: str, body: Json | None = None) -> bytes:
    return encode_request(method, path, body, {"X-API-Key": PRIVATE_KEY})


def _build_feedback_post(scenario: WriteScenario, **fields: object) -> bytes:
    base_fields = {"original_output": scenario.answer.text, "creator_unique_id": scenario.rater}
    return _build_request(
        "POST", FEEDBACKS_PATH, {"llm_request_log_feedback": base_fields | fields}
    )


def _build_partial_post(scenario: WriteScenario) -> bytes:
    anchor = {"focus_section": scenario.partial["focusSection"]}
    anchor["focus_range"] = {x: scenario.partial["focusRange"][x] for x in ("start", "end")}
    return _build_feedback_post(
        scenario, sentiment="dislike", parent_feedback_hashid=scenario.submit_vote(), **anchor
    )


def _build_feedback_patch(feedback_id: str, **fields: object) -> bytes:
    return _build_request(
        "PATCH", f"{FEEDBACKS_PATH}/{feedback_id}", {"llm_request_log_feedback": fields}
    )


def _build_request_log_post(scenario: WriteScenario) -> bytes:
    message = {"role": "assistant", "content": scenario.answer.text}
    body = {"id": scenario.log["providerUniqueId"], "choices": [{"message": message}]}
    log = {
        "raw_request": {"response_headers": {}, "response_body": body},
        "declared": {"workload": {"key": scenario.log["workloadKey"]}},
    }
    return _build_request("POST", "/api/v2/llm_request_logs", {"llm_request_log": log})


def _build_vote_post(scenario: WriteScenario) -> bytes:
    context = scenario.answer.context
    vote = scenario.vote | context | {x: context[x].lower() for x in ("channel", "surface")}
    del vote["context"]
    return _build_request("POST", "/api/feedback", vote | {"rating": vote["rating"].lower()})


WRITES: dict[str, Callable[[WriteScenario], bytes]] = {
    "POST feedback": lambda scenario: _build_feedback_post(scenario, like=True),
    "POST partial": _build_partial_post,
    "PATCH feedback": lambda scenario: _build_feedback_patch(
        scenario.submit_vote(), explanation="Changed."
    ),
    "PATCH partial": lambda scenario: _build_feedback_patch(
        scenario.submit_vote(), partial_id=scenario.submit_partial(), sentiment="neutral"
    ),
    "GET one feedback": lambda scenario: _build_request(
        "GET", f"{FEEDBACKS_PATH}/{scenario.submit_vote()}"
    ),
    "POST request log": _build_request_log_post,
    "PUT workload": lambda scenario: _build_request(
        "PUT",
        f"/api/v2/workloads/by_key/{scenario.answer.turn_id}",
        {"name": scenario.answer.turn_id},
    ),
    "PUT template": lambda scenario: _build_request(
        "PUT",
        f"/api/v2/llm_request_templates/by_key/{scenario.answer.turn_id}",
        {"name": scenario.answer.turn_id, "workload_key": scenario.log["workloadKey"]},
    ),
    "POST /api/feedback": _build_vote_post,
}


def build_cases(system: Thumbnote) -> Iterator[SweepCase]:
    expected_counts = system.expected_counts
    middle_day = expected_counts.days[len(expected_counts.days) // 2]
    list_parameters: dict[str, Json] = {
        "first page": {},
        "page of 100": {"per": 100},
        "middle page": {"page": expected_counts.record_count // 50 + 1},
        "oldest first": {"q[s]": "created_at asc"},
        "by update": {"q[s]": "updated_at desc"},
        "disliked": {"q[sentiment_eq]": 0},
        "neutral": {"q[sentiment_eq]": 1},
        "rater common": {"q[creator_unique_id_eq]": expected_counts.get_most_common("rater")},
        "rater absent": {"q[creator_unique_id_eq]": "absent"},
        "workload": {
            "q[workload_id_eq]": upsert_workload(
                system, expected_counts.get_least_common("capability")
            )
        },
        "with a log": {"q[llm_request_log_id_not_null]": "true"},
        "without a log": {"q[llm_request_log_id_null]": "true"},
        "since a day": {"q[created_at_gteq]": middle_day},
        "until a day": {"q[created_at_lteq]": middle_day},
        "search": {"q[explanation_cont]": RARE_WORD},
    }
    paths = {
        f"list, {name}": f"{FEEDBACKS_PATH}?{urlencode(x)}" for name, x in list_parameters.items()
    }
    paths |= {path: path for path in ("/api/v2/workloads", "/api/feedback", "/healthz")}
    paths["/api/feedback, all ratings"] = "/api/feedback?rating=all"
    for name, path in paths.items():
        build_request = partial(_build_request, "GET", path)
        yield build_request_case(system, f"rest: GET {name}", build_request)

    def time_one_day_export() -> float:
        response = system.send_request(
            _build_request("GET", f"/export?format=csv&from={middle_day}&to={middle_day}")
        )
        check_equal(
            "Exported rows",
            count_csv_records(StringIO(response.body.decode())),
            expected_counts["day"][str(middle_day)],
        )
        return response.seconds

    yield SweepCase("rest: GET /export, one day as CSV", time_one_day_export)


def build_write_cases(system: Thumbnote) -> Iterator[SweepCase]:
    yield from build_scenario_cases(system, "rest", WRITES)
