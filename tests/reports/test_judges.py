"""Agreement between AGENT raters and people."""

import json

import pytest
from pytest import approx
from sqlalchemy import event

from models.domain.commands import FeedbackFilter
from models.services.reports.service import Report
from models.services.search.listing import Listing

JUDGES = """judgeAgreement {
    creatorUniqueId turnCount disagreementCount agreementRate { value } kappa }"""
SENTIMENTS = {"+": "LIKE", "-": "DISLIKE", "0": "NEUTRAL"}


def submit_ratings(api, turn_id, ratings, judge_id=None, **fields):
    """Submit one record for each of `+`, `-` and `0` in `ratings`, from people or from a judge."""
    items = []
    for index, symbol in enumerate(ratings):
        rater = (
            {"creatorUniqueId": judge_id, "creatorType": "AGENT"}
            if judge_id is not None
            else {"creatorUniqueId": f"person-{index}", "creatorType": (None, "HUMAN")[index % 2]}
        )
        items.append(
            {"feedback": {"turnId": turn_id, "sentiment": SENTIMENTS[symbol]} | rater | fields}
        )
    assert not any(result["userErrors"] for result in api.submit_batch(items))


def list_disagreements(api, judge_id, **scope):
    records = api.list_feedback(scope, {"disagreesWithJudge": judge_id}, "turnId creatorUniqueId")
    assert all(record["creatorUniqueId"] == judge_id for record in records)
    return sorted(record["turnId"] for record in records)


def get_counts(api, **scope):
    return [
        (judge["creatorUniqueId"], judge["turnCount"], judge["disagreementCount"])
        for judge in api.get_report(JUDGES, **scope)["judgeAgreement"]
    ]


def test_each_judge_is_compared_with_the_majority_of_people(api):
    turns = [("++-", "+"), ("+", "+"), ("+0", "+"), ("+--", "-"), ("-", "+"), ("++", "-")]
    for index, (people_ratings, judge_rating) in enumerate(turns):
        submit_ratings(api, f"t{index}", people_ratings)
        submit_ratings(api, f"t{index}", judge_rating, "careful")
        submit_ratings(api, f"t{index}", "+", "lenient")
    assert api.get_report(JUDGES)["judgeAgreement"] == [
        {
            "creatorUniqueId": judge_id,
            "turnCount": 6,
            "disagreementCount": 2,
            "agreementRate": {"value": approx(4 / 6)},
            "kappa": approx(kappa),
        }
        # Chance agreement is 20/36 for the first judge and 24/36 for the second.
        for judge_id, kappa in [("careful", 0.25), ("lenient", 0)]
    ]
    assert list_disagreements(api, "careful") == ["t4", "t5"]
    assert list_disagreements(api, "lenient") == ["t3", "t4"]
    assert list_disagreements(api, "person-0") == []


def test_ties_neutrals_and_turns_without_people_are_not_compared(api, server):
    turns = [("+-", "+"), ("0", "-"), ("+", "0"), ("", "-")]
    for index, (people_ratings, judge_rating) in enumerate(turns):
        submit_ratings(api, f"t{index}", judge_rating, "judge")
        if people_ratings:
            submit_ratings(api, f"t{index}", people_ratings)
    submit_ratings(server.create_project().private, "t3", "+")
    assert api.get_report(JUDGES)["judgeAgreement"] == [
        {
            "creatorUniqueId": "judge",
            "turnCount": 0,
            "disagreementCount": 0,
            "agreementRate": None,
            "kappa": None,
        }
    ]
    assert list_disagreements(api, "judge") == []


def test_votes_on_another_text_of_the_turn_are_not_compared(api):
    texts = {
        "regenerated": ("First answer.", "Second answer."),
        "same": ("An  answer.", "An answer."),
        "rendered": ("Open on Sunday.", "Open on **Sunday**."),
        "no-person-text": (None, "Third answer."),
        "no-judge-text": ("Fourth answer.", None),
    }
    for turn_id, (person_text, judge_text) in texts.items():
        submit_ratings(api, turn_id, "-", originalOutput=person_text)
        submit_ratings(api, turn_id, "+", "judge", originalOutput=judge_text)
    assert get_counts(api) == [("judge", 4, 4)]
    assert list_disagreements(api, "judge") == [
        "no-judge-text",
        "no-person-text",
        "rendered",
        "same",
    ]


def test_scope_selects_the_votes_of_judges(api):
    for model in ("a", "b"):
        submit_ratings(api, model, "-")
        submit_ratings(api, model, "+", "judge", context={"model": model})
    submit_ratings(api, "b", "-", "", context={"model": "b"})
    assert get_counts(api) == [("judge", 2, 2), (None, 1, 0)]
    assert get_counts(api, model="a", creatorTypes=["HUMAN"]) == [("judge", 1, 1)]
    assert get_counts(api, model="c") == []
    assert list_disagreements(api, "judge", model="a") == ["a"]


def test_disagreements_can_be_exported_and_end_when_the_person_is_erased(project, api):
    for turn_id, people_ratings in [("agreed", "+"), ("disagreed", "-")]:
        submit_ratings(api, turn_id, people_ratings)
        submit_ratings(api, turn_id, "+", "judge")
    archive = project.run_cli("export", "--format=jsonl", "--disagrees-with-judge=judge").stdout
    lines = map(json.loads, archive.splitlines())
    assert [line["turnId"] for line in lines if line["type"] == "feedback"] == ["disagreed"]
    api.execute_query(
        'mutation { deleteFeedbacks(filter: { creatorUniqueId: "person-0" }) { feedbackCount } }'
    )
    assert get_counts(api) == [("judge", 0, 0)]


@pytest.mark.parametrize("backend", ["sqlite"], indirect=True)
def test_agreement_and_disagreements_are_read_through_indexes(offline_project):
    plan_steps = []

    def record_plan(connection, cursor, statement, parameters, *_):
        if "person_feedback" in statement:
            rows = cursor.execute(f"EXPLAIN QUERY PLAN {statement}", parameters).fetchall()
            plan_steps.extend(row[-1] for row in rows)

    with offline_project.database.read() as tx:
        event.listen(tx._connection, "before_cursor_execute", record_plan)
        principal = offline_project.principal
        assert Report(tx, principal, None).list_judge_agreements() == []
        listing = Listing(tx, principal, None, FeedbackFilter(disagrees_with_judge="judge"))
        assert listing.total_count == 0
    index_names = {step.split("INDEX ")[1].split()[0] for step in plan_steps if "INDEX " in step}
    assert index_names == {"feedback_from_agents", "feedback_by_creator", "feedback_by_turn"}
    assert not [step for step in plan_steps if step.startswith("SCAN")]
