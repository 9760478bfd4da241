"""The compare query."""

from pytest import approx

COMPARE = """query($a: Scope!, $b: Scope!) { compare(a: $a, b: $b) {
    a { helpful unhelpful } b { helpful unhelpful } difference { value low high } verdict
    votesNeeded reasons { reason { id } rateA rateB } } }"""


def submit_votes(api, model, rating, count, batch="", **fields):
    vote = {"rating": rating, "context": {"model": model}, **fields}
    name = f"{model}{rating}{batch}"
    api.submit_batch([{"vote": vote | {"turnId": f"{name}{n}"}} for n in range(count)])


def compare_models(api, a, b):
    api.wait_for_rollups()
    return api.execute_query(COMPARE, a={"model": a}, b={"model": b})["compare"]


def test_small_sample_with_higher_rate_is_inconclusive(api):
    for model, up, down in [("new", 9, 1), ("old", 850, 150)]:
        submit_votes(api, model, "UP", up)
        submit_votes(api, model, "DOWN", down)
    comparison = compare_models(api, "old", "new")
    assert comparison["a"] == {"helpful": 850, "unhelpful": 150}
    assert comparison["b"] == {"helpful": 9, "unhelpful": 1}
    assert comparison["verdict"] == "INCONCLUSIVE"
    assert comparison["difference"]["value"] == approx(0.05)
    assert comparison["difference"]["low"] < 0 < comparison["difference"]["high"]


def test_adding_votes_needed_makes_difference_significant(api):
    def submit_groups_of_five(count, batch):
        for model, up in [("old", 2), ("new", 4)]:
            submit_votes(api, model, "UP", up * count, batch)
            submit_votes(api, model, "DOWN", (5 - up) * count, batch)

    submit_groups_of_five(2, "first")
    early = compare_models(api, "old", "new")
    assert early["verdict"] == "INCONCLUSIVE"
    submit_groups_of_five(early["votesNeeded"] // 5 + 1, "more")
    better, worse = compare_models(api, "old", "new"), compare_models(api, "new", "old")
    assert (better["verdict"], better["votesNeeded"]) == ("B_BETTER", None)
    assert (worse["verdict"], worse["votesNeeded"]) == ("A_BETTER", None)
    assert better["difference"]["low"] == approx(-worse["difference"]["high"])
    assert 0 < better["difference"]["low"] < 0.4


def test_reason_rate_denominator_is_helpful_plus_unhelpful(api):
    submit_votes(api, "old", "DOWN", 3, reasons=["incorrect"])
    submit_votes(api, "old", "UP", 1)
    submit_votes(api, "new", "DOWN", 1, reasons=["incorrect", "unclear"])
    submit_votes(api, "new", "UP", 4)
    api.submit_feedback(turnId="neutral", sentiment="NEUTRAL", context={"model": "new"})
    assert compare_models(api, "old", "new")["reasons"] == [
        {"reason": {"id": "incorrect"}, "rateA": 0.75, "rateB": 0.2},
        {"reason": {"id": "unclear"}, "rateA": 0, "rateB": 0.2},
    ]


def test_empty_or_equal_sides_are_inconclusive(api):
    submit_votes(api, "old", "DOWN", 2, reasons=["other"])
    empty, equal = compare_models(api, "old", "unused"), compare_models(api, "old", "old")
    assert empty["difference"] is None
    assert empty["reasons"] == [{"reason": {"id": "other"}, "rateA": 1, "rateB": None}]
    assert equal["difference"]["value"] == 0
    for comparison in (empty, equal):
        assert (comparison["verdict"], comparison["votesNeeded"]) == ("INCONCLUSIVE", None)
