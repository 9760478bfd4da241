"""Writing and reading one record, as Coolhand's published examples and its widget do."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.rest.client import ENVELOPE, FEEDBACKS, RestClient, get_rest_warning_codes

ANSWER = "Refunds take five days and multiple sections of the form must be signed."
PARTIAL_RESPONSE_FIELDS = {
    *("id", "parent_feedback_id", "created_partial_id", "created_at", "updated_at"),
    *("focus_section", "focus_range", "like", "sentiment", "original_output", "explanation"),
    *("partial_feedback_count", "partial_positive_count", "partial_negative_count"),
    *("computed_sentiment_score", "computed_sentiment_updated_at", "partial_sentiment_summary"),
    *("client_id", "workload_id", "llm_request_log_id", "feedback_partials", "warnings"),
}


def make_range(start, end):
    return {"start": start, "end": end}


def get_fields(response, *names):
    return tuple(response[name] for name in names)


# name: (request fields, expected warning codes)
PUBLISHED_REQUESTS = {
    "a range that is a little off": (
        {"original_output": ANSWER, "focus_section": "multiple sections", "like": False}
        | {"focus_range": make_range(40, 57), "explanation": "Only one"}
        | {"creator_unique_id": "user-123", "coolhand_fingerprint_id": "fp-xyz"},
        ["RANGE_CORRECTED"],
    ),
    "rater ids and no rating": (
        {"original_output": "...", "focus_section": "..."}
        | {"creator_unique_id": "user_abc123", "coolhand_fingerprint_id": "session_xyz789"},
        [],
    ),
    "one of several occurrences": (
        {
            "original_output": "the " * 30,
            "focus_section": "the",
            "focus_range": make_range(100, 103),
        },
        [],
    ),
    "a parent's id and no output": (
        {"parent_feedback_hashid": "xyz789", "focus_section": "specific section", "like": True},
        ["INVALID_PARENT", "SECTION_NOT_FOUND"],
    ),
    "a selection, by a user with a numeric id": (
        {"original_output": ANSWER, "focus_section": "five days", "like": False}
        | {"explanation": "Ten", "creator_unique_id": 17},
        [],
    ),
}


@pytest.mark.parametrize("case", PUBLISHED_REQUESTS)
def test_published_requests(api, rest, case):
    fields, expected = PUBLISHED_REQUESTS[case]
    rest.headers = api.headers  # As a bearer token.
    response = rest.create_feedback(**fields)
    assert response.keys() >= PARTIAL_RESPONSE_FIELDS
    assert get_rest_warning_codes(response) == [*expected, "PLACEHOLDER_CREATED"]
    for name in ("focus_section", "focus_range", "like", "explanation", "original_output"):
        assert response[name] == fields.get(name)
    assert get_fields(response, "parent_feedback_id", "partial_feedback_count") == (
        response["id"],
        1,
    )

    api.wait_for_rollups()
    stored = rest.get_feedback(response["id"])
    assert stored["computed_sentiment_score"] == {True: 1, False: -1}.get(fields.get("like"))
    assert get_fields(stored, "sentiment", "explanation") == (None, None)
    (partial,) = stored["feedback_partials"]
    assert [partial] == response["feedback_partials"]
    assert partial["id"] == response["created_partial_id"]
    assert partial["focus_range"] == fields.get("focus_range")


def test_warning_messages_keep_text_that_clients_match(rest):
    response = rest.create_feedback(
        original_output=ANSWER, focus_section="absent", parent_feedback_hashid="x"
    )
    invalid, missing, placeholder = (warning["message"] for warning in response["warnings"])
    assert invalid.startswith("Invalid parent_feedback_hashid 'x' - does not exist")
    assert missing.startswith("focus_section text was not found within original_output.")
    assert placeholder.startswith(f"Created placeholder parent feedback (ID: {response['id']})")
    assert response["warnings"][0]["timestamp"].endswith("Z")


def test_partial_is_added_to_explicit_parent(api, rest):
    parent = rest.create_feedback(original_output=ANSWER, sentiment="dislike", like=True)
    response = rest.create_feedback(
        parent_feedback_hashid=parent["id"], focus_section="five days", like=True
    )
    assert get_fields(response, "id", "sentiment", "warnings") == (parent["id"], "like", [])
    api.wait_for_rollups()
    stored = rest.get_feedback(parent["id"])
    assert get_fields(stored, "sentiment", "like", "computed_sentiment_score") == (
        "dislike",
        False,
        -0.3333,
    )
    summary = {"total": 1, "positive": 1, "negative": 0, "neutral": 0}
    assert stored["partial_sentiment_summary"] == summary


def test_correction_submitted_with_partial_is_stored_on_parent(api, rest, public_rest):
    passage = {"original_output": ANSWER, "focus_section": "five days", "creator_unique_id": "ann"}
    response = public_rest.create_feedback(like=False, revised_output="Ten days.", **passage)
    assert get_fields(response, "revised_output", "warnings") == ("Ten days.", [])
    stored = api.get_feedback(response["id"])
    assert get_fields(stored, "revisedOutput", "sentiment", "isPlaceholder") == (
        "Ten days.",
        None,
        False,
    )
    assert [partial["sentiment"] for partial in stored["partials"]] == ["DISLIKE"]

    assert (
        rest.create_feedback(revised_output="Nine days.", **passage)["revised_output"]
        == "Nine days."
    )
    assert "errors" in public_rest.update_feedback(
        response["id"], 422, revised_output="No longer the public key's"
    )
    rejected = rest.create_feedback(
        422, revised_output="x" * 1_000_001, **passage | {"focus_section": "form"}
    )
    assert list(rejected["errors"]) == ["revised_output"]
    assert rest.get_feedback(response["id"])["partial_feedback_count"] == 1


def test_dropped_correction_returns_warning(rest, public_rest):
    id = rest.create_feedback(
        original_output=ANSWER, revised_output="Ann's", creator_unique_id="ann"
    )["id"]
    passage = {"parent_feedback_hashid": id, "focus_section": "form", "revised_output": "Other"}
    by_bob = rest.create_feedback(creator_unique_id="bob", **passage)
    by_public_key = public_rest.create_feedback(**passage)
    patched = rest.update_feedback(
        id, partial_id=by_bob["created_partial_id"], revised_output="Other"
    )
    assert [*map(get_rest_warning_codes, (by_bob, by_public_key, patched))] == [
        ["CONTENT_DROPPED"]
    ] * 3
    assert by_public_key["revised_output"] is None
    assert get_fields(rest.get_feedback(id), "revised_output", "partial_feedback_count") == (
        "Ann's",
        2,
    )


def test_widget_partial_then_vote_share_one_record(api, public_rest):
    device = {"coolhand_fingerprint_id": "device"}
    highlighted = public_rest.create_feedback(
        original_output=f"\n  {ANSWER}\n",
        focus_section="five days",
        focus_range=make_range(16, 25),
        like=False,
        **device,
    )
    voted = public_rest.create_feedback(original_output=ANSWER, like=True, **device)
    assert get_fields(voted, "id", "like", "partial_negative_count") == (highlighted["id"], True, 1)
    (record,) = api.list_feedback()
    assert (record["isPlaceholder"], record["partials"][0]["anchor"]) == (False, "EXACT")


def test_widget_duplicate_range_updates_one_partial(rest, public_rest):
    passage_fields = {
        "original_output": ANSWER,
        "focus_section": "five days",
        "focus_range": make_range(13, 22),
    }
    first, second = (
        public_rest.create_feedback(like=like, coolhand_fingerprint_id="device", **passage_fields)
        for like in (True, False)
    )
    assert first["created_partial_id"] == second["created_partial_id"]
    assert [p["sentiment"] for p in rest.get_feedback(first["id"])["feedback_partials"]] == [
        "dislike"
    ]


def test_concurrent_identical_patches_are_idempotent(api, rest, public_rest):
    passage_fields = {
        "original_output": ANSWER,
        "focus_section": "five days",
        "creator_unique_id": "ann",
    }
    created = public_rest.create_feedback(like=True, **passage_fields)
    change = passage_fields | {"partial_id": created["created_partial_id"], "like": False}
    with ThreadPoolExecutor(3) as pool:
        responses = list(
            pool.map(lambda _: public_rest.update_feedback(created["id"], **change), range(3))
        )
    for response in responses:
        assert get_fields(response, "updated_partial_id", "like") == (change["partial_id"], False)
        assert get_fields(response, "partial_feedback_count", "partial_negative_count") == (1, 1)
    assert api.get_totals()["partials"] == {"total": 1, "positive": 0, "negative": 1, "neutral": 0}
    assert rest.get_feedback(created["id"])["sentiment"] is None


def test_null_like_is_neutral_unless_submitted_with_correction(rest):
    assert rest.create_feedback(like=None)["sentiment"] == "neutral"
    assert rest.create_feedback(like=None, revised_output="Better")["sentiment"] is None
    assert rest.create_feedback(like=None, sentiment="like")["sentiment"] == "like"
    id = rest.create_feedback(like=True)["id"]
    edited = rest.update_feedback(id, like=None, revised_output="Better")
    assert get_fields(edited, "sentiment", "revised_output") == ("like", "Better")
    assert get_fields(rest.update_feedback(id, like=None), "sentiment", "like") == ("neutral", None)


def test_patch_preserves_omitted_or_blank_fields_and_clears_null(rest):
    id = rest.create_feedback(like=False, explanation="Slow", original_output=ANSWER)["id"]
    patched = rest.update_feedback(
        id, sentiment="", explanation=" ", original_output="Other", unknown=[1]
    )
    assert get_fields(patched, "like", "explanation", "original_output") == (False, "Slow", ANSWER)
    assert get_fields(rest.update_feedback(id, explanation=None), "like", "explanation") == (
        False,
        None,
    )
    assert rest.update_feedback(id, sentiment=None)["sentiment"] is None


def test_unknown_ids_return_404(server, rest):
    other = rest.create_feedback(original_output=ANSWER, focus_section="five")
    own_id = rest.create_feedback(like=True)["id"]
    other_client = RestClient(server, server.create_project().keys.private_key)
    assert "error" in rest.get_feedback("nothing%00", 404)
    rest.update_feedback("nothing", 404, like=True)
    rest.update_feedback(own_id, 404, partial_id=other["created_partial_id"], like=False)
    rest.update_feedback(own_id, 404, partial_id=7, like=False)
    other_client.get_feedback(own_id, 404)
    other_client.update_feedback(own_id, 404, like=False)
    assert rest.get_feedback(own_id)["like"] is True


def test_range_is_accepted_in_both_offset_units(api, rest):
    emoji_fields = {"original_output": "Ship it 🚀 today", "focus_section": "today"}
    first, second = (
        rest.create_feedback(
            focus_range=submitted_range, creator_unique_id="ann", like=True, **emoji_fields
        )
        for submitted_range in (make_range(11, 16), make_range(10, 15))
    )
    assert (get_rest_warning_codes(first), get_rest_warning_codes(second)) == (
        ["PLACEHOLDER_CREATED"],
        [],
    )
    (partial,) = api.get_feedback(first["id"])["partials"]
    assert get_fields(partial, "anchor", "focusRange") == ("EXACT", make_range(11, 16))


def test_partial_is_saved_for_every_anchor_status(api, rest):
    for output, passage, submitted_range, anchor in (
        ("Pay 5. Pay 5.", "Pay 5", None, "AMBIGUOUS"),
        ("Pay 5. Pay 5.", "Pay 5", make_range(7, 12), "EXACT"),
        ("Pay 5. Pay 5.", "Pay 6", {}, "NOT_FOUND"),
        ("One.Two.", "One.\n\nTwo.", make_range(0, 8), "EXACT"),
    ):
        response = rest.create_feedback(
            original_output=output, focus_section=passage, focus_range=submitted_range
        )
        assert [partial["anchor"] for partial in api.get_feedback(response["id"])["partials"]] == [
            anchor
        ]


def test_public_key_response_contains_only_submitted_fields(rest, public_rest):
    workload = rest.put_workload("SECRET")["id"]
    secrets = {"explanation": "SECRET", "creator_unique_id": "SECRET", "collector": "SECRET"}
    first = public_rest.create_feedback(
        original_output="SECRET text",
        revised_output="SECRET",
        client_unique_id="SECRET",
        workload_hashid=workload,
        **secrets,
    )
    id = first["id"]
    partial = public_rest.create_feedback(
        parent_feedback_hashid=id, focus_section="SECRET", **secrets
    )
    responses = [
        public_rest.update_feedback(id, like=True),
        public_rest.update_feedback(id, partial_id=partial["created_partial_id"], like=True),
        public_rest.create_feedback(parent_feedback_hashid=id, focus_section="text"),
        public_rest.create_feedback(parent_feedback_hashid=id, focus_section="a wrong guess"),
    ]
    for response in responses:
        assert "SECRET" not in json.dumps(response)
        assert get_fields(response, "workload_id", "client_id", "warnings") == (None, None, [])
    assert get_fields(first, "explanation", "workload_id") == ("SECRET", workload)


def test_public_key_and_tokens_cannot_modify_others_records(project, rest, public_rest):
    id = rest.create_feedback(like=True, creator_unique_id="ann")["id"]
    assert "errors" in public_rest.update_feedback(id, 422, like=False)
    bob = RestClient(project.server, project.create_rater_client("bob").credential)
    bob.update_feedback(id, 404, like=False)
    assert list(bob.create_feedback(422, creator_unique_id="ann")["errors"]) == [
        "creator_unique_id"
    ]
    assert rest.get_feedback(id)["like"] is True


def test_cors_preflight_requires_no_credential(server, public_rest):
    preflight_headers = {
        "Origin": "https://shop.example",
        "Access-Control-Request-Headers": "content-type, x-api-key, authorization",
    }
    for method in ("POST", "PATCH", "DELETE"):
        headers = preflight_headers | {"Access-Control-Request-Method": method}
        response = server.http.options(f"{FEEDBACKS}/id", headers=headers)
        assert (response.status_code, response.headers["access-control-allow-origin"]) == (200, "*")
        assert "x-api-key" in response.headers["access-control-allow-headers"]
        assert "access-control-allow-credentials" not in response.headers
    public_rest.headers["Origin"] = preflight_headers["Origin"]
    rejected = public_rest.send_request("POST", FEEDBACKS, {ENVELOPE: {"like": 3}})
    assert (rejected.status_code, rejected.headers["access-control-allow-origin"]) == (422, "*")
