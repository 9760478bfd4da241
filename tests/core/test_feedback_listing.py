"""Scopes, filters and cursors."""

from base64 import urlsafe_b64encode

PAGE = """query($first: Int! = 25, $after: String, $filter: FeedbackFilter) {
    feedbacks(first: $first, after: $after, filter: $filter) {
        totalCount nodes { id } edges { cursor node { id } }
        pageInfo { hasNextPage hasPreviousPage startCursor endCursor } } }"""


def list_turn_ids(api, scope=None, **filter):
    return "".join(sorted(r["turnId"] for r in api.list_feedback(scope, filter, "turnId")))


def get_page(api, **variables):
    return api.execute_query(PAGE, **variables)["feedbacks"]


def make_vote_items(names, **fields):
    return [{"vote": {"turnId": str(name), "rating": "UP", **fields}} for name in names]


def test_scope_filters_by_each_dimension(api):
    values = {"channel": ("TEXT", "VOICE"), "surface": ("APP", "EMBED")}
    values |= dict.fromkeys(["capability", "promptFingerprint", "model", "locale", "brand"], "xy")
    api.submit_vote("-")
    for name, (expected, other) in values.items():
        api.submit_vote(name, context={name: expected})
        api.submit_vote(f"other {name}", context={name: other})
    for name, (expected, _) in values.items():
        assert list_turn_ids(api, {name: expected}) == name
    assert list_turn_ids(api, {"model": "x", "brand": "x"}) == ""
    assert list_turn_ids(api, {"model": "x", "brand": " ", "locale": None}) == "model"


def test_invalid_scope_value_error_names_field(api):
    document = "query($scope: Scope) { feedbacks(scope: $scope) { totalCount } }"
    code, message = api.get_error(document, scope={"model": "x" * 256})
    assert (code, message.split()[0]) == ("TOO_LARGE", "scope.model")


def test_scope_filters_by_workload(api):
    document = 'mutation { upsertWorkload(key: "support") { workload { id } } }'
    workload = api.execute_query(document)["upsertWorkload"]["workload"]["id"]
    api.submit_feedback(turnId="a", like=True, workloadId=workload)
    api.submit_vote("b")
    assert list_turn_ids(api, {"workloadId": workload}) == "a"
    assert (
        api.get_error('{ feedbacks(scope: {workloadId: "typo"}) { totalCount } }')[0] == "NOT_FOUND"
    )


def test_date_range_is_inclusive_in_project_time_zone(api):
    api.update_project(timeZone="America/Los_Angeles")
    times = ["27T06:59:59.999999", "27T07:00", "28T05:00", "28T06:59:59.999999", "28T07:00"]
    for turn, time in zip("abcde", times, strict=True):
        api.submit_vote(turn, createdAt=f"2026-06-{time}Z")
    day = {"from": "2026-06-27", "to": "2026-06-27"}
    assert (list_turn_ids(api, day), api.get_totals(**day)["feedbackCount"]) == ("bcd", 3)
    assert list_turn_ids(api, {"from": "2026-06-28"}) == "e"
    assert list_turn_ids(api, {"to": "2026-06-26"}) == "a"
    assert list_turn_ids(api, {"from": "0001-01-01", "to": "9999-12-31"}) == "abcde"


def test_each_filter_selects_matching_records(api):
    api.update_project(reasons=[{"id": id, "label": id} for id in ("slow", "too_slow", "SLOW")])
    api.submit_vote("a", "UP", creatorUniqueId="ann", context={"subjectId": "7"})
    api.submit_vote("b", "DOWN", creatorUniqueId="ann", reasons=["slow"])
    api.submit_vote("c", "DOWN", reasons=["SLOW", "too_slow"], context={"subjectId": "7"})
    api.submit_feedback(turnId="d", sentiment="NEUTRAL")
    api.submit_partial("x", turnId="e", sentiment="DISLIKE")
    for filter, expected in [
        ({"sentiments": ["DISLIKE"]}, "bc"),
        ({"sentiments": ["LIKE", "NEUTRAL"]}, "ad"),
        ({"reason": "slow"}, "b"),
        ({"reason": "too_slow"}, "c"),
        ({"reason": "s_ow"}, ""),
        ({"turnId": "d"}, "d"),
        ({"subjectId": "7"}, "ac"),
        ({"creatorUniqueId": "ann"}, "ab"),
        ({"hasPartials": True}, "e"),
        ({"hasPartials": False}, "abcd"),
        ({"creatorUniqueId": "ann", "sentiments": ["DISLIKE"]}, "b"),
        ({"turnId": "", "search": " ", "sentiments": [], "hasPartials": None}, "abcde"),
    ]:
        assert list_turn_ids(api, **filter) == expected, filter
        assert get_page(api, filter=filter, first=1)["totalCount"] == len(expected)


def test_search_is_case_insensitive_and_literal(api):
    notes = ["100% WRONG", "Die Straße in MÜNCHEN", "a_b \\ c", "Ошибка", "1000 axb"]
    for turn, note in zip("abcde", notes, strict=True):
        api.submit_vote(turn, "DOWN", note=note, content={"answer": "wrong"})
    results = {"wrong": "a", "0%": "a", "mu\u0308nchen": "b", "STRASSE": "b", "a_b": "c"}
    for search, expected in (results | {"\\": "c", "оШИБ": "d", "right": ""}).items():
        assert list_turn_ids(api, search=search) == expected, search
    api.submit_vote("a", "DOWN", note="Right.")
    assert (list_turn_ids(api, search="wrong"), list_turn_ids(api, search="right")) == ("", "a")


def test_pages_are_ordered_newest_first(api):
    days = [3, 1, 4, 2]
    results = api.submit_batch(
        [make_vote_items([day], createdAt=f"2026-06-0{day}")[0] for day in days]
    )
    ids = [{"id": results[days.index(day)]["id"]} for day in (4, 3, 2, 1)]

    first = get_page(api, first=2)
    assert first["nodes"] == [edge["node"] for edge in first["edges"]] == ids[:2]
    cursors = [edge["cursor"] for edge in first["edges"]]
    assert [*first["pageInfo"].values()] == [True, False, *cursors]
    last = get_page(api, first=2, after=cursors[1])
    assert (last["nodes"], last["totalCount"]) == (ids[2:], 4)
    assert [*last["pageInfo"].values()][:2] == [False, True]
    page_after_last = get_page(api, after=last["pageInfo"]["endCursor"])
    assert (page_after_last["nodes"], page_after_last["pageInfo"]["endCursor"]) == ([], None)

    api.delete_feedback(ids[0]["id"])
    assert get_page(api, after=cursors[0])["nodes"] == ids[1:]


def test_pagination_is_stable_with_equal_timestamps_and_concurrent_inserts(api):
    timestamp_fields = {"createdAt": "2026-06-28T05:00:00Z"}
    stored = [
        result["id"] for result in api.submit_batch(make_vote_items(range(250), **timestamp_fields))
    ]
    assert len(get_page(api)["nodes"]) == 25
    listed_ids, page_info = [], {"hasNextPage": True, "endCursor": None}
    while page_info["hasNextPage"]:
        results = get_page(api, first=100, after=page_info["endCursor"])
        listed_ids += [node["id"] for node in results["nodes"]]
        page_info = results["pageInfo"]
        api.submit_batch(
            make_vote_items([f"tie {len(listed_ids)}"], **timestamp_fields)
            + make_vote_items([f"new {len(listed_ids)}"])
        )
    assert sorted(id for id in listed_ids if id in stored) == sorted(stored)


def test_blank_cursor_returns_first_page(api):
    api.submit_vote()
    assert get_page(api, after="") == get_page(api, after=" ") == get_page(api)


def test_invalid_pagination_arguments_return_error_codes(api):
    assert api.get_error(PAGE, first=101)[0] == "TOO_LARGE"
    assert api.get_error(PAGE, first=-1)[0] == "INVALID"
    crafted_cursors = [
        urlsafe_b64encode(raw).decode() for raw in (b"1:\0", b"9" * 30 + b":a", b"\xff")
    ]
    for cursor in ["nonsense", "é", "\ud83d", *crafted_cursors]:
        assert api.get_error(PAGE, after=cursor) == (
            "INVALID",
            "after is not a cursor from this list.",
        )
