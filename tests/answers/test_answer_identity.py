"""Regenerated, streamed and rendered answers: which texts are the same answer."""

import json

import pytest

from models.services.feedback.versions import MAX_VERSIONS_PER_TURN
from tests.answers.support import (
    ANN,
    RENDERED,
    SOURCE,
    get_answer,
    get_range,
    list_records,
    mint_client,
    record_answer,
)
from tests.support.client import get_user_error, get_warning_codes

OLD, NEW = "Nine legs.", "Eight legs."


def submit_text_vote(client, text, rating="UP", **fields):
    content = {"question": "How many legs?", "answer": text}
    return client.submit_vote(rating=rating, content=content, **ANN, **fields)


def list_ratings(api):
    return [(record["originalOutput"], record["sentiment"]) for record in list_records(api)]


def read_export(project, export_format):
    lines = project.run_cli("export", "--format", export_format).stdout.splitlines()
    return [json.loads(line) for line in lines]


@pytest.mark.parametrize("credential", ["public", "private"])
def test_regenerated_answer_gets_its_own_record(project, api, credential):
    client = getattr(project, credential)
    first = submit_text_vote(client, OLD, "DOWN", context={"model": "small"})
    second = submit_text_vote(client, NEW, context={"model": "large"})
    assert (first["warnings"], get_warning_codes(second)) == ([], ["ANSWER_CHANGED"])

    retry = submit_text_vote(client, OLD, "DOWN")
    assert (retry["feedback"]["id"], retry["warnings"]) == (first["feedback"]["id"], [])
    without_text = client.submit_partial("legs", turnId="turn", **ANN)
    assert without_text["feedback"]["id"] == second["feedback"]["id"]
    assert list_ratings(api) == [(OLD, "DISLIKE"), (NEW, "LIKE")]
    assert [record["context"]["model"] for record in list_records(api)] == ["small", "large"]


def test_training_exports_label_each_text(project, api):
    submit_text_vote(api, OLD, "DOWN")
    submit_text_vote(api, NEW)
    api.submit_feedback(turnId="turn", originalOutput=OLD, revisedOutput="Ten legs.", **ANN)
    api.wait_for_rollups()
    rows = read_export(project, "kto")
    assert {(OLD in str(row["completion"]), row["label"]) for row in rows} == {
        (True, False),
        (False, True),
    }
    pairs = read_export(project, "dpo")
    assert pairs
    assert all(OLD in str(pair["rejected"]) and OLD not in str(pair["chosen"]) for pair in pairs)


def test_delayed_vote_on_previous_text_is_not_the_newest(api):
    submit_text_vote(api, NEW, castAt="2026-01-01T00:00:02Z")
    submit_text_vote(api, OLD, "DOWN", castAt="2026-01-01T00:00:01Z")
    assert list_ratings(api) == [(OLD, "DISLIKE"), (NEW, "LIKE")]
    for _ in range(2):
        api.submit_vote(rating=None, castAt="2026-01-01T00:00:03Z", **ANN)
        assert list_ratings(api) == [(OLD, "DISLIKE")]


@pytest.mark.parametrize("by_parent_id", [False, True])
def test_streamed_answer_is_completed_and_partials_are_anchored_again(project, api, by_parent_id):
    record_id = submit_text_vote(project.public, "Your parcel", "DOWN")["feedback"]["id"]
    project.public.submit_partial("Tuesday", turnId="turn", **ANN)
    parent = {"parentId": record_id} if by_parent_id else {"turnId": "turn"}
    payload = project.public.submit_partial("label", originalOutput=RENDERED, **parent, **ANN)
    assert payload["warnings"] == submit_text_vote(project.public, "Your", "DOWN")["warnings"] == []
    (record,) = list_records(api)
    assert record["originalOutput"] == RENDERED
    assert [(partial["anchor"], partial["focusRange"]) for partial in record["partials"]] == [
        ("EXACT", get_range(RENDERED, passage)) for passage in ("Tuesday", "label")
    ]


@pytest.mark.parametrize("ids", [{"turnId": "turn"}, {"providerUniqueId": "call"}, {}])
@pytest.mark.parametrize("is_source_first", [True, False])
def test_rendered_passage_is_exact_in_markdown_source(api, ids, is_source_first):
    focus_range = get_range(RENDERED, "parcel left")
    steps = [
        lambda: api.submit_feedback(originalOutput=SOURCE, like=False, **ids, **ANN),
        lambda: api.submit_partial(
            "parcel left", originalOutput=RENDERED, focusRange=focus_range, **ids, **ANN
        ),
    ]
    for step in steps if is_source_first else reversed(steps):
        step()
    (record,) = list_records(api)
    assert record["originalOutput"] == SOURCE
    assert [(partial["anchor"], partial["focusRange"]) for partial in record["partials"]] == [
        ("EXACT", get_range(SOURCE, "parcel** left"))
    ]


@pytest.mark.parametrize("ids", [{"turnId": "turn"}, {}])
def test_equal_visible_hashes_do_not_merge_different_answers(api, ids):
    for text in ("It is -5 degrees.", "It is 5 degrees."):
        api.submit_feedback(originalOutput=text, like=True, **ids, **ANN)
    assert len(list_records(api)) == 2


@pytest.mark.parametrize("is_log_first", [True, False])
def test_rendered_answer_matches_the_log_of_its_source(api, is_log_first):
    steps = [
        lambda: api.record_request_log(output=SOURCE, workloadKey="shipping"),
        lambda: submit_text_vote(api, RENDERED),
    ]
    for step in steps if is_log_first else reversed(steps):
        step()
    assert list_records(api)[0]["workload"]["key"] == "shipping"

    other_source = SOURCE.replace("**", "_")
    other = api.record_request_log(output=other_source, workloadKey="other")["requestLog"]
    assert list_records(api)[0]["workload"] is None
    workloads = api.execute_query("{ workloads { id key } }")["workloads"]
    (shipping_id,) = (row["id"] for row in workloads if row["key"] == "shipping")
    merge = "mutation($id: ID!, $into: ID!) { mergeWorkload(id: $id, into: $into) { __typename } }"
    api.execute_query(merge, id=other["workload"]["id"], into=shipping_id)
    assert list_records(api)[0]["workload"]["key"] == "shipping"


def test_unequal_hashes_alone_do_not_split_a_vote(api):
    for text, rating in (("Your parcel", "DOWN"), (RENDERED, "UP")):
        payload = submit_text_vote(api, text, rating, context={"surface": "EMBED"})
        assert get_warning_codes(payload) == ["CONTENT_DROPPED"]
    assert list_ratings(api) == [(None, "LIKE")]


def test_regenerated_embed_needs_consent_again(api):
    submit_text_vote(api, OLD, "DOWN", context={"surface": "EMBED"}, includeContent=True)
    assert get_warning_codes(submit_text_vote(api, NEW)) == ["ANSWER_CHANGED", "CONTENT_DROPPED"]
    submit_text_vote(api, NEW)
    assert list_ratings(api) == [(OLD, "DISLIKE"), (None, "LIKE")]


def test_public_key_cannot_split_or_shadow_a_stronger_record(project, api):
    token = mint_client(project)
    submit_text_vote(token, OLD, "DOWN")
    for text in (NEW, "Nine", f"{OLD} Forged."):
        payload = submit_text_vote(project.public, text, expect_error=True)
        assert get_user_error(payload) == ("CONFLICT", "turnId")
    assert list_ratings(api) == [(OLD, "DISLIKE")]

    api.submit_vote("other", content={"answer": OLD}, **ANN)
    project.public.submit_partial("legs", turnId="other", originalOutput=NEW, **ANN)
    record_answer(api, "other", "The recorded text.")
    assert api.submit_vote("other", "DOWN", **ANN)["feedback"]["partials"] == []
    assert list_ratings(api)[1] == ("The recorded text.", "DISLIKE")


def test_public_key_cannot_choose_the_answer_of_a_stronger_vote(project, api):
    for turn in ("forged", "regenerated"):
        record_answer(api, turn, OLD)
    record_answer(api, "regenerated", NEW)
    for turn, text in (("forged", "One forgery."), ("forged", "Another."), ("regenerated", OLD)):
        submit_text_vote(project.public, text, turn=turn, castAt="2026-01-01T00:00:09Z")
    for turn, expected_text in (("forged", OLD), ("regenerated", NEW)):
        payload = api.submit_vote(turn, "DOWN", castAt="2026-01-01T00:00:01Z", **ANN)
        assert payload["feedback"]["originalOutput"] == expected_text


def test_too_many_texts_on_a_turn_are_rejected(api):
    texts = [f"Draft {number}." for number in range(MAX_VERSIONS_PER_TURN + 1)]
    for kind, fields in (("vote", {"rating": "UP"}), ("answer", {})):
        items = [{kind: {"turnId": kind, "content": {"answer": text}, **fields}} for text in texts]
        *accepted, rejected = api.submit_batch(items)
        assert not any(result["userErrors"] for result in accepted)
        assert get_user_error(rejected) == ("TOO_LARGE", "turnId")
    assert api.get_totals()["helpful"] == MAX_VERSIONS_PER_TURN
    assert get_answer(api, "answer")["text"] == texts[-2]
