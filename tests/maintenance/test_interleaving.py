"""Tasks that run in steps, between other writes, give the results of synchronous execution."""

import random
from collections import Counter

import pytest

from models.domain import commands
from models.domain.enums import Rating, Sentiment
from models.domain.errors import InputError
from models.domain.text.anchoring import SubmittedRange
from models.services.feedback.partials import submit_partial
from models.services.feedback.service import submit_feedback
from models.services.feedback.votes import submit_vote
from models.services.integrity.consistency import check_consistency
from models.services.projects.settings import update_project
from models.services.reports.service import Report
from models.services.request_logs.service import record_request_log
from models.services.request_logs.templates import upsert_template
from models.services.request_logs.workload_merge import merge_workload
from models.services.rollups.processor import process_rollup_batch
from models.services.search.listing import Listing
from models.services.tasks import task
from models.services.workloads.repository import list_workloads
from models.storage.table_gateway import FEEDBACK, PARTIALS, WORKLOADS

PASSAGES = ["One.", " One.", "one.", "Two.", "Three.", "Café", "Absent"]
ANSWERS = ["One. Two. Cafe\u0301 Two.", "Three. one. One."]


def generate_partial_writes(generator):
    for index in range(90):
        fields = {"turn_id": f"turn-{index // 30}", "creator_unique_id": "ann"}
        if index % 30 > 12 and generator.random() < 0.4:
            fields["original_output"] = generator.choice(ANSWERS)
        if "original_output" in fields and generator.random() < 0.3:
            command = commands.SubmitFeedback(sentiment=Sentiment.LIKE, **fields)
            yield submit_feedback, [command], index % 30 < 20
            continue
        command = commands.SubmitPartial(
            focus_section=generator.choice(PASSAGES),
            focus_range=generator.choice([None, SubmittedRange(0, 4, None)]),
            sentiment=generator.choice([*Sentiment]),
            **fields,
        )
        yield submit_partial, [command], index % 30 < 24


def merge_by_key(tx, principal, source_key, target_key):
    ids = {workload.key: workload.id for workload in list_workloads(tx, principal)}
    return merge_workload(tx, principal, ids.get(source_key, "-"), ids.get(target_key, "-"))


def generate_log_writes(generator):
    for index in range(70):
        keys = {
            "provider_unique_id": generator.choice([None, None, "p1", "p2"]),
            "client_unique_id": generator.choice([None, None, None, "c1"]),
        }
        output, workload_key = generator.choice(ANSWERS), generator.choice("abc")
        is_public = generator.random() < (0.9 if index < 40 else 0.3)
        operation = generator.random()
        if index < 20 or operation < 0.2:
            command = commands.SubmitFeedback(
                turn_id=f"turn-{index}", sentiment=Sentiment.LIKE, original_output=output, **keys
            )
            yield submit_feedback, [command], index % 3 == 0
        elif index < 45 or operation < 0.6:
            command = commands.RecordRequestLog(output=output, workload_key=workload_key, **keys)
            yield record_request_log, [command], is_public
        elif operation < 0.9:
            template_key = f"{generator.choice('abc')}/default"
            yield upsert_template, [template_key, None, None, workload_key], False
        else:
            yield merge_by_key, generator.sample("abc", 2), False


def describe_project(project):
    project.drain_pending_work()
    findings = project.read(check_consistency)
    assert (findings.differences, findings.pending) == ({}, 0)
    workloads = {workload.id: workload for workload in project.load_rows(WORKLOADS)}
    keys = {id: workloads[row.merged_into_id or id].key for id, row in workloads.items()}
    records = {record.id: record for record in project.load_rows(FEEDBACK)}
    return Counter(
        (row.turn_id, keys.get(row.workload_id), row.request_log_id is None, row.score)
        for row in records.values()
    ) + Counter(
        (
            *(records[row.feedback_id].turn_id, row.focus_section, row.sentiment, row.author),
            *(row.anchor, row.start_offset, row.end_utf16, row.span_hash, row.passage_hash),
        )
        for row in project.load_rows(PARTIALS)
    )


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("generate_writes", [generate_partial_writes, generate_log_writes])
def test_stepped_tasks_match_synchronous_execution(
    create_project, use_smallest_steps, monkeypatch, generate_writes, seed
):
    generator = random.Random(seed)
    writes = [*generate_writes(generator)]
    synchronous, stepped = create_project(), create_project()
    monkeypatch.setattr(task, "STEP_BUDGET_SECONDS", 3600)
    expected_rejections = []
    for use_case, arguments, is_public in writes:
        result = synchronous.send(use_case, *arguments, is_public=is_public)
        expected_rejections.append(isinstance(result, InputError))
        assert synchronous.count_open_tasks() == 0
    expected = describe_project(synchronous)

    use_smallest_steps()
    rejections, interleaved_count = [], 0
    for use_case, arguments, is_public in writes:
        interleaved_count += stepped.count_open_tasks() > 0
        result = stepped.send(use_case, *arguments, is_public=is_public)
        rejections.append(isinstance(result, InputError))
        if generator.random() < 0.5:
            stepped.run_step()
    assert interleaved_count > 10
    assert stepped.retries["computation"] > 0
    assert rejections == expected_rejections
    assert describe_project(stepped) == expected


def test_rebuild_never_counts_a_record_twice(stepped_project):
    project, generator = stepped_project, random.Random(0)

    def cast_vote(turn_number, rating):
        project.send(submit_vote, commands.SubmitVote(turn_id=str(turn_number), rating=rating))

    def assert_counts(tx, principal):
        record_count = len(FEEDBACK.find_all(tx, project_id=project.id))
        report = Report(tx, principal, None)
        assert Listing(tx, principal, None, commands.FeedbackFilter()).total_count == record_count
        assert check_consistency(tx, principal).differences == {}
        assert report.totals.feedback_count <= 12
        return report.pending, report.totals.feedback_count == record_count

    for turn_number in range(12):
        cast_vote(turn_number, Rating.UP)
    project.drain_pending_work()
    for zone in ("Pacific/Kiritimati", "Pacific/Pago_Pago"):  # The second restarts the task.
        project.send(update_project, commands.UpdateProject(time_zone=zone))
        project.run_step()
    step_count = 0
    while project.count_open_tasks():
        assert project.read(assert_counts)[0] > 0
        cast_vote(generator.randrange(12), generator.choice([*Rating, None]))
        project.write(lambda tx, _: process_rollup_batch(tx, project.id))
        step_count += 1
    project.drain_pending_work()
    assert step_count > 5
    assert project.read(assert_counts) == (0, True)
