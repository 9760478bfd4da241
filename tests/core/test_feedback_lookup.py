"""Matching a submission to an existing feedback record."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.client import get_user_error, get_warning_codes

ANSWER = "The café opens at nine. Bring your receipt."
ANN = {"creatorUniqueId": "ann"}
DEVICE = {"fingerprintId": "tablet"}
TEXT = {"originalOutput": ANSWER}


def format_past_timestamp(**duration):
    return (datetime.now(UTC) - timedelta(**duration)).isoformat()


def resolve_to_same_record(api, first, second):
    earlier, later = (api.submit_feedback(sentiment="LIKE", **fields) for fields in (first, second))
    return earlier["feedback"]["id"] == later["feedback"]["id"]


def get_parent_id(api, **fields):
    return api.submit_partial("nine", **fields)["feedback"]["id"]


def test_matching_ids_select_same_record(api):
    other = {"originalOutput": "Another answer."}
    cases = [
        ({"turnId": "1"} | TEXT, {"turnId": "1"}, True),
        ({"turnId": "1"} | TEXT, {"turnId": "1"} | other, False),
        ({"requestLogId": "1"} | TEXT, {"requestLogId": "1"} | other, True),
        ({"providerUniqueId": "1"} | TEXT, {"providerUniqueId": "1"}, True),
        ({"providerUniqueId": "1"} | TEXT, {"providerUniqueId": "1"} | other, False),
        ({"turnId": "1", "question": "a"}, {"turnId": "1", "question": "b"}, True),
        ({"clientUniqueId": "1"}, {"clientUniqueId": "1"}, False),
    ]
    for number, (first, second, expect_same) in enumerate(cases):
        rater = {"creatorUniqueId": f"rater-{number}"}
        assert resolve_to_same_record(api, first | rater, second | rater) == expect_same, (
            first,
            second,
        )


def test_differing_id_selects_different_record(api):
    ids = ["turnId", "requestLogId", "providerUniqueId"]
    for name in ids:
        for shared in (TEXT, TEXT | dict.fromkeys(ids, "same")):
            rater = shared | {"creatorUniqueId": f"{name}-{len(shared)}"}
            assert not resolve_to_same_record(api, rater | {name: "1"}, rater | {name: "2"}), name


def test_texts_are_compared_after_normalization(api):
    unnormalized = "  The cafe\u0301 opens at nine.\n\n Bring your\treceipt. "
    assert resolve_to_same_record(api, ANN | TEXT, ANN | {"originalOutput": unnormalized})
    assert not resolve_to_same_record(api, ANN | TEXT, ANN | {"originalOutput": ANSWER.upper()})
    assert {r["originalOutput"] for r in api.list_feedback()} == {ANSWER, ANSWER.upper()}


def test_attribute_distinguishes_equal_texts_only_when_set_on_both(api):
    def make_fields(name, value):
        is_top_level = name in ("clientUniqueId", "question", "workloadId")
        return {name: value} if is_top_level else {"context": {name: value}}

    in_context = ["subjectId", "capability", "model", "promptFingerprint"]
    for name in ["clientUniqueId", "question", "workloadId", *in_context]:
        for number, (first, second, expect_same) in enumerate(
            [
                (make_fields(name, "a"), make_fields(name, "b"), False),
                (make_fields(name, "a"), make_fields(name, "a"), True),
                (make_fields(name, "a"), {}, True),
                ({}, make_fields(name, "b"), True),
            ]
        ):
            rater = TEXT | {"creatorUniqueId": f"{name}-{number}"}
            assert resolve_to_same_record(api, rater | first, rater | second) == expect_same, (
                first,
                second,
            )


def test_brand_and_locale_do_not_distinguish_equal_texts(api):
    first, second = ({"context": {"brand": v, "locale": v}} for v in ("en", "de"))
    assert resolve_to_same_record(api, ANN | TEXT | first, ANN | TEXT | second)


def test_values_inferred_from_request_log_are_ignored(api):
    api.record_request_log(output=ANSWER, providerUniqueId="resp-1", workloadKey="support")
    other_log = api.record_request_log(output="Other.", workloadKey="sales")["requestLog"]
    first = api.submit_feedback(sentiment="LIKE", **ANN, **TEXT)["feedback"]
    assert first["workload"]["key"] == "support"
    submitted_ids = {"requestLogId": other_log["id"], "workloadId": other_log["workload"]["id"]}
    assert api.submit_feedback(**ANN, **TEXT, **submitted_ids)["feedback"]["id"] == first["id"]


def test_parent_lookup_order_is_parent_id_creator_fingerprint(api):
    explicit_id = api.submit_feedback(sentiment="LIKE", creatorUniqueId="bob", **TEXT)["feedback"][
        "id"
    ]
    creator_record_id = api.submit_feedback(sentiment="LIKE", **ANN, **TEXT)["feedback"]["id"]
    device_record_id = api.submit_feedback(sentiment="LIKE", **DEVICE, **TEXT)["feedback"]["id"]

    assert get_parent_id(api, parentId=explicit_id, **ANN, **DEVICE, **TEXT) == explicit_id
    assert get_parent_id(api, **ANN, **DEVICE, **TEXT) == creator_record_id
    assert get_parent_id(api, creatorUniqueId="cy", **DEVICE, **TEXT) == device_record_id
    assert api.get_feedback(explicit_id)["creatorUniqueId"] == "bob"


def test_creators_sharing_fingerprint_get_separate_records(api):
    ann_record_id = api.submit_feedback(sentiment="LIKE", **ANN, **DEVICE, **TEXT)["feedback"]["id"]
    assert get_parent_id(api, **DEVICE, **TEXT) == ann_record_id
    assert get_parent_id(api, creatorUniqueId="bob", **DEVICE, **TEXT) != ann_record_id


def test_newest_matching_parent_is_selected(api):
    payloads_by_age = {
        days: api.submit_feedback(
            like=True, turnId=str(days), createdAt=format_past_timestamp(days=days), **ANN, **TEXT
        )
        for days in (3, 1, 2)
    }
    assert get_parent_id(api, **ANN, **TEXT) == payloads_by_age[1]["feedback"]["id"]


def test_anonymous_lookup_requires_turn_id_or_client_id(api):
    api.submit_vote("turn", content={"answer": ANSWER}, **ANN)
    by_turn = api.submit_vote("turn", content={"answer": ANSWER})["feedback"]["id"]
    by_client = api.submit_feedback(like=True, clientUniqueId="chat", **TEXT)["feedback"]["id"]

    assert get_parent_id(api, turnId="turn") == by_turn
    assert get_parent_id(api, clientUniqueId="chat", **TEXT) == by_client
    assert get_parent_id(api, clientUniqueId="chat", originalOutput="At nine.") != by_client
    assert get_warning_codes(api.submit_partial("nine", **TEXT)) == ["PLACEHOLDER_CREATED"]
    assert not resolve_to_same_record(api, TEXT, TEXT)


def test_unknown_parent_id_falls_back_to_next_lookup(api):
    creator_record_id = api.submit_feedback(sentiment="LIKE", **ANN, **TEXT)["feedback"]["id"]
    payload = api.submit_partial("nine", parentId="invalid_id", **ANN, **TEXT)
    assert (payload["feedback"]["id"], get_warning_codes(payload)) == (
        creator_record_id,
        ["INVALID_PARENT"],
    )

    without_text = api.submit_partial("nine", parentId="invalid_id", **ANN)
    assert set(get_warning_codes(without_text)) == {
        "INVALID_PARENT",
        "SECTION_NOT_FOUND",
        "PLACEHOLDER_CREATED",
    }
    retry = api.submit_partial("nine", parentId="invalid_id", **ANN)
    assert retry["partial"]["id"] == without_text["partial"]["id"]


def test_partial_requires_answer_reference(api):
    payload = api.submit_partial(
        "nine", providerUniqueId="1", originalOutput=" ", expect_error=True, **ANN
    )
    assert get_user_error(payload) == ("REQUIRED", "originalOutput")
    assert api.list_feedback() == []


def test_feedback_fills_placeholder_regardless_of_age(api):
    placeholder = api.submit_partial(
        "nine", createdAt=format_past_timestamp(days=30), **ANN, **TEXT
    )["feedback"]
    assert placeholder["isPlaceholder"]
    filled = api.submit_feedback(sentiment="LIKE", **ANN, **TEXT)["feedback"]
    assert (filled["id"], filled["isPlaceholder"]) == (placeholder["id"], False)
    assert len(filled["partials"]) == 1


@pytest.mark.parametrize(("minutes", "expect_same"), [(55, True), (65, False)])
def test_text_match_overwrites_only_within_one_hour(api, minutes, expect_same):
    old = {"createdAt": format_past_timestamp(minutes=minutes)}
    assert resolve_to_same_record(api, ANN | TEXT | old, ANN | TEXT) == expect_same
    assert resolve_to_same_record(api, DEVICE | old | {"turnId": "t"}, DEVICE | {"turnId": "t"})


def test_overwrite_window_starts_at_last_update(api):
    old = api.submit_feedback(like=True, createdAt=format_past_timestamp(days=7), **ANN, **TEXT)[
        "feedback"
    ]["id"]
    api.update_feedback(old, explanation="Still good.")
    assert api.submit_feedback(like=False, **ANN, **TEXT)["feedback"]["id"] == old


def test_one_record_per_rater_and_turn(api):
    for rater, turn in [("a", "1"), ("b", "1"), ("a", "2")]:
        api.submit_vote(turn, creatorUniqueId=rater, content={"answer": ANSWER})
    assert len(api.list_feedback()) == 3


def test_fingerprint_only_vote_does_not_overwrite_creator_vote(api):
    api.submit_vote("turn", "UP", **ANN, **DEVICE)
    api.submit_vote("turn", "DOWN", **DEVICE)
    actual = [(r["creatorUniqueId"], r["sentiment"]) for r in api.list_feedback()]
    assert actual == [(None, "DISLIKE"), ("ann", "LIKE")]


def test_sign_in_reuses_fingerprint_record(api):
    api.submit_vote("turn", "UP", **DEVICE)
    api.submit_vote("turn", "DOWN", **ANN, **DEVICE)
    assert [(r["creatorUniqueId"], r["sentiment"]) for r in api.list_feedback()] == [
        ("ann", "DISLIKE")
    ]


def test_concurrent_retries_create_no_duplicates(api):
    api.submit_vote("turn", "UP", **ANN)
    with ThreadPoolExecutor(20) as pool:
        list(pool.map(lambda _: api.submit_vote("turn", "DOWN", **ANN), range(20)))
        list(pool.map(lambda _: api.submit_partial("nine", **DEVICE, **TEXT), range(10)))
    actual = [(r["sentiment"], len(r["partials"])) for r in api.list_feedback()]
    assert actual == [(None, 1), ("DISLIKE", 0)]
