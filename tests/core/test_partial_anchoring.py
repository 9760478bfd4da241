"""Anchoring of partials in the parent's text, and deduplication of partials."""

from tests.support.client import get_warning_codes

REPEATED_TEXT = "Pay 5. Pay 5."
EMOJI_TEXT = "Ship it 🚀 today"


def make_range(start, end, **unit):
    return {"start": start, "end": end, **unit}


def create_parent(api, text, turn="turn"):
    return api.submit_vote(turn, content={"answer": text})["feedback"]["id"]


def get_anchoring(payload):
    return (
        payload["partial"]["anchor"],
        payload["partial"]["focusRange"],
        get_warning_codes(payload),
    )


def test_first_partial_with_incorrect_range_creates_placeholder(api):
    payload = api.submit_partial(
        "several parts",
        originalOutput="An answer in several parts, one of them wrong.",
        focusRange=make_range(17, 30),
        like=False,
        explanation="Inaccurate.",
        creatorUniqueId="user-123",
        fingerprintId="fp-xyz",
    )
    partial, record = payload["partial"], payload["feedback"]
    assert get_anchoring(payload) == (
        "RELOCATED",
        make_range(13, 26),
        ["RANGE_CORRECTED", "PLACEHOLDER_CREATED"],
    )
    assert record["id"] in payload["warnings"][1]["message"]
    assert partial["submittedRange"] == make_range(17, 30)
    assert (partial["sentiment"], partial["explanation"]) == ("DISLIKE", "Inaccurate.")
    assert (partial["feedbackId"], record["partials"]) == (record["id"], [partial])
    assert (record["isPlaceholder"], record["sentiment"], record["explanation"]) == (
        True,
        None,
        None,
    )
    assert record["rollup"]["partials"] == {"total": 1, "positive": 0, "negative": 1, "neutral": 0}
    api.wait_for_rollups()
    assert api.get_feedback(record["id"])["rollup"]["score"] == -1


def test_partial_is_saved_for_every_anchor_status(api):
    id = create_parent(api, REPEATED_TEXT)
    assert [
        get_anchoring(api.submit_partial("Pay 5", parentId=id)),
        get_anchoring(api.submit_partial("Pay 5", parentId=id, focusRange=make_range(7, 12))),
        get_anchoring(api.submit_partial("Pay 6", parentId=id)),
        get_anchoring(api.submit_partial("5. Pay", parentId=id)),
    ] == [
        ("AMBIGUOUS", None, ["SECTION_AMBIGUOUS"]),
        ("EXACT", make_range(7, 12), []),
        ("NOT_FOUND", None, ["SECTION_NOT_FOUND"]),
        ("EXACT", make_range(4, 10), []),
    ]
    oldest_first = ["AMBIGUOUS", "EXACT", "NOT_FOUND", "EXACT"]
    assert [p["anchor"] for p in api.get_feedback(id)["partials"]] == oldest_first


def test_range_selects_among_multiple_occurrences(api):
    id = create_parent(api, "the cat. " * 11 + " the end")
    exact = api.submit_partial("the", parentId=id, like=True, focusRange=make_range(100, 103))
    assert get_anchoring(exact) == ("EXACT", make_range(100, 103), [])
    near = api.submit_partial("the", parentId=id, focusRange=make_range(47, 50))
    assert get_anchoring(near) == ("RELOCATED", make_range(45, 48), ["RANGE_CORRECTED"])


def test_invalid_range_is_corrected(api):
    incorrect = [
        make_range(16, 11),
        make_range(11, 99),
        make_range(-5, 3),
        make_range(9, 14),
        make_range(2**31 - 1, -(2**31)),
    ]
    for number, submitted in enumerate(incorrect):
        id = create_parent(api, EMOJI_TEXT, str(number))
        payload = api.submit_partial("today", parentId=id, focusRange=submitted)
        assert get_anchoring(payload) == ("RELOCATED", make_range(11, 16), ["RANGE_CORRECTED"])
        assert payload["partial"]["submittedRange"] == submitted


def test_utf16_and_code_point_ranges_identify_same_partial(api):
    id = create_parent(api, EMOJI_TEXT)
    partials = [
        api.submit_partial("today", parentId=id, focusRange=submitted)["partial"]
        for submitted in (make_range(11, 16), make_range(10, 15, unit="CODE_POINT"))
    ]
    assert partials[0]["id"] == partials[1]["id"]
    for partial in partials:
        actual = (partial["anchor"], partial["focusRange"], partial["codePoints"])
        assert actual == ("EXACT", make_range(11, 16), make_range(10, 15))


def test_extra_white_space_in_selection_is_ignored(api):
    payload = api.submit_partial(
        "One.\n\nTwo.", parentId=create_parent(api, "One.Two."), focusRange=make_range(0, 8)
    )
    assert get_anchoring(payload) == ("EXACT", make_range(0, 8), [])


def test_offsets_are_mapped_from_submitted_to_stored_text(api):
    create_parent(api, REPEATED_TEXT)
    submitted = {
        "originalOutput": f"\n\n\n\n\n\n\n{REPEATED_TEXT}",
        "focusRange": make_range(7, 12),
    }
    payload = api.submit_partial("Pay 5", turnId="turn", **submitted)
    assert get_anchoring(payload) == ("EXACT", make_range(0, 5), [])
    assert payload["feedback"]["originalOutput"] == REPEATED_TEXT


def test_partial_is_anchored_when_text_is_submitted_later(api):
    early = api.submit_partial("Pay 5", turnId="turn", focusRange=make_range(7, 12))
    assert get_anchoring(early) == ("NOT_FOUND", None, ["SECTION_NOT_FOUND", "PLACEHOLDER_CREATED"])
    retry = api.submit_partial(
        "Pay 5", turnId="turn", focusRange=make_range(7, 12), originalOutput=REPEATED_TEXT
    )
    assert get_anchoring(retry) == ("EXACT", make_range(7, 12), [])
    assert [p["id"] for p in retry["feedback"]["partials"]] == [early["partial"]["id"]]


def test_resubmitting_same_span_updates_partial(api):
    id = create_parent(api, EMOJI_TEXT)
    first = api.submit_partial("it", parentId=id, sentiment="LIKE", explanation="Short.")["partial"]
    repeated = api.submit_partial(
        " it ", parentId=id, sentiment="DISLIKE", focusRange=make_range(4, 8)
    )
    (partial,) = repeated["feedback"]["partials"]
    assert (partial["id"], partial["createdAt"]) == (first["id"], first["createdAt"])
    assert (partial["sentiment"], partial["explanation"]) == ("DISLIKE", "Short.")
    summary = repeated["feedback"]["rollup"]["partials"]
    assert summary == {"total": 1, "positive": 0, "negative": 1, "neutral": 0}


def test_updated_partial_is_consistent_with_warnings(api):
    id = create_parent(api, EMOJI_TEXT)
    incorrect = api.submit_partial("today", parentId=id, focusRange=make_range(0, 5))
    correct = api.submit_partial("today", parentId=id, focusRange=make_range(11, 16))
    assert correct["partial"]["id"] == incorrect["partial"]["id"]
    assert get_anchoring(correct) == ("EXACT", make_range(11, 16), [])
    assert api.get_feedback(id)["partials"][0]["submittedRange"] == make_range(11, 16)


def test_partial_retry_is_idempotent(api):
    submitted = {
        "parentId": create_parent(api, EMOJI_TEXT),
        "sentiment": "LIKE",
        "creatorUniqueId": "ann",
    }
    assert (
        api.submit_partial("today", **submitted)["partial"]
        == api.submit_partial("today", **submitted)["partial"]
    )


def test_unanchored_partials_are_deduplicated_by_passage_and_range(api):
    id = create_parent(api, REPEATED_TEXT)
    for submitted in [make_range(0, 5), make_range(0, 5), make_range(7, 12), None, None]:
        api.submit_partial("Pay 6", parentId=id, focusRange=submitted)
    assert len(api.get_feedback(id)["partials"]) == 3


def test_each_rater_gets_separate_partial(api):
    id = create_parent(api, EMOJI_TEXT)
    raters = [{}, {"fingerprintId": "f"}, {"creatorUniqueId": "a"}, {"creatorUniqueId": "b"}]
    for rater in raters * 2:
        api.submit_partial("today", parentId=id, **rater)
    assert len(api.get_feedback(id)["partials"]) == len(raters)


def test_fingerprint_partial_is_assigned_to_first_creator_who_updates_it(api):
    submitted = {"parentId": create_parent(api, EMOJI_TEXT), "fingerprintId": "tablet"}
    api.submit_partial("today", **submitted)
    api.submit_partial("today", creatorUniqueId="ann", explanation="Ann's.", **submitted)
    last = api.submit_partial("today", creatorUniqueId="bob", explanation="Bob's.", **submitted)
    actual = [(p["creatorUniqueId"], p["explanation"]) for p in last["feedback"]["partials"]]
    assert actual == [("ann", "Ann's."), ("bob", "Bob's.")]
