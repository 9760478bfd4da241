"""`thumbnote check` detects each type of injected corruption, without false positives."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import text

from models.domain.commands import Content, Context, RecordAnswer, SubmitPartial, SubmitVote
from models.domain.enums import Rating, Sentiment
from models.domain.metadata import MetadataEntry
from models.services.auth.authorization import authenticate_key
from models.services.feedback.deletion import delete_feedback
from models.services.integrity import consistency
from models.services.integrity.consistency import check_consistency, repair_consistency
from models.services.reports.service import Report

ALL_AGGREGATES = {f"{name} aggregates" for name in ("feedback", "reason", "rater", "passage")}
CORRUPTIONS = {
    "UPDATE feedback SET partial_negative = 7 WHERE turn_id = 't1'": {"partial counts"},
    "UPDATE feedback SET partial_count = 0 WHERE turn_id = 't1'": {"partial counts"},
    "UPDATE feedback SET score = 1 WHERE turn_id = 't1'": {"scores"},
    "UPDATE feedback SET score = NULL WHERE turn_id = 't1'": {"scores"},
    "UPDATE feedback SET score_pending = true WHERE turn_id = 't1'": {"scores"},
    "UPDATE feedback SET capability = 'moved' WHERE turn_id = 't1'": ALL_AGGREGATES,
    "DELETE FROM feedback WHERE turn_id = 't1'": ALL_AGGREGATES,
    "DELETE FROM partial WHERE true": {
        "partial counts",
        "scores",
        "feedback aggregates",
        "passage aggregates",
    },
    "UPDATE feedback_aggregate SET matched = matched + 1 WHERE grouping_set = 0": {
        "feedback aggregates"
    },
    "UPDATE feedback_aggregate SET day = -5 WHERE day > 0": {"feedback aggregates"},
    "UPDATE feedback_aggregate SET model = 'other' WHERE true": {"feedback aggregates"},
    "DELETE FROM feedback_aggregate WHERE grouping_set = 1": {"feedback aggregates"},
    "UPDATE reason_aggregate SET occurrence_count = 0 WHERE true": {"reason aggregates"},
    "UPDATE reason_aggregate SET reason = 'other' WHERE true": {"reason aggregates"},
    "UPDATE passage_aggregate SET occurrence_count = occurrence_count + 1 WHERE grouping_set = 0": {
        "passage aggregates"
    },
    "DELETE FROM passage_aggregate WHERE true": {"passage aggregates"},
    "UPDATE rater_aggregate SET rater_bucket = rater_bucket + 64 WHERE true": {"rater aggregates"},
}
ANSWER_CORRUPTIONS = {
    "UPDATE answer_aggregate SET rated_count = 9 WHERE metadata_key = 'plan'": {
        "answer aggregates"
    },
    "DELETE FROM answer_aggregate WHERE grouping_set = 2": {"answer aggregates"},
    "DELETE FROM pending_answer_rollup WHERE true": {"answer aggregates"},
    "UPDATE pending_answer_rollup SET previous_contribution = '[1]' WHERE true": {
        "answer aggregates",
        "pending rollups",
    },
    "UPDATE rated_answer SET rating_count = 5 WHERE true": {"rated answers"},
    "DELETE FROM rated_answer WHERE true": {"rated answers", "answer aggregates"},
    "DELETE FROM feedback_aggregate WHERE metadata_key = 'plan'": {"feedback aggregates"},
    "UPDATE metadata_dictionary SET mask = 0 WHERE true": {
        f"{name} aggregates" for name in ("feedback", "reason", "rater", "answer")
    },
}


def make_vote(number, rating=Rating.DOWN):
    return SubmitVote(
        turn_id=f"t{number}",
        rating=rating,
        reasons=["incorrect"],
        content=Content(answer="One. Two."),
        context=Context(capability=f"c{number % 2}\x1b[2J"),
    )


def corrupt_database(project, statement):
    with project.database.write() as tx:
        tx.execute(text(f"{statement} AND project_id = {project.id}"))


@pytest.fixture
def populated_project(offline_project, monkeypatch):
    monkeypatch.setattr(consistency, "ROWS_PER_CHUNK", 2)
    offline_project.submit_batch(*map(make_vote, range(5)))
    offline_project.submit_batch(
        SubmitPartial(turn_id="t1", focus_section="One.", sentiment=Sentiment.DISLIKE),
        SubmitPartial(turn_id="t1", focus_section="Two.", sentiment=Sentiment.LIKE),
    )
    offline_project.drain_rollup_queue()
    return offline_project


@pytest.mark.parametrize("statement", CORRUPTIONS)
def test_corruption_is_detected_and_repaired(populated_project, statement):
    assert populated_project.read(check_consistency).differences == {}
    corrupt_database(populated_project, statement)
    findings = populated_project.read(check_consistency)
    assert set(findings.differences) == CORRUPTIONS[statement]
    repair_consistency(populated_project.database, populated_project.principal, findings)
    after = populated_project.read(check_consistency)
    assert (after.differences, after.pending) == ({}, 0)


@pytest.mark.parametrize("statement", ANSWER_CORRUPTIONS)
def test_answer_and_metadata_corruption_is_detected_and_repaired(offline_project, statement):
    context = Context(metadata=[MetadataEntry("plan", "pro")])
    offline_project.submit_batch(
        *(RecordAnswer(turn_id=f"t{number}", context=context) for number in range(3)), make_vote(1)
    )
    offline_project.drain_rollup_queue()
    offline_project.submit_batch(RecordAnswer(turn_id="t2", context=Context(model="large")))
    assert offline_project.read(check_consistency).differences == {}
    corrupt_database(offline_project, statement)
    findings = offline_project.read(check_consistency)
    assert set(findings.differences) == ANSWER_CORRUPTIONS[statement]
    repair_consistency(offline_project.database, offline_project.principal, findings)
    after = offline_project.read(check_consistency)
    assert (after.differences, after.pending) == ({}, 0)


def test_pending_rollups_are_consistent_but_lost_ones_are_detected(populated_project):
    changed, deleted, _ = populated_project.submit_batch(
        make_vote(1, Rating.UP), make_vote(2), make_vote(9)
    )
    populated_project.write(delete_feedback, deleted.id)
    findings = populated_project.read(check_consistency)
    assert (findings.records, findings.pending, findings.differences) == (5, 3, {})

    corrupt_database(populated_project, "DELETE FROM pending_rollup WHERE true")
    findings = populated_project.read(check_consistency)
    assert set(findings.differences) == {"scores", *ALL_AGGREGATES} - {"passage aggregates"}
    assert f"feedback {changed.id}: score is -0.5, should be 0.5" in (
        findings.differences["scores"].examples
    )


@pytest.mark.parametrize("malformed_json", ["{", "[1]", "[[1], [2], [3], [4]]", "null"])
def test_malformed_pending_rollup_is_detected_and_repaired(populated_project, malformed_json):
    populated_project.submit_batch(make_vote(1, Rating.UP))
    corrupt_database(
        populated_project,
        f"UPDATE pending_rollup SET previous_contribution = '{malformed_json}' WHERE true",
    )
    findings = populated_project.read(check_consistency)
    assert findings.differences["pending rollups"].count == 1
    repair_consistency(populated_project.database, populated_project.principal, findings)
    assert populated_project.read(check_consistency).differences == {}


def test_check_command_reports_and_repairs(populated_project):
    corrupt_database(populated_project, "UPDATE feedback_aggregate SET unhelpful = 40 WHERE true")
    result = populated_project.run_cli("check", check=False)
    assert result.returncode == 1
    assert "Records checked: 5. Rollups pending: 0." in result.stdout
    assert "Differences in feedback aggregates" in result.stdout
    assert "unhelpful is 40, should be 3" in result.stdout
    assert "\x1b" not in result.stdout

    assert populated_project.run_cli("check", "--repair").stdout.endswith("No differences.\n")
    assert (
        populated_project.read(lambda tx, principal: Report(tx, principal, None).totals.unhelpful)
        == 5
    )


def test_check_and_repair_are_correct_during_concurrent_writes(project):
    api = project.private

    def write_feedback():
        for number in range(60):
            api.submit_vote(f"t{number % 7}", ["UP", "DOWN", None][number % 3])
            api.submit_partial("One.", turnId=f"t{number % 5}", sentiment="DISLIKE")

    with project.server.open_database() as database, ThreadPoolExecutor() as pool:
        with database.read() as tx:
            principal = authenticate_key(tx, project.keys.private_key)
        write_future = pool.submit(write_feedback)
        while True:
            finished = write_future.done()
            with database.read() as tx:
                findings = check_consistency(tx, principal)
            assert findings.differences == {}
            if finished:
                break
            repair_consistency(database, principal, findings)
        write_future.result()
    assert findings.records == api.get_totals()["feedbackCount"] >= 5
