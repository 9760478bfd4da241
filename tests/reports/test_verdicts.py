"""Verdicts on traffic with repeated raters, a changed mix, judges and partial scopes."""

from itertools import batched
from random import Random
from uuid import uuid4

from pytest import approx

from benchmarks.verdicts.vote_source import InMemoryVoteSource
from models.domain.analytics.vote_comparison import VoteComparison
from models.domain.dimensions import Dimension
from models.domain.identity import hash_rater

COMPARISON = """a { helpful unhelpful } b { helpful unhelpful } verdict unadjustedVerdict
    difference { value low high } adjustedDifference { value low high } votesNeeded confounders
    unadjustedConfounders isChangedByMix isChangedByRaters raterCount topRaterShare topRaterSide"""
OLD, NEW = {"promptFingerprint": "old"}, {"promptFingerprint": "new"}


def build_votes(context, helpful, total, **fields):
    """Return `total` submissions, each on its own turn and from its own rater by default."""
    return [
        {
            "turnId": uuid4().hex,
            "sentiment": "LIKE" if index < helpful else "DISLIKE",
            "creatorUniqueId": f"{context} {index}",
            "context": context,
        }
        | fields
        for index in range(total)
    ]


def submit_votes(api, *vote_lists):
    items = [{"feedback": vote} for votes in vote_lists for vote in votes]
    for batch in batched(items, 500, strict=False):
        assert not any(result["userErrors"] for result in api.submit_batch(batch))


def compare_scopes(api, a=OLD, b=NEW, selection=COMPARISON):
    api.wait_for_rollups()
    document = f"query($a: Scope!, $b: Scope!) {{ compare(a: $a, b: $b) {{ {selection} }} }}"
    return api.execute_query(document, a=a, b=b)["compare"]


def list_segments(api, dimension, a=OLD, b=NEW):
    selection = f"""segments(by: {dimension}) {{
        value workload {{ key }} a {{ helpful }} b {{ helpful }} difference {{ value }} }}"""
    return compare_scopes(api, a, b, selection)["segments"]


def test_separate_raters_with_a_changed_mix_give_the_simulated_result(api):
    random, source, submissions = Random(5), InMemoryVoteSource([Dimension.LOCALE]), []
    activity = [1 / rank for rank in range(1, 21)]
    for side, scope in enumerate((OLD, NEW)):
        rates = [random.betavariate(1.6, 0.7) for _ in activity]
        for rater in random.choices(range(20), activity, k=250):
            locale = "de" if random.random() < 0.3 + 0.3 * side else "en"
            is_helpful, rater_id = random.random() < rates[rater], f"{side}-{rater}"
            source.add_votes(side, [(is_helpful, (locale,), hash_rater(rater_id, None))])
            context = scope | {"locale": locale}
            submissions += build_votes(context, is_helpful, 1, creatorUniqueId=rater_id)
    submit_votes(api, submissions)
    comparison, expected = compare_scopes(api), VoteComparison(source, source.dimensions)
    assert comparison["unadjustedVerdict"] != "INCONCLUSIVE"
    assert comparison["verdict"] == "INCONCLUSIVE"
    assert comparison["isChangedByRaters"]
    assert comparison["confounders"] == ["LOCALE"]
    assert comparison["raterCount"] == source.count_raters()
    assert comparison["votesNeeded"] == expected.votes_needed
    for name, estimate in [
        ("difference", expected.difference),
        ("adjustedDifference", expected.adjusted_difference),
    ]:
        assert [*comparison[name].values()] == approx([estimate.value, estimate.low, estimate.high])


def test_one_tester_cannot_decide_the_verdict(api):
    submit_votes(
        api,
        build_votes(OLD, 400, 500),
        build_votes(NEW, 400, 500),
        build_votes(NEW, 0, 60, creatorUniqueId="tester"),
    )
    comparison = compare_scopes(api)
    assert (comparison["verdict"], comparison["unadjustedVerdict"]) == ("INCONCLUSIVE", "A_BETTER")
    assert (comparison["isChangedByRaters"], comparison["isChangedByMix"]) == (True, False)
    assert (comparison["topRaterSide"], comparison["topRaterShare"]) == ("B", approx(60 / 560))
    assert comparison["raterCount"] == 1001
    assert compare_scopes(api, NEW, OLD)["topRaterSide"] == "A"


def test_single_rater_decides_only_if_on_both_sides(api):
    third = {"promptFingerprint": "third"}
    submit_votes(
        api,
        build_votes(OLD, 5, 40, creatorUniqueId="first"),
        build_votes(NEW, 35, 40, creatorUniqueId="first"),
        build_votes(third, 35, 40, creatorUniqueId="second"),
    )
    shared, separate = compare_scopes(api), compare_scopes(api, OLD, third)
    assert (shared["verdict"], shared["raterCount"], shared["topRaterShare"]) == ("B_BETTER", 1, 1)
    assert (separate["verdict"], separate["raterCount"]) == ("INCONCLUSIVE", 2)
    assert separate["votesNeeded"] is None


def test_each_anonymous_vote_is_a_rater_and_neutrals_are_not_votes(api):
    assert compare_scopes(api, selection="raterCount topRaterShare topRaterSide") == {
        "raterCount": 0,
        "topRaterShare": None,
        "topRaterSide": None,
    }
    submit_votes(
        api,
        build_votes(OLD, 5, 40, creatorUniqueId=None),
        build_votes(NEW, 45, 50, creatorUniqueId=None),
        build_votes(NEW, 0, 9, creatorUniqueId="undecided", sentiment="NEUTRAL"),
    )
    comparison = compare_scopes(api)
    assert (comparison["verdict"], comparison["raterCount"]) == ("B_BETTER", 90)
    assert (comparison["topRaterSide"], comparison["topRaterShare"]) == ("A", 1 / 40)


def test_side_that_is_better_in_each_locale_wins_despite_a_harder_mix(api):
    def submit_mix(batch_count):
        for scope, locale, helpful, total in [
            (OLD, "en", 64, 80),
            (OLD, "de", 1, 20),
            (NEW, "en", 19, 20),
            (NEW, "de", 16, 80),
        ]:
            votes = build_votes(scope | {"locale": locale}, helpful, total, creatorUniqueId=None)
            submit_votes(api, [vote | {"turnId": uuid4().hex} for vote in votes * batch_count])

    submit_mix(1)
    early = compare_scopes(api)
    assert (early["verdict"], early["unadjustedVerdict"]) == ("INCONCLUSIVE", "A_BETTER")
    assert (early["confounders"], early["isChangedByMix"]) == (["LOCALE"], True)
    assert early["difference"]["value"] == approx(-0.3)
    assert early["adjustedDifference"]["value"] == approx(0.15)
    assert list_segments(api, "LOCALE") == [
        {
            "value": locale,
            "workload": None,
            "a": {"helpful": a_helpful},
            "b": {"helpful": b_helpful},
            "difference": {"value": approx(0.15)},
        }
        for locale, a_helpful, b_helpful in [("de", 1, 16), ("en", 64, 19)]
    ]
    submit_mix(early["votesNeeded"] // 100 + 1)
    assert compare_scopes(api)["verdict"] == "B_BETTER"


def test_confounder_without_a_shared_value_is_listed_but_not_adjusted(api):
    submit_votes(
        api, build_votes(OLD | {"model": "m1"}, 5, 40), build_votes(NEW | {"model": "m2"}, 35, 40)
    )
    comparison = compare_scopes(api)
    assert comparison["confounders"] == comparison["unadjustedConfounders"] == ["MODEL"]
    assert comparison["adjustedDifference"] == comparison["difference"]
    assert comparison["verdict"] == "B_BETTER"
    assert [segment["difference"] for segment in list_segments(api, "MODEL")] == [None, None]


def test_merged_workloads_are_one_segment(api):
    workload_ids = [
        api.record_request_log(workloadKey=key)["requestLog"]["workload"]["id"] for key in "ab"
    ]
    submit_votes(
        api,
        build_votes(OLD, 5, 10, workloadId=workload_ids[0]),
        build_votes(NEW, 8, 10, workloadId=workload_ids[1]),
        build_votes(NEW, 1, 1),
    )
    assert compare_scopes(api)["confounders"] == ["WORKLOAD"]
    api.execute_query(
        "mutation($id: ID!, $into: ID!) { mergeWorkload(id: $id, into: $into) { __typename } }",
        id=workload_ids[0],
        into=workload_ids[1],
    )
    assert compare_scopes(api)["confounders"] == []
    merged, without_workload = list_segments(api, "WORKLOAD")
    assert merged == {
        "value": workload_ids[1],
        "workload": {"key": "b"},
        "a": {"helpful": 5},
        "b": {"helpful": 8},
        "difference": {"value": approx(0.3)},
    }
    assert (without_workload["value"], without_workload["a"]) == (None, {"helpful": 0})


def test_judge_does_not_change_the_verdict_of_people(api):
    judge = {"creatorUniqueId": "judge", "creatorType": "AGENT"}
    submit_votes(
        api,
        build_votes(OLD, 40, 50, creatorType="HUMAN"),
        build_votes(NEW, 15, 50, creatorType="HUMAN"),
        build_votes(OLD, 10, 50, **judge),
        build_votes(NEW, 200, 200, **judge),
    )
    people = compare_scopes(api)
    assert (people["verdict"], people["raterCount"]) == ("A_BETTER", 100)
    assert (people["b"], people["confounders"]) == ({"helpful": 15, "unhelpful": 35}, [])
    judged = compare_scopes(api, *(scope | {"creatorTypes": ["AGENT"]} for scope in (OLD, NEW)))
    assert (judged["verdict"], judged["raterCount"]) == ("B_BETTER", 1)
    by_type = compare_scopes(
        api, NEW | {"creatorTypes": ["HUMAN"]}, NEW | {"creatorTypes": ["AGENT"]}
    )
    assert (by_type["difference"]["value"], by_type["confounders"]) == (approx(0.7), [])


def test_scope_without_a_capability_omits_other_capabilities(api):
    chat = {"capability": "chat"}
    submit_votes(
        api, build_votes(OLD, 5, 10), build_votes(NEW, 5, 10), build_votes(NEW | chat, 100, 100)
    )
    missing = {"missing": ["CAPABILITY"]}
    comparison = compare_scopes(api, OLD | missing, NEW | missing)
    assert comparison["b"] == {"helpful": 5, "unhelpful": 5}
    assert (comparison["verdict"], comparison["difference"]["value"]) == ("INCONCLUSIVE", 0)
    # The capability is the treatment if only one scope requires it to be missing.
    assert compare_scopes(api, NEW | missing, NEW)["confounders"] == []


def test_prompt_and_model_are_the_treatment_if_only_time_or_metadata_differs(api):
    start, deploy = "2026-03-02T09:00:00Z", "2026-03-02T14:00:00Z"
    arms = [{"metadata": [{"key": "arm", "value": value}]} for value in ("control", "test")]
    old, new = OLD | {"model": "m1"}, NEW | {"model": "m2"}
    submit_votes(
        api,
        build_votes(old, 30, 30, createdAt="2026-03-02T08:59:59Z"),
        build_votes(old | arms[0], 10, 50, createdAt="2026-03-02T13:59:59Z"),
        build_votes(old | arms[1], 2, 10, createdAt=deploy, creatorUniqueId=None),
        build_votes(new | arms[1], 45, 50, createdAt=deploy),
    )
    for a, b in [({"since": start, "until": deploy}, {"since": deploy}), arms]:
        comparison = compare_scopes(api, a, b)
        assert comparison["a"] == {"helpful": 10, "unhelpful": 40}
        assert (comparison["verdict"], comparison["confounders"]) == ("B_BETTER", [])
        assert comparison["adjustedDifference"]["value"] == approx(47 / 60 - 0.2)


def test_segments_by_creator_type_count_an_omitted_type_as_unknown(api):
    submit_votes(
        api,
        build_votes(OLD, 5, 10),
        build_votes(NEW, 8, 10, creatorType="UNKNOWN"),
        build_votes(NEW, 1, 1, creatorType="HUMAN"),
        build_votes(NEW, 3, 3, creatorType="AGENT"),
    )
    assert [
        (segment["value"], segment["a"]["helpful"], segment["b"]["helpful"])
        for segment in list_segments(api, "CREATOR_TYPE")
    ] == [("UNKNOWN", 5, 8), ("HUMAN", 0, 1)]
