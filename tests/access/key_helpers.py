"""Creates, revokes and expires API keys."""

from sqlalchemy import update

from models.domain import timestamps
from models.tables import ApiKey
from tests.support.client import ERRORS

KEY_FIELDS = "id name role createdAt expiresAt isExpired isPrivateKey"
_KEY_PAYLOAD = f"apiKey {{ {KEY_FIELDS} }} secret {ERRORS}"


def create_key(client, role, name="test", expect_error=False, **fields):
    fields |= {"name": name, "role": role}
    return client.execute_mutation(
        "createApiKey", "ApiKeyInput", _KEY_PAYLOAD, fields, expect_error
    )


def create_key_client(project, role, **fields):
    return project.server.create_client(create_key(project.private, role, **fields)["secret"])


def get_current_key(client, selection=KEY_FIELDS):
    return client.execute_query(f"{{ currentApiKey {{ {selection} }} }}")["currentApiKey"]


def list_keys(client):
    return client.execute_query(f"{{ apiKeys {{ {KEY_FIELDS} }} }}")["apiKeys"]


def revoke_key(client, key_id, expect_error=False):
    return client.execute_mutation("revokeApiKey", "ID", _KEY_PAYLOAD, key_id, expect_error, "id")


def expire_key(server, key_id):
    """Set the key's expiry to the present, which the API does not allow."""
    with server.open_database() as database, database.write() as tx:
        tx.execute(update(ApiKey).where(ApiKey.id == key_id).values(expires_at=timestamps.now()))


def mint_rater_client(server, key_client, creator):
    document = "mutation($id: String!) { mintRaterToken(creatorUniqueId: $id) }"
    return server.create_client(key_client.execute_query(document, id=creator)["mintRaterToken"])


def is_authenticated(client):
    status = client.post_query("{ reasons { id } }").status_code
    assert status in (200, 401)
    return status == 200
