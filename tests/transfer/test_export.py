"""The export formats, from the command line and as a download."""

import csv
import io
import socket
import sqlite3
from contextlib import closing

import pytest

from api.server.backend import READ_THREADS
from models.domain.commands import FeedbackFilter, Scope
from models.services.auth.authorization import authenticate_key
from models.services.exports.exporter import Exporter
from models.services.exports.records import ExportPurpose
from tests.support.processes import wait_until
from tests.support.server import Server
from tests.transfer.support import (
    FORMULA_LIKE_TEXTS,
    download_export,
    download_json_lines,
    populate_project,
)


@pytest.fixture
def backend():
    return "sqlite"


def download_csv_rows(project, **query):
    text = download_export(project, "csv", **query)
    assert text.startswith("\ufeff")
    return list(csv.DictReader(io.StringIO(text[1:], newline="")))


def test_csv_export_escapes_formulas_and_round_trips(server, project, importer):
    for number, text in enumerate(FORMULA_LIKE_TEXTS):
        project.private.submit_vote(
            f"t{number}", "DOWN", note=text, context={"brand": text.strip()}
        )
    project.private.wait_for_rollups()
    rows = download_csv_rows(project)
    assert [row["explanation"] for row in rows[:4]] == ["'=1+1", "''=1+1", "' -2", "'@sum"]
    assert rows[0]["brand"] == "'=1+1"
    assert ",-1.0," in download_export(project, "csv")

    restored = server.create_project()
    assert importer.import_content(restored, download_export(project, "csv")) == (
        (len(FORMULA_LIKE_TEXTS), 0, 0),
        [],
    )
    assert [
        record["explanation"] for record in restored.private.list_feedback()
    ] == FORMULA_LIKE_TEXTS[::-1]


def test_csv_export_reimports_to_same_rows(server, project, importer):
    populate_project(project)
    rows, restored = download_csv_rows(project), server.create_project()
    assert {row["score"] for row in rows} >= {"", "0.0", "-1.0"}
    assert importer.import_content(restored, download_export(project, "csv")).counts == (
        len(rows),
        0,
        0,
    )
    assert importer.import_content(project, download_export(project, "csv")).counts == (
        0,
        len(rows),
        0,
    )

    def drop_derived_columns(row):
        derived = ("id", "score", "updatedAt", "partials")
        return {name: cell for name, cell in row.items() if not name.startswith(derived)}

    assert list(map(drop_derived_columns, download_csv_rows(restored))) == list(
        map(drop_derived_columns, rows)
    )


def test_csv_import_accepts_reason_labels_case_insensitively(project, importer):
    rows = "turnId,rating,reasons\na,down,Unclear; wrong or made up\nb,down,Rude\n"
    result = importer.import_content(project, rows)
    assert result.messages[0].startswith("Line 3: Unknown reason 'Rude'.")
    assert [row["reasons"] for row in download_csv_rows(project)] == ["unclear, incorrect"]


def test_training_exports_omit_and_report_unsuitable_records(project):
    api = project.private
    api.submit_feedback(like=False, question="Hi?", originalOutput="Helo", revisedOutput="Hello")
    api.submit_feedback(like=True, question="Two?", originalOutput="2", revisedOutput="2")
    api.submit_feedback(like=True, originalOutput="No question", revisedOutput="None")
    api.submit_feedback(sentiment="NEUTRAL", question="Q", originalOutput="A")

    assert download_json_lines(project, "dpo") == [
        {"prompt": "Hi?", "chosen": "Hello", "rejected": "Helo"}
    ]
    assert download_json_lines(project, "kto") == [
        {"prompt": "Hi?", "completion": "Helo", "label": False},
        {"prompt": "Two?", "completion": "2", "label": True},
    ]
    for format, omission_message in [
        ("dpo", "2 without a correction"),
        ("kto", "1 without a thumb"),
    ]:
        result = project.run_cli("export", "--format", format)
        assert result.stdout == download_export(project, format)
        assert "1 for lack of text" in result.stderr
        assert omission_message in result.stderr


def test_export_scope_and_filter_match_listing(project, tmp_path):
    populate_project(project)
    for scope, feedback_filter in [
        ({"from": "2026-06-27", "to": "2026-06-27"}, {}),
        ({"surface": "EMBED"}, {}),
        ({}, {"sentiments": ["LIKE", "NEUTRAL"], "hasPartials": False}),
        ({"locale": "en-US"}, {"reason": "other", "search": "1+1"}),
    ]:
        listed = [record["id"] for record in project.private.list_feedback(scope, feedback_filter)]
        assert listed
        assert [
            row["id"] for row in download_csv_rows(project, **scope, **feedback_filter)
        ] == listed[::-1]

    target = tmp_path / "out.csv"
    options = ["--sentiment", "like", "--sentiment", "neutral", "--from", "2026-07-01"]
    project.run_cli("export", "-o", target, *options)
    expected = download_export(
        project, "csv", sentiments=["LIKE", "NEUTRAL"], **{"from": "2026-07-01"}
    )
    assert target.read_bytes().decode() == expected
    assert (
        project.run_cli("export", "-o", target, "--workload-id", "x", check=False).returncode == 1
    )
    assert [path.read_bytes().decode() for path in tmp_path.iterdir()] == [expected]


def test_export_does_not_overwrite_database_file(server, project):
    result = project.run_cli("export", "-o", server.directory / "thumbnote.db", check=False)
    assert (result.returncode, "is the database itself" in result.stderr) == (1, True)
    project.run_cli("check")


@pytest.mark.parametrize(
    ("key_type", "query", "status", "expected_message"),
    [
        (None, "", 401, "Send a key"),
        ("public", "", 403, "API key"),
        ("private", "format=xml", 400, "jsonl, csv, dpo, kto"),
        ("private", "sentiment=LIKE", 400, "Unknown parameter 'sentiment'"),
        ("private", "sentiments=GOOD", 400, "sentiments"),
        ("private", "model=a&model=b", 400, "only once"),
        ("private", "from=2026-02-02&to=2026-01-01", 400, "inverted"),
        ("private", "workloadId=x", 404, "Workload not found"),
    ],
)
def test_invalid_export_request_is_rejected_before_streaming(
    project, key_type, query, status, expected_message
):
    headers = getattr(project, key_type).headers if key_type else {}
    response = project.server.http.get(f"/export?{query}", headers=headers)
    assert response.status_code == status
    assert expected_message in response.json()["error"]


def test_cast_at_before_year_one_is_exportable(project):
    project.public.submit_vote(castAt="0001-01-01T00:00:00+05:00")
    assert download_json_lines(project)[-2]["castAt"].startswith("0001-01-01")


@pytest.mark.parametrize("backend", ["sqlite", "postgresql"])
def test_export_pages_are_bounded_and_complete(server, project):
    timestamp = "2026-01-01T00:00:00Z"
    small = [{"feedback": {"like": True, "createdAt": timestamp}}] * 600
    large = [
        {"feedback": {"originalOutput": str(n) * 900_000, "createdAt": timestamp}} for n in range(7)
    ]
    ids = [result["id"] for result in project.private.submit_batch(small + large)]
    export, pages = Exporter(Scope(), FeedbackFilter(), ExportPurpose.ARCHIVE), []
    with server.open_database() as database:
        while not export.is_finished:
            with database.read() as tx:
                pages.append(
                    export.read_next_page(
                        tx, authenticate_key(tx, project.keys.private_key)
                    ).records
                )
    assert [record.feedback.id for page in pages for record in page] == sorted(ids)
    assert max(sum(bool(r.text.original_output) for r in page) for page in pages) == 3


def test_stalled_downloads_hold_no_thread_or_transaction(tmp_path):
    with Server(tmp_path) as server:
        api = server.create_project().private
        for _ in range(2):
            api.submit_batch(
                [{"feedback": {"originalOutput": str(n) * 900_000}} for n in range(10)]
            )
        request = f"GET /export HTTP/1.1\r\nHost: x\r\nX-API-Key: {api.credential}\r\n\r\n"
        stalled = [
            socket.create_connection(("127.0.0.1", server.port)) for _ in range(READ_THREADS + 1)
        ]
        try:
            for client in stalled:
                client.sendall(request.encode())
                assert client.recv(12) == b"HTTP/1.1 200"
            api.submit_vote()
            assert api.get_totals()["feedbackCount"] == 21
            with closing(sqlite3.connect(tmp_path / "thumbnote.db")) as connection:
                checkpoint = "PRAGMA wal_checkpoint(TRUNCATE)"  # Any open snapshot blocks it.
                wait_until(
                    lambda: connection.execute(checkpoint).fetchone()[0] == 0, "a checkpoint"
                )
        finally:
            for client in stalled:
                client.close()
        assert api.get_totals()["feedbackCount"] == 21
    assert "Traceback" not in server.output
