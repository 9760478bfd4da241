"""conversationId, traceId and metadata on GraphQL writes, and in tokens."""

import jwt
import pytest

from tests.access.database_dump import dump_project_rows
from tests.access.test_rater_erasure import erase_rater
from tests.support.client import get_user_error
from tests.support.metadata import build_entries, list_metadata


def build_context(**metadata):
    return {"metadata": build_entries(**metadata)}


def build_numbered_context(count, prefix="key"):
    return build_context(**{f"{prefix}{index}": "value" for index in range(count)})


def test_every_write_stores_ids_and_metadata(api):
    context = {"conversationId": "c", "traceId": "t", **build_context(plan="pro", arm="b")}
    api.submit_vote("a", context=context)
    api.submit_feedback(turnId="b", like=True, context=context)
    api.submit_partial("One", turnId="c", context=context)
    api.submit_batch([{"vote": {"turnId": "d", "rating": "UP", "context": context}}])
    records = api.list_feedback(
        selection="context { conversationId traceId metadata { key value } }"
    )
    assert records == [{"context": context | build_context(arm="b", plan="pro")}] * 4


def test_filters_select_by_conversation_id_and_trace_id(api):
    for turn, conversation in [("a", "one"), ("b", "one"), ("c", "two")]:
        api.submit_vote(turn, context={"conversationId": conversation, "traceId": f"t-{turn}"})
    for feedback_filter, expected in [({"conversationId": "one"}, "ba"), ({"traceId": "t-c"}, "c")]:
        records = api.list_feedback(filter=feedback_filter, selection="turnId")
        assert [record["turnId"] for record in records] == [*expected]


def test_later_write_merges_metadata_by_key(api):
    api.submit_vote(context=build_context(plan="free", arm="a", region="eu"))
    api.submit_vote(context=build_context(plan="pro", arm=" ", seats="3"))
    api.submit_vote(context={"metadata": []})
    api.submit_partial("One", turnId="turn", context=build_context(plan="other", page="2"))
    expected = {"arm": "a", "page": "2", "plan": "pro", "region": "eu", "seats": "3"}
    assert list_metadata(api) == [expected]


@pytest.mark.parametrize(
    ("context", "expected_error"),
    [
        (build_numbered_context(21), ("TOO_LARGE", "metadata")),
        (build_context(**{"k" * 65: "v"}), ("TOO_LARGE", "metadata.key")),
        (build_context(k="v" * 256), ("TOO_LARGE", "metadata.value")),
        (build_context(**{" ": "v"}), ("REQUIRED", "metadata.key")),
        (build_context(**{"a=b": "v"}), ("INVALID", "metadata.key")),
        ({"metadata": build_entries(k="v") * 2}, ("INVALID", "metadata")),
        ({"conversationId": "c" * 256}, ("TOO_LARGE", "conversationId")),
        ({"traceId": "t" * 256}, ("TOO_LARGE", "traceId")),
    ],
)
def test_invalid_context_is_rejected_and_saves_nothing(api, context, expected_error):
    code, path = get_user_error(api.submit_vote(context=context, expect_error=True))
    assert (code, path.removeprefix("context.")) == expected_error
    assert api.list_feedback() == []


def test_merge_past_entry_limit_is_rejected_and_saves_nothing(api):
    largest = {chr(0x1F600 + index) * 64: "🚀" * 255 for index in range(20)}
    api.submit_vote(context=build_context(**largest))
    payload = api.submit_vote(rating="DOWN", context=build_context(k="v"), expect_error=True)
    assert get_user_error(payload)[0] == "TOO_LARGE"
    assert list_metadata(api) == [largest]
    assert api.get_totals()["helpful"] == 1


def test_public_key_cannot_use_up_entry_limit_of_stronger_credential(project):
    project.public.submit_vote(creatorUniqueId="ann", context=build_numbered_context(20))
    project.create_rater_client("ann").submit_vote(context=build_context(plan="pro"))
    assert list_metadata(project.private) == [{"plan": "pro"}]


def test_public_key_response_has_only_submitted_metadata(project):
    project.public.submit_vote(context={"traceId": "t", **build_context(plan="pro")})
    vote = {"turnId": "turn", "rating": "UP", "context": build_context(page="2")}
    selection = "feedback { context { traceId metadata { key value } } } userErrors { code }"
    payload = project.public.execute_mutation("submitVote", "VoteInput", selection, vote)
    assert payload["feedback"]["context"] == {"traceId": None, **build_context(page="2")}


def test_token_metadata_can_be_extended_but_not_overridden(project):
    context = {"conversationId": "c", "traceId": "t", **build_context(plan="free")}
    turn, client = project.mint_turn(creatorUniqueId="ann", context=context)
    for override in (build_context(plan="pro"), {"conversationId": "x"}, {"traceId": "x"}):
        payload = client.submit_vote(turn["turnId"], context=override, expect_error=True)
        assert get_user_error(payload)[0] == "CONFLICT"
    client.submit_vote(turn["turnId"], context=build_context(plan="free", page="2"))
    client.submit_vote(turn["turnId"], context=build_context(plan=""))
    assert list_metadata(project.private) == [{"page": "2", "plan": "free"}]
    assert len(project.private.list_feedback(filter={"conversationId": "c", "traceId": "t"})) == 1


def test_self_signed_token_has_metadata_as_object(project):
    def create_client(metadata):
        claims = {"iss": project.keys.id, "exp": 2**32, "sub": "ann"}
        key = jwt.Key.load(project.keys.signing_secret, "HS256")
        token = jwt.encode(claims | {"context": {"metadata": metadata}}, key, "HS256")
        return project.server.create_client(token)

    create_client({"plan": "pro", "seats": 3}).submit_vote()
    assert list_metadata(project.private) == [{"plan": "pro", "seats": "3"}]
    for metadata in ("plan", {"plan": {}}, {"plan": "v" * 256}):
        code, message = create_client(metadata).get_error("{ reasons { id } }")
        assert code == "UNAUTHENTICATED"
        assert "metadata" in message


def test_erasure_clears_ids_and_metadata(project, api):
    context = {"conversationId": "SECRET", "traceId": "SECRET", **build_context(SECRET="SECRET")}
    own_id = api.submit_vote("a", creatorUniqueId="ann", context=context)["feedback"]["id"]
    api.submit_partial("One", parentId=own_id, creatorUniqueId="bob")
    for turn in "bc":
        parent_id = api.submit_vote(turn, creatorUniqueId="bob")["feedback"]["id"]
        api.submit_partial("One", parentId=parent_id, creatorUniqueId="ann", context=context)
    api.submit_vote("c", creatorUniqueId="bob", context=build_context(plan="pro"))
    api.wait_for_rollups()

    erase_rater(api, "ann")
    assert "SECRET" not in dump_project_rows(project)
    assert list_metadata(api) == [{"plan": "pro"}, {}, {}]
