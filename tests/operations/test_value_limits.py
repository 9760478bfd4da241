"""Default value limits, tested at, above and far above the limit via GraphQL and REST."""

import json
import uuid

import pytest

from tests.operations.support import assert_resource_limits
from tests.support.server import Server

FEEDBACKS = "/api/v2/llm_request_log_feedbacks"
REST_NAMES = {
    "turnId": "turn_id",
    "originalOutput": "original_output",
    "revisedOutput": "revised_output",
    "focusSection": "focus_section",
    "focusRange": "focus_range",
    "creatorUniqueId": "creator_unique_id",
}
MUTATIONS = {
    "vote": ("submitVote", "VoteInput"),
    "feedback": ("submitFeedback", "FeedbackInput"),
    "partial": ("submitPartial", "PartialInput"),
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Start a dedicated server, so that peak memory reflects only these tests."""
    with Server(tmp_path_factory.mktemp("limits")) as process:
        yield process


def send_via_graphql(api, write_type, fields):
    """Return the user error message, or None if the write was accepted."""
    name, input_type = MUTATIONS[write_type]
    document = f"mutation($v: {input_type}!) {{ {name}(input: $v) {{ userErrors {{ message }} }} }}"
    errors = api.execute_query(document, v=fields)[name]["userErrors"]
    return errors[0]["message"] if errors else None


def send_via_rest(api, write_type, fields):
    if write_type == "vote":
        path, body = "/api/feedback", fields | fields.get("context", {})
    else:
        renamed = {REST_NAMES.get(name, name): value for name, value in fields.items()}
        path, body = FEEDBACKS, {"llm_request_log_feedback": renamed}
    response = api.http.post(path, content=json.dumps(body), headers=api.headers)
    assert response.status_code in (200, 201, 422), response.text[:500]
    return None if response.is_success else response.text


each_transport = pytest.mark.parametrize("send", [send_via_graphql, send_via_rest])


def make_nested_list(depth):
    return json.loads("[" * depth + "]" * depth)


def make_lookups_fields(value):
    return {"content": {"lookups": value}}


# (write type, field factory taking a size, limit, size far above the limit)
CASES = {
    "output": ("feedback", lambda n: {"originalOutput": "é" * n}, 1_000_000, 2_700_000),
    "answer": ("vote", lambda n: {"content": {"answer": "," * n}}, 1_000_000, 16_000_000),
    "question": ("vote", lambda n: {"content": {"question": "q" * n}}, 1_000_000, 16_000_000),
    "correction": ("feedback", lambda n: {"revisedOutput": "c" * n}, 1_000_000, 16_000_000),
    "passage": ("partial", lambda n: {"focusSection": "p" * n}, 1_000_000, 16_000_000),
    "explanation": ("feedback", lambda n: {"explanation": "😀" * n}, 10_000, 1_000_000),
    "note": ("vote", lambda n: {"note": "n" * n}, 10_000, 16_000_000),
    "identifier": ("feedback", lambda n: {"creatorUniqueId": "😀" * n}, 255, 1_000_000),
    "context": ("vote", lambda n: {"context": {"model": "m" * n}}, 255, 8_000_000),
    "list": ("vote", lambda n: {"reasons": ["other"] * n}, 250, 400_000),
    "lookups": ("vote", lambda n: make_lookups_fields(["x" * (n - 4)]), 262_144, 16_000_000),
    "lookups depth": ("vote", lambda n: make_lookups_fields(make_nested_list(n)), 32, 700),
}


@each_transport
@pytest.mark.parametrize("case", CASES)
def test_value_at_limit_is_accepted_and_above_is_rejected(server, api, send, case):
    write_type, make_fields, limit, oversize = CASES[case]
    rating = {"rating": "DOWN"} if write_type == "vote" else {"sentiment": "DISLIKE"}

    def send_with_size(size):
        with assert_resource_limits(server):
            return send(
                api, write_type, {"turnId": uuid.uuid4().hex, **rating, **make_fields(size)}
            )

    for size in (limit + 1, oversize):
        assert f"over the limit of {limit:,} " in send_with_size(size)
    assert api.list_feedback(selection="id") == []
    assert send_with_size(limit) is None
    assert len(api.list_feedback(selection="id")) == 1


@each_transport
def test_partials_per_parent_are_limited_to_500(server, api, send):
    def make_partial(number):
        return {"turnId": "turn", "focusSection": f"<{number}>", "sentiment": "LIKE"}

    with assert_resource_limits(server):
        api.submit_batch([{"partial": make_partial(number)} for number in range(499)])
        assert send(api, "partial", make_partial(499)) is None
        assert "limit of 500 partials" in send(api, "partial", make_partial(500))
        assert (
            send(api, "partial", make_partial(0) | {"sentiment": "DISLIKE"}) is None
        )  # An update.
    assert api.get_totals()["partials"] == {
        "total": 500,
        "positive": 499,
        "negative": 1,
        "neutral": 0,
    }


def test_batch_size_and_page_size_are_limited(server, api):
    def make_vote_items(count):
        return [{"vote": {"turnId": str(number), "rating": "UP"}} for number in range(count)]

    batch = "mutation($v: [Submission!]!) { submitBatch(items: $v) { id } }"
    for count in (1001, 100_000):
        with assert_resource_limits(server):
            code, message = api.get_error(batch, v=make_vote_items(count))
        assert (code, "limit of 1,000 items" in message) == ("TOO_LARGE", True)
    assert api.list_feedback(selection="id") == []
    with assert_resource_limits(server):
        api.submit_batch(make_vote_items(1000))
    assert api.get_totals()["helpful"] == 1000

    page = "query($n: Int!) { feedbacks(first: $n) { nodes { id } } }"
    assert len(api.execute_query(page, n=100)["feedbacks"]["nodes"]) == 100
    for size in (101, 10**8):
        assert api.get_error(page, n=size) == (
            "TOO_LARGE",
            "first is over the limit of 100 items a page.",
        )
        response = api.http.get(FEEDBACKS, params={"per": size}, headers=api.headers)
        assert response.headers["X-Per-Page"] == "100"


@each_transport
@pytest.mark.parametrize("character", ["a", "😀", "é"])
def test_anchoring_in_million_repeated_characters_stays_within_resource_limits(
    server, api, send, character
):
    incorrect_range = {"focusRange": {"start": 999_999, "end": 5}}
    cases = [
        ({"focusSection": character * 3}, "AMBIGUOUS"),
        ({"focusSection": character * 100_000, **incorrect_range}, "RELOCATED"),
        ({"focusSection": character * 100_000 + "b", **incorrect_range}, "NOT_FOUND"),
    ]
    for number, (fields, _) in enumerate(cases):
        fields |= {"turnId": str(number), "originalOutput": character * 1_000_000}
        with assert_resource_limits(server):
            assert send(api, "partial", fields | {"sentiment": "LIKE"}) is None
    records = api.list_feedback(selection="turnId partials { anchor }")
    anchors = {int(record["turnId"]): record["partials"][0]["anchor"] for record in records}
    assert anchors == {number: anchor for number, (_, anchor) in enumerate(cases)}


def test_response_size_limit_applies_to_aliased_text_fields(server):
    rater = server.create_project().create_rater_client("ann")
    for number in range(5):
        rater.submit_vote(f"t{number}", content={"answer": str(number) * 1_000_000})
    copies = " ".join(f"copy{number}: originalOutput" for number in range(50))
    turns = 'myFeedback(turnIds: ["t0", "t1", "t2", "t3", "t4"])'
    assert rater.get_error(f"{{ {turns} {{ {copies} }} }}")[0] == "TOO_LARGE"
    assert len(rater.execute_query(f"{{ {turns} {{ originalOutput }} }}")["myFeedback"]) == 5
