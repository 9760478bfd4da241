"""Creating, listing and revoking named API keys, and what their roles restrict."""

import json

import pytest

from models.domain.auth.keys import generate_private_key, hash_key
from models.domain.auth.permissions import ROLE_PERMISSIONS, ApiKeyRole, Permission, Role
from models.domain.errors import InputError, UnauthenticatedError
from models.formats.writers import ExportFormat
from models.services.auth.api_keys import revoke_api_key
from models.services.auth.authorization import authenticate_key, authorize
from models.services.projects.provisioning import ensure_default_project
from tests.access.database_dump import dump_project_rows
from tests.access.key_helpers import (
    create_key,
    create_key_client,
    expire_key,
    get_current_key,
    is_authenticated,
    list_keys,
    mint_rater_client,
    revoke_key,
)
from tests.support.client import get_user_error
from tests.support.server import Server

EXPIRY = "2099-01-01T00:00:00+00:00"


def test_created_key_is_listed_until_revoked(project, api, server):
    created = create_key(api, "VIEWER", " Ann ", expiresAt=EXPIRY)
    key, client = created["apiKey"], server.create_client(created["secret"])
    assert (key["name"], key["role"], key["expiresAt"]) == ("Ann", "VIEWER", EXPIRY)
    assert (key["isExpired"], key["isPrivateKey"]) == (False, False)
    private_key = get_current_key(api)
    assert (private_key["role"], private_key["isPrivateKey"]) == ("ADMIN", True)
    assert get_current_key(client) == key
    assert list_keys(api) == [private_key, key]

    expire_key(server, key["id"])
    assert [listed["isExpired"] for listed in list_keys(api)] == [False, True]
    for _ in range(2):
        revoked = revoke_key(api, key["id"])
        assert (revoked["apiKey"]["id"], revoked["secret"]) == (key["id"], None)
    assert list_keys(api) == [private_key]


def test_permissions_are_those_of_the_role(project):
    for role in ApiKeyRole:
        permissions = get_current_key(create_key_client(project, role), "permissions")
        expected = {permission.name for permission in ROLE_PERMISSIONS[Role(role)]}
        assert set(permissions["permissions"]) == expected


def test_invalid_input_creates_no_key(api):
    for fields, path in [
        ({"name": " "}, "name"),
        ({"name": "x" * 256}, "name"),
        ({"expiresAt": "2020-01-01T00:00:00Z"}, "expiresAt"),
        ({"expiresAt": "9999-12-31T23:59:59-12:00"}, "expiresAt"),
    ]:
        payload = create_key(api, "ADMIN", expect_error=True, **fields)
        assert (get_user_error(payload)[1], payload["secret"]) == (path, None)
    assert len(list_keys(api)) == 1


def test_key_of_another_project_cannot_be_revoked(project, server):
    viewer = create_key_client(project, "VIEWER")
    for key_id in (get_current_key(viewer)["id"], "\0"):
        payload = revoke_key(server.create_project().private, key_id, expect_error=True)
        assert get_user_error(payload) == ("NOT_FOUND", "id")
    assert is_authenticated(viewer)


def test_secrets_are_not_stored_and_hashes_are_not_exported(project, api, server):
    viewer = create_key_client(project, "VIEWER")
    api.submit_vote("exported-turn")
    secrets = [viewer.credential, api.credential]
    rows = dump_project_rows(project)
    assert all(secret not in rows and hash_key(secret) in rows for secret in secrets)
    exports = "".join(
        server.http.get("/export", params={"format": name.value}, headers=viewer.headers)
        .raise_for_status()
        .text
        for name in ExportFormat
    )
    assert "exported-turn" in exports
    for value in (*secrets, *map(hash_key, secrets), project.keys.signing_secret):
        assert value not in exports


def test_transaction_reads_key_once_and_sees_its_revocation(project, server, monkeypatch):
    client = create_key_client(project, "ADMIN")
    key_id = get_current_key(client)["id"]
    with server.open_database() as database:
        with database.read() as tx:
            principal = authenticate_key(tx, client.credential)
        with database.write() as tx:
            statements, read = [], tx.fetch_prepared
            monkeypatch.setattr(
                tx, "fetch_prepared", lambda *args: statements.append(args) or read(*args)
            )
            for _ in range(3):
                authorize(tx, principal, Permission.FEEDBACK_SUBMIT)
            assert len(statements) == 2  # The project and the key.
            revoke_api_key(tx, principal, key_id)
            with pytest.raises(UnauthenticatedError):
                authorize(tx, principal, Permission.FEEDBACK_SUBMIT)


def test_api_does_not_revoke_longest_lived_admin_key(project, api):
    private_key_id = get_current_key(api)["id"]
    token = project.create_rater_client("ann")
    create_key(api, "VIEWER")
    create_key(api, "ADMIN", expiresAt=EXPIRY)
    assert get_user_error(revoke_key(api, private_key_id, expect_error=True)) == ("CONFLICT", "id")

    successor = create_key_client(project, "ADMIN")
    revoke_key(api, private_key_id)
    assert not is_authenticated(api)
    assert is_authenticated(token)
    revoke_key(successor, get_current_key(successor)["id"], expect_error=True)


def test_command_line_manages_keys_without_any_key(project, api, server):
    def run_json(*arguments):
        return json.loads(project.run_cli(*arguments, "--json").stdout)

    api.submit_vote("exported-turn")
    project.run_cli("key", "revoke", "Private key")
    assert not is_authenticated(api)
    assert "exported-turn" in project.run_cli("export").stdout

    key = run_json("key", "create", "ann\x1b", "--role", "admin", "--expires-at", "2099-01-01")
    admin = server.create_client(key.pop("secret"))
    assert key["expiresAt"] == EXPIRY
    assert run_json("key", "list") == list_keys(admin) == [key]
    (line,) = project.run_cli("key", "list").stdout.splitlines()
    assert line.split()[:4] == [key["id"], "ADMIN", "expires", "2099-01-01"]
    assert "\x1b" not in line

    create_key(admin, "VIEWER", key["name"])
    assert "Several keys" in project.run_cli("key", "revoke", key["name"], check=False).stderr
    assert run_json("key", "revoke", key["id"]) == key
    assert not is_authenticated(admin)

    private = server.create_client(run_json("project", "rotate", "private-key")["privateKey"])
    assert get_current_key(private)["isPrivateKey"]
    assert not is_authenticated(api)


def test_revoked_private_key_in_environment_stays_revoked(database_url, tmp_path):
    secret = generate_private_key()
    with Server(tmp_path, database_url, private_key=secret) as server:
        client = server.create_client(secret)
        admin_secret = create_key(client, "ADMIN")["secret"]
        viewer_secret = create_key(client, "VIEWER")["secret"]
        revoke_key(client, get_current_key(client)["id"])
    with Server(tmp_path, database_url, private_key=secret) as server:
        assert not is_authenticated(server.create_client(secret))
        assert "THUMBNOTE_PRIVATE_KEY has been revoked" in server.output
        assert secret not in server.output

        with server.open_database() as database, database.write() as tx:
            with pytest.raises(InputError, match="must have the role ADMIN"):
                ensure_default_project(tx, None, viewer_secret)
            replacement = generate_private_key()
            ensure_default_project(tx, None, replacement)
        assert get_current_key(server.create_client(replacement))["isPrivateKey"]

        with server.open_database() as database, database.write() as tx:
            ensure_default_project(tx, None, admin_secret)
        assert get_current_key(server.create_client(admin_secret))["isPrivateKey"]
        assert not is_authenticated(server.create_client(replacement))


def test_ingest_key_and_its_tokens_cannot_read_earlier_feedback(project, api, server):
    ingest = create_key_client(project, "INGEST")
    identity = {"creatorUniqueId": "ann", "providerUniqueId": "response-1"}
    record = api.submit_feedback(**identity, explanation="hidden", originalOutput="hidden text")
    record_id = record["feedback"]["id"]
    api.submit_partial("hidden", parentId=record_id, explanation="hidden", **identity)
    turn = ingest.execute_query(
        'mutation { mintTurn(input: {creatorUniqueId: "ann"}) { turnId token } }'
    )["mintTurn"]

    # The first submission adds the new turn's id to the earlier record.
    for client in (
        ingest,
        server.create_client(turn["token"]),
        mint_rater_client(server, ingest, "ann"),
    ):
        payload = client.submit_feedback(**identity, turnId=turn["turnId"], sentiment="LIKE")
        assert payload["feedback"]["id"] == record_id
        assert "hidden" not in json.dumps(payload)
        document = "query($id: String!) { myFeedback(turnIds: [$id]) { explanation } }"
        assert client.get_error(document, id=turn["turnId"])[0] == "FORBIDDEN"
    assert api.get_feedback(record_id, "explanation") == {"explanation": "hidden"}


def test_forbidden_error_names_required_and_actual_role(project):
    _, message = create_key_client(project, "VIEWER").get_error("{ apiKeys { id } }")
    assert message == "This needs an API key with the role ADMIN, not the role VIEWER."


def test_allow_public_writes_affects_only_public_key_and_is_reversible(project, api):
    def get_setting():
        return api.execute_query("{ project { allowPublicWrites } }")["project"][
            "allowPublicWrites"
        ]

    assert get_setting() is True
    for restoring_value in (True, None):
        api.update_project(allowPublicWrites=False)
        api.update_project(timeZone="UTC")
        assert get_setting() is False
        code, message = project.public.get_error(
            'mutation { submitVote(input: {turnId: "t", rating: UP}) { feedback { id } } }'
        )
        assert code == "FORBIDDEN"
        assert "allowPublicWrites" in message
        project.create_rater_client("ann").submit_vote()
        api.update_project(allowPublicWrites=restoring_value)
        assert get_setting() is True
        project.public.submit_vote("t")


def test_ingest_results_omit_stored_ratings(project, api, server):
    ingest, identity = (
        create_key_client(project, "INGEST"),
        {"turnId": "t", "creatorUniqueId": "ann"},
    )
    api.submit_feedback(**identity, sentiment="DISLIKE")
    api.submit_partial("passage", **identity, sentiment="DISLIKE")
    for client in (ingest, mint_rater_client(server, ingest, "ann")):
        record = client.submit_feedback(**identity, explanation="note")["feedback"]
        assert (record["sentiment"], record["partials"]) == (None, [])
        assert record["rollup"]["partials"]["negative"] == 0


def test_ingest_partial_does_not_edit_parent_by_id(project, api, server):
    ingest = create_key_client(project, "INGEST")
    record_id = api.submit_vote(creatorUniqueId="ann")["feedback"]["id"]
    body = {"parent_feedback_hashid": record_id, "focus_section": "a", "like": True}
    body |= {"original_output": "a b", "revised_output": "c"}
    response = server.http.post(
        "/api/v2/llm_request_log_feedbacks",
        json={"llm_request_log_feedback": body},
        headers=ingest.headers,
    )
    assert response.json()["parent_feedback_id"] == record_id
    texts = api.get_feedback(record_id, "originalOutput revisedOutput")
    assert texts == {"originalOutput": None, "revisedOutput": None}
