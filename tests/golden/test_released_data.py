"""Databases, archives, credentials and import keys of each release work with the current code.

All tests are in one module so that they share its servers.
"""

import re

import pytest
from sqlalchemy import select

from models.domain.text.markdown_hashing import hash_visible_text
from models.storage.table_gateway import FEEDBACK
from tests.golden import IMPORT_FILES, PROJECT_NAMES, reading, sample_data
from tests.golden.sample_data import submit_feedback, submit_partial, submit_vote
from tests.support.client import get_warning_codes
from tests.support.search_index import wait_for_search_index


def mask_rollup_times(value, is_pending=False):
    """Replace `scoreUpdatedAt` by whether it is set, in records whose rollup was left pending.

    The worker sets that timestamp when it processes the rollup, so it differs in every run.
    """
    if isinstance(value, list):
        return [mask_rollup_times(item) for item in value]
    if not isinstance(value, dict):
        return value
    is_pending = is_pending or value.get("turnId") in sample_data.PENDING_TURN_IDS
    return {
        key: bool(item)
        if is_pending and key == "scoreUpdatedAt"
        else mask_rollup_times(item, is_pending)
        for key, item in value.items()
    }


def drop_added_keys(actual, expected):
    """Return `actual` without the object keys, at any depth, that `expected` lacks."""
    if isinstance(actual, dict) and isinstance(expected, dict):
        return {
            key: drop_added_keys(actual[key], expected[key]) for key in expected.keys() & actual
        }
    if isinstance(actual, list) and isinstance(expected, list) and len(actual) == len(expected):
        return list(map(drop_added_keys, actual, expected, strict=True))
    return actual


def narrow_rate_intervals(actual, expected, key=None):
    """Return `actual` with each helpfulRate interval cut to that of `expected`.

    Release 0.1.0 took all votes as independent, so repeated raters may now widen an interval.
    """
    if key == "helpfulRate" and actual and expected and "low" in actual:
        low, high = max(actual["low"], expected["low"]), min(actual["high"], expected["high"])
        return actual | {"low": low, "high": high}
    if isinstance(actual, dict) and isinstance(expected, dict):
        return {
            key: narrow_rate_intervals(value, expected.get(key), key)
            for key, value in actual.items()
        }
    if isinstance(actual, list) and isinstance(expected, list) and len(actual) == len(expected):
        return list(map(narrow_rate_intervals, actual, expected, strict=True))
    return actual


def assert_archive_preserved(actual_lines, expected_lines):
    """Assert that no value is lost or changed. New keys, line types and versions are allowed."""
    assert actual_lines[0]["version"] >= expected_lines[0]["version"]
    expected_types = {line["type"] for line in expected_lines}
    actual_lines = [line for line in actual_lines if line["type"] in expected_types]
    for actual, expected in zip(actual_lines[1:], expected_lines[1:], strict=True):
        assert drop_added_keys(actual, expected) == expected


def find_record(client, turn_id):
    (record,) = client.list_feedback(filter={"turnId": turn_id})
    return record


def assert_consistent(installation, project_name):
    installation.clients[project_name].wait_for_rollups()
    assert "No differences" in installation.run_cli("check", "--project", project_name).stdout


@pytest.mark.parametrize("project_name", PROJECT_NAMES)
def test_queries_return_the_recorded_responses(installation, project_name):
    for operation, expected in installation.expected_responses[project_name].items():
        actual = narrow_rate_intervals(
            installation.initial_responses[project_name][operation], expected
        )
        assert mask_rollup_times(actual) == mask_rollup_times(expected), operation


@pytest.mark.parametrize("project_name", PROJECT_NAMES)
def test_export_preserves_the_recorded_archive(installation, project_name):
    expected_archive = (installation.fixture_directory / f"{project_name}.jsonl").read_bytes()
    assert_archive_preserved(
        mask_rollup_times(reading.parse_archive(installation.initial_archives[project_name])),
        mask_rollup_times(reading.parse_archive(expected_archive)),
    )


@pytest.mark.parametrize("project_name", PROJECT_NAMES)
def test_check_finds_no_differences(installation, project_name):
    assert_consistent(installation, project_name)


def test_search_finds_upgraded_questions_before_and_after_indexing(installation, client):
    def list_matching_ids():
        return [record["id"] for record in client.list_feedback(filter={"search": "UN VELO"})]

    records = client.list_feedback()
    expected_ids = [record["id"] for record in records if "un vélo" in (record["question"] or "")]
    assert list_matching_ids() == expected_ids != []
    wait_for_search_index(installation.server, "live")
    assert list_matching_ids() == expected_ids


def test_upgraded_records_get_visible_hashes(installation, client):
    client.wait_for_rollups()
    expected = {
        record["id"]: hash_visible_text(record["originalOutput"])
        for record in client.list_feedback(selection="id originalOutput")
        if record["originalOutput"]
    }
    with installation.server.open_database() as database, database.read() as tx:
        rows = tx.query(select(FEEDBACK.c.id, FEEDBACK.c.visible_hash))
    assert {key: value for key, value in rows if key in expected} == expected != {}


def test_public_key_and_tokens_read_the_recorded_responses(installation):
    responses = reading.query_with_credentials(
        installation.server.create_client,
        installation.release_directory,
        installation.credentials["live"],
    )
    assert responses == installation.expected_responses["credentials"]


@pytest.mark.parametrize("credential_name", ["publicKey", "raterToken", "turnToken"])
def test_public_key_and_tokens_cannot_read_reports(installation, credential_name):
    client = installation.server.create_client(installation.credentials["live"][credential_name])
    assert client.get_error("{ report { pending } }")[0] == "FORBIDDEN"


def test_turn_token_claims_apply_to_a_new_vote(installation, client):
    credentials = installation.credentials["live"]
    turn_id = credentials["unusedTurnTokenTurnId"]
    token_client = installation.server.create_client(credentials["unusedTurnToken"])
    submit_vote(token_client, {"turnId": turn_id, "rating": "UP", "content": {"answer": "Oui."}})
    record = find_record(client, turn_id)
    assert record["creatorUniqueId"] == "inès"
    assert drop_added_keys(record["context"], sample_data.CONTEXT) == sample_data.EMBED_CONTEXT
    assert record["originalOutput"] == "Oui."  # Stored only under the includeContent claim.


@pytest.mark.parametrize("file_name", IMPORT_FILES)
def test_reimport_adds_nothing(installation, file_name):
    client = installation.clients["imported"]
    archive_before = reading.export_archive(client)
    path = installation.release_directory / "imports" / file_name
    result = installation.run_cli("import", path, "--project", "imported")
    assert re.search(r"\b0 imported", result.stdout), result.stdout
    assert result.stderr == ""  # A row with an id and a changed hash is skipped with a warning.
    assert reading.export_archive(client) == archive_before


@pytest.mark.parametrize(
    ("credential_name", "vote"),
    [
        ("privateKey", {"turnId": "turn-pending", "creatorUniqueId": "noé", "rating": "UP"}),
        ("publicKey", sample_data.DEVICE_VOTE | {"rating": "DOWN"}),
    ],
    ids=["creator", "device"],
)
def test_new_vote_updates_the_stored_record(installation, client, credential_name, vote):
    stored = find_record(client, vote["turnId"])
    credential = installation.credentials["live"][credential_name]
    submit_vote(installation.server.create_client(credential), vote)
    updated = find_record(client, vote["turnId"])
    assert updated["id"] == stored["id"]
    assert updated["sentiment"] != stored["sentiment"]


def test_new_partial_finds_its_parent_by_output_and_question_hash(client):
    stored = find_record(client, "turn-correction")
    feedback = {"clientUniqueId": "chat-1", "originalOutput": " Closed.\n"}
    payload = client.submit_partial("Closed", sentiment="LIKE", **feedback)
    assert payload["feedback"]["id"] == stored["id"]
    # The partial has just updated the record, so feedback can now find it by its texts.
    payload = submit_feedback(
        client, feedback | {"question": "Open on Sunday?", "sentiment": "NEUTRAL"}
    )
    assert payload["feedback"]["id"] == stored["id"]


@pytest.mark.parametrize("partial", sample_data.PARTIALS, ids=lambda each: each["focusSection"])
def test_repeated_partial_updates_the_stored_partial(client, partial):
    stored = find_record(client, partial["turnId"])["partials"]
    stored_ids = {each["focusSection"]: each["id"] for each in stored}
    assert submit_partial(client, partial)["partial"]["id"] == stored_ids[partial["focusSection"]]


def test_new_request_log_matches_a_stored_output_hash(installation, client):
    turn_id = installation.credentials["live"]["turnTokenTurnId"]
    assert find_record(client, turn_id)["requestLog"] is None
    request_log = client.record_request_log(output=sample_data.UNLOGGED_OUTPUT)["requestLog"]
    assert find_record(client, turn_id)["requestLog"]["id"] == request_log["id"]


def test_new_feedback_matches_a_stored_request_log(client):
    payload = client.submit_feedback(sentiment="LIKE", originalOutput=sample_data.LOGGED_OUTPUT)
    assert payload["feedback"]["requestLog"]["templateKey"] == "no-workload"


def test_withdrawn_vote_stays_withdrawn(client):
    payload = submit_vote(client, sample_data.WITHDRAWN_VOTE)
    assert get_warning_codes(payload) == ["STALE_VOTE"]
    assert client.list_feedback(filter={"turnId": sample_data.WITHDRAWN_VOTE["turnId"]}) == []


def test_new_feedback_adds_to_stored_groups_and_hotspots(installation, client):
    def get_counts():
        report = client.get_report(
            """groups(by: [CAPABILITY, MODEL, BRAND]) {
                capability model brand stats { feedbackCount } }
            hotspots { text count }"""
        )
        counts = {hotspot["text"]: hotspot["count"] for hotspot in report["hotspots"]}
        for group in report["groups"]:
            key = group["capability"], group["model"], group["brand"]
            counts[key] = group["stats"]["feedbackCount"]
        return counts

    expected_counts = get_counts()
    expected_counts["pricing", "model-a", "Vélo Nord"] += 1
    expected_counts["12 €"] += 1
    rater = {"turnId": "turn-new", "creatorUniqueId": "new", "fingerprintId": None}
    submit_vote(client, sample_data.CREATOR_VOTE | rater)
    submit_partial(client, sample_data.PARTIALS[0] | rater)
    assert get_counts() == expected_counts
    assert_consistent(installation, "live")


@pytest.mark.parametrize("project_name", PROJECT_NAMES)
def test_archive_restores_into_a_new_project(installation, project_name):
    project = installation.server.create_project()
    path = installation.fixture_directory / f"{project_name}.jsonl"
    project.run_cli("import", path)

    expected_lines = reading.parse_archive(path.read_bytes())
    (project_line,) = (line for line in expected_lines if line["type"] == "project")
    for key in ("id", "name", "createdAt"):  # The new project keeps its own.
        del project_line[key]
    actual_lines = reading.parse_archive(reading.export_archive(project.private))
    assert_archive_preserved(actual_lines, expected_lines)

    responses = reading.query_project(
        project.private, installation.release_directory, reading.include_agents
    )
    for operation in reading.DATA_OPERATIONS:
        expected = installation.expected_responses[project_name][operation]
        assert narrow_rate_intervals(responses[operation], expected) == expected, operation


@pytest.mark.parametrize("project_name", PROJECT_NAMES)
def test_comparison_equals_that_of_a_new_project(installation, project_name, tmp_path):
    document = """{
        compare(a: { surface: APP }, b: {}) {
            verdict unadjustedVerdict votesNeeded confounders raterCount topRaterShare
            difference { value low high } adjustedDifference { value low high }
            segments(by: MODEL) { value a { helpful } b { helpful } difference { value low high } }
        }
        report { judgeAgreement { creatorUniqueId turnCount kappa } } }"""
    upgraded_client, project = (
        installation.clients[project_name],
        installation.server.create_project(),
    )
    archive_path = tmp_path / "archive.jsonl"
    archive_path.write_bytes(reading.export_archive(upgraded_client))
    project.run_cli("import", archive_path)
    response = upgraded_client.execute_query(document)
    assert response["compare"]["raterCount"] > 1
    assert response == project.private.execute_query(document)
