"""conversationId, traceId, metadata and link settings in exported and imported files."""

import csv
import io

import pytest

from api.cli.scope_options import apply_scope_overrides, parse_scope_override
from models.domain.commands import Scope
from models.domain.metadata import MetadataEntry
from tests.support.metadata import build_entries, list_metadata
from tests.transfer.support import FORMULA_LIKE_TEXTS, download_export

CONTEXT_SELECTION = "context { conversationId traceId metadata { key value } }"
METADATA = {f'-"{index};@': text for index, text in enumerate(FORMULA_LIKE_TEXTS)}


@pytest.mark.parametrize("format", ["csv", "jsonl"])
def test_context_round_trips(server, project, importer, format):
    context = {"conversationId": "=1+1", "traceId": "@t", "metadata": build_entries(**METADATA)}
    project.private.submit_vote(context=context)
    restored = server.create_project()
    assert importer.import_content(restored, download_export(project, format)).counts == (
        (1, 0, 0) if format == "csv" else (2, 0, 0)
    )
    assert list_metadata(restored.private) == [METADATA]
    assert restored.private.list_feedback(selection=CONTEXT_SELECTION) == (
        project.private.list_feedback(selection=CONTEXT_SELECTION)
    )


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_no_csv_cell_starts_with_formula(project, delimiter):
    context = {"conversationId": "=1+1", "metadata": build_entries(**METADATA, last="a,=1+1")}
    project.private.submit_vote(context=context)
    rows = csv.reader(io.StringIO(download_export(project, "csv")), delimiter=delimiter)
    assert not [cell for row in rows for cell in row if cell.startswith(("=", "+", "-", "@"))]


def test_json_lines_take_object_or_entries(project, importer):
    lines = [
        {"vote": {"turnId": str(index), "rating": "UP", "context": {"metadata": metadata}}}
        for index, metadata in enumerate([{"seats": 3}, build_entries(seats="3"), {"seats": []}])
    ]
    result = importer.import_content(project, lines)
    assert result.counts == (2, 0, 1)
    assert "context.metadata" in result.messages[0]
    assert list_metadata(project.private) == [{"seats": "3"}] * 2


@pytest.mark.parametrize("cell", ["plan", '"[1]"', '"{""a"": 1, ""a"": 2}"'])
def test_invalid_metadata_cell_rejects_its_row(project, importer, cell):
    result = importer.import_content(project, f"rating,metadata\nup,{cell}\nup,{{}}\n")
    assert result.counts == (1, 0, 1)
    assert "metadata" in result.messages[0]


def test_archive_restores_link_settings(server, project, importer):
    settings = {
        "traceUrlTemplate": "https://a.test/{traceId}",
        "subjectUrlLabel": "Ticket",
        "replayUrlLabel": "Replay",
        "traceUrlLabel": "Trace",
    }
    restored = server.create_project()
    importer.import_content(restored, download_export(project))
    project.private.update_project(**settings)
    importer.import_content(restored, download_export(project))
    query = f"{{ project {{ {' '.join(settings)} }} }}"
    assert restored.private.execute_query(query)["project"] == settings


def test_export_and_command_line_select_by_metadata(project, api):
    for turn, plan, arm in [("a", "pro", "x=1"), ("b", "pro", "y"), ("c", "free", "x=1")]:
        api.submit_vote(turn, context={"metadata": build_entries(plan=plan, arm=arm)})
    exported = download_export(project, "csv", metadata=["plan=pro", "arm=x=1"])
    assert [row["turnId"] for row in csv.DictReader(io.StringIO(exported))] == ["a"]
    options = ("--format", "csv", "--metadata", "plan=pro", "--metadata", "arm=x=1")
    assert project.run_cli("export", *options).stdout.splitlines() == exported.splitlines()
    response = project.server.http.get("/export?metadata=plan", headers=api.headers)
    assert response.status_code == 400


def test_scope_override_replaces_or_removes_one_metadata_key():
    scope = Scope(metadata=[MetadataEntry("plan", "pro"), MetadataEntry("arm", "a")])
    overrides = map(parse_scope_override, ["metadata=arm=b", "metadata=plan=", "metadata=x=1"])
    expected_entries = [MetadataEntry("arm", "b"), MetadataEntry("x", "1")]
    assert apply_scope_overrides(scope, overrides).metadata == expected_entries
