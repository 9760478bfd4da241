"""deleteFeedbacks, its filters, and the resumption of interrupted deletions and erasures."""

from contextlib import closing, suppress
from unittest.mock import ANY

import pytest
from sqlmodel import SQLModel

from models.domain import timestamps
from models.domain.commands import Context, FeedbackFilter, RecordRequestLog, Scope, SubmitVote
from models.domain.enums import Rating, Sentiment
from models.services.auth.authorization import build_admin_principal
from models.services.erasure import request_logs, selections
from models.services.erasure.raters import erase_rater
from models.services.feedback.votes import submit_vote
from models.services.integrity.consistency import ConsistencyReport, check_consistency
from models.services.maintenance.drain import drain_pending_work
from models.services.maintenance.runner import advance_task
from models.services.projects.provisioning import create_project, find_project
from models.services.request_logs.service import record_request_log
from models.services.tasks import task
from models.storage.database import Database
from models.storage.migrate import migrate_database
from models.storage.table_gateway import FEEDBACK
from tests.support.client import ERRORS, get_user_error, get_warning_codes
from tests.transfer.support import download_json_lines


def delete_feedbacks(api, scope=None, filter=None, dry_run=False):
    document = f"""mutation($scope: Scope, $filter: FeedbackFilter, $dryRun: Boolean!) {{
        deleteFeedbacks(scope: $scope, filter: $filter, dryRun: $dryRun) {{
            feedbackCount {ERRORS} }} }}"""
    return api.execute_query(document, scope=scope, filter=filter, dryRun=dry_run)[
        "deleteFeedbacks"
    ]


def list_turn_ids(api, **filter):
    return sorted(record["turnId"] for record in api.list_feedback(filter=filter))


@pytest.fixture
def mixed_votes(project):
    project.public.submit_vote("public", fingerprintId="f", castAt="2026-06-01")
    project.create_rater_client("ann").submit_vote("token")
    project.private.submit_vote("key", context={"model": "m", "channel": "VOICE"})


@pytest.mark.usefixtures("mixed_votes")
def test_credential_and_fingerprint_filters_select_records(project, api):
    assert list_turn_ids(api, fingerprintId="f") == ["public"]
    assert list_turn_ids(api, credentialTypes=["TOKEN", "API_KEY"]) == ["key", "token"]
    for query in ({"credentialTypes": "PUBLIC_KEY"}, {"fingerprintId": "f"}):
        lines = download_json_lines(project, **query)
        assert [line["turnId"] for line in lines if line["type"] == "feedback"] == ["public"]
    response = project.server.http.get("/export?credentialTypes=x", headers=api.headers)
    assert (response.status_code, "PUBLIC_KEY" in response.text) == (400, True)


@pytest.mark.usefixtures("mixed_votes")
def test_deletion_removes_matches_and_leaves_tombstones(project, api):
    selection = {"credentialTypes": ["PUBLIC_KEY"]}
    assert delete_feedbacks(api, filter=selection, dry_run=True)["feedbackCount"] == 1
    assert len(list_turn_ids(api)) == 3
    assert delete_feedbacks(api, filter=selection) == {"feedbackCount": 1, "userErrors": []}
    scope = {"model": "m", "channel": "VOICE", "from": "2026-01-01"}
    assert delete_feedbacks(api, scope)["feedbackCount"] == 1
    assert (list_turn_ids(api), api.get_totals()["feedbackCount"]) == (["token"], 1)
    retry = project.public.submit_vote("public", fingerprintId="f", castAt="2026-06-01")
    assert get_warning_codes(retry) == ["STALE_VOTE"]


def delete_by_credential(api, credential_type, **filter):
    """Return the record, partial and answer counts, which a dry run must predict."""
    document = """mutation($filter: FeedbackFilter, $dryRun: Boolean!) {
        deleteFeedbacks(filter: $filter, includeAnswers: true, dryRun: $dryRun) {
            feedbackCount partialCount answerCount } }"""
    filter["credentialTypes"] = [credential_type]
    expected = api.execute_query(document, filter=filter, dryRun=True)
    assert api.execute_query(document, filter=filter, dryRun=False) == expected
    return tuple(expected["deleteFeedbacks"].values())


def list_passages(api, record_id):
    return [partial["focusSection"] for partial in api.get_feedback(record_id)["partials"]]


def test_deletion_by_credential_keeps_stronger_partials_under_placeholder(project, api):
    vote = {"creatorUniqueId": "ann", "castAt": "2026-06-01", "content": {"answer": "a b c d"}}
    record_id = project.public.submit_vote("t", "DOWN", note="Spam", **vote)["feedback"]["id"]
    for passage in "abc":
        project.public.submit_partial(passage, parentId=record_id, like=False)
    review = api.submit_partial("d", parentId=record_id, like=True, creatorUniqueId="bob")
    api.submit_batch([{"answer": {"turnId": "t"}}])

    assert delete_by_credential(api, "PUBLIC_KEY") == (1, 0, 1)
    api.wait_for_rollups()
    record = api.get_feedback(record_id)
    assert (record["isPlaceholder"], record["sentiment"], record["explanation"]) == (
        True,
        None,
        None,
    )
    assert (record["partials"], record["rollup"]["score"]) == ([review["partial"]], 1)
    assert get_warning_codes(project.public.submit_vote("t", "DOWN", **vote)) == ["STALE_VOTE"]


def test_deletion_by_credential_reaches_partials_under_stronger_records(project, api):
    ids = {turn_id: api.submit_vote(turn_id)["feedback"]["id"] for turn_id in ("t", "other")}
    for record_id in ids.values():
        api.submit_partial("kept", parentId=record_id, creatorUniqueId="bob")
        for passage in "abc":
            project.public.submit_partial(passage, parentId=record_id, like=False)

    assert delete_by_credential(api, "TOKEN") == (0, 0, 0)
    assert delete_by_credential(api, "PUBLIC_KEY", turnId="t") == (0, 3, 0)
    assert (list_passages(api, ids["t"]), len(list_passages(api, ids["other"]))) == (["kept"], 4)
    assert project.run_cli("delete", "--credential-type", "public_key").stdout == (
        "Records deleted: 0.\nPartials under other records deleted: 3.\n"
    )
    assert api.get_totals()["helpful"] == 2
    assert delete_by_credential(api, "API_KEY") == (2, 0, 0)
    assert api.list_feedback() == []


@pytest.mark.parametrize("dry_run", [False, True])
def test_selection_that_narrows_nothing_is_rejected(api, dry_run):
    api.submit_vote("a", "DOWN", note="Note", context={"model": "m"})
    for scope, filter, path in [
        (None, None, "filter"),
        ({"model": None}, {}, "filter"),
        ({"from": "0001-01-01"}, None, "filter"),
        (None, {"credentialTypes": ["TOKEN", "API_KEY", "PUBLIC_KEY"]}, "filter"),
        ({"model": " "}, None, "scope.model"),
        ({"locale": "\t"}, None, "scope.locale"),
        (None, {"search": " "}, "filter.search"),
        (None, {"sentiments": []}, "filter.sentiments"),
        ({"model": "m"}, {"creatorUniqueId": ""}, "filter.creatorUniqueId"),
    ]:
        assert get_user_error(delete_feedbacks(api, scope, filter, dry_run)) == ("REQUIRED", path)
    assert list_turn_ids(api) == ["a"]


@pytest.mark.usefixtures("mixed_votes")
def test_delete_command_shares_export_options(project, api):
    options = ["delete", "--credential-type", "public_key", "--credential-type", "TOKEN"]
    assert project.run_cli(*options, "--dry-run").stdout == "Records that would be deleted: 2.\n"
    assert project.run_cli(*options).stdout == "Records deleted: 2.\n"
    assert "matches all feedback" in project.run_cli("delete", check=False).stderr
    assert list_turn_ids(api) == ["key"]


@pytest.fixture
def store(database_url, monkeypatch):
    """Return a database without a worker and an admin principal. Each step is one small batch."""
    monkeypatch.setattr(task, "STEP_BUDGET_SECONDS", 0)
    monkeypatch.setattr(selections, "WINDOW_SIZE", 5)
    monkeypatch.setattr(selections, "DELETE_BATCH_SIZE", 2)
    monkeypatch.setattr(request_logs, "LOG_BATCH_SIZE", 2)
    with closing(Database(database_url)) as database:
        migrate_database(database)
        with database.write() as tx:
            principal = build_admin_principal(find_project(tx, create_project(tx, "test").id))
        yield database, principal


def write_vote(store, turn_id, rating=Rating.DOWN, **fields):
    database, principal = store
    with database.write() as tx:
        submit_vote(tx, principal, SubmitVote(turn_id=turn_id, rating=rating, **fields))


def crash_during_step(store, handle):
    """Commit one step, roll back the next, and abandon the task."""
    database, principal = store
    with database.write() as tx:
        assert advance_task(tx, principal, handle.id) is None
    with suppress(InterruptedError), database.write() as tx:
        advance_task(tx, principal, handle.id)
        raise InterruptedError


def resume_task(store, handle):
    """Finish the task as a worker does. Return its result and the remaining turn ids."""
    database, principal = store
    drain_pending_work(database, principal.project_id)
    with database.write() as tx:
        assert check_consistency(tx, principal) == ConsistencyReport(records=ANY)
        records = FEEDBACK.find_all(tx, project_id=principal.project_id)
        return advance_task(tx, principal, handle.id), {record.turn_id for record in records}


def test_interrupted_deletion_resumes_and_skips_later_writes(store):
    database, principal = store
    created_at = timestamps.from_iso("2026-06-01")
    for index in range(20):
        write_vote(
            store, f"t{index}", Rating.UP if 6 <= index < 17 else Rating.DOWN, created_at=created_at
        )
    write_vote(store, "future", created_at=timestamps.now() + timestamps.HOUR)
    with database.write() as tx:
        selection = FeedbackFilter(sentiments=[Sentiment.DISLIKE])
        handle = selections.delete_feedbacks(tx, principal, Scope(), selection)
    crash_during_step(store, handle)
    write_vote(store, "new")
    write_vote(store, "backdated", created_at=created_at)
    write_vote(store, "t16")

    expected_turn_ids = {"new", "backdated", *(f"t{index}" for index in range(6, 17))}
    assert resume_task(store, handle) == (
        {"feedback_count": 10, "partial_count": 0, "answer_count": 0},
        expected_turn_ids,
    )


def test_interrupted_erasure_resumes_and_leaves_no_rater_id(store):
    database, principal = store
    write_vote(store, "other", creator_unique_id="bob")
    for index in range(5):
        write_vote(store, f"t{index}", creator_unique_id="secret", context=Context(brand="secret"))
        with database.write() as tx:
            record_request_log(tx, principal, RecordRequestLog(client_unique_id="secret"))
    drain_pending_work(database, principal.project_id)
    with database.write() as tx:
        handle = erase_rater(tx, principal, "secret", None)
    crash_during_step(store, handle)

    assert resume_task(store, handle) == (
        {"feedback_count": 5, "partial_count": 0, "answer_count": 0},
        {"other"},
    )
    with database.read() as tx:
        for table in SQLModel.metadata.sorted_tables:
            assert "secret" not in repr([tuple(row) for row in tx.query(table.select())]), table
