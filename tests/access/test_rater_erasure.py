"""The eraseRater mutation."""

import json
import uuid

from models.storage.backup import back_up_database
from models.storage.project_tables import PROJECT_TABLES
from tests.access.database_dump import dump_project_rows
from tests.support.client import ERRORS, get_user_error, get_warning_codes
from tests.support.search_index import wait_for_search_index
from tests.support.server import Server
from tests.transfer.support import download_export, download_json_lines

ANSWER = {"answer": "One. Two."}


def erase_rater(api, creator=None, fingerprint=None):
    document = f"""mutation($c: String, $f: String) {{
        eraseRater(creatorUniqueId: $c, fingerprintId: $f) {{
            feedbackCount partialCount {ERRORS} }} }}"""
    return api.execute_query(document, c=creator, f=fingerprint)["eraseRater"]


def get_erased_counts(payload):
    return payload["feedbackCount"], payload["partialCount"]


def test_erasure_deletes_records_and_partials_and_updates_reports(api):
    bob_feedback_id = api.submit_vote("a", "UP", creatorUniqueId="bob", content=ANSWER)["feedback"][
        "id"
    ]
    totals_without_ann = api.get_totals()
    api.submit_vote("a", "DOWN", reasons=["other"], creatorUniqueId="ann", content=ANSWER)
    api.submit_partial("One", turnId="a", like=False, creatorUniqueId="ann")
    api.submit_partial("Two", turnId="b", like=False, creatorUniqueId="ann")
    api.submit_partial("Two", parentId=bob_feedback_id, like=False, creatorUniqueId="ann")
    assert api.get_totals() != totals_without_ann

    assert get_erased_counts(erase_rater(api, "ann")) == (2, 3)
    assert api.get_totals() == totals_without_ann
    assert api.get_report("hotspots { text }") == {"hotspots": []}
    assert [(r["id"], r["partials"], r["rollup"]["score"]) for r in api.list_feedback()] == [
        (bob_feedback_id, [], 1)
    ]
    assert get_erased_counts(erase_rater(api, "ann")) == (0, 0)


def test_erasure_matches_creator_id_or_fingerprint_id(api):
    for turn, creator, device in [("a", "ann", None), ("b", "ann", "f"), ("c", None, "f")]:
        api.submit_vote(turn, creatorUniqueId=creator, fingerprintId=device)
    api.submit_vote("d", creatorUniqueId="f", fingerprintId="ann")
    api.submit_vote("e", creatorUniqueId="cy", fingerprintId="g")
    assert get_erased_counts(erase_rater(api, "ann", "f")) == (3, 0)
    assert get_erased_counts(erase_rater(api, fingerprint="g")) == (1, 0)
    assert [record["turnId"] for record in api.list_feedback()] == ["d"]


def test_erasure_by_creator_deletes_partial_created_with_fingerprint_id(api):
    fields = {"turnId": "a", "originalOutput": "One. Two.", "fingerprintId": "f"}
    api.submit_partial("One", **fields)
    api.submit_partial("One", creatorUniqueId="ann", explanation="My address is in it.", **fields)
    assert (get_erased_counts(erase_rater(api, "ann")), api.list_feedback()) == ((1, 1), [])


def test_erasure_deletes_partials_created_before_sign_in(api):
    fields = {"turnId": "a", "originalOutput": "One. Two.", "fingerprintId": "f"}
    api.submit_partial("One", explanation="My address is in it.", **fields)
    api.submit_partial("Two", creatorUniqueId="ann", **fields)
    assert (get_erased_counts(erase_rater(api, "ann")), api.list_feedback()) == ((1, 2), [])


def test_erased_record_with_other_raters_partials_retains_only_their_passages(project, api):
    secret = uuid.uuid4().hex
    rater = {"creatorUniqueId": secret, "fingerprintId": secret}
    content = ANSWER | {"question": secret, "lookups": [secret]}
    context = {"subjectId": secret, "locale": secret, "overriddenPromptIds": [secret]}
    api.submit_vote(
        "a", "DOWN", note=secret, reasons=["other"], content=content, context=context, **rater
    )
    id = api.submit_feedback(turnId="a", revisedOutput=secret, clientUniqueId=secret, **rater)[
        "feedback"
    ]["id"]
    api.submit_partial("One", parentId=id, explanation=secret, like=False, **rater)
    bob_partial = api.submit_partial("Two", parentId=id, like=True, creatorUniqueId="bob")[
        "partial"
    ]
    api.wait_for_rollups()

    assert get_erased_counts(erase_rater(api, secret)) == (1, 1)
    totals, record = api.get_totals(), api.get_feedback(id)
    assert (record["isPlaceholder"], record["sentiment"], record["reasons"]) == (True, None, [])
    unanchored = {"anchor": "NOT_FOUND", "focusRange": None, "codePoints": None}
    assert (record["originalOutput"], record["partials"]) == (None, [bob_partial | unanchored])
    assert (record["rollup"]["score"], totals["feedbackCount"], totals["unhelpful"]) == (1, 1, 0)
    assert secret not in dump_project_rows(project)


def test_erasure_deletes_vote_tombstones(api):
    api.submit_vote("a", None, creatorUniqueId="ann", castAt="2026-06-02")
    erase_rater(api, "ann")
    assert get_warning_codes(api.submit_vote("a", creatorUniqueId="ann", castAt="2026-06-01")) == []


def test_erasure_requires_creator_id_or_fingerprint_id(api):
    api.submit_vote()
    assert (
        get_user_error(erase_rater(api, " ", ""))
        == get_user_error(erase_rater(api))
        == ("REQUIRED", "creatorUniqueId")
    )
    assert len(api.list_feedback()) == 1


def test_erased_record_is_not_reused_as_anonymous_record(project, api):
    id = api.submit_vote("a", creatorUniqueId="ann", content={"answer": "One."})["feedback"]["id"]
    api.submit_partial("One", parentId=id, like=True, creatorUniqueId="bob")
    erase_rater(api, "ann")
    assert api.get_feedback(id)["turnId"] is None
    assert project.public.submit_vote("a")["feedback"]["id"] != id


def submit_rater_history(project, secret):
    """Store `secret` in every field that a rater can fill, beside the feedback of "bob"."""
    api = project.private
    rater = {"creatorUniqueId": f"{secret}-ann", "fingerprintId": f"{secret}-device"}
    context = {"subjectId": secret, "locale": secret, "overriddenPromptIds": [secret]}
    output = f"Dear {secret}. Pay now."
    for log in (
        {"output": output, "clientUniqueId": f"{secret}-matched", "workloadKey": "billing"},
        {"clientUniqueId": f"{secret}-chat", "providerUniqueId": f"{secret}-unrated"},
        {"clientUniqueId": f"{secret}-chat", "providerUniqueId": f"{secret}-request"},
        {"clientUniqueId": rater["creatorUniqueId"]},
    ):
        api.record_request_log(**log)
    content = {"question": secret, "answer": output, "lookups": [secret]}
    vote = {"note": secret, "reasons": ["other"], "content": content, "context": context}
    answer = {"turnId": f"{secret}-1", "content": content, "context": context}
    api.submit_batch([{"answer": answer | {"creatorUniqueId": rater["creatorUniqueId"]}}])
    own_id = api.submit_vote(f"{secret}-1", "DOWN", **vote, **rater)["feedback"]["id"]
    api.submit_partial(secret, parentId=own_id, like=False, explanation=secret, **rater)
    api.submit_partial("Pay now.", parentId=own_id, like=False, creatorUniqueId="bob")
    api.submit_feedback(revisedOutput=secret, clientUniqueId=f"{secret}-chat", **rater)
    api.submit_vote(f"{secret}-2", None, castAt="2026-06-02", **rater)

    for name in ("kept", "deleted"):
        api.record_request_log(providerUniqueId=f"{secret}-{name}", workloadKey="other")
        parent_id = api.submit_feedback(like=True, creatorUniqueId="bob")["feedback"]["id"]
        filled = {
            "turnId": f"{secret}-{name}",
            "originalOutput": f"Hello {secret}, {name}.",
            "providerUniqueId": f"{secret}-{name}",
            "context": context | {"brand": secret},
        }
        partial = api.submit_partial(secret, parentId=parent_id, like=False, **filled, **rater)
        api.submit_partial("Hello", parentId=parent_id, creatorUniqueId="bob")
    api.delete_partial(partial["partial"]["id"])
    api.wait_for_rollups()
    wait_for_search_index(project.server, project.keys.id)
    return rater


def test_erasure_leaves_no_value_of_the_rater_in_any_table(project, api):
    secret = uuid.uuid4().hex
    submit_rater_history(project, secret)

    assert get_erased_counts(erase_rater(api, f"{secret}-ann")) == (2, 2)
    assert secret not in dump_project_rows(project)
    assert secret not in download_export(project)
    *bob_records, placeholder = api.list_feedback()
    assert placeholder["workload"]["key"] == "billing"
    assert [partial["focusSection"] for partial in placeholder["partials"]] == ["Pay now."]
    assert len(bob_records) == 2
    for record in bob_records:
        assert (record["sentiment"], record["requestLog"], record["workload"]) == (
            "LIKE",
            None,
            None,
        )
        assert [(p["focusSection"], p["focusRange"]) for p in record["partials"]] == [
            ("Hello", None)
        ]
    project.run_cli("check")


def test_history_covers_every_table_with_rater_data(project):
    secret = uuid.uuid4().hex
    submit_rater_history(project, secret)
    with project.server.open_database() as database, database.read() as tx:
        names = {
            entry.model.__tablename__
            for entry in PROJECT_TABLES
            if secret in repr([tuple(row) for row in tx.query(entry.model.__table__.select())])
        }
    # These are empty while no work is pending; test_bulk_deletion.py interrupts an erasure.
    names |= {"pending_rollup", "pending_answer_rollup", "maintenance_task"}
    assert names == {entry.model.__tablename__ for entry in PROJECT_TABLES if entry.has_rater_data}


def test_erasure_keeps_log_ids_that_other_records_are_matched_by(project, api):
    log = api.record_request_log(
        output="Shared", providerUniqueId="shared", clientUniqueId="ann-chat", workloadKey="w"
    )["requestLog"]
    api.record_request_log(providerUniqueId="unrelated", clientUniqueId="cy-chat")
    api.submit_feedback(like=True, providerUniqueId="shared", creatorUniqueId="ann")
    api.submit_feedback(like=True, providerUniqueId="shared", creatorUniqueId="bob")
    api.submit_feedback(like=True, originalOutput="Shared", creatorUniqueId="cy")
    api.wait_for_rollups()
    expected_records = api.list_feedback()[:2]

    erase_rater(api, "ann")
    assert api.list_feedback() == expected_records
    assert [
        (line["providerUniqueId"], line.get("clientUniqueId"))
        for line in download_json_lines(project)
        if line["type"] == "requestLog"
    ] == [("shared", None), ("unrelated", "cy-chat")]
    for fields in ({"providerUniqueId": "shared"}, {"originalOutput": "Shared"}):
        assert api.submit_feedback(like=True, **fields)["feedback"]["requestLog"]["id"] == log["id"]


def list_log_ids(project):
    return [
        (line.get("providerUniqueId"), line.get("clientUniqueId"))
        for line in download_json_lines(project)
        if line["type"] == "requestLog"
    ]


def test_public_record_keeps_ids_only_in_public_logs(project, api):
    ids = {"providerUniqueId": "request", "clientUniqueId": "chat"}
    api.record_request_log(output="One", workloadKey="w", **ids)
    public_log = project.public.record_request_log(output="Two", **ids)["requestLog"]
    api.submit_feedback(like=True, creatorUniqueId="ann", **ids)
    other = project.public.submit_feedback(like=True, creatorUniqueId="bob", **ids)["feedback"]

    erase_rater(api, "ann")
    assert list_log_ids(project) == [(None, None), ("request", "chat")]
    assert api.get_feedback(other["id"])["requestLog"]["id"] == public_log["id"]


def test_erasure_after_deletion_clears_logs_that_still_link_to_the_rater(project, api):
    for turn_id, client_id in [("a", "ann"), ("b", "b-chat"), ("c", "c-chat"), ("d", "d-chat")]:
        api.record_request_log(output=turn_id, clientUniqueId=client_id)
    api.submit_batch([{"answer": {"turnId": name, "content": {"answer": name}}} for name in "bc"])
    rater = {"creatorUniqueId": "ann", "castAt": "2026-06-01"}
    api.submit_vote("c", **rater)
    for turn_id in "abd":
        vote = api.submit_vote(turn_id, content={"answer": turn_id}, **rater)
        api.delete_feedback(vote["feedback"]["id"])

    erase_rater(api, "ann")
    assert [client_id for _, client_id in list_log_ids(project)] == [None, None, None, "d-chat"]


def test_erased_values_are_absent_from_backup_and_stopped_database_file(tmp_path):
    secret = uuid.uuid4().hex
    with Server(tmp_path) as server:
        project = server.create_project()
        rater = submit_rater_history(project, secret)
        # Interleaved rows split pages, which leaves stale copies in their unused space.
        votes = [
            {"turnId": f"{index * 37 % 300}-{name}", "creatorUniqueId": name, "note": name * 9}
            for index in range(300)
            for name in ("bob", rater["creatorUniqueId"])
        ]
        lines = "".join(json.dumps({"vote": vote | {"rating": "DOWN"}}) + "\n" for vote in votes)
        project.run_cli("import", "-", input=lines)
        assert secret.encode() in b"".join(path.read_bytes() for path in tmp_path.glob("*.db*"))

        assert get_erased_counts(erase_rater(project.private, *rater.values())) == (302, 2)
        back_up_database(server.database_url, tmp_path / "backup.db")
    contents = {path.name: path.read_bytes() for path in tmp_path.glob("*.db*")}
    assert contents.keys() >= {"thumbnote.db", "backup.db"}
    assert [name for name, content in contents.items() if secret.encode() in content] == []


def test_erase_command_prints_counts(project, api):
    api.submit_partial("One", turnId="a", fingerprintId="f")
    api.submit_vote("b", creatorUniqueId="ann")
    result = project.run_cli("erase", "--creator-unique-id", "ann", "--fingerprint-id", "f")
    assert (result.stdout, api.list_feedback()) == ("Records erased: 2. Partials: 1.\n", [])
