"""End-to-end tests over HTTP with real span annotations."""

from itertools import combinations

from tests.support.client import ERRORS_AND_WARNINGS
from tests.support.counts import get_span_counts

MUTATIONS = {"vote": ("submitVote", "VoteInput"), "partial": ("submitPartial", "PartialInput")}


def submit_individually(api, submissions):
    return [
        api.execute_mutation(*MUTATIONS[kind], ERRORS_AND_WARNINGS, fields)
        for submission in submissions
        for kind, fields in submission.items()
    ]


def submit_in_batches(api, submissions):
    return [
        result
        for start in range(0, len(submissions), 500)
        for result in api.submit_batch(submissions[start : start + 500])
    ]


def list_sorted_records(api):
    selection = """turnId sentiment reasons { id } originalOutput rollup { score }
        partials { focusSection anchor explanation focusRange(unit: CODE_POINT) { start end } }"""
    return sorted(api.list_feedback(selection=selection), key=lambda record: record["turnId"])


def test_single_and_batched_submissions_produce_expected_counts(server, span_feedback):
    _, submissions, expected = span_feedback
    single, batched = server.create_project().private, server.create_project().private

    # The last iteration resubmits everything to check idempotency.
    for api, submit_all in [
        (single, submit_individually),
        (batched, submit_in_batches),
        (single, submit_in_batches),
    ]:
        results = submit_all(api, submissions)
        assert len(results) == len(submissions)
        assert [result for result in results if result["userErrors"] or result["warnings"]] == []
        assert get_span_counts(api) == expected

    records = list_sorted_records(single)
    assert records == list_sorted_records(batched)
    answers_and_partials = [(r["originalOutput"], p) for r in records for p in r["partials"]]
    assert len(answers_and_partials) == expected["totals"]["partials"]
    for answer, partial in answers_and_partials:
        span = partial["focusRange"]
        assert answer[span["start"] : span["end"]] == partial["focusSection"]


def test_model_comparison_verdicts(api, span_feedback):
    submit_in_batches(api, [item for item in span_feedback[1] if "vote" in item])
    api.wait_for_rollups()

    def get_verdict(a, b):
        document = "query($a: Scope!, $b: Scope!) { compare(a: $a, b: $b) { verdict } }"
        return api.execute_query(document, a={"model": a}, b={"model": b})["compare"]["verdict"]

    assert get_verdict("gpt4o", "llama33") == "INCONCLUSIVE"
    assert get_verdict("gpt4o", "gemma2") == "A_BETTER"
    assert get_verdict("gemma2", "gpt4o") == "B_BETTER"

    # Two raters cast every vote, in about the same shares for each model.
    document = """query($a: Scope!, $b: Scope!) {
        compare(a: $a, b: $b) { verdict unadjustedVerdict raterCount } }"""
    for a, b in combinations(["gpt4o", "llama33", "gemma2", "phi35"], 2):
        comparison = api.execute_query(document, a={"model": a}, b={"model": b})["compare"]
        assert comparison["verdict"] == comparison["unadjustedVerdict"], (a, b)
        assert comparison["raterCount"] == 2
