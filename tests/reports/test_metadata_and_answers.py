"""Reports by metadata, and the counts of recorded answers, through the API."""

import pytest

from tests.answers.support import record_answer

COUNTS = "feedbackCount answerCount ratedShare"


def build_entries(**metadata):
    return [{"key": key, "value": value} for key, value in metadata.items()]


def build_context(**metadata):
    return {"metadata": build_entries(**metadata)}


def get_counts(api, **scope):
    return tuple(api.get_report(f"totals {{ {COUNTS} }}", **scope)["totals"].values())


def list_groups(api, field, label, **scope):
    groups = api.get_report(f"groups: {field} {{ {label} stats {{ {COUNTS} }} }}", **scope)[
        "groups"
    ]
    return [(group[label], *group["stats"].values()) for group in groups]


def test_metadata_groups_include_a_null_group_and_values_with_only_answers(api):
    api.submit_vote("a", context=build_context(plan="pro", arm="x"))
    api.submit_vote("b", context=build_context(plan="pro", arm="y"))
    api.submit_vote("c", context=build_context(arm="x"))
    record_answer(api, "d", context=build_context(plan="free", région="Nord"))

    by_plan = 'byMetadata(key: "plan")'
    groups = [("pro", 2, 0, None), (None, 1, 0, None), ("free", 0, 1, 0)]
    assert list_groups(api, by_plan, "value") == groups
    assert list_groups(api, 'byMetadata(key: "plan", first: 1)', "value") == groups[:1]
    assert list_groups(api, by_plan, "value", metadata=build_entries(arm="y")) == [
        ("pro", 1, 0, None)
    ]
    assert list_groups(api, 'byMetadata(key: "unknown")', "value") == [(None, 3, 1, 0)]
    assert api.execute_query("{ metadataKeys }") == {"metadataKeys": ["arm", "plan", "région"]}


def test_metadata_scope_matches_whole_keys_and_values(api):
    api.submit_vote("exact", context=build_context(plan="pro"))
    api.submit_vote("longer value", context=build_context(plan="pro2"))
    api.submit_vote("quote in key", context=build_context(**{'x"plan': "pro"}))

    scope = {"metadata": build_entries(plan="pro")}
    assert [record["turnId"] for record in api.list_feedback(scope)] == ["exact"]
    assert get_counts(api, **scope)[0] == 1
    missing = api.list_feedback({"missingMetadata": ["plan"]})
    assert [record["turnId"] for record in missing] == ["quote in key"]


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ('key: " "', "REQUIRED"),
        ('key: "a", first: -1', "INVALID"),
        ('key: "a", first: 1001', "TOO_LARGE"),
    ],
)
def test_invalid_metadata_grouping_is_rejected(api, arguments, code):
    assert api.get_error(f"{{ report {{ byMetadata({arguments}) {{ value }} }} }}")[0] == code


def test_rated_share_counts_each_answer_that_a_person_rated_once(api):
    assert get_counts(api) == (0, 0, None)
    api.submit_vote("a", creatorUniqueId="ann")  # Before its answer.
    for turn in "abcd":
        record_answer(api, turn)
    api.submit_vote("a", creatorUniqueId="bob")
    api.submit_feedback(turnId="b", sentiment="LIKE", creatorType="AGENT")
    assert get_counts(api) == (2, 4, 0.25)
    assert get_counts(api, creatorTypes=["AGENT"]) == (1, 4, 0.25)

    api.submit_vote("a", None, creatorUniqueId="ann")
    assert get_counts(api) == (1, 4, 0.25)
    api.submit_vote("a", None, creatorUniqueId="bob")
    assert get_counts(api) == (0, 4, 0)


def test_groups_and_days_with_only_answers_are_listed(api):
    record_answer(api, "a", context={"capability": "rated"}, createdAt="2026-06-01T10:00:00Z")
    record_answer(api, "b", context={"capability": "unrated"}, createdAt="2026-06-03T10:00:00Z")
    api.submit_vote("a", createdAt="2026-06-02T10:00:00Z")

    assert list_groups(api, "byCapability", "capability") == [
        ("rated", 1, 1, 1),
        ("unrated", 0, 1, 0),
    ]
    assert list_groups(api, "series", "date") == [
        ("2026-06-01", 0, 1, 1),
        ("2026-06-02", 1, 0, None),
        ("2026-06-03", 0, 1, 0),
    ]
