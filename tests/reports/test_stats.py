"""Totals, groups and series, through the API."""

from datetime import datetime, timedelta

import pytest
from pytest import approx

from tests.support.client import STATS

REPORT = "query($scope: Scope) { report(scope: $scope) { totals { feedbackCount } } }"


def make_vote_item(turn, rating="UP", created_at=None, reasons=None, **context):
    fields = {"turnId": str(turn), "rating": rating, "createdAt": created_at, "reasons": reasons}
    return {"vote": fields | {"context": context}}


def get_series(api, interval="DAY", **scope):
    selection = f"series(interval: {interval}) {{ date stats {{ feedbackCount }} }}"
    points = api.get_report(selection, **scope)["series"]
    return [(point["date"], point["stats"]["feedbackCount"]) for point in points]


def get_reason_counts(api):
    return [(item["reason"]["id"], item["count"]) for item in api.get_totals()["reasons"]]


def test_empty_project_has_null_rates(api):
    report = api.get_report(
        f"""totals {{ {STATS} }} byCapability {{ capability }} groups(by: []) {{ model }}
        series {{ date }} hotspots {{ text }}"""
    )
    assert report.pop("totals") == {
        "feedbackCount": 0,
        "helpful": 0,
        "unhelpful": 0,
        "neutral": 0,
        "reasons": [],
        "helpfulRate": None,
        "meanScore": None,
        "matchRate": None,
        "partials": {"total": 0, "positive": 0, "negative": 0, "neutral": 0},
    }
    assert report == {"byCapability": [], "groups": [], "series": [], "hotspots": []}


def test_three_upvotes_have_wide_confidence_interval(api):
    api.submit_batch([make_vote_item(n) for n in range(3)])
    assert api.get_totals()["helpfulRate"] == {
        "value": 1,
        "low": approx(0.4385, abs=5e-5),
        "high": 1,
    }


def test_record_counts_once_regardless_of_partial_count(api):
    api.submit_batch([make_vote_item(n, "UP" if n < 5 else "DOWN") for n in range(8)])
    partial = {"turnId": "0", "sentiment": "DISLIKE"}
    api.submit_batch([{"partial": partial | {"focusSection": f"passage {n}"}} for n in range(10)])
    totals = api.get_totals()
    assert (totals["feedbackCount"], totals["partials"]["total"]) == (8, 10)
    assert totals["helpfulRate"] == approx(
        {"value": 0.625, "low": 0.3057, "high": 0.8632}, abs=1e-4
    )


def test_totals_include_every_statistic(api):
    api.record_request_log(providerUniqueId="call")
    api.submit_feedback(turnId="liked", sentiment="LIKE", providerUniqueId="call")
    api.submit_feedback(turnId="neutral", sentiment="NEUTRAL")
    api.submit_feedback(turnId="unrated", explanation="Hm.")
    api.submit_vote("a", "DOWN", reasons=["unclear", "other"])
    api.submit_vote("b", "DOWN", reasons=["unclear"])
    api.submit_partial("bad", turnId="liked", sentiment="DISLIKE")
    api.submit_partial("so-so", turnId="liked", sentiment="NEUTRAL")
    api.submit_partial("unrated", turnId="liked")
    api.submit_partial("good", turnId="placeholder", sentiment="LIKE")
    assert api.get_totals() == {
        "feedbackCount": 6,
        "helpful": 1,
        "unhelpful": 2,
        "neutral": 1,
        "helpfulRate": approx({"value": 1 / 3, "low": 0.0615, "high": 0.7923}, abs=1e-4),
        "meanScore": approx((0.25 + 0 - 1 - 1 + 1) / 5),
        "partials": {"total": 4, "positive": 1, "negative": 1, "neutral": 1},
        "reasons": [
            {"reason": {"id": "unclear", "label": "Too long or unclear"}, "count": 2},
            {"reason": {"id": "other", "label": "Other"}, "count": 1},
        ],
        "matchRate": approx(1 / 6),
    }


def test_reason_counts_reflect_vote_updates(api):
    api.submit_vote(rating="DOWN")
    assert get_reason_counts(api) == []
    api.submit_vote(rating="DOWN", reasons=["unsafe"], note="No.")
    assert get_reason_counts(api) == [("unsafe", 1)]
    api.submit_vote(rating="UP")
    assert get_reason_counts(api) == []


def test_groups_are_sorted_by_size_and_include_null_keys(api):
    api.submit_batch(
        [
            *(
                make_vote_item(f"a{n}", capability="ask", promptFingerprint="1", model="m")
                for n in range(3)
            ),
            *(make_vote_item(f"b{n}", "DOWN", channel="VOICE", locale="en_us") for n in range(2)),
            make_vote_item("c", capability="ask", promptFingerprint="2"),
        ]
    )

    def get_groups(field, **scope):
        names = "capability promptFingerprint model channel locale stats { feedbackCount }"
        actual = api.get_report(f"actual: {field} {{ {names} }}", **scope)["actual"]
        return [(g.pop("stats")["feedbackCount"], *filter(None, g.values())) for g in actual]

    assert get_groups("byCapability") == [(4, "ask"), (2,)]
    assert get_groups("byPromptSet") == [(3, "ask", "1"), (2,), (1, "ask", "2")]
    assert get_groups("groups(by: [LOCALE, CHANNEL, LOCALE])") == [(4,), (2, "VOICE", "en-US")]
    assert get_groups("groups(by: [MODEL], first: 1)", capability="ask") == [(3, "m")]
    assert get_groups("groups(by: [])", locale="EN_US") == [(2,)]
    assert get_groups("byCapability", capability="unheard of") == []
    assert api.get_error("{ report { groups(by: [MODEL], first: -1) { model } } }")[0] == "INVALID"


def test_merge_moves_feedback_to_destination_workload(api):
    old, new = (
        api.record_request_log(workloadKey=key)["requestLog"]["workload"]["id"]
        for key in ("old", "new")
    )
    api.submit_feedback(turnId="1", sentiment="LIKE", workloadId=old)
    api.submit_feedback(turnId="2", sentiment="DISLIKE", workloadId=new)
    api.wait_for_rollups()
    api.execute_query(
        f'mutation {{ mergeWorkload(id: "{old}", into: "{new}") {{ workload {{ id }} }} }}'
    )
    selection = "groups(by: [WORKLOAD]) { workload { key } stats { feedbackCount } }"
    for scope in ({}, {"workloadId": old}, {"workloadId": new}):
        (group,) = api.get_report(selection, **scope)["groups"]
        assert group == {"workload": {"key": "new"}, "stats": {"feedbackCount": 2}}


def test_series_includes_empty_periods_and_weeks_start_on_monday(api):
    days = ["2025-12-28", "2025-12-29", "2025-12-31", "2026-01-04", "2026-01-13", "2026-03-01"]
    api.submit_batch([make_vote_item(day, created_at=f"{day}T12:00:00Z") for day in days])
    assert get_series(api, **{"from": "2025-12-29", "to": "2025-12-31"}) == [
        *[("2025-12-29", 1), ("2025-12-30", 0), ("2025-12-31", 1)]
    ]
    assert get_series(api, "WEEK", to="2026-01-31") == [
        *[("2025-12-22", 1), ("2025-12-29", 3), ("2026-01-05", 0), ("2026-01-12", 1)]
    ]
    assert get_series(api, "MONTH") == [
        *[("2025-12-01", 3), ("2026-01-01", 2), ("2026-02-01", 0), ("2026-03-01", 1)]
    ]
    assert len(get_series(api, **{"from": "0001-01-01", "to": "9999-12-31"})) == 64
    gap = api.get_report("series { stats { helpfulRate { value } meanScore } }")["series"][2]
    assert gap == {"stats": {"helpfulRate": None, "meanScore": None}}


def test_time_zone_change_rebuilds_aggregates(api):
    api.submit_batch([make_vote_item(1, created_at="2026-06-28T05:00:00Z")])
    assert get_series(api) == [("2026-06-28", 1)]
    api.update_project(timeZone="America/Los_Angeles")
    assert get_series(api) == [("2026-06-27", 1)]
    api.update_project(timeZone=None)
    assert get_series(api) == [("2026-06-28", 1)]


@pytest.mark.parametrize(
    ("zone", "day", "starts", "ends"),
    [
        ("America/Los_Angeles", "2026-03-08", "2026-03-08T07:59", "2026-03-09T06:59"),  # 23 hours
        ("America/Los_Angeles", "2026-11-01", "2026-11-01T06:59", "2026-11-02T07:59"),  # 25 hours
        ("America/Havana", "2026-03-08", "2026-03-08T04:59", "2026-03-09T03:59"),  # No midnight
        ("America/Havana", "2026-11-01", "2026-11-01T03:59", "2026-11-02T04:59"),  # Two midnights
        ("Asia/Kathmandu", "2026-01-01", "2025-12-31T18:14", "2026-01-01T18:14"),
    ],
)
def test_reports_and_lists_use_same_day_boundaries(api, zone, day, starts, ends):
    """`starts` and `ends` are the last minutes before the day starts and ends."""
    api.update_project(timeZone=zone)
    before, last = (datetime.fromisoformat(f"{minute}:59.999999Z") for minute in (starts, ends))
    microsecond = timedelta(microseconds=1)
    times = {
        "before": before,
        "first": before + microsecond,
        "last": last,
        "after": last + microsecond,
    }
    api.submit_batch(
        [make_vote_item(name, created_at=time.isoformat()) for name, time in times.items()]
    )
    scope = {"from": day, "to": day}
    assert [count for _, count in get_series(api)] == [1, 2, 1]
    assert get_series(api, **scope) == [(day, 2)]
    assert [r["turnId"] for r in api.list_feedback(scope, selection="turnId")] == ["last", "first"]


def test_later_changes_count_on_feedback_creation_date(api):
    api.submit_vote(rating="UP", createdAt="2026-06-01T23:59:00Z")
    api.wait_for_rollups()
    api.submit_vote(rating="DOWN", createdAt="2026-06-02T00:01:00Z")
    api.submit_partial("x", turnId="turn", sentiment="LIKE", createdAt="2026-06-05T00:00:00Z")
    (point,) = api.get_report("series { date stats { helpful unhelpful partials { total } } }")[
        "series"
    ]
    stats = {"helpful": 0, "unhelpful": 1, "partials": {"total": 1}}
    assert point == {"date": "2026-06-01", "stats": stats}


def test_invalid_scope_error_names_value(api, server):
    other_project_workload_id = server.create_project().private.record_request_log(workloadKey="w")[
        "requestLog"
    ]["workload"]["id"]
    compare = "query($scope: Scope!) { compare(a: {}, b: $scope) { verdict } }"
    for document in (REPORT, compare):
        for workload in ("nonesuch", other_project_workload_id):
            code, message = api.get_error(document, scope={"workloadId": workload})
            assert code == "NOT_FOUND" and workload in message
        code, message = api.get_error(document, scope={"from": "2026-02-02", "to": "2026-02-01"})
        assert code == "INVALID" and "2026-02-02" in message and "2026-02-01" in message


def test_reports_require_private_key(project):
    for client in (project.public, project.create_rater_client("someone")):
        assert client.get_error(REPORT)[0] == "FORBIDDEN"
        assert client.get_error("{ compare(a: {}, b: {}) { verdict } }")[0] == "FORBIDDEN"
