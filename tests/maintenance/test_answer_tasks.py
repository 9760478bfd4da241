"""Linking and unlinking a turn's records in the smallest steps, and what the tables then hold."""

import pytest

from models.domain import commands
from models.domain.enums import Anchor, Rating
from models.services.answers.service import delete_answer, record_answer
from models.services.auth.authorization import load_project
from models.services.feedback import answer_linking, visible_hash_backfill
from models.services.feedback.partials import submit_partial
from models.services.feedback.votes import submit_vote
from models.services.request_logs.service import record_request_log
from models.services.tasks.task import start_task
from models.storage.feedback_texts import load_feedback_texts
from models.storage.table_gateway import ANSWER_TEXTS, ANSWERS, FEEDBACK, LOGS, PARTIALS, TEXTS
from tests.answers.support import RENDERED, SOURCE

RATERS = ("ann", "bob", "cyd", "dee")


@pytest.fixture
def project(stepped_project, monkeypatch):
    monkeypatch.setattr(answer_linking, "RECORDS_PER_BATCH", 2)
    return stepped_project


def send_answer(project, text, **fields):
    content = commands.Content(answer=text)
    project.send(record_answer, commands.RecordAnswer(turn_id="turn", content=content, **fields))


def send_vote(project, rater, text=None):
    vote = commands.SubmitVote(
        turn_id="turn",
        creator_unique_id=rater,
        rating=Rating.UP,
        content=commands.Content(answer=text),
    )
    project.send(submit_vote, vote)


def send_partial(project, rater, passage):
    partial = commands.SubmitPartial(turn_id="turn", creator_unique_id=rater, focus_section=passage)
    project.send(submit_partial, partial)


def load_outputs(project, is_submitted=False):
    """Return each rater's answer text."""
    raters = {record.id: record.creator_unique_id for record in project.load_rows(FEEDBACK)}
    texts = project.read(
        lambda tx, _: load_feedback_texts(tx, project.id, [*raters], is_submitted=is_submitted)
    )
    return {raters[record_id]: text.original_output for record_id, text in texts.items()}


def test_task_links_every_rater_and_stores_the_text_once(project):
    for rater in RATERS:
        send_vote(project, rater, SOURCE)
    send_answer(project, SOURCE)
    assert project.count_open_tasks() == 1
    project.drain_pending_work()
    assert load_outputs(project) == dict.fromkeys(RATERS, SOURCE)
    assert project.load_rows(TEXTS) == []
    assert [text.original_output for text in project.load_rows(ANSWER_TEXTS)] == [SOURCE]


def test_completed_text_does_not_change_what_raters_submitted(project):
    fragment = SOURCE[:20]
    send_answer(project, fragment)
    for rater in RATERS:
        send_vote(project, rater, fragment)
        send_partial(project, rater, "Keep")
    send_answer(project, SOURCE)
    while project.count_open_tasks():
        assert load_outputs(project, is_submitted=True) == dict.fromkeys(RATERS, fragment)
        project.run_step()
    assert load_outputs(project, is_submitted=True) == dict.fromkeys(RATERS, fragment)
    assert load_outputs(project) == dict.fromkeys(RATERS, SOURCE)
    assert {row.start_offset for row in project.load_rows(PARTIALS)} == {SOURCE.index("Keep")}
    assert [text.original_output for text in project.load_rows(ANSWER_TEXTS)] == [SOURCE]


def test_new_text_during_the_task_leaves_earlier_feedback_on_its_text(project):
    for rater, text in zip(RATERS, (None, None, RENDERED, "Your parcel"), strict=True):
        send_vote(project, rater, text)
    send_answer(project, SOURCE)
    send_answer(project, "Another text.")
    project.drain_pending_work()
    assert load_outputs(project) == dict.fromkeys(RATERS, SOURCE)
    assert project.retries["computation"] > 0


def test_deleting_an_answer_restores_what_raters_submitted(project):
    send_answer(project, SOURCE, context=commands.Context(model="large"))
    submitted_texts = dict(zip(RATERS, (None, None, RENDERED, SOURCE), strict=True))
    for rater, text in submitted_texts.items():
        send_vote(project, rater, text)
    send_partial(project, "ann", "Keep")
    (answer,) = project.load_rows(ANSWERS)
    while not project.send(lambda tx, _: delete_answer(tx, load_project(tx, project.id), answer)):
        assert load_outputs(project, is_submitted=True) == submitted_texts
    project.drain_pending_work()
    assert load_outputs(project) == submitted_texts
    assert {(row.model, row.answer_id) for row in project.load_rows(FEEDBACK)} == {(None, None)}
    assert [row.anchor for row in project.load_rows(PARTIALS)] == [Anchor.NOT_FOUND]
    assert project.load_rows(ANSWERS) == project.load_rows(ANSWER_TEXTS) == []


def test_log_of_a_recorded_answer_is_linked_by_a_scan(project):
    send_answer(project, None, provider_unique_id="call")
    for rater in (*RATERS, "eve"):
        send_vote(project, rater)
    log = project.send(record_request_log, commands.RecordRequestLog(provider_unique_id="call"))
    project.drain_pending_work()
    assert {record.request_log_id for record in project.load_rows(FEEDBACK)} == {log.id}


@pytest.mark.parametrize("is_log_first", [True, False])
def test_row_without_a_visible_hash_matches_by_its_output_hash(project, is_log_first):
    steps = [
        (LOGS, lambda: project.send(record_request_log, commands.RecordRequestLog(output=SOURCE))),
        (FEEDBACK, lambda: send_vote(project, "ann", SOURCE)),
    ]
    (gateway, send_first), (_, send_second) = steps if is_log_first else reversed(steps)
    send_first()
    with project.database.write() as tx:
        own_rows = gateway.table.update().where(gateway.c.project_id == project.id)
        tx.execute(own_rows.values(visible_hash=None))
    send_second()
    project.drain_pending_work()
    ((record,), (log,)) = project.load_rows(FEEDBACK), project.load_rows(LOGS)
    assert record.request_log_id == log.id


def test_backfill_restores_visible_hashes_and_links_earlier_logs(project, monkeypatch):
    monkeypatch.setattr(visible_hash_backfill, "RECORDS_PER_BATCH", 2)
    for rater, text in zip(RATERS, (RENDERED, None, "Another text.", RENDERED), strict=True):
        send_vote(project, rater, text)
    project.drain_pending_work()
    expected = {row.id: (row.visible_hash, row.updated_at) for row in project.load_rows(FEEDBACK)}
    with project.database.write() as tx:
        own_rows = FEEDBACK.table.update().where(FEEDBACK.c.project_id == project.id)
        tx.execute(own_rows.values(visible_hash=None))
    log = project.send(record_request_log, commands.RecordRequestLog(output=SOURCE))

    task_type = visible_hash_backfill.VisibleHashBackfillTask
    project.send(lambda tx, _: start_task(tx, load_project(tx, project.id), task_type()))
    project.drain_pending_work()
    records = project.load_rows(FEEDBACK)
    assert {row.id: (row.visible_hash, row.updated_at) for row in records} == expected
    linked_raters = {row.creator_unique_id for row in records if row.request_log_id == log.id}
    assert linked_raters == {"ann", "dee"}
