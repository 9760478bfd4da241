"""Erasure and bulk deletion in the smallest task steps."""

from itertools import pairwise

import pytest

from models.domain.commands import (
    FeedbackFilter,
    RecordRequestLog,
    Scope,
    SubmitFeedback,
    SubmitPartial,
)
from models.domain.enums import Anchor, Sentiment
from models.services.erasure.raters import erase_rater
from models.services.erasure.selections import delete_feedbacks
from models.services.feedback.deletion import PARTIALS_PER_BATCH
from models.services.feedback.partials import submit_partial
from models.services.feedback.service import submit_feedback
from models.services.maintenance.runner import advance_task
from models.services.request_logs.service import record_request_log
from models.storage.table_gateway import FEEDBACK, PARTIALS, TASKS


def submit_like(project, creator, is_public=False, **fields):
    command = SubmitFeedback(sentiment=Sentiment.LIKE, creator_unique_id=creator, **fields)
    return project.send(submit_feedback, command, is_public=is_public).id


def finish_task(project, use_case, *arguments):
    """Return the task's result, and the most partials that one transaction changed or deleted."""

    def load_partials():
        return {*map(PARTIALS.values, project.load_rows(PARTIALS))}

    snapshots = [load_partials()]
    handle = project.send(use_case, *arguments)
    result = handle.result
    snapshots.append(load_partials())
    while result is None:
        result = project.send(advance_task, handle.id)
        snapshots.append(load_partials())
    return result, max(len(before - after) for before, after in pairwise(snapshots))


@pytest.fixture
def highlighted_project(stepped_project):
    record_id = submit_like(stepped_project, "ann", original_output="a b c d e f g h i j")
    for passage, creator in zip("abcdefghij", ["ann", "bob"] * 5, strict=True):
        command = SubmitPartial(
            parent_id=record_id, focus_section=passage, creator_unique_id=creator
        )
        stepped_project.send(submit_partial, command)
    return stepped_project


@pytest.mark.parametrize(
    ("creator", "record_count", "anchor"), [("ann", 1, Anchor.NOT_FOUND), ("bob", 0, Anchor.EXACT)]
)
def test_erasure_changes_partials_in_batches(highlighted_project, creator, record_count, anchor):
    result, max_changes = finish_task(highlighted_project, erase_rater, creator, None)
    assert result == {"feedback_count": record_count, "partial_count": 5, "answer_count": 0}
    assert max_changes <= PARTIALS_PER_BATCH
    assert [partial.anchor for partial in highlighted_project.load_rows(PARTIALS)] == [anchor] * 5


def test_deletion_removes_partials_in_batches_after_record_stops_matching(highlighted_project):
    selection = Scope(), FeedbackFilter(search="a")
    result, max_changes = finish_task(highlighted_project, delete_feedbacks, *selection)
    assert (result["feedback_count"], max_changes) == (1, PARTIALS_PER_BATCH)
    assert highlighted_project.load_rows(FEEDBACK) == []


@pytest.mark.parametrize("is_log_first", [True, False])
def test_erasure_finishes_open_rematch_that_holds_log_ids(stepped_project, is_log_first):
    project = stepped_project
    submit_like(project, "ann", original_output="Answer")
    for index in range(5):
        submit_like(project, f"rater-{index}", original_output="Answer")
    handle = None if is_log_first else project.send(erase_rater, "ann", None)
    project.send(record_request_log, RecordRequestLog(output="Answer", client_unique_id="ann"))
    handle = handle or project.send(erase_rater, "ann", None)
    assert any("scans" in (row.state or "") for row in project.load_rows(TASKS))

    while project.send(advance_task, handle.id) is None:
        pass
    assert [row.state for row in project.load_rows(TASKS) if row.state] == []
