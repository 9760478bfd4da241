"""Scopes by locale, exact time, missing value and rater type, and rater-robust intervals."""

import pytest

from models.domain.analytics.confidence_intervals import compute_wilson_interval
from models.domain.commands import SubmitVote
from models.domain.enums import Rating
from models.services.reports import grouping
from models.services.reports.service import Report
from tests.support.client import ERRORS, get_user_error
from tests.support.search_index import wait_for_search_index


def assert_scope_selects(api, scope, expected_turns):
    assert api.get_report("totals { feedbackCount }", **scope)["totals"] == {
        "feedbackCount": len(expected_turns)
    }
    document = """query($scope: Scope, $filter: FeedbackFilter) {
        feedbacks(scope: $scope, filter: $filter) { totalCount nodes { turnId } } }"""
    for feedback_filter in ({}, {"search": "note"}):
        page = api.execute_query(document, scope=scope, filter=feedback_filter)["feedbacks"]
        assert sorted(node["turnId"] for node in page["nodes"]) == expected_turns
        assert page["totalCount"] == len(expected_turns)


def test_locale_includes_its_subtags(project, api):
    for locale in ("de", "de-DE", "de-DE-1996", "den"):
        api.submit_vote(locale, "DOWN", note="A note", context={"locale": locale})
    wait_for_search_index(project.server, project.keys.id)
    assert_scope_selects(api, {"locale": "DE"}, ["de", "de-DE", "de-DE-1996"])
    assert_scope_selects(api, {"locale": "de_de"}, ["de-DE", "de-DE-1996"])


def test_since_and_until_are_exact_to_the_microsecond(api):
    since, until = "2026-06-01T14:00:00.000001Z", "2026-06-03T09:00:00Z"
    times = ["2026-06-01T14:00:00Z", since, "2026-06-02", "2026-06-03T08:59:59.999999Z", until]
    for turn, created_at in zip("abcde", times, strict=True):
        api.submit_vote(turn, "DOWN", note="A note", createdAt=created_at)
    assert_scope_selects(api, {"since": since, "until": until}, ["b", "c", "d"])
    assert_scope_selects(api, {"since": since, "to": "2026-06-01"}, ["b"])
    assert_scope_selects(api, {"since": since, "until": since}, [])
    assert_scope_selects(api, {"since": "0001-01-01", "until": "9999-12-31"}, [*"abcde"])
    assert_scope_selects(api, {"since": "9999-12-31"}, [])
    document = "query($scope: Scope) { report(scope: $scope) { pending } }"
    assert api.get_error(document, scope={"since": until, "until": since})[0] == "INVALID"


def test_missing_selects_records_without_a_value(api):
    api.submit_vote("both", "DOWN", note="A note", context={"capability": "ask", "model": "m"})
    api.submit_vote("model", "DOWN", note="A note", context={"model": "m"})
    api.submit_feedback(turnId="neither", sentiment="LIKE", explanation="A note")
    assert_scope_selects(api, {"missing": ["CAPABILITY"]}, ["model", "neither"])
    assert_scope_selects(api, {"missing": ["CAPABILITY", "MODEL"]}, ["neither"])
    assert_scope_selects(api, {"missing": ["CAPABILITY"], "capability": "ask"}, [])
    assert_scope_selects(api, {"missing": ["CREATOR_TYPE"], "creatorTypes": ["AGENT"]}, [])


def test_statistics_and_training_data_omit_agents_by_default(api):
    record_ids = {}
    for creator_type in ("HUMAN", "AGENT", None):
        rater = {"turnId": "turn", "creatorUniqueId": f"rater {creator_type}"}
        fields = {"question": "Why?", "originalOutput": "One. Two.", "creatorType": creator_type}
        payload = api.submit_feedback(sentiment="LIKE", **rater, **fields)
        record_ids[creator_type] = payload["feedback"]["id"]
        api.submit_partial("Two.", sentiment="DISLIKE", **rater)

    def get_counts(**scope):
        report = api.get_report("totals { helpful } hotspots { count }", **scope)
        return report["totals"]["helpful"], report["hotspots"][0]["count"]

    def count_exported_lines(**parameters):
        response = api.http.get("/export", params=parameters, headers=api.headers)
        return len(response.raise_for_status().text.splitlines())

    assert get_counts() == (2, 2)
    assert get_counts(creatorTypes=["AGENT"]) == (1, 1)
    assert get_counts(creatorTypes=["HUMAN", "AGENT", "UNKNOWN"]) == (3, 3)
    groups = api.get_report("groups(by: [CREATOR_TYPE]) { creatorType }")["groups"]
    assert [group["creatorType"] for group in groups] == ["AGENT", "HUMAN", "UNKNOWN"]
    heatmap = api.get_feedback(record_ids["HUMAN"], "heatmap { dislikes }")["heatmap"]
    assert heatmap == [{"dislikes": 2}]
    assert len(api.list_feedback()) == 3
    assert count_exported_lines(format="csv") == 1 + 3
    assert count_exported_lines(format="kto") == 2
    assert count_exported_lines(format="kto", creatorTypes="AGENT") == 1


@pytest.mark.parametrize(
    ("scope", "path"),
    [
        ({"model": "m", "creatorTypes": []}, "scope.creatorTypes"),
        ({"model": "m", "metadata": [{"key": "plan", "value": " "}]}, "scope.metadata"),
        ({"creatorTypes": ["HUMAN", "AGENT", "UNKNOWN"]}, "filter"),
    ],
)
def test_deletion_rejects_a_scope_field_that_narrows_nothing(api, scope, path):
    document = f"mutation($scope: Scope) {{ deleteFeedbacks(scope: $scope) {{ {ERRORS} }} }}"
    payload = api.execute_query(document, scope=scope)["deleteFeedbacks"]
    assert get_user_error(payload) == ("REQUIRED", path)


@pytest.mark.parametrize("max_records_to_count", [0, 1000])
@pytest.mark.parametrize(("rater_count", "is_wider"), [(1, False), (5, True), (100, False)])
def test_helpful_rate_interval_is_wider_only_with_repeated_raters(
    offline_project, monkeypatch, max_records_to_count, rater_count, is_wider
):
    monkeypatch.setattr(grouping, "MAX_RECORDS_TO_COUNT_RATERS", max_records_to_count)
    offline_project.submit_batch(
        *(
            SubmitVote(
                turn_id=f"t{number}",
                creator_unique_id=f"rater {number % rater_count}",
                rating=Rating.UP if number % 5 < 3 else Rating.DOWN,
            )
            for number in range(100)
        )
    )
    offline_project.drain_rollup_queue()

    def get_width(tx, principal):
        rate = Report(tx, principal, None).totals.helpful_rate
        return rate.high - rate.low

    wilson, width = compute_wilson_interval(60, 100), offline_project.read(get_width)
    assert width > 2 * (wilson.high - wilson.low) if is_wider else width == wilson.high - wilson.low
