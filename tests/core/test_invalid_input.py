"""Invalid input returns an error code and changes no data."""

import json

from tests.support.client import get_user_error

LONG_ID, LONG_NOTE = "x" * 256, "x" * 10_001
VOTE = "mutation($v: VoteInput!) { submitVote(input: $v) { userErrors { code } } }"


def test_user_error_names_field_and_changes_nothing(api):
    record = api.submit_vote("turn", "UP", content={"answer": "One. Two."})["feedback"]["id"]
    partial = api.submit_partial("One", turnId="turn", like=True)["partial"]["id"]
    before = api.get_totals(), api.list_feedback()

    def submit_invalid_vote(**fields):
        return api.submit_vote(**{"rating": "DOWN", "expect_error": True} | fields)

    def submit_invalid_feedback(**fields):
        return api.submit_feedback(turnId="turn", like=False, expect_error=True, **fields)

    def submit_invalid_partial(passage="Two", **fields):
        return api.submit_partial(passage, turnId="new", expect_error=True, **fields)

    change = {"sentiment": "DISLIKE", "explanation": LONG_NOTE, "expect_error": True}
    for payload, code, field in [
        (submit_invalid_vote(turn=" "), "REQUIRED", "turnId"),
        (submit_invalid_vote(turn=LONG_ID), "TOO_LARGE", "turnId"),
        (submit_invalid_vote(note=LONG_NOTE), "TOO_LARGE", "note"),
        (submit_invalid_vote(reasons=["other\nunclear"]), "UNKNOWN_REASON", "reasons"),
        (submit_invalid_vote(reasons=["\ud83d"]), "UNKNOWN_REASON", "reasons"),
        (submit_invalid_vote(context={"model": LONG_ID}), "TOO_LARGE", "context.model"),
        (submit_invalid_vote(content={"lookups": [float("nan")]}), "INVALID", "content.lookups"),
        (submit_invalid_vote(createdAt="9999-12-31T23:59:59-12:00"), "INVALID", "createdAt"),
        (submit_invalid_feedback(createdAt="0001-01-01T00:00:00+12:00"), "INVALID", "createdAt"),
        (submit_invalid_feedback(explanation=LONG_NOTE), "TOO_LARGE", "explanation"),
        (submit_invalid_feedback(creatorUniqueId=LONG_ID), "TOO_LARGE", "creatorUniqueId"),
        (submit_invalid_feedback(workloadId=LONG_ID), "TOO_LARGE", "workloadId"),
        (submit_invalid_partial(" \n"), "REQUIRED", "focusSection"),
        (submit_invalid_partial(parentId=LONG_ID), "TOO_LARGE", "parentId"),
        (submit_invalid_partial(explanation=LONG_NOTE), "TOO_LARGE", "explanation"),
        (api.update_feedback(record, **change), "TOO_LARGE", "explanation"),
        (api.update_partial(partial, **change), "TOO_LARGE", "explanation"),
        (api.update_feedback(partial, expect_error=True), "NOT_FOUND", "id"),
        (api.delete_partial(record, expect_error=True), "NOT_FOUND", "id"),
        (api.delete_feedback("", expect_error=True), "NOT_FOUND", "id"),
    ]:
        assert get_user_error(payload) == (code, field)
        assert field.split(".")[-1] in payload["userErrors"][0]["message"]
        assert (payload["feedback"], payload["warnings"]) == (None, [])
    assert (api.get_totals(), api.list_feedback()) == before


def test_wrong_value_type_returns_graphql_error_naming_field(api):
    for field, value in [
        ("rating", "SIDEWAYS"),
        ("turnId", None),
        ("note", 7),
        ("castAt", "yesterday"),
        ("castAt", 1782622800),
        ("createdAt", "\ud83d"),
        ("includeContent", None),
        ("colour", "red"),
    ]:
        code, message = api.get_error(VOTE, v={"turnId": "turn", "rating": "UP", field: value})
        assert (code, field in message) == ("INVALID", True), message
    assert api.list_feedback() == []


def test_invalid_document_returns_invalid_error(api):
    for document in [
        "{",
        "{ nothing }",
        "subscription { reasons { id } }",
        "query A { __typename } query B { __typename }",
        "fragment F on Query { __typename }",
        "{ ...F } fragment F on Query { ...F }",
        '{ feedback(id: "\ud83d") { id } }',
        "{ feedbacks(first: 2147483648) { totalCount } }",
        '{ feedbacks(scope: {from: "2026-02-30"}) { totalCount } }',
        '{ feedbacks(scope: {from: "2026-02-02", to: "2026-02-01"}) { totalCount } }',
        "query($n: Int = 1) { feedbacks(first: $n) { totalCount } }",
        "query($n: Boolean = true) { reasons @skip(if: $n) { id } }",
        "mutation($n: Boolean = true) { __typename @skip(if: $n) }",
    ]:
        response = api.post_query(document, n=None)
        assert response.status_code == 200, document
        assert response.json()["errors"][0]["extensions"]["code"] == "INVALID", document


def test_malformed_request_body_returns_400(api):
    invalid_bodies = [[], {}, {"query": 1}, {"query": "{ a }", "variables": []}]
    for body in [b"", b"{", b"\xff\xfe\xfd", b"[" * 100_000, *map(json.dumps, invalid_bodies)]:
        response = api.http.post("/graphql", content=body, headers=api.headers)
        assert response.status_code == 400
        assert response.json()["errors"][0]["extensions"]["code"] == "BAD_REQUEST"


def test_http_get_allows_queries_and_rejects_mutations(api):
    def send_get_request(document):
        return api.http.get("/graphql", params={"query": document}, headers=api.headers)

    mutation = 'mutation { submitVote(input: {turnId: "t", rating: UP}) { userErrors { code } } }'
    assert send_get_request(mutation).status_code == 400
    assert send_get_request("{ feedbacks { totalCount } }").json() == {
        "data": {"feedbacks": {"totalCount": 0}}
    }
