"""How keys are sent, stored and rotated."""

import json

from sqlalchemy import select

from models.tables import ApiKey
from tests.access.database_dump import dump_project_rows
from tests.access.key_helpers import is_authenticated

REASONS = "{ reasons { id } }"


def test_credentials_are_accepted_in_either_header(project, server):
    def get_status(headers):
        return server.http.post("/graphql", json={"query": REASONS}, headers=headers).status_code

    for client in (project.public, project.private, project.create_rater_client("ann")):
        assert get_status({"X-API-Key": client.credential}) == 200
        assert get_status({"Authorization": f"bearer {client.credential}"}) == 200
        assert get_status({"Authorization": f"Basic {client.credential}"}) == 401
    for invalid_key in [b"a.b.c", b"\xff\xfe", b"x" * 5000, project.keys.signing_secret]:
        assert get_status({"X-API-Key": invalid_key}) == 401


def test_private_key_is_stored_as_hash_that_cannot_authenticate(project, server):
    key_id = project.private.execute_query("{ currentApiKey { id } }")["currentApiKey"]["id"]
    with server.open_database() as database, database.read() as tx:
        (row,) = tx.query(select(ApiKey.__table__).where(ApiKey.id == key_id))
    assert project.keys.private_key not in dump_project_rows(project)
    assert not is_authenticated(server.create_client(row.key_hash))


def test_rotation_immediately_revokes_only_the_rotated_credential(project, server):
    clients = {"publicKey": project.public, "privateKey": project.private}
    clients["signingSecret"] = project.create_rater_client("ann")
    id = project.public.submit_vote()["feedback"]["id"]
    for secret, name in [
        ("public-key", "publicKey"),
        ("private-key", "privateKey"),
        ("signing-secret", "signingSecret"),
    ]:
        assert all(map(is_authenticated, clients.values()))
        new_secret = json.loads(project.run_cli("project", "rotate", secret, "--json").stdout)[name]
        assert [other for other, client in clients.items() if not is_authenticated(client)] == [
            name
        ]
        mutation = 'mutation { deleteFeedback(id: "none") { userErrors { code } } }'
        assert clients[name].get_error(mutation)[0] == "UNAUTHENTICATED"
        clients[name] = (
            project.create_rater_client("ann")
            if name == "signingSecret"
            else server.create_client(new_secret)
        )
        project.private = clients["privateKey"]
    assert all(map(is_authenticated, clients.values()))
    clients["publicKey"].delete_feedback(id)
