"""Updating and deleting feedback records and partials."""

from tests.support.client import get_user_error

FIELDS = {"sentiment": "LIKE", "explanation": "Clear.", "revisedOutput": "One, two."}
TEXT = {"originalOutput": "One. Two.", "turnId": "turn"}


def get_editable_fields(record):
    return {name: record[name] for name in FIELDS}


def test_resubmission_updates_only_provided_fields(api):
    first = api.submit_feedback(creatorType="AGENT", question="Count?", **FIELDS, **TEXT)[
        "feedback"
    ]
    fields = {"sentiment": "NEUTRAL", "explanation": None, "originalOutput": "One."}
    record = api.submit_feedback(turnId="turn", **fields)["feedback"]
    assert get_editable_fields(record) == FIELDS | {"sentiment": "NEUTRAL"}
    for name in ("id", "createdAt", "creatorType", "question", "originalOutput"):
        assert record[name] == first[name]
    assert record["updatedAt"] > first["updatedAt"]


def test_omitted_field_is_preserved_and_null_clears_field(api):
    for name in FIELDS:
        id = api.submit_feedback(**FIELDS)["feedback"]["id"]
        assert get_editable_fields(
            api.update_feedback(id, **{name: None})["feedback"]
        ) == FIELDS | {name: None}
        assert get_editable_fields(api.get_feedback(id)) == FIELDS | {name: None}
        assert (
            get_editable_fields(api.update_feedback(id, **{name: FIELDS[name]})["feedback"])
            == FIELDS
        )


def test_no_op_update_preserves_updated_at(api):
    record = api.submit_feedback(**FIELDS)["feedback"]
    for fields in ({}, FIELDS):
        assert (
            api.update_feedback(record["id"], **fields)["feedback"]["updatedAt"]
            == record["updatedAt"]
        )


def test_clearing_all_fields_does_not_delete_record(api):
    id = api.submit_feedback(**FIELDS, **TEXT)["feedback"]["id"]
    cleared = api.update_feedback(id, **dict.fromkeys(FIELDS))["feedback"]
    assert (cleared["originalOutput"], cleared["isPlaceholder"]) == ("One. Two.", False)
    assert api.submit_partial("One", parentId=id)["feedback"]["isPlaceholder"]
    assert not api.update_feedback(id, explanation="Hm.")["feedback"]["isPlaceholder"]


def test_update_partial_changes_fields_and_counts(api):
    id = api.submit_partial("Two", sentiment="LIKE", explanation="Good.", **TEXT)["partial"]["id"]
    for change, expected, summary in [
        ({"sentiment": "DISLIKE"}, ("DISLIKE", "Good."), [1, 0, 1, 0]),
        ({"explanation": None}, ("DISLIKE", None), [1, 0, 1, 0]),
        ({"sentiment": None, "explanation": "Odd."}, (None, "Odd."), [1, 0, 0, 0]),
        ({"sentiment": "NEUTRAL", "explanation": " "}, ("NEUTRAL", "Odd."), [1, 0, 0, 1]),
    ]:
        payload = api.update_partial(id, **change)
        partial = payload["partial"]
        assert (partial["sentiment"], partial["explanation"]) == expected
        assert [*payload["feedback"]["rollup"]["partials"].values()] == summary
        assert payload["feedback"]["partials"] == [partial]


def test_deleting_last_partial_deletes_placeholder(api):
    one, two = (api.submit_partial(word, like=False, **TEXT)["partial"] for word in ("One", "Two"))
    payload = api.delete_partial(one["id"])
    assert (payload["partial"], payload["feedback"]["partials"]) == (None, [two])
    assert api.get_totals()["partials"]["negative"] == 1
    assert api.delete_partial(two["id"])["feedback"] is None
    assert (api.list_feedback(), api.get_totals()["feedbackCount"]) == ([], 0)


def test_deleting_last_partial_preserves_non_empty_parent(api):
    for name, value in FIELDS.items():
        id = api.submit_feedback(**{name: value})["feedback"]["id"]
        partial = api.submit_partial("One", parentId=id)["partial"]
        assert api.delete_partial(partial["id"])["feedback"][name] == value


def test_deleting_record_cascades_to_partials(api):
    id = api.submit_feedback(**FIELDS, **TEXT)["feedback"]["id"]
    partial = api.submit_partial("One", parentId=id, like=True)["partial"]
    api.wait_for_rollups()
    assert api.delete_feedback(id)["feedback"] is None
    totals = api.get_totals()
    assert (api.get_feedback(id), totals["feedbackCount"], totals["partials"]["total"]) == (
        None,
        0,
        0,
    )
    for payload in [
        api.delete_feedback(id, expect_error=True),
        api.update_feedback(id, sentiment="LIKE", expect_error=True),
        api.delete_partial(partial["id"], expect_error=True),
        api.update_partial(partial["id"], sentiment="LIKE", expect_error=True),
    ]:
        assert get_user_error(payload) == ("NOT_FOUND", "id")
        assert payload["feedback"] is None
