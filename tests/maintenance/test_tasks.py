"""The life cycle of stored tasks, and the size of steps."""

from contextlib import closing

from models.domain import commands
from models.domain.enums import Anchor, Rating, Sentiment
from models.domain.errors import InputError
from models.services.feedback.deletion import delete_feedback
from models.services.feedback.partials import submit_partial
from models.services.feedback.service import submit_feedback
from models.services.ingestion import batches
from models.services.maintenance.runner import advance_task
from models.services.reports.service import Report
from models.services.rollups.processor import process_rollup_batch
from models.storage.database import Database
from models.storage.table_gateway import FEEDBACK, PARTIALS, PENDING_ROLLUPS
from tests.support.processes import wait_until
from workers.runtime import Runtime


def submit_partials(project, count, turn_id="turn", is_public=False):
    """Return the id of the partials' parent."""
    for number in range(count):
        command = commands.SubmitPartial(
            turn_id=turn_id, focus_section=f"<{number}>", sentiment=Sentiment.LIKE
        )
        result = project.send(submit_partial, command, is_public=is_public)
    return result.feedback.id


def test_open_task_is_pending_and_a_new_worker_finishes_it(stepped_project):
    project = stepped_project
    submit_partials(project, 3)
    answer = commands.SubmitFeedback(turn_id="turn", original_output="<0> <1> <2>")
    project.send(submit_feedback, answer)
    project.drain_rollup_queue()
    assert project.read(lambda tx, principal: Report(tx, principal, None).pending) == 1
    with (
        closing(Database(project.url)) as database,
        closing(Runtime(database, None, run_jobs=True)),
    ):
        wait_until(lambda: project.count_open_tasks() == 0, "the task")
    anchors = {(row.anchor, row.start_offset) for row in project.load_rows(PARTIALS)}
    assert anchors == {(Anchor.EXACT, offset) for offset in (0, 4, 8)}


def test_request_finishes_its_task_without_a_worker(stepped_project):
    handle = stepped_project.send(delete_feedback, submit_partials(stepped_project, 4))
    assert (handle.result, len(stepped_project.load_rows(PARTIALS))) == (None, 3)
    results = [stepped_project.send(advance_task, handle.id) for _ in range(4)]
    assert results == [None, None, {}, {}]
    assert stepped_project.load_rows(FEEDBACK) == []


def test_public_key_deletion_stops_at_a_stronger_authors_write(stepped_project):
    project = stepped_project
    project.send(delete_feedback, submit_partials(project, 4, is_public=True), is_public=True)
    project.send(submit_feedback, commands.SubmitFeedback(turn_id="turn", explanation="Keep."))
    project.drain_pending_work()
    assert [record.explanation for record in project.load_rows(FEEDBACK)] == ["Keep."]


def test_rollup_batch_is_limited_by_partials(stepped_project):
    project = stepped_project
    for turn_id in "abc":
        submit_partials(project, 5, turn_id)
    assert project.write(lambda tx, _: process_rollup_batch(tx, project.id))
    assert len(project.load_rows(PENDING_ROLLUPS)) == 2


def test_batch_step_stops_at_its_budget(stepped_project, monkeypatch):
    monkeypatch.setattr(batches, "STEP_SECONDS", 0)
    items = [commands.SubmitVote(turn_id=turn_id, rating=Rating.UP) for turn_id in ("a", " ", "c")]
    (first,), (rejected,), (last,) = (
        stepped_project.send(batches.submit_batch_step, items, index) for index in range(3)
    )
    assert isinstance(rejected, InputError)
    assert (first.feedback.turn_id, last.feedback.turn_id) == ("a", "c")
