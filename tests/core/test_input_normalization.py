"""Normalization of blank strings, locales, timestamps, NUL characters and lone surrogates."""

import random

from tests.support.client import get_warning_codes

INVALID_TEXT, REPAIRED_TEXT = "a\0b\ud83d", "a\ufffdb\ufffd"


def test_every_text_field_is_repaired(api):
    names = ["explanation", "originalOutput", "revisedOutput", "question", "turnId"]
    names += ["providerUniqueId", "clientUniqueId", "creatorUniqueId", "fingerprintId"]
    in_context = ["subjectId", "capability", "locale", "brand", "model", "promptFingerprint"]
    context = dict.fromkeys(in_context, INVALID_TEXT) | {"overriddenPromptIds": [INVALID_TEXT]}
    payload = api.submit_feedback(like=True, context=context, **dict.fromkeys(names, INVALID_TEXT))

    assert get_warning_codes(payload) == ["TEXT_REPAIRED"]
    (record,) = api.list_feedback(
        {"model": INVALID_TEXT}, {"turnId": INVALID_TEXT, "search": INVALID_TEXT}
    )
    assert {record[n] for n in names} | {record["context"][n] for n in in_context} == {
        REPAIRED_TEXT
    }
    assert record["context"]["overriddenPromptIds"] == [REPAIRED_TEXT]


def test_notes_lookups_and_updates_are_repaired(api):
    vote = api.submit_vote(
        "t", "DOWN", note="Bad \ud83d", content={"lookups": {INVALID_TEXT: [INVALID_TEXT, 1]}}
    )
    assert get_warning_codes(vote) == ["TEXT_REPAIRED"]
    assert vote["feedback"]["explanation"] == "Bad \ufffd"
    assert vote["feedback"]["lookups"] == {REPAIRED_TEXT: [REPAIRED_TEXT, 1]}
    updated = api.update_feedback(vote["feedback"]["id"], explanation=INVALID_TEXT)
    assert (get_warning_codes(updated), updated["feedback"]["explanation"]) == (
        ["TEXT_REPAIRED"],
        REPAIRED_TEXT,
    )
    updated = api.update_partial(
        api.submit_partial("x", turnId="t")["partial"]["id"], explanation=INVALID_TEXT
    )
    assert (get_warning_codes(updated), updated["partial"]["explanation"]) == (
        ["TEXT_REPAIRED"],
        REPAIRED_TEXT,
    )


def test_offsets_remain_valid_after_text_repair(api):
    submitted = {"originalOutput": "\0\udc00 x\0y x\0y", "focusRange": {"start": 7, "end": 10}}
    partial = api.submit_partial("x\0y", **submitted)["partial"]
    assert (partial["anchor"], partial["focusRange"]) == ("EXACT", submitted["focusRange"])


def test_ids_with_invalid_characters_are_not_found(api):
    assert api.get_feedback(INVALID_TEXT) is None
    for payload in [
        api.update_feedback(INVALID_TEXT, expect_error=True),
        api.update_partial(INVALID_TEXT, expect_error=True),
        api.delete_feedback(INVALID_TEXT, expect_error=True),
        api.delete_partial(INVALID_TEXT, expect_error=True),
    ]:
        assert payload["userErrors"][0]["code"] == "NOT_FOUND"
    submitted_ids = dict.fromkeys(["parentId", "requestLogId", "workloadId"], INVALID_TEXT)
    unknown = {"INVALID_PARENT", "INVALID_REQUEST_LOG", "INVALID_WORKLOAD"}
    assert set(get_warning_codes(api.submit_partial("x", **submitted_ids))) >= unknown


def test_valid_text_round_trips_unchanged(api):
    text = " =1+1 \"q\", 'r'; --\r\n<script>\\ %s %(x)s :x ? 🚀 e\u0301 \u202e\uffff "
    payload = api.submit_feedback(explanation=text, originalOutput=text, creatorUniqueId=text)
    (record,) = api.list_feedback(filter={"creatorUniqueId": text})
    assert (record["explanation"], record["originalOutput"], get_warning_codes(payload)) == (
        text,
        text,
        [],
    )


def test_lookups_round_trip_any_json_value(api):
    for number, value in enumerate([0, False, [], {}, "null", 1.5, 2**70, {"b": None, "a": [[]]}]):
        stored = api.submit_vote(str(number), content={"lookups": value})["feedback"]["lookups"]
        assert repr(stored) == repr(value)


def test_blank_string_is_treated_as_omitted(api):
    original_fields = {"explanation": "Good.", "question": "Why?", "revisedOutput": "Because."}
    id = api.submit_feedback(turnId="t", context={"model": "m"}, **original_fields)["feedback"][
        "id"
    ]
    blanks = dict.fromkeys(
        [*original_fields, "creatorUniqueId", "workloadId", "requestLogId"], " \n"
    )
    payload = api.submit_feedback(turnId="t", context={"model": ""}, **blanks)
    record = api.update_feedback(id, explanation="", revisedOutput=" ", workloadId="")["feedback"]
    assert (payload["feedback"]["id"], get_warning_codes(payload)) == (id, [])
    assert {name: record[name] for name in original_fields} == original_fields
    assert (record["context"]["model"], record["creatorUniqueId"]) == ("m", None)


def test_locales_are_normalized(api):
    for locale in ["en_us", "EN-us", "zh_hans_cn"]:
        api.submit_vote(locale, context={"locale": locale})
    assert [r["context"]["locale"] for r in api.list_feedback()] == ["zh-Hans-CN", "en-US", "en-US"]
    assert len(api.list_feedback({"locale": "En_Us"})) == 2


def test_sentiment_takes_precedence_over_like(api):
    for submitted, stored in [
        ({"like": True}, "LIKE"),
        ({"like": False}, "DISLIKE"),
        ({"like": True, "sentiment": "NEUTRAL"}, "NEUTRAL"),
        ({"like": False, "sentiment": None}, "DISLIKE"),
    ]:
        assert api.submit_feedback(**submitted)["feedback"]["sentiment"] == stored
        assert (
            api.submit_partial("x", originalOutput="x", **submitted)["partial"]["sentiment"]
            == stored
        )


def test_naive_timestamp_is_interpreted_as_utc(api):
    api.update_project(timeZone="Asia/Tokyo")
    for submitted in ["2026-06-28T05:00:00.000001", "2026-06-28T07:00:00.000001+02:00"]:
        created = api.submit_vote(submitted, createdAt=submitted)["feedback"]["createdAt"]
        assert created == "2026-06-28T05:00:00.000001+00:00"


def test_maximum_length_values_fit_every_index(api):
    rng = random.Random(0)  # Random, because PostgreSQL compresses an index entry if it can.

    def make_max_length_text():
        return "".join(chr(rng.randrange(0x20000, 0x2A000)) for _ in range(255))

    reasons = [make_max_length_text() for _ in range(12)]
    api.update_project(reasons=[{"id": reason, "label": "Why"} for reason in reasons])
    names = ("subjectId", "capability", "model", "brand", "promptFingerprint", "locale")
    shared_fields = {
        "creatorUniqueId": make_max_length_text(),
        "fingerprintId": make_max_length_text(),
    }
    shared_fields["context"] = {name: make_max_length_text() for name in names}
    ids = {"providerUniqueId": make_max_length_text(), "clientUniqueId": make_max_length_text()}
    turn = make_max_length_text()
    api.submit_vote(make_max_length_text(), None, castAt="2026-06-01", **shared_fields)
    api.submit_vote(turn, "DOWN", reasons=reasons, content={"answer": "One. Two."}, **shared_fields)
    api.record_request_log(output="One. Two.", workloadKey=make_max_length_text(), **ids)
    for passage in ("One", "Two"):  # Together they make the score MIXED.
        api.submit_partial(
            passage, turnId=turn, like=True, requestLogId="x" * 255, **shared_fields, **ids
        )

    totals = api.get_totals(capability=shared_fields["context"]["capability"])
    assert (totals["meanScore"], len(totals["reasons"]), totals["matchRate"]) == (0, 12, 1)
