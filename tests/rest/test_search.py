"""Feedback search: pagination, predicates and sorting."""

import pytest

from tests.rest.client import FEEDBACKS


@pytest.fixture
def workload_id(api, rest):
    """Create records for turns a, b and c, and return the workload id of b's request log."""
    log = api.record_request_log(workloadKey="support", providerUniqueId="p")["requestLog"]
    for turn, created_at, extra_fields in (
        ("a", "2026-03-01T23:30:00Z", {"sentiment": "DISLIKE", "explanation": "100% WRONG"}),
        ("b", "2026-03-02T12:00:00Z", {"sentiment": "NEUTRAL", "providerUniqueId": "p"}),
        ("c", "2026-03-03T00:00:00Z", {"sentiment": "LIKE", "creatorUniqueId": "ann"}),
    ):
        api.submit_feedback(
            turnId=turn, createdAt=created_at, originalOutput=f"Answer {turn}", **extra_fields
        )
    return log["workload"]["id"]


def get_turn_ids(response):
    return "".join(item["turn_id"] for item in response["feedback"])


def test_search_predicates(rest, workload_id):
    for predicates, expected in (
        ({}, "cba"),
        ({"sentiment_eq": 0}, "a"),
        ({"sentiment_eq": 1}, "b"),
        ({"sentiment_eq": 2}, "c"),
        ({"sentiment_eq": ""}, "cba"),
        ({"explanation_cont": "% wrong"}, "a"),
        ({"explanation_cont": "_\0"}, ""),
        ({"creator_unique_id_eq": "ann"}, "c"),
        ({"workload_id_eq": workload_id}, "b"),
        ({"workload_hashid_eq": workload_id, "sentiment_eq": 2}, ""),
        ({"llm_request_log_id_null": "true"}, "ca"),
        ({"llm_request_log_id_null": "0"}, "b"),
        ({"llm_request_log_id_not_null": "1"}, "b"),
        ({"created_at_gteq": "2026-03-02"}, "cb"),
        ({"created_at_lteq": "2026-03-02"}, "ba"),
        ({"created_at_gteq": "2026-03-02T13:00:00+01:00"}, "cb"),
        ({"created_at_lteq": "2026-03-02T11:59:59"}, "a"),
        ({"created_at_gteq": "0001-01-01T00:00+10:00", "created_at_lteq": "9999-12-31"}, "cba"),
        ({"s": "created_at asc"}, "abc"),
    ):
        assert get_turn_ids(rest.search_feedback(**predicates)) == expected, predicates


def test_sort_by_updated_at(rest, workload_id):
    rest.update_feedback(
        rest.search_feedback(sentiment_eq=0)["feedback"][0]["id"], explanation="Changed"
    )
    assert get_turn_ids(rest.search_feedback(s="updated_at desc")) == "acb"


def test_date_only_predicate_uses_project_time_zone(api, rest, workload_id):
    api.update_project(timeZone="Asia/Tokyo")
    assert (
        get_turn_ids(
            rest.search_feedback(created_at_gteq="2026-03-02", created_at_lteq="2026-03-02")
        )
        == "ba"
    )


def test_pagination(rest, workload_id):
    response = rest.send_request("GET", FEEDBACKS, params={"page": 2, "per": 2})
    assert get_turn_ids(response.json()) == "a"
    assert response.json()["pagination"] == {
        "current_page": 2,
        "per_page": 2,
        "total_count": 3,
        "total_pages": 2,
        "has_next_page": False,
        "has_prev_page": True,
    }
    names = ("X-Page", "X-Per-Page", "X-Total-Count", "X-Total-Pages")
    assert [response.headers[name] for name in names] == ["2", "2", "3", "2"]
    (item,) = response.json()["feedback"]
    assert not item.keys() & {"original_output", "revised_output", "feedback_partials"}

    assert rest.search_feedback()["pagination"]["per_page"] == 25
    page_after_last = rest.request_json("GET", FEEDBACKS, params={"page": 999_999_999, "per": 500})
    assert (page_after_last["feedback"], page_after_last["pagination"]["per_page"]) == ([], 100)


def test_unknown_workload_returns_404(rest):
    for name in ("workload_id_eq", "workload_hashid_eq"):
        assert rest.search_feedback(404, **{name: "typo"}) == {"error": "Workload not found"}


def test_invalid_parameter_error_names_parameter(rest):
    for params in (
        {"q[colour_eq]": "red"},
        {"q[sentiment_in][]": "2"},
        {"q": "x"},
        {"q[sentiment_eq]": "3"},
        {"q[s]": "id; drop table feedback"},
        {"q[created_at_gteq]": "yesterday"},
        {"q[created_at_lteq]": "2026-01-01", "q[created_at_gteq]": "2026-02-01"},
        {"q[llm_request_log_id_null]": "1", "q[llm_request_log_id_not_null]": "1"},
        {"q[creator_unique_id_eq]": "x" * 256},
        {"q[explanation_cont]": "x" * 10_001},
        {"page": "0"},
        {"page": "9" * 5000},
        {"per": "-1"},
        {"per": "²"},
    ):
        errors = rest.request_json("GET", FEEDBACKS, status=422, params=params)["errors"]
        assert list(errors) == list(params)[-1:]
