"""Sweep cases for metadata, recorded answers, exact times and rater-robust comparisons."""

from collections.abc import Iterator
from datetime import timedelta
from functools import partial

from benchmarks.data.answer_rows import METADATA
from benchmarks.data.generator import Json, compute_fingerprint, get_utc_today
from benchmarks.errors import check_equal
from benchmarks.systems.thumbnote import Thumbnote, build_graphql_request
from benchmarks.workloads.sweep.cases import Check, SweepCase, build_query_case, build_request_case

STATS = """feedbackCount helpful unhelpful helpfulRate { value low high } answerCount ratedShare
    reasons { reason { id } count }"""
VERDICT = "verdict confounders votesNeeded difference { low high } adjustedDifference { low high }"
RECORD_ANSWER = """mutation($input: AnswerInput!) {
    recordAnswer(input: $input) { userErrors { code message } }
}"""
SUBMIT_VOTE = """mutation($input: VoteInput!) {
    submitVote(input: $input) { userErrors { code message } }
}"""


def _build_metadata_scope(**entries: str) -> Json:
    return {"metadata": [{"key": key, "value": value} for key, value in entries.items()]}


def build_cases(system: Thumbnote) -> Iterator[SweepCase]:
    for build_group in (_build_report_cases, _build_comparison_cases, _build_write_cases):
        yield from build_group(system)


def _build_report_cases(system: Thumbnote) -> Iterator[SweepCase]:
    def check_counts(key: str, value: str, stats: Json) -> None:
        for kind, field in (("records", "feedbackCount"), ("answers", "answerCount")):
            expected = system.expected_counts[f"{kind} {key}"][value]
            check_equal(f"{field} for {key}={value}", stats[field], expected)

    def check_totals(key: str, value: str, body: Json) -> None:
        check_counts(key, value, body["data"]["report"]["totals"])

    def check_groups(key: str, body: Json) -> None:
        for group in body["data"]["report"]["byMetadata"]:
            check_counts(key, group["value"], group["stats"])

    def build_case(name: str, fields: str, scope: Json, check: Check | None = None) -> SweepCase:
        document = f"query($scope: Scope) {{ report(scope: $scope) {{ {fields} }} }}"
        return build_query_case(system, f"answers: {name}", document, check, scope=scope)

    month_start = get_utc_today() - timedelta(days=30)
    month, plan = {"from": month_start}, _build_metadata_scope(plan="free")
    locale = {"locale": system.options.shape.dimensions["locale"][0]}
    totals = f"totals {{ {STATS} }}"
    for key, value in (("plan", "free"), ("tenant", "tenant-0"), ("tenant", "tenant-1999")):
        scope, check = _build_metadata_scope(**{key: value}), partial(check_totals, key, value)
        yield build_case(f"totals, {key}={value}", totals, scope, check)
    for name, scope in {
        "no scope": {},
        "plan and arm": _build_metadata_scope(plan="free", arm="control"),
        "plan and a rare tenant": _build_metadata_scope(plan="free", tenant="tenant-1999"),
        "plan and arm, last 30 days": _build_metadata_scope(plan="free", arm="control") | month,
        "plan, last 30 days": plan | month,
        "plan, since 14:00": plan | {"since": f"{month_start}T14:00:00Z"},
        "plan and locale": plan | locale,
        "without a plan": {"missingMetadata": ["plan"]},
        "AGENT": {"creatorTypes": ["AGENT"]},
    }.items():
        yield build_case(f"totals, {name}", totals, scope)
    for key in METADATA:
        fields = f'byMetadata(key: "{key}") {{ value stats {{ {STATS} }} }}'
        yield build_case(f"byMetadata {key}", fields, {}, partial(check_groups, key))
        yield build_case(f"byMetadata {key}, last 30 days", fields, month)
        if key != "plan":
            yield build_case(f"byMetadata {key}, one plan", fields, plan)
    for kind in ("byCapability", "byPromptSet", "series"):
        for name, scope in {"no scope": {}, "plan, last 30 days": plan | month}.items():
            yield build_case(f"{kind}, {name}", f"{kind} {{ stats {{ {STATS} }} }}", scope)
    yield build_case("series of rates only", "series { stats { helpfulRate { value } } }", {})
    yield build_query_case(system, "answers: metadataKeys", "{ metadataKeys }")
    document = "query($scope: Scope) { feedbacks(scope: $scope) { totalCount nodes { id } } }"
    for value in ("tenant-0", "tenant-1999"):
        scope = _build_metadata_scope(tenant=value)
        yield build_query_case(system, f"answers: list, tenant={value}", document, scope=scope)


def _build_comparison_cases(system: Thumbnote) -> Iterator[SweepCase]:
    def build_request(fields: str, a: Json, b: Json) -> bytes:
        system.submit_batch([{"vote": vote} for vote in system.generator.generate_votes(1)])
        document = f"query($a: Scope!, $b: Scope!) {{ compare(a: $a, b: $b) {{ {fields} }} }}"
        return build_graphql_request(document, a=a, b=b)

    shape, today = system.options.shape, get_utc_today()
    lifetime = timedelta(days=shape.prompt_lifetime_days)
    fingerprints = [
        compute_fingerprint(shape, shape.dimensions["capability"][0], today - age * lifetime)
        for age in (2, 1)
    ]
    start, deploy = (f"{today - timedelta(days=days)}T14:00:00Z" for days in (14, 7))
    for name, (a, b) in {
        "prompt sets": [{"promptFingerprint": fingerprint} for fingerprint in fingerprints],
        "models": [{"model": model} for model in shape.dimensions["model"][:2]],
        "arms": [_build_metadata_scope(arm=arm) for arm in METADATA["arm"]],
        "a deploy": [{"since": start, "until": deploy}, {"since": deploy}],
    }.items():
        for suffix, fields in {"": VERDICT, ", raters": "raterCount topRaterShare"}.items():
            case_name = f"answers: compare {name} after a write{suffix}"
            yield build_request_case(system, case_name, partial(build_request, fields, a, b))


def _build_write_cases(system: Thumbnote) -> Iterator[SweepCase]:
    def build_request(document: str, **fields: str) -> bytes:
        answer = system.generator.generate_answer(get_utc_today())
        metadata = _build_metadata_scope(plan="pro", arm="test", tenant="tenant-1999")
        submission = {
            "turnId": answer.turn_id,
            "creatorUniqueId": system.generator.generate_rater(),
            "context": answer.context | metadata,
            "content": {"question": answer.question, "answer": answer.text},
            "includeContent": True,
        }
        system.wait_for_rollups()
        return build_graphql_request(document, input=submission | fields)

    for name, build_write in {
        "submitVote": partial(build_request, SUBMIT_VOTE, rating="UP"),
        "recordAnswer": partial(build_request, RECORD_ANSWER),
    }.items():
        yield build_request_case(system, f"answers: {name}", build_write)
