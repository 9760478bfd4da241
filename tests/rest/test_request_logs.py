"""Request logs, workloads and templates."""

import json

import pytest

from api.server.json_io import MAX_JSON_VALUES
from models.domain.provider_responses import ProviderResponse, parse_provider_response
from tests.rest.client import WORKLOADS


def format_sse_events(*chunks, end="\n"):
    return "".join(f"event: any{end}data: {json.dumps(chunk)}{end}{end}" for chunk in chunks)


def make_chat_body(part, text, index=0):
    return {"id": "r", "choices": [{"index": index, part: {"content": text}}]}


def make_gemini_body(*parts):
    return {"responseId": "r", "candidates": [{"content": {"parts": list(parts)}}]}


def make_anthropic_delta(kind, **delta):
    return {"type": "content_block_delta", "delta": {"type": kind, **delta}}


RESPONSE = {
    "id": "r",
    "output": [
        {"type": "reasoning", "content": [{"type": "reasoning_text", "text": "Hm"}]},
        {"type": "message", "content": [{"type": "output_text", "text": "Hi there"}]},
    ],
}
BODIES = {
    "chat": make_chat_body("message", "Hi there"),
    "chat as a string": json.dumps(make_chat_body("message", "Hi there")),
    "chat in parts": make_chat_body("message", [{"type": "text", "text": "Hi there"}]),
    "chat stream": format_sse_events(
        {"id": "", "choices": []},
        make_chat_body("delta", "Hi"),
        make_chat_body("delta", "Another choice", index=1),
        make_chat_body("delta", " there"),
        make_chat_body("delta", None),
    )
    + 'data: [DONE]\n\ndata: {"cut sho',
    "responses": RESPONSE,
    "responses stream": format_sse_events(
        {"type": "response.created", "response": {"id": "r", "output": []}},
        {"type": "response.reasoning_summary_text.delta", "delta": "Hm"},
        {"type": "response.output_text.delta", "delta": "Hi"},
        {"type": "response.output_text.delta", "delta": " there"},
        {"type": "response.output_text.done", "text": "Hi there"},
        {"type": "response.completed", "response": RESPONSE},
    ),
    "anthropic": {
        "id": "r",
        "content": [{"type": "thinking", "thinking": "Hm"}, {"type": "text", "text": "Hi there"}],
    },
    "anthropic stream": format_sse_events(
        {"type": "message_start", "message": {"id": "r", "content": []}},
        make_anthropic_delta("thinking_delta", thinking="Hm"),
        {"type": "content_block_start", "content_block": {"type": "text", "text": ""}},
        make_anthropic_delta("text_delta", text="Hi"),
        make_anthropic_delta("text_delta", text=" there"),
    ),
    "gemini": make_gemini_body({"text": "Hm", "thought": True}, {"text": "Hi there"}),
    "gemini stream": format_sse_events(
        make_gemini_body({"text": "Hi"}), make_gemini_body({"text": " there"}), end="\r\n"
    ),
    "gemini stream as a list": [
        make_gemini_body({"text": "Hi"}),
        make_gemini_body({"text": " there"}),
    ],
}


@pytest.mark.parametrize("kind", BODIES)
def test_provider_response_parsing_extracts_answer_and_ids(kind):
    assert parse_provider_response(BODIES[kind], {"X-Request-Id": ["q"]}) == ProviderResponse(
        "Hi there", "r", "q"
    )


def test_feedback_matches_log_by_body_id_header_id_or_answer(rest, public_rest):
    declared = {"workload": {"key": "support", "name": "Support"}, "template": {"key": "greet"}}
    early = rest.create_feedback(llm_provider_unique_id="q")
    log = public_rest.record_request_log(
        BODIES["anthropic stream"], {"request-id": "q"}, declared=declared
    )
    assert (log["llm_provider_unique_id"], log["warnings"]) == ("r", [])
    (workload,) = rest.request_json("GET", WORKLOADS)
    assert workload["name"] == "Support"
    for response in (
        rest.get_feedback(early["id"]),
        rest.create_feedback(llm_provider_unique_id="r"),
        rest.create_feedback(original_output=" Hi  there"),
        rest.create_feedback(llm_request_log_id=log["id"]),
    ):
        assert (response["llm_request_log_id"], response["workload_id"]) == (
            log["id"],
            workload["id"],
        )
    assert (
        rest.create_feedback(llm_request_log_id=12)["warnings"][0]["code"] == "INVALID_REQUEST_LOG"
    )


def test_unrecognized_body_format_still_creates_log(rest):
    malformed_body = {"id": 1, "choices": [None, {"message": 3}], "output": "x", "candidates": [{}]}
    nested_body = "data: " + '{"a":' * 100_000
    for body in (
        None,
        "[streaming]",
        "[binary]",
        7,
        [[]],
        malformed_body,
        nested_body,
        {"id": "x" * 256},
    ):
        assert rest.record_request_log(body, {"x-request-id": "q"})["llm_provider_unique_id"] == "q"
        assert rest.record_request_log(body, headers=body)["id"]


def test_json_value_limit_applies_to_string_encoded_body(rest):
    oversized_body = json.dumps({"id": "r", "filler": [[]] * MAX_JSON_VALUES})
    assert (
        rest.record_request_log(oversized_body, {"x-request-id": "q"})["llm_provider_unique_id"]
        == "q"
    )


def test_unknown_declared_id_returns_422_and_creates_nothing(rest):
    for kind, other in (("workload", "template"), ("template", "workload")):
        declared = {kind: {"id": "typo"}, other: {"key": "new"}}
        assert list(rest.record_request_log(status=422, declared=declared)["errors"]) == [
            f"declared.{kind}.id"
        ]
    assert list(rest.put_template("t", 422, workload_id="typo")["errors"]) == ["workload_id"]
    assert rest.request_json("GET", WORKLOADS) == []


def test_put_creates_then_updates(rest):
    created = rest.put_workload("team/a%2Fb", name="First")
    assert created == {"id": created["id"], "key": "team/a/b", "name": "First", "merged": False}
    assert rest.put_workload("team/a/b", 200) == created
    assert rest.put_workload("team/a/b", 200, name="Second")["name"] == "Second"
    assert list(rest.put_workload("", 422)["errors"]) == ["key"]

    template = rest.put_template("team/greet", workload_id=created["id"])
    declared = {"template": {"id": template["id"]}}
    before = rest.create_feedback(
        llm_request_log_id=rest.record_request_log(declared=declared)["id"]
    )
    moved = rest.put_template("team/greet", 200, workload_key="other", name="Greeting")
    after = rest.create_feedback(
        llm_request_log_id=rest.record_request_log(declared=declared)["id"]
    )
    assert (moved["id"], moved["name"]) == (template["id"], "Greeting")
    assert rest.get_feedback(before["id"])["workload_id"] == moved["workload_id"]
    assert after["workload_id"] == moved["workload_id"] != created["id"]


@pytest.mark.parametrize("assignment_method", ["put", "log"])
def test_first_workload_of_template_applies_to_existing_feedback(
    project, api, rest, public_rest, assignment_method
):
    log_id, other = (
        rest.record_request_log(declared={"template": {"key": key}})["id"] for key in ("t", "other")
    )
    early = rest.create_feedback(llm_request_log_id=log_id, like=True)
    rest.create_feedback(llm_request_log_id=log_id, like=True, workload_hashid="rejected")
    rest.create_feedback(llm_request_log_id=other, like=True)
    api.wait_for_rollups()
    declared = {"template": {"key": "t"}, "workload": {"key": "support"}}
    (warning,) = public_rest.record_request_log(declared=declared)["warnings"]
    assert "ADMIN key" in warning
    assert rest.get_feedback(early["id"])["workload_id"] is None

    if assignment_method == "put":
        rest.put_template("t", 200, workload_key="support")
    else:
        assert rest.record_request_log(declared=declared)["warnings"] == []
    support = rest.put_workload("support", 200)["id"]
    (matched,) = rest.search_feedback(workload_id_eq=support)["feedback"]
    assert (matched["id"], matched["updated_at"]) == (early["id"], early["updated_at"])
    assert api.get_totals(workloadId=support)["helpful"] == 1
    assert "No differences." in project.run_cli("check").stdout


def test_list_workloads(api, rest):
    a, b, c = (rest.put_workload(key)["id"] for key in "abc")
    merge = "mutation($a: ID!, $b: ID!) { mergeWorkload(id: $a, into: $b) { workload { id } } }"
    api.execute_query(merge, a=a, b=c)
    response = rest.send_request("GET", WORKLOADS, params={"per": 2})
    assert [(w["id"], w["merged"]) for w in response.json()] == [(a, True), (b, False)]
    assert (response.headers["X-Total-Count"], response.headers["X-Total-Pages"]) == ("3", "2")
    assert [w["id"] for w in rest.request_json("GET", WORKLOADS, params={"search": "C"})] == [c]
    rest.put_workload("a", 200, name="Zed")
    assert [w["id"] for w in rest.request_json("GET", WORKLOADS)] == [b, c, a]
