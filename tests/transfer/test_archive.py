"""Round trip of a project through archive export and import."""

import pytest

from models.domain.errors import UnsupportedError
from tests.support.client import STATS
from tests.support.counts import get_span_counts
from tests.transfer.support import download_export, download_json_lines, populate_project

REPORT = f"""totals {{ {STATS} }} series {{ date stats {{ feedbackCount }} }}
    groups(by: [WORKLOAD]) {{ workload {{ id key }} stats {{ {STATS} }} }}
    hotspots {{ text count }}"""
only_sqlite = pytest.mark.parametrize("backend", ["sqlite"])


def snapshot_project(project):
    lines = download_json_lines(project)
    for field_name in ("id", "name", "createdAt"):
        del lines[1][field_name]
    return lines, project.private.list_feedback(), project.private.get_report(REPORT)


@pytest.mark.parametrize("destination", ["sqlite", "postgresql"])
def test_archive_round_trip_reproduces_project(request, project, destination, importer):
    populate_project(project)
    archive = download_export(project)
    restored = request.getfixturevalue(f"{destination}_server").create_project()

    row_count = archive.count("\n") - 2
    assert importer.import_content(restored, archive) == ((row_count, 0, 0), [])
    assert restored.private.execute_query("{ report { pending } }")["report"]["pending"] == 0
    assert snapshot_project(restored) == snapshot_project(project)
    assert importer.import_content(restored, archive).counts == (0, row_count, 0)
    assert snapshot_project(restored) == snapshot_project(project)
    restored.run_cli("check")

    keys = project.keys
    for secret in (keys.private_key, keys.public_key, keys.signing_secret, "SECRET"):
        assert secret not in archive


@only_sqlite
def test_restored_records_behave_like_originals(server, project, importer):
    populate_project(project)
    restored = server.create_project()
    importer.import_content(restored, download_export(project))

    stale = restored.private.submit_vote(
        "t3", "UP", creatorUniqueId="cy", castAt="2026-01-01T00:00:00Z"
    )
    assert [warning["code"] for warning in stale["warnings"]] == ["STALE_VOTE"]
    restored.public.submit_vote("t2", "DOWN", creatorUniqueId="bob", expect_error=True)
    restored.private.submit_partial(
        "today", focusRange={"start": 11, "end": 16}, turnId="t1", creatorUniqueId="ann"
    )
    assert len(restored.private.list_feedback(filter={"turnId": "t1"})[0]["partials"]) == 5
    log = restored.private.record_request_log(output="SECRET")["requestLog"]
    assert (
        restored.private.list_feedback(filter={"turnId": "t2"})[0]["requestLog"]["id"] == log["id"]
    )


def test_span_data_import_is_idempotent_and_round_trips(server, project, span_feedback, importer):
    directory, submissions, expected = span_feedback
    content = (directory / "submissions.jsonl").read_bytes()
    for counts in [(len(submissions), 0, 0), (0, len(submissions), 0)]:
        assert importer.import_content(project, content) == (counts, [])
        assert get_span_counts(project.private) == expected
    restored = server.create_project()
    importer.import_content(restored, download_export(project))
    assert get_span_counts(restored.private) == expected
    assert download_json_lines(restored)[2:] == download_json_lines(project)[2:]


@only_sqlite
def test_reimport_preserves_later_changes(server, project, importer):
    populate_project(project)
    archive, restored = download_export(project), server.create_project()
    importer.import_content(restored, archive)
    restored.private.submit_vote("t1", "UP", creatorUniqueId="ann")
    restored.private.delete_feedback(
        restored.private.list_feedback(filter={"turnId": "t2"})[0]["id"]
    )
    restored.private.update_project(timeZone="Europe/Berlin")
    before = restored.private.wait_for_rollups() or snapshot_project(restored)

    assert importer.import_content(restored, archive).counts[0] == 0
    assert snapshot_project(restored) == before


@only_sqlite
def test_import_preserves_existing_settings_workloads_and_votes(server, project, importer):
    populate_project(project)
    target = server.create_project()
    workload = target.private.record_request_log(workloadKey="new")["requestLog"]["workload"]
    existing_id = target.private.submit_vote("t2", "DOWN", creatorUniqueId="bob")["feedback"]["id"]
    unmatched_id = target.private.submit_feedback(like=True, providerUniqueId="p1")["feedback"][
        "id"
    ]

    message, skipped = importer.import_content(target, download_export(project)).messages
    assert skipped.startswith("Skipped lines: ")
    assert f"already, which is kept: {existing_id}" in message
    assert target.private.execute_query("{ project { timeZone } }")["project"]["timeZone"] == "UTC"
    assert target.private.get_feedback(unmatched_id)["workload"]["id"] == workload["id"]
    scope = {"workloadId": workload["id"], "creatorTypes": ["HUMAN", "UNKNOWN", "AGENT"]}
    assert target.private.get_totals(**scope)["feedbackCount"] == 3
    target.run_cli("check")


@only_sqlite
def test_deleted_record_is_restored_but_withdrawn_vote_is_not(project, importer):
    api = project.private
    deleted = api.submit_vote("a", "UP")["feedback"]["id"]
    api.submit_vote("b", "UP", castAt="2026-01-01T00:00:00Z")
    archive = download_export(project)
    api.submit_vote("b", None, castAt="2026-01-02T00:00:00Z")
    api.delete_feedback(deleted)

    importer.import_content(project, archive)
    assert [record["id"] for record in api.list_feedback()] == [deleted]
    assert api.get_totals()["helpful"] == 1


@only_sqlite
def test_import_does_not_undo_token_withdrawal(project, importer):
    api = project.private
    api.submit_vote("a", "UP", creatorUniqueId="ann", castAt="2026-01-01T00:00:00Z")
    archive = download_export(project)
    project.create_rater_client("ann").submit_vote("a", None, castAt="2026-01-02T00:00:00Z")

    importer.import_content(project, archive)
    assert api.list_feedback() == []


@only_sqlite
def test_filtered_archive_includes_referenced_entities(server, project, importer):
    populate_project(project)
    lines = download_json_lines(project, turnId="t1")
    assert [line["type"] for line in lines].count("requestLog") == 1
    restored = server.create_project()
    assert importer.import_content(restored, lines).messages == []
    assert restored.private.list_feedback() == project.private.list_feedback(
        filter={"turnId": "t1"}
    )


def make_record(**fields):
    return {"type": "feedback", "id": "f", "createdAt": "2026-01-01T00:00:00Z"} | fields


def make_partial(**fields):
    return {"id": "p", "createdAt": "2026-01-01T00:00:00Z", "focusSection": "b"} | fields


def test_archive_rows_are_validated_like_api_input(project, importer):
    workload_fields = {"id": "w", "key": "k", "createdAt": "2026-01-01"}
    invalid_rows = [
        (make_record(createdAt="2999-01-01"), "years 1970 to 2099"),
        (make_record(id="\n;"), "letters and digits"),
        (make_record(sentiment="DISLIKE", reasons=["nope"]), "Unknown reason"),
        (make_record(explanation="x" * 10_001), "over the limit"),
        (make_record(partials=[make_partial(), make_partial()]), "in use"),
        (make_record(partials=[make_partial(id=f"p{n}") for n in range(501)]), "500 partials"),
        (make_record(partials=[make_partial(submittedRange={"start": 2**40, "end": 1})]), "32-bit"),
        (make_record(partials=[make_partial()], context={"surface": "EMBED"}), "includeContent"),
        (make_record(contributedFields=[{"field": "id", "raterHashes": []}]), "got 'id'"),
        (
            make_record(contributedFields=[{"field": "model", "raterHashes": ["0" * 16] * 3}]),
            "2 hashes",
        ),
        ({"type": "workload", **workload_fields, "author": "TOKEN"}, "PUBLIC or PRIVATE"),
        (make_record(partialCount=7), "no field 'partialCount'"),
        ({"type": "workload", **workload_fields, "mergedIntoId": "w"}, "no workload"),
        ({"type": "template", **workload_fields, "workloadId": "\0\ud83d"}, "no workload"),
        ({"type": "project", "id": "x", "timeZone": "Mars/Olympus"}, "Unknown time zone"),
    ]
    repairable_record = make_record(
        originalOutput="a b\0",
        sentiment="LIKE",
        reasons=["other"],
        score=-1,
        workloadId="unknown",
        requestLogId="unknown",
        partials=[make_partial(anchor="EXACT", focusRange={"start": 50, "end": 99})],
    )
    result = importer.import_content(
        project, [*(line for line, _ in invalid_rows), repairable_record]
    )

    assert result.counts == (1, 0, len(invalid_rows))
    for number, (_, expected_message) in enumerate(invalid_rows, 1):
        assert result.messages[number - 1].startswith(f"Line {number}: ")
        assert expected_message in result.messages[number - 1]
    (stored,) = project.private.list_feedback()
    assert (stored["rollup"]["score"], stored["reasons"], stored["workload"]) == (1, [], None)
    assert stored["partials"][0]["anchor"] == "RELOCATED"
    assert stored["partials"][0]["focusRange"] == {"start": 2, "end": 3}
    project.run_cli("check")


def test_duplicate_partial_id_rejects_only_its_record(project, importer):
    result = importer.import_content(
        project, [make_record(id=name, partials=[make_partial()]) for name in "fg"]
    )
    assert result == ((1, 0, 1), ["Line 2: partials.id is in use by another partial."])


@only_sqlite
def test_truncated_or_newer_archive_is_reported(project, importer):
    result = importer.import_content(
        project, [{"type": "archive", "version": 1}, make_record(sentiment="LIKE")]
    )
    assert result.counts == (1, 0, 1)
    assert "cut short" in result.messages[0]
    with pytest.raises(UnsupportedError, match="version 3"):
        importer.import_content(project, [{"type": "archive", "version": 3}, make_record(id="g")])
    assert len(project.private.list_feedback()) == 1
