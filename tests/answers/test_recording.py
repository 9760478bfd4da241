"""recordAnswer and the `answer` query."""

import pytest

from tests.answers.support import RENDERED, SOURCE, get_answer, record_answer
from tests.core.test_documentation_examples import read_code_blocks
from tests.support.client import get_user_error, get_warning_codes


def build_entries(numbers):
    return [{"key": f"key-{number}", "value": "x"} for number in numbers]


def test_recording_is_idempotent_and_keeps_omitted_values(api):
    assert get_answer(api) is None
    fields = {"content": {"question": "Where?", "lookups": {"id": 7}}, "context": {"model": "m"}}
    first = record_answer(api, text=SOURCE, **fields)
    assert record_answer(api, text=SOURCE, **fields) == first
    assert get_answer(api) == first["answer"]

    updated = record_answer(api, content={"question": "When?"})["answer"]
    assert updated == first["answer"] | {"question": "When?"}
    assert (updated["text"], updated["lookups"]) == (SOURCE, {"id": 7})


def test_prefix_and_rendering_are_the_same_answer(api):
    first = record_answer(api, text="Your **parcel")["answer"]
    for text in (RENDERED, SOURCE, RENDERED, "Your"):
        assert record_answer(api, text=text)["warnings"] == []
    assert get_answer(api) == first | {"text": SOURCE}


def test_retry_of_previous_text_does_not_become_the_newest(api):
    record_answer(api, text="First draft.")
    assert get_warning_codes(record_answer(api, text="Second draft.")) == ["ANSWER_CHANGED"]
    assert record_answer(api, text="First draft.")["warnings"] == []
    assert get_answer(api)["text"] == "Second draft."


def test_documented_examples_return_inherited_values(api):
    write, read = read_code_blocks("answers.md", "graphql")
    assert api.execute_query(write)["submitVote"]["feedback"] == {
        "originalOutput": "Refunds take **ten** days.",
        "context": {"model": "large"},
        "workload": {"key": "refunds"},
    }
    (record,) = api.execute_query(read)["answer"]["feedbacks"]
    assert record == {"sentiment": "DISLIKE", "creatorUniqueId": "ann"}


def test_batch_records_answers_and_rejects_invalid_items(api):
    results = api.submit_batch(
        [
            {"answer": {"turnId": "turn", "content": {"answer": "Your"}}},
            {"answer": {"turnId": " "}},
            {"answer": {"turnId": "turn", "content": {"answer": RENDERED}}},
        ]
    )
    assert [result["id"] for result in results] == ["turn", None, "turn"]
    assert get_user_error(results[1]) == ("REQUIRED", "turnId")
    assert get_answer(api)["text"] == RENDERED


@pytest.mark.parametrize(
    ("fields", "path"),
    [
        ({"content": {"answer": "x" * 1_000_001}}, "content.answer"),
        ({"content": {"lookups": "x" * 300_000}}, "content.lookups"),
        ({"providerUniqueId": "x" * 256}, "providerUniqueId"),
        ({"context": {"metadata": build_entries(range(21))}}, "context.metadata"),
        ({"context": {"metadata": build_entries(range(10, 25))}}, "context.metadata"),
    ],
    ids=["text", "lookups", "identifier", "entries", "merged entries"],
)
def test_input_over_a_limit_saves_nothing(api, fields, path):
    expected = record_answer(api, context={"metadata": build_entries(range(10))})["answer"]
    payload = record_answer(api, expect_error=True, workloadKey="new", **fields)
    assert (get_user_error(payload), payload["answer"]) == (("TOO_LARGE", path), None)
    assert get_answer(api) == expected
    assert api.execute_query("{ workloads { key } }")["workloads"] == []
