"""Submitting, changing and withdrawing votes."""

from tests.support.client import FEEDBACK_PAYLOAD, get_user_error

DOWNVOTE_DETAILS = {"reasons": ["incorrect", "unclear"], "note": "Wrong date."}
CONTEXT = {
    "subjectId": "claim-7",
    "capability": "summarise",
    "channel": "VOICE",
    "surface": "APP",
    "locale": "en-GB",
    "brand": "acme",
    "model": "small",
    "promptFingerprint": "0123456789abcdef",
    "overriddenPromptIds": ["tone", "system"],
}
CONTENT = {"question": "When?", "answer": "On Friday.", "lookups": [{"tool": "claims", "hits": 0}]}


def get_vote_fields(record):
    return record["sentiment"], [r["id"] for r in record["reasons"]], record["explanation"]


def get_reason_counts(api):
    return {r["reason"]["id"]: r["count"] for r in api.get_totals()["reasons"] if r["count"]}


def test_default_reasons(api):
    assert [
        tuple(r.values()) for r in api.execute_query("{ reasons { id label } }")["reasons"]
    ] == [
        ("incorrect", "Wrong or made up"),
        ("missed", "Missed something on the claim"),
        ("off_target", "Didn’t answer my question"),
        ("unclear", "Too long or unclear"),
        ("unsafe", "Inappropriate or unsafe"),
        ("other", "Other"),
    ]


def test_vote_is_stored_with_context_and_content(api):
    payload = api.submit_vote("turn", "DOWN", context=CONTEXT, content=CONTENT, **DOWNVOTE_DETAILS)
    record = api.get_feedback(payload["feedback"]["id"])
    assert payload["warnings"] == []
    assert get_vote_fields(record) == ("DISLIKE", ["incorrect", "unclear"], "Wrong date.")
    assert (record["turnId"], record["context"]) == ("turn", CONTEXT)
    assert [record[name] for name in ("question", "originalOutput", "lookups")] == [
        *CONTENT.values()
    ]


def test_adding_reasons_does_not_count_vote_twice(api):
    assert get_vote_fields(api.submit_vote("turn", "DOWN")["feedback"]) == ("DISLIKE", [], None)
    assert (api.get_totals()["unhelpful"], get_reason_counts(api)) == (1, {})
    api.submit_vote("turn", "DOWN", reasons=["missed", "missed", " "])
    assert (api.get_totals()["unhelpful"], get_reason_counts(api)) == (1, {"missed": 1})


def test_vote_replaces_reasons_and_note_and_preserves_other_fields(api):
    api.submit_vote("turn", "DOWN", context=CONTEXT, content=CONTENT, **DOWNVOTE_DETAILS)
    record = api.submit_vote("turn", "DOWN", context={"model": "large"}, content={"answer": "On"})
    record = record["feedback"]
    assert get_vote_fields(record) == ("DISLIKE", [], None)
    assert record["context"] == CONTEXT | {"model": "large"}
    assert (record["question"], record["originalOutput"]) == ("When?", "On Friday.")


def test_switching_to_up_clears_reasons_and_note(api):
    api.submit_vote("turn", "DOWN", **DOWNVOTE_DETAILS)
    assert get_reason_counts(api) == {"incorrect": 1, "unclear": 1}
    assert get_vote_fields(api.submit_vote("turn", "UP", **DOWNVOTE_DETAILS)["feedback"]) == (
        "LIKE",
        [],
        None,
    )
    totals = api.get_totals()
    assert (totals["helpful"], totals["unhelpful"], get_reason_counts(api)) == (1, 0, {})


def test_changing_sentiment_from_dislike_clears_reasons(api):
    ids = [api.submit_vote(turn, "DOWN", **DOWNVOTE_DETAILS)["feedback"]["id"] for turn in "abcd"]
    api.submit_feedback(turnId="a", like=True)
    api.update_feedback(ids[1], sentiment="NEUTRAL")
    api.update_feedback(ids[2], sentiment=None)
    api.update_feedback(ids[3], sentiment="DISLIKE")
    assert [len(api.get_feedback(id)["reasons"]) for id in ids] == [0, 0, 0, 2]
    assert get_reason_counts(api) == {"incorrect": 1, "unclear": 1}


def test_vote_changed_next_day_counts_once_on_creation_date(api):
    api.submit_vote("turn", "UP", createdAt="2026-06-27T23:59:00Z")
    api.wait_for_rollups()
    api.submit_vote("turn", "DOWN", createdAt="2026-06-28T00:01:00Z")
    series = api.get_report("series { date stats { helpful unhelpful } }")["series"]
    assert series == [{"date": "2026-06-27", "stats": {"helpful": 0, "unhelpful": 1}}]


def test_withdrawal_deletes_otherwise_empty_record(api):
    id = api.submit_vote("turn", "DOWN", content=CONTENT, **DOWNVOTE_DETAILS)["feedback"]["id"]
    api.wait_for_rollups()
    empty_payload = {"feedback": None, "userErrors": [], "warnings": []}
    assert api.submit_vote("turn", None, **DOWNVOTE_DETAILS) == empty_payload
    assert api.submit_vote("turn", None) == empty_payload
    assert (api.get_feedback(id), api.get_totals()["feedbackCount"], get_reason_counts(api)) == (
        None,
        0,
        {},
    )


def test_withdrawal_preserves_partials_and_corrections(api):
    for turn in "ab":
        api.submit_vote(turn, "DOWN", content=CONTENT, **DOWNVOTE_DETAILS)
    api.submit_partial("Friday", turnId="a", sentiment="LIKE")
    api.submit_feedback(turnId="b", revisedOutput="On Monday.")
    highlighted, corrected = (api.submit_vote(turn, None)["feedback"] for turn in "ab")
    assert get_vote_fields(highlighted) == get_vote_fields(corrected) == (None, [], None)
    assert (highlighted["isPlaceholder"], len(highlighted["partials"])) == (True, 1)
    assert (corrected["isPlaceholder"], corrected["revisedOutput"]) == (False, "On Monday.")


def test_omitted_rating_is_rejected(api):
    api.submit_vote("turn", "UP")
    payload = api.execute_mutation(
        "submitVote", "VoteInput", FEEDBACK_PAYLOAD, {"turnId": "turn"}, True
    )
    assert get_user_error(payload) == ("REQUIRED", "rating")
    unset_variable_mutation = """mutation($rating: Rating) {
        submitVote(input: {turnId: "turn", rating: $rating}) { userErrors { code } } }"""
    assert api.execute_query(unset_variable_mutation)["submitVote"]["userErrors"] == [
        {"code": "REQUIRED"}
    ]
    assert [r["sentiment"] for r in api.list_feedback()] == ["LIKE"]


def test_unknown_reason_is_rejected(api):
    api.submit_vote("turn", "UP")
    payload = api.submit_vote("turn", "DOWN", reasons=["other", "rude"], expect_error=True)
    assert get_user_error(payload) == ("UNKNOWN_REASON", "reasons")
    assert [r["sentiment"] for r in api.list_feedback()] == ["LIKE"]


def test_existing_feedback_retains_replaced_reasons(api):
    id = api.submit_vote("old", "DOWN", **DOWNVOTE_DETAILS)["feedback"]["id"]
    new_reasons = [{"id": "slow", "label": "Too slow"}, {"id": "incorrect", "label": "Falsch"}]
    api.update_project(reasons=new_reasons)

    assert api.execute_query("{ reasons { id label } }")["reasons"] == new_reasons
    assert [r["label"] for r in api.get_feedback(id)["reasons"]] == [
        "Falsch",
        "Too long or unclear",
    ]
    api.submit_vote("new", "DOWN", reasons=["slow"])
    rejected = api.submit_vote("new", "DOWN", reasons=["unclear"], expect_error=True)
    assert get_user_error(rejected) == ("UNKNOWN_REASON", "reasons")
    assert get_reason_counts(api) == {"incorrect": 1, "unclear": 1, "slow": 1}
