"""Feedback inherits its turn's recorded answer."""

import pytest

from tests.answers.support import (
    ANN,
    RENDERED,
    SOURCE,
    get_answer,
    get_range,
    list_records,
    record_answer,
)
from tests.support.client import get_warning_codes

EMBED = {"surface": "EMBED"}


@pytest.fixture(params=["answer first", "feedback first"])
def run_in_order(request):
    def run_steps(answer_step, feedback_step):
        steps = [answer_step, feedback_step]
        for step in steps if request.param == "answer first" else reversed(steps):
            step()

    return run_steps


def build_metadata(**values):
    return [{"key": key, "value": value} for key, value in values.items()]


def test_recorded_values_override_submitted_ones(project, api, run_in_order):
    run_in_order(
        lambda: record_answer(
            api,
            content={"question": "Where?", "answer": SOURCE, "lookups": [1]},
            context={"model": "large", "metadata": build_metadata(plan="pro")},
            workloadKey="shipping",
        ),
        lambda: project.public.submit_vote(
            content={"question": "Forged?", "answer": "A forged text."},
            context={"model": "small", "locale": "de", "metadata": build_metadata(plan="x", z="1")},
        ),
    )
    (record,) = list_records(api)
    texts = [record[name] for name in ("question", "originalOutput", "lookups")]
    assert texts == ["Where?", SOURCE, [1]]
    assert (record["context"]["model"], record["context"]["locale"]) == ("large", "de")
    assert record["context"]["metadata"] == build_metadata(plan="pro", z="1")
    assert record["workload"]["key"] == "shipping"
    assert get_answer(api)["feedbacks"] == [{"id": record["id"]}]
    assert [api.get_totals(model=model)["helpful"] for model in ("large", "small")] == [1, 0]


@pytest.mark.parametrize("text_field", [{}, {"originalOutput": RENDERED}])
def test_rendered_passage_is_anchored_in_recorded_source(project, api, run_in_order, text_field):
    fields = {"turnId": "turn", "focusRange": get_range(RENDERED, "parcel left"), **text_field}
    run_in_order(
        lambda: record_answer(api, text=SOURCE),
        lambda: project.public.submit_partial("parcel left", **fields),
    )
    (partial,) = list_records(api)[0]["partials"]
    assert (partial["anchor"], partial["focusRange"]) == (
        "EXACT",
        get_range(SOURCE, "parcel** left"),
    )


@pytest.mark.parametrize(
    ("answer_fields", "vote_fields", "expected_text"),
    [
        ({}, {"context": EMBED}, None),
        ({}, {"context": EMBED, "includeContent": True}, SOURCE),
        ({"context": EMBED, "includeContent": True}, {"context": EMBED}, SOURCE),
        ({"context": EMBED}, {"content": {"answer": RENDERED}}, None),
        ({"context": EMBED}, {"content": {"answer": RENDERED}, "includeContent": True}, RENDERED),
    ],
)
def test_embed_has_content_only_with_consent(
    project, api, run_in_order, answer_fields, vote_fields, expected_text
):
    run_in_order(
        lambda: record_answer(api, text=SOURCE, workloadKey="shipping", **answer_fields),
        lambda: project.public.submit_vote(**vote_fields),
    )
    (record,) = list_records(api)
    assert (record["originalOutput"], record["workload"]["key"]) == (expected_text, "shipping")


def test_embed_answer_without_consent_stores_no_content(api):
    payload = record_answer(api, text=SOURCE, context=EMBED)
    assert get_warning_codes(payload) == ["CONTENT_DROPPED"]
    assert get_warning_codes(record_answer(api, text="Another text.")) == ["CONTENT_DROPPED"]
    assert get_answer(api) == payload["answer"] | {"text": None}


def test_regenerated_embed_answer_needs_consent_again(api):
    record_answer(api, text=SOURCE, context=EMBED, includeContent=True)
    for _ in range(2):
        assert record_answer(api, text="Another text.")["answer"]["text"] is None


@pytest.mark.parametrize("log_fields", [{"providerUniqueId": "call"}, {"output": SOURCE}])
def test_feedback_inherits_the_answers_request_log(api, run_in_order, log_fields):
    api.submit_vote()
    run_in_order(
        lambda: record_answer(api, text=SOURCE, providerUniqueId="call"),
        lambda: api.record_request_log(workloadKey="shipping", **log_fields),
    )
    (record,) = list_records(api)
    assert record["requestLog"] is not None
    assert (record["workload"]["key"], record["providerUniqueId"]) == ("shipping", None)


def test_answer_survives_a_withdrawn_vote(api):
    record_answer(api, text=SOURCE)
    api.submit_vote(content={"answer": SOURCE})
    api.submit_vote(rating=None)
    assert list_records(api) == []
    assert api.submit_vote()["feedback"]["originalOutput"] == SOURCE


def test_earlier_feedback_keeps_the_text_that_it_rated(api):
    record_answer(api, text="First draft.", context={"model": "small"})
    first_vote = {"rating": "DOWN", "castAt": "2026-01-01T00:00:00Z", **ANN}
    api.submit_vote(**first_vote)
    record_answer(api, text="Second draft.", context={"model": "large"})
    assert api.submit_vote(**first_vote)["warnings"] == []
    assert get_answer(api)["feedbacks"] == []

    assert get_warning_codes(api.submit_vote(**ANN)) == ["ANSWER_CHANGED"]
    api.submit_vote(creatorUniqueId="bob", content={"answer": "First draft."})
    assert [
        (record["sentiment"], record["originalOutput"], record["context"]["model"])
        for record in list_records(api)
    ] == [
        ("DISLIKE", "First draft.", "small"),
        ("LIKE", "Second draft.", "large"),
        ("LIKE", "First draft.", "small"),
    ]


@pytest.mark.parametrize("recorded_text", ["First draft.", "Second draft."])
def test_two_votes_never_inherit_one_text(api, run_in_order, recorded_text):
    def submit_votes():
        api.submit_vote(rating="DOWN", content={"answer": "First draft."}, **ANN)
        api.submit_vote(content={"answer": "Second draft."}, **ANN)

    run_in_order(lambda: record_answer(api, text=recorded_text), submit_votes)
    records = list_records(api)
    assert [record["originalOutput"] for record in records] == ["First draft.", "Second draft."]
    assert get_answer(api)["feedbacks"] == [
        {"id": record["id"]} for record in records if record["originalOutput"] == recorded_text
    ]
