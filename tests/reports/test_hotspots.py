"""The passages that are highlighted most often."""

import random
from datetime import date

import pytest

from models.domain import timestamps
from models.domain.commands import Context, Scope, SubmitPartial
from models.domain.enums import Sentiment
from models.services.reports import hotspots
from models.services.reports.service import Report
from tests.reports import reference


def list_hotspots(api, arguments="first: 20", **scope):
    actual = api.get_report(f"hotspots({arguments}) {{ text count }}", **scope)["hotspots"]
    return [(hotspot["text"], hotspot["count"]) for hotspot in actual]


def test_passage_grouping_ignores_case_and_white_space(api):
    variants = ["große  café", "GROSSE\nCAFÉ", " große cafe\u0301", "Große\u00a0Café "]
    for n, variant in enumerate(variants):
        timestamp = f"2026-01-0{n + 1}T00:00:00Z"
        api.submit_partial(variant, turnId=f"t{n}", sentiment="DISLIKE", createdAt=timestamp)
    api.submit_partial("Große Cafe", turnId="t0", sentiment="DISLIKE")
    api.submit_partial("Große Café", turnId="liked", sentiment="LIKE")
    api.submit_partial("Große Café", turnId="unrated")
    assert list_hotspots(api) == [("Große Café", 4), ("Große Cafe", 1)]
    assert list_hotspots(api, "sentiment: LIKE") == [("Große Café", 1)]
    assert list_hotspots(api, "sentiment: NEUTRAL") == list_hotspots(api, "first: 0") == []

    selection = "hotspots(first: 1) { examples { focusSection } }"
    for scope, expected_examples in [({}, variants[:0:-1]), ({"to": "2026-01-01"}, variants[:1])]:
        (hotspot,) = api.get_report(selection, **scope)["hotspots"]
        assert [example["focusSection"] for example in hotspot["examples"]] == expected_examples


def test_hotspots_reflect_updates_and_deletions(api):
    first, second, third = (api.submit_partial("x", turnId=t, sentiment="DISLIKE") for t in "abc")
    assert list_hotspots(api) == [("x", 3)]
    api.update_partial(first["partial"]["id"], sentiment="LIKE")
    api.delete_partial(second["partial"]["id"])
    assert list_hotspots(api) == list_hotspots(api, "sentiment: LIKE") == [("x", 1)]
    api.delete_feedback(third["feedback"]["id"])
    assert list_hotspots(api) == []


def test_prompt_set_hotspots_include_first_and_last_day(api):
    for timestamp, prompts in [
        ("2026-01-01T12:00:00Z", "old"),
        ("2026-01-02T00:00:00Z", "new"),
        ("2026-01-03T12:00:00Z", "new"),
        ("2026-01-09T23:59:59Z", "new"),
    ]:
        context = {"promptFingerprint": prompts}
        api.submit_partial(
            "x", turnId=timestamp, sentiment="DISLIKE", createdAt=timestamp, context=context
        )
    for scope, expected in [
        ({}, [("x", 3)]),
        ({"from": "2026-01-03"}, [("x", 2)]),
        ({"to": "2026-01-02"}, [("x", 1)]),
        ({"to": "2026-01-01"}, []),
    ]:
        assert list_hotspots(api, promptFingerprint="new", **scope) == expected
    assert list_hotspots(api, promptFingerprint="unused") == []


@pytest.mark.parametrize(("first", "code"), [(-1, "INVALID"), (101, "TOO_LARGE")])
def test_first_argument_is_validated(api, first, code):
    assert api.get_error(f"{{ report {{ hotspots(first: {first}) {{ count }} }} }}")[0] == code


@pytest.mark.parametrize("max_partials_to_scan", [0, 10**9], ids=["many", "few"])
def test_every_query_strategy_matches_reference(offline_project, monkeypatch, max_partials_to_scan):
    """The `rare` model's passages are absent from the top of the overall ranking."""
    monkeypatch.setattr(hotspots, "MAX_PARTIALS_TO_SCAN", max_partials_to_scan)
    choose = random.Random(7).choice
    common = [f"common {n}" for n in range(260) for _ in range(2 + 20 // (n + 1))]
    highlights = [(passage, choose(["large", "large", "small"])) for passage in common]
    highlights += [(passage, "rare") for passage in ["odd", "odder", "common 0"]]
    offline_project.submit_batch(
        *(
            SubmitPartial(
                turn_id=f"t{n}",
                focus_section=passage,
                sentiment=Sentiment.DISLIKE,
                context=Context(model=model, prompt_fingerprint=choose("fg"), brand=choose("ab")),
                created_at=timestamps.from_iso(choose(["2026-01-01", "2026-01-02"])),
            )
            for n, (passage, model) in enumerate(highlights)
        )
    )
    offline_project.drain_rollup_queue()
    scopes = [
        *({}, {"prompt_fingerprint": "f"}, {"to": date(2026, 1, 1)}),
        *({"model": model} for model in ("large", "small", "rare", "unused")),
        *({"model": "small", "brand": "a"}, {"model": "rare", "from_": date(2026, 1, 2)}),
    ]
    with offline_project.database.read() as tx:
        records = reference.load_records(tx, offline_project.id)
        for scope in scopes:
            in_scope = reference.filter_by_scope(records, **scope)
            counts = reference.count_passages(in_scope, "DISLIKE")
            report = Report(tx, offline_project.principal, Scope(**scope))
            for first in (0, 1, 2, 5, 20):
                actual = report.find_hotspots(Sentiment.DISLIKE, first)
                reference.assert_top_passages(actual, counts, first)
            reference.assert_examples(actual[:4], in_scope, "DISLIKE")
