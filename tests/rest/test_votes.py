"""The /api/feedback endpoint, and equivalence of REST and GraphQL writes."""

from concurrent.futures import ThreadPoolExecutor

from tests.rest.client import VOTES, RestClient, get_rest_warning_codes

CONTEXT = {
    "capability": "summary",
    "locale": "en_us",
    "brand": "acme",
    "model": "m-1",
    "promptFingerprint": "f1",
    "overriddenPromptIds": ["tone"],
}
CONTENT = {"question": "Why?", "answer": "Pay by card. 🚀 Or cash.", "lookups": [{"rows": 0}]}
VOTE = {"reasons": ["missed"], "note": "No fees", "content": CONTENT, "creatorUniqueId": "ann"}


def strip_generated_fields(value):
    if isinstance(value, list):
        return [strip_generated_fields(item) for item in value]
    if not isinstance(value, dict):
        return value
    generated_fields = ("id", "feedbackId", "createdAt", "updatedAt", "scoreUpdatedAt")
    return {
        key: strip_generated_fields(item)
        for key, item in value.items()
        if key not in generated_fields
    }


def test_rest_and_graphql_write_equal_records(server, api, rest):
    answer = CONTENT["answer"]
    rest.submit_vote("t", "down", claimId="c-1", channel="voice", surface="app", **VOTE, **CONTEXT)
    rest.create_feedback(
        original_output=answer,
        focus_section="cash",
        focus_range={"start": 19, "end": 23},
        like=True,
        explanation="Good",
        creator_unique_id="ann",
    )
    rest.record_request_log({"id": "p", "content": []}, declared={"workload": {"key": "w"}})
    created = rest.create_feedback(
        sentiment="neutral",
        original_output="Other",
        revised_output="Better",
        llm_provider_unique_id="p",
        client_unique_id="chat",
        creator_type="agent",
        coolhand_fingerprint_id="device",
    )
    rest.update_feedback(created["id"], explanation="Later")

    other = server.create_project().private
    context = CONTEXT | {"subjectId": "c-1", "channel": "VOICE", "surface": "APP"}
    other.submit_vote("t", "DOWN", context=context, **VOTE)
    other.submit_partial(
        "cash",
        originalOutput=answer,
        focusRange={"start": 19, "end": 23},
        sentiment="LIKE",
        explanation="Good",
        creatorUniqueId="ann",
    )
    other.record_request_log(providerUniqueId="p", workloadKey="w")
    created = other.submit_feedback(
        sentiment="NEUTRAL",
        originalOutput="Other",
        revisedOutput="Better",
        providerUniqueId="p",
        clientUniqueId="chat",
        creatorType="AGENT",
        fingerprintId="device",
    )
    other.update_feedback(created["feedback"]["id"], explanation="Later")

    assert api.get_totals() == other.get_totals()
    assert strip_generated_fields(api.list_feedback()) == strip_generated_fields(
        other.list_feedback()
    )
    assert [len(record["partials"]) for record in api.list_feedback()] == [0, 1]


def test_report_lists_groups_and_recent_votes(api, rest, public_rest):
    down = public_rest.submit_vote("1", "down", claimId="c-1", channel="text", **VOTE, **CONTEXT)
    public_rest.submit_vote("2", "up", **CONTEXT)
    public_rest.submit_vote("3", "up", **CONTEXT | {"promptFingerprint": "f2"})
    api.wait_for_rollups()
    report = rest.request_json("GET", VOTES)
    groups = [tuple(group.values()) for group in report["byCapability"] + report["byPromptSet"]]
    assert groups == [("summary", None, 2, 1), ("summary", "f1", 1, 1), ("summary", "f2", 1, 0)]
    (recent,) = report["recent"]
    expected = VOTE | CONTEXT | {"id": down["id"], "rating": "down", "locale": "en-US"}
    assert recent.items() >= (expected | {"claimId": "c-1", "channel": "text"}).items()
    for rating, turns in (("up", ["3", "2"]), ("all", ["3", "2", "1"])):
        listed = rest.request_json("GET", VOTES, params={"rating": rating})["recent"]
        assert [vote["turnId"] for vote in listed] == turns
    assert list(rest.request_json("GET", VOTES, status=422, params={"rating": "x"})["errors"]) == [
        "rating"
    ]


def test_concurrent_identical_votes_create_one_record(api, public_rest):
    public_rest.submit_vote(creatorUniqueId="ann")
    with ThreadPoolExecutor(20) as pool:
        list(
            pool.map(
                lambda _: public_rest.submit_vote(rating="down", creatorUniqueId="ann"), range(20)
            )
        )
    assert [record["sentiment"] for record in api.list_feedback()] == ["DISLIKE"]


def test_switching_clears_reasons_and_stale_vote_does_not_undo_withdrawal(api, public_rest):
    down = {"rating": "down", "reasons": ["other"], "note": "No", "castAt": "2026-01-01T10:00Z"}
    id = public_rest.submit_vote(**down)["id"]
    public_rest.submit_vote(reasons=["other"], note="No", castAt="2026-01-01T10:01Z")
    assert api.get_feedback(id, "reasons { id } explanation") == {
        "reasons": [],
        "explanation": None,
    }
    assert public_rest.submit_vote(rating=None, castAt="2026-01-01T10:02Z") == {
        "id": None,
        "warnings": [],
    }
    assert get_rest_warning_codes(public_rest.submit_vote(**down)) == ["STALE_VOTE"]
    assert api.list_feedback() == []


def test_embed_content_is_stored_only_with_consent(api, public_rest):
    dropped = public_rest.submit_vote("1", surface="embed", content=CONTENT)
    kept = public_rest.submit_vote("2", surface="embed", content=CONTENT, includeContent=True)
    assert (get_rest_warning_codes(dropped), get_rest_warning_codes(kept)) == (
        ["CONTENT_DROPPED"],
        [],
    )
    texts = [api.get_feedback(response["id"])["originalOutput"] for response in (dropped, kept)]
    assert texts == [None, CONTENT["answer"]]
    rejected = public_rest.create_feedback(422, turn_id="1", focus_section="cash")
    assert list(rejected["errors"]) == ["focus_section"]


def test_turn_token_provides_vote_defaults(project, api):
    turn, token_client = project.mint_turn(creatorUniqueId="ann", context={"capability": "summary"})
    public_rest = RestClient(project.server, token_client.credential)
    record = api.get_feedback(public_rest.request_json("POST", VOTES, {"rating": "up"})["id"])
    assert (record["turnId"], record["creatorUniqueId"]) == (turn["turnId"], "ann")
    assert list(public_rest.submit_vote(turn["turnId"], status=422, capability="x")["errors"]) == [
        "capability"
    ]


def test_blank_value_is_treated_as_omitted(api, rest):
    id = rest.submit_vote(subjectId=" ", claimId="C-17", castAt=" ")["id"]
    assert api.get_feedback(id)["context"]["subjectId"] == "C-17"


def test_nested_context_is_merged_with_top_level_fields(api, rest):
    context = {"surface": "EMBED", "capability": "inner", "model": "m"}
    response = rest.submit_vote(context=context, capability="outer", content={"answer": "A claim"})
    assert [warning["code"] for warning in response["warnings"]] == ["CONTENT_DROPPED"]
    stored = api.get_feedback(response["id"], "originalOutput context { surface capability model }")
    assert stored == {"originalOutput": None, "context": context | {"capability": "outer"}}
