"""conversationId, traceId and metadata in both REST protocols."""

import pytest

from tests.rest.client import VOTES

METADATA = {"plan": "pro", "seats": 3, "trial": False, "unset": None}
STORED_METADATA = {"plan": "pro", "seats": "3", "trial": "false"}


def test_feedback_and_partial_store_ids_and_metadata(rest):
    ids = {"conversation_id": "c", "trace_id": "t"}
    rest.create_feedback(turn_id="a", like=True, metadata=METADATA, **ids)
    rest.create_feedback(turn_id="b", focus_section="One", metadata=METADATA, **ids)
    rest.create_feedback(turn_id="c", like=True, metadata=None)
    for predicate in ({"conversation_id_eq": "c"}, {"trace_id_eq": "t"}):
        records = rest.search_feedback(**predicate)["feedback"]
        assert [{name: record[name] for name in (*ids, "metadata")} for record in records] == [
            ids | {"metadata": STORED_METADATA}
        ] * 2


def test_vote_takes_flat_or_nested_metadata(rest):
    entries = [{"key": key, "value": value} for key, value in STORED_METADATA.items()]
    rest.submit_vote("a", "down", conversationId=7, traceId="t", metadata=METADATA)
    rest.submit_vote(
        "b", "down", context={"conversationId": "7", "traceId": "t", "metadata": entries}
    )
    votes = rest.request_json("GET", VOTES)["recent"]
    assert [(vote["conversationId"], vote["traceId"], vote["metadata"]) for vote in votes] == [
        ("7", "t", STORED_METADATA)
    ] * 2


@pytest.mark.parametrize(
    ("metadata", "expected_field"),
    [
        ("plan", "metadata"),
        (["plan"], "metadata"),
        ({"plan": {"nested": 1}}, "metadata"),
        ({str(index): "v" for index in range(21)}, "metadata"),
        ({"plan": "v" * 256}, "metadata.value"),
    ],
)
def test_invalid_metadata_is_rejected(rest, metadata, expected_field):
    assert [*rest.submit_vote(metadata=metadata, status=422)["errors"]] == [expected_field]
    assert [*rest.create_feedback(422, like=True, metadata=metadata)["errors"]] == [expected_field]
    assert rest.search_feedback()["feedback"] == []
