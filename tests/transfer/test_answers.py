"""Recorded answers in imports, the archive and the other export formats."""

import csv
import io

import pytest

from models.domain.commands import FeedbackFilter, Scope
from models.formats.writers import WRITERS, ExportFormat
from models.services.auth.authorization import build_admin_principal
from models.services.exports import exporter
from models.services.projects.provisioning import find_project
from tests.support.metadata import build_entries
from tests.transfer.answer_data import SOURCE, populate_answers, record_answer
from tests.transfer.support import download_export, download_json_lines


def get_answer_text(api, turn):
    query = "query($turn: String!) { answer(turnId: $turn) { text } }"
    answer = api.execute_query(query, turn=turn)["answer"]
    return answer and answer["text"]


def list_answer_turns(project, **query):
    lines = download_json_lines(project, **query)
    return sorted(line["turnId"] for line in lines if line["type"] == "answer")


def test_answer_submission_is_imported_once(project, importer):
    answer = {"turnId": "t", "content": {"answer": SOURCE}, "context": {"metadata": {"a": "b"}}}
    lines = [{"answer": answer}, {"answer": {"content": {"answer": "No turn"}}}]
    assert importer.import_content(project, lines, dry_run=True).counts == (1, 0, 1)
    assert get_answer_text(project.private, "t") is None
    assert importer.import_content(project, lines).counts == (1, 0, 1)
    assert importer.import_content(project, lines).counts == (0, 1, 1)
    assert get_answer_text(project.private, "t") == SOURCE


def test_dry_run_of_archive_predicts_import(server, project, importer):
    populate_answers(project)
    archive, target = download_export(project), server.create_project()
    record_answer(target.private, "unrated", "Kept")
    predicted = importer.import_content(target, archive, dry_run=True)
    assert list_answer_turns(target) == ["unrated"]
    assert importer.import_content(target, archive) == predicted
    assert predicted.counts[2] == 1
    assert "has a recorded answer already" in predicted.messages[0]
    assert get_answer_text(target.private, "unrated") == "Kept"
    assert importer.import_content(target, archive).counts[0] == 0


def test_archive_is_skipped_by_its_own_project(project, importer):
    populate_answers(project)
    archive = download_export(project)
    assert importer.import_content(project, archive).counts[::2] == (0, 0)
    assert download_export(project) == archive


@pytest.mark.parametrize(
    ("changes", "expected_field"),
    [({"version": 0}, "version"), ({"workloadId": "unknown"}, "workloadId"), ({"id": "="}, "id")],
)
def test_invalid_archived_answer_is_rejected(project, importer, changes, expected_field):
    line = {"type": "answer", "id": "a", "turnId": "t", "createdAt": "2026-06-28"} | changes
    result = importer.import_content(project, [line])
    assert result.counts == (0, 0, 1)
    assert expected_field in result.messages[0]


def test_answers_are_paginated_by_text_size(project, monkeypatch):
    populate_answers(project)
    monkeypatch.setattr(exporter, "PAGE_CHARACTERS", 10)
    writer, chunks = WRITERS[ExportFormat.JSONL](Scope(), FeedbackFilter()), []
    with project.server.open_database() as database:
        while not writer.is_finished:
            with database.read() as tx:
                principal = build_admin_principal(find_project(tx, project.keys.id))
                chunks.append(writer.read_next_chunk(tx, principal).decode())
    assert "".join(chunks) == download_export(project)
    assert max(chunk.count('"lookups":{"turn"') for chunk in chunks) == 1


def read_csv_rows(project, **query):
    return [*csv.DictReader(io.StringIO(download_export(project, "csv", **query)))]


def test_flat_formats_have_inherited_texts(project, api):
    record_answer(api, "t", context={"metadata": build_entries(plan="pro")})
    api.submit_feedback(turnId="t", like=False, revisedOutput="Ten days.")
    (row,) = read_csv_rows(project)
    assert (row["question"], row["originalOutput"]) == ("How long?", SOURCE)
    assert row["metadata"] == '{"plan":"pro"}'
    assert download_json_lines(project, "dpo") == [
        {"prompt": "How long?", "chosen": "Ten days.", "rejected": SOURCE}
    ]
    assert download_json_lines(project, "kto") == [
        {"prompt": "How long?", "completion": SOURCE, "label": False}
    ]


@pytest.mark.parametrize(
    ("query", "expected_turns"),
    [
        ({"sentiments": "DISLIKE"}, ["rated", "regenerated"]),
        ({"model": "large"}, ["rated", "unrated"]),
        ({"turnId": "logged"}, ["logged"]),
        ({"metadata": "plan=pro"}, ["rated", "unrated"]),
        ({"model": "large", "missing": "CREATOR_TYPE"}, ["rated"]),
    ],
)
def test_filtered_archive_restores_inherited_values(
    server, project, importer, query, expected_turns
):
    populate_answers(project)
    assert list_answer_turns(project, **query) == expected_turns
    restored = server.create_project()
    assert importer.import_content(restored, download_export(project, **query)).messages == []
    records = restored.private.list_feedback()
    assert records
    assert records == [project.private.get_feedback(record["id"]) for record in records]


def test_record_on_unrecorded_text_is_restored_without_its_sibling(server, project, importer):
    populate_answers(project)
    project.private.submit_vote("unrecorded", "DOWN", creatorUniqueId="hal")
    restored = server.create_project()
    importer.import_content(restored, download_export(project, sentiments="DISLIKE"))
    records = restored.private.list_feedback(filter={"turnId": "unrecorded"})
    assert [record["originalOutput"] for record in records] == ["Yes.", "No."]


@pytest.mark.parametrize("order", ["archive", "ascending", "descending"])
def test_two_records_of_one_rater_on_one_turn_round_trip(server, project, importer, order):
    for day, rating, text in [(1, "DOWN", "It is free."), (2, "UP", "You pay five euros.")]:
        content = {"question": "Price?", "answer": text}
        created_at = f"2026-06-0{day}"
        project.private.submit_vote(
            "t", rating, creatorUniqueId="ann", content=content, createdAt=created_at
        )
    header, *rows = download_export(project, "csv").splitlines(keepends=True)
    exported = {
        "archive": download_export(project),
        "ascending": "".join([header, *rows]),
        "descending": "".join([header, *reversed(rows)]),
    }
    restored = server.create_project()
    importer.import_content(restored, exported[order])
    assert [
        (line["completion"], line["label"]) for line in download_json_lines(restored, "kto")
    ] == [
        ("It is free.", False),
        ("You pay five euros.", True),
    ]


def test_export_by_rater_has_own_answers_and_no_other_persons(project, api):
    record_answer(api, "own", creatorUniqueId="ann")
    record_answer(api, "unowned")
    context = {"conversationId": "SECRET"}
    record_answer(api, "foreign", "SECRET", "SECRET", creatorUniqueId="bob", context=context)
    for turn in ("unowned", "foreign"):
        api.submit_vote(turn, creatorUniqueId="ann")
    assert list_answer_turns(project, creatorUniqueId="ann") == ["own", "unowned"]
    for export_format in ("jsonl", "csv"):
        assert "SECRET" not in download_export(project, export_format, creatorUniqueId="ann")
    rows = read_csv_rows(project, creatorUniqueId="ann")
    assert [row["originalOutput"] for row in rows] == [SOURCE, ""]
    assert len(download_json_lines(project, "kto", creatorUniqueId="ann")) == 2
