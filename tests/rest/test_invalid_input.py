"""Invalid input returns a 4xx response that names the field, and stores nothing."""

import json

from tests.rest.client import (
    ENVELOPE,
    FEEDBACKS,
    LOGS,
    TEMPLATES,
    VOTES,
    WORKLOADS,
    RestClient,
    get_rest_warning_codes,
)
from tests.support.server import Server

READS = [FEEDBACKS, f"{FEEDBACKS}/id", WORKLOADS, VOTES]
PUTS = [f"{WORKLOADS}/by_key/k", f"{TEMPLATES}/by_key/k"]
WRITES = [("POST", path) for path in (FEEDBACKS, LOGS, VOTES)] + [("PATCH", f"{FEEDBACKS}/id")]
WRITES += [("PUT", path) for path in PUTS]
TOO_LONG_ID = "x" * 256


def test_missing_or_insufficient_credential_returns_401(server, public_rest):
    for key in (None, "wrong"):
        for method, path in WRITES + [("GET", path) for path in READS]:
            assert list(RestClient(server, key).request_json(method, path, {}, 401)) == ["error"]
    for path in READS:
        assert "API key" in public_rest.request_json("GET", path, status=401)["error"]
    for path in PUTS:
        public_rest.request_json("PUT", path, {}, 401)


def test_non_object_body_returns_400(rest):
    for body in (b"", b"{", b"[]", b"null", b"\xff", b"[" * 100_000, b'{"a":%s}' % (b"9" * 5000)):
        for method, path in WRITES:
            assert list(rest.request_json(method, path, body, 400)) == ["error"]


def test_unknown_route_returns_json_404_and_wrong_method_405(rest):
    assert "error" in rest.request_json("GET", "/api/v2/optimizations", status=404)
    response = rest.send_request("GET", LOGS)
    assert (response.status_code, response.headers["Allow"]) == (405, "POST")


def test_feedback_errors_use_request_field_names(api, rest):
    partial = {"original_output": "Some text", "focus_section": "text"}
    for field, fields in (
        ("like", {"like": "yes"}),
        ("sentiment", {"sentiment": "great"}),
        ("creator_type", {"creator_type": 1}),
        ("explanation", {"explanation": "x" * 10_001}),
        ("original_output", {"original_output": ["text"]}),
        ("original_output", {"focus_section": "text"}),
        ("llm_request_log_id", {"llm_request_log_id": 10**300}),
        ("llm_provider_unique_id", {"llm_provider_unique_id": TOO_LONG_ID}),
        ("coolhand_fingerprint_id", {"coolhand_fingerprint_id": TOO_LONG_ID}),
        ("workload_hashid", {"workload_hashid": True}),
        ("parent_feedback_hashid", partial | {"parent_feedback_hashid": TOO_LONG_ID}),
        ("focus_section", {"like": False, "focus_range": {"start": 0, "end": 1}}),
        ("focus_range", partial | {"focus_range": [0, 4]}),
        ("focus_range", partial | {"focus_range": {"start": 0, "end": 10**30}}),
        ("focus_range.end", partial | {"focus_range": {"start": 0}}),
    ):
        ((name, (message,)),) = rest.create_feedback(422, **fields)["errors"].items()
        assert name == field
        assert not any(word in message for word in ("Id ", "Output", "Section", "Range")), message
    for body in ({"like": True}, {ENVELOPE: None}, {ENVELOPE: []}):
        assert list(rest.request_json("POST", FEEDBACKS, body, 422)["errors"]) == [ENVELOPE]
    assert api.list_feedback() == []


def test_vote_errors_use_request_field_names(api, rest):
    nested_list = json.loads("[" * 200 + "]" * 200)
    for field, fields in (
        ("turnId", {"turn": None}),
        ("rating", {"rating": ""}),
        ("rating", {"rating": True}),
        ("reasons", {"rating": "down", "reasons": ["boring"]}),
        ("reasons", {"reasons": [1, 2]}),
        ("claimId", {"claimId": TOO_LONG_ID}),
        ("subjectId", {"subjectId": TOO_LONG_ID}),
        ("capability", {"capability": TOO_LONG_ID}),
        ("surface", {"surface": "page"}),
        ("castAt", {"castAt": 1}),
        ("content", {"content": "text"}),
        ("content.lookups", {"content": {"lookups": nested_list}}),
        ("content.lookups", {"content": {"lookups": float("nan")}}),
    ):
        assert list(rest.submit_vote(status=422, **fields)["errors"]) == [field]
    assert list(rest.request_json("POST", VOTES, {"turnId": "t"}, 422)["errors"]) == ["rating"]
    assert api.list_feedback() == []


def test_nul_and_lone_surrogates_are_repaired(rest):
    response = rest.create_feedback(
        original_output="a\0b", explanation="cut \ud83d", **{"\ud83d": 1}
    )
    assert (response["original_output"], response["explanation"]) == ("a\ufffdb", "cut \ufffd")
    assert get_rest_warning_codes(response) == ["TEXT_REPAIRED"]
    assert get_rest_warning_codes(rest.submit_vote(rating="down", note="cut \ud83d")) == [
        "TEXT_REPAIRED"
    ]
    assert "response_body" in rest.record_request_log({"id": "\0"})["warnings"][0]


def generate_variations(valid):
    """Yield copies of `valid` with each value, at any depth, replaced by each edge case."""
    edge_cases = (None, True, -(10**40), 1e999, "", "\0\ud83d", "0001-01-01T00:00+12:00", [[]], {})
    for key, value in valid.items():
        inner = generate_variations(value) if isinstance(value, dict) else ()
        yield from (valid | {key: other} for other in (*edge_cases, *inner))


def test_no_field_value_causes_server_error(rest):
    ids = ("llm_request_log_id", "workload_hashid", "creator_unique_id", "collector", "turn_id")
    feedback_fields = {
        "sentiment": "like",
        "like": True,
        "explanation": "x",
        "original_output": "ab",
    }
    passage = {"focus_section": "a", "focus_range": {"start": 0, "end": 1}}
    created = rest.create_feedback(**feedback_fields, **passage)
    record = f"{FEEDBACKS}/{created['id']}"
    raw = {"response_body": {"id": "r", "choices": []}, "response_headers": {"x-request-id": "q"}}
    declared = {"workload": {"id": None, "key": "k"}, "template": {"id": None, "name": "n"}}
    vote = {"turnId": "t", "rating": "down", "reasons": [], "claimId": "c", "channel": "text"}
    vote |= {"locale": "en", "castAt": None, "content": {"answer": "a", "lookups": {"a": 1}}}
    for method, path, valid in (
        ("POST", FEEDBACKS, {ENVELOPE: feedback_fields | dict.fromkeys(ids, "x")}),
        (
            "POST",
            FEEDBACKS,
            {ENVELOPE: feedback_fields | passage | {"parent_feedback_hashid": "x"}},
        ),
        (
            "PATCH",
            record,
            {ENVELOPE: feedback_fields | {"revised_output": "x", "workload_hashid": "x"}},
        ),
        (
            "PATCH",
            record,
            {ENVELOPE: feedback_fields | {"partial_id": created["created_partial_id"]}},
        ),
        ("POST", LOGS, {"llm_request_log": {"raw_request": raw, "declared": declared}}),
        ("POST", VOTES, vote),
        ("PUT", f"{TEMPLATES}/by_key/%00%ff", {"name": "n", "workload_key": "k"}),
    ):
        assert rest.send_request(method, path, valid).is_success
        for body in generate_variations(valid):
            assert rest.send_request(method, path, body).status_code in (200, 201, 404, 422), body
    assert rest.search_feedback()["feedback"]
    assert rest.request_json("GET", VOTES)["recent"]


def test_size_and_rate_limits_are_enforced(tmp_path):
    limits = {"max_body_bytes": 2000, "max_writes_per_minute": 3, "max_partials": 1}
    with Server(tmp_path, **limits) as server:
        keys = server.create_project().keys
        rest, public_rest = (
            RestClient(server, keys.private_key),
            RestClient(server, keys.public_key),
        )
        assert "2,000 bytes" in rest.create_feedback(413, explanation="x" * 2000)["error"]
        parent = rest.create_feedback(original_output="a b", focus_section="a")["id"]
        over_limit = rest.create_feedback(422, parent_feedback_hashid=parent, focus_section="b")
        assert "limit of 1 " in over_limit["errors"]["focus_section"][0]
        public_rest.create_feedback(like=True)
        public_rest.submit_vote()
        public_rest.record_request_log()
        for write in (
            public_rest.create_feedback,
            public_rest.submit_vote,
            public_rest.record_request_log,
        ):
            assert "3 writes a minute" in write(status=429)["error"]
        assert rest.search_feedback()["pagination"]["total_count"] == 3
