"""Recorded answers in eraseRater and deleteFeedbacks."""

import pytest

from tests.access.database_dump import dump_project_rows
from tests.access.test_bulk_deletion import delete_feedbacks
from tests.support.client import ERRORS, get_user_error
from tests.support.metadata import build_entries
from tests.support.server import Server
from tests.transfer.answer_data import record_answer
from tests.transfer.support import download_export
from tests.transfer.test_answers import list_answer_turns


def erase_rater(api, creator):
    document = "mutation($c: String) { eraseRater(creatorUniqueId: $c) { answerCount } }"
    return api.execute_query(document, c=creator)["eraseRater"]["answerCount"]


def delete_with_answers(api, scope=None, filter=None):
    """Return the record count and the answer count, which a dry run must predict."""
    document = f"""mutation($scope: Scope, $filter: FeedbackFilter, $dryRun: Boolean!) {{
        deleteFeedbacks(scope: $scope, filter: $filter, includeAnswers: true, dryRun: $dryRun) {{
            feedbackCount answerCount {ERRORS} }} }}"""
    predicted, actual = (
        api.execute_query(document, scope=scope, filter=filter, dryRun=dry_run)["deleteFeedbacks"]
        for dry_run in (True, False)
    )
    assert (predicted, actual["userErrors"]) == (actual, [])
    return actual["feedbackCount"], actual["answerCount"]


def test_erasure_removes_every_version_and_its_log_id(project, api):
    record_answer(api, "a", "SECRET first", "SECRET?")
    record_answer(api, "a", "Another SECRET", creatorUniqueId="ann", providerUniqueId="SECRET")
    api.record_request_log(providerUniqueId="SECRET")
    record_answer(api, "b", creatorUniqueId="bob")
    archive = download_export(project)
    assert list_answer_turns(project, creatorUniqueId="ann") == ["a", "a"]

    assert erase_rater(api, "ann") == 2
    assert "SECRET" in archive
    assert "SECRET" not in dump_project_rows(project)
    assert list_answer_turns(project) == ["b"]


def test_deletion_keeps_answers_by_default(project, api):
    for turn in "ab":
        record_answer(api, turn)
        api.submit_vote(turn)
    assert project.run_cli("delete", "--turn-id", "a").stdout == "Records deleted: 1.\n"
    result = project.run_cli("delete", "--turn-id", "b", "--include-answers")
    assert result.stdout == "Records deleted: 1.\nAnswers deleted: 1.\n"
    assert list_answer_turns(project) == ["a"]


def test_rating_filter_deletes_only_answers_of_deleted_records(project, api):
    for turn in ("disliked", "liked", "unrated"):
        record_answer(api, turn)
    record_answer(api, "disliked", "Regenerated")
    api.submit_vote("disliked", "DOWN")
    api.submit_vote("liked")
    assert delete_with_answers(api, filter={"sentiments": ["DISLIKE"]}) == (1, 2)
    assert list_answer_turns(project) == ["liked", "unrated"]


def test_scope_and_id_filters_delete_unrated_answers(project, api):
    for index in range(10):
        record_answer(api, f"test-{index}", context={"model": "test"})
    for turn in ("by-conversation", "kept"):
        record_answer(api, turn, context={"conversationId": turn})
    assert delete_with_answers(api, {"model": "test"}) == (0, 10)
    assert delete_with_answers(api, filter={"conversationId": "by-conversation"}) == (0, 1)
    assert list_answer_turns(project) == ["kept"]


def test_erasure_removes_inherited_values_from_database_file(tmp_path):
    with Server(tmp_path) as server:
        project = server.create_project()
        api = project.private
        context = {"model": "zqsecret", "metadata": build_entries(zqsecret="zqsecret")}
        record_answer(api, "t", "Own zqsecret", "zqsecret?", creatorUniqueId="ann", context=context)
        api.submit_vote("t", "DOWN", creatorUniqueId="bob", note="Kept")
        api.submit_partial("Own", turnId="t", creatorUniqueId="bob")
        api.wait_for_rollups()
        assert len(api.list_feedback(filter={"search": "zqsecret"})) == 1
        assert erase_rater(api, "ann") == 1
    database_bytes = b"".join(path.read_bytes() for path in tmp_path.glob("*.db*"))
    assert b"Kept" in database_bytes
    assert b"zqsecret" not in database_bytes


def test_other_raters_keep_only_their_submitted_values(project, api):
    context = {"model": "SECRET", "traceId": "SECRET", "metadata": build_entries(plan="SECRET")}
    record_answer(api, "t", "One. Two.", "SECRET", creatorUniqueId="ann", context=context)
    own_values = {"content": {"answer": "One. Two."}, "context": {"model": "own"}}
    api.submit_vote("t", creatorUniqueId="bob", **own_values)
    api.submit_partial("Two", turnId="t", creatorUniqueId="cy")
    own_id = api.submit_vote("t", creatorUniqueId="ann")["feedback"]["id"]
    api.submit_partial("One", parentId=own_id, creatorUniqueId="bob")
    api.wait_for_rollups()

    erase_rater(api, "ann")
    assert "SECRET" not in dump_project_rows(project)
    assert [
        (
            record["originalOutput"],
            record["context"]["model"],
            [partial["anchor"] for partial in record["partials"]],
        )
        for record in api.list_feedback()
    ] == [(None, None, ["NOT_FOUND"]), (None, None, ["NOT_FOUND"]), ("One. Two.", "own", [])]


def test_erasure_keeps_log_of_another_persons_answer(project, api):
    api.record_request_log(providerUniqueId="provider", clientUniqueId="client")
    record_answer(api, "t", creatorUniqueId="bob", providerUniqueId="provider")
    api.submit_vote("t", creatorUniqueId="ann")
    erase_rater(api, "ann")
    assert '"clientUniqueId":"client"' in download_export(project)
    erase_rater(api, "bob")
    assert '"clientUniqueId"' not in download_export(project)


def test_deletion_reaches_every_record_that_matches_by_inherited_value(project, api):
    for turn, arm in [("deleted", "a"), ("kept", "b")]:
        record_answer(api, turn, context={"metadata": build_entries(arm=arm)})
    for index in range(10):
        api.submit_vote("deleted", creatorUniqueId=str(index))
    api.submit_vote("kept")
    assert delete_with_answers(api, {"metadata": build_entries(arm="a")}) == (10, 1)
    assert list_answer_turns(project) == ["kept"]
    assert [record["turnId"] for record in api.list_feedback()] == ["kept"]


@pytest.mark.parametrize("metadata", [[], build_entries(arm="a", plan=" ")])
def test_deletion_rejects_blank_metadata(api, metadata):
    api.submit_vote(context={"model": "m", "metadata": build_entries(arm="a")})
    payload = delete_feedbacks(api, {"model": "m", "metadata": metadata})
    assert get_user_error(payload) == ("REQUIRED", "scope.metadata")
    assert len(api.list_feedback()) == 1
