"""The table of rights in docs/access.md matches real requests for every operation and route."""

import re
from functools import partial

from models.domain.auth.permissions import ApiKeyRole
from tests.access import key_helpers
from tests.access import test_graphql_permissions as graphql_permissions
from tests.access import test_route_permissions as route_permissions
from tests.access.credential_matrix import CredentialMatrix
from tests.support.processes import ROOT

# For each column, the credential in the permission tables whose result "Yes" stands for.
BASELINES = {
    "Public key": "public",
    "Token": "token",
    "Write-only token": "token",
    **{role.value: "private" for role in ApiKeyRole},
}


def read_documented_rights():
    """Return whether each operation is allowed, by operation and column."""
    section = (ROOT / "docs/access.md").read_text().partition("\n## Rights\n")[2]
    table = re.search(r"(^\|.*\n)+", section, re.MULTILINE)[0]
    (_, *columns), _, *rows = (
        [cell.strip() for cell in line.strip("|").split("|")] for line in table.splitlines()
    )
    assert set(columns) == BASELINES.keys()
    return {
        operation: {
            column: {"Yes": True, "Own": True, "No": False}[cell]
            for column, cell in zip(columns, cells, strict=True)
        }
        for operations, *cells in rows
        for operation in re.findall(r"`(.+?)`", operations)
    }


def list_requests():
    """Return (sender, baseline results, result if forbidden) by documented operation name."""
    requests = {
        name: (graphql_permissions.make_operation_sender(root, name), results, "FORBIDDEN")
        for root, operations in graphql_permissions.PERMISSION_TABLE.items()
        for name, (_, results) in operations.items()
    }
    for (method, route), (results, *request) in route_permissions.PERMISSION_TABLE.items():
        if results["none"] != results["private"]:  # The others take no project's credential.
            sender = route_permissions.make_route_sender(method, route, *request)
            name = f"{method} {route.replace(':path', '')}"
            requests[name] = (sender, results, 403 if route == "/export" else 401)
    return requests


def create_invalidated_clients(project):
    """Return clients that were valid once, and so are in the server's credential cache."""
    clients = {}
    for state, invalidate_key in {
        "revoked": partial(key_helpers.revoke_key, project.private),
        "expired": partial(key_helpers.expire_key, project.server),
    }.items():
        key = key_helpers.create_key_client(project, "ADMIN")
        token = key_helpers.mint_rater_client(project.server, key, "ann")
        assert key_helpers.is_authenticated(token)
        invalidate_key(key_helpers.get_current_key(key)["id"])
        clients |= {f"{state} key": key, f"{state} key's token": token}
    return clients


def test_table_lists_every_operation_and_route():
    assert read_documented_rights().keys() == list_requests().keys()


def test_table_matches_responses_for_every_role(project):
    matrix, rights = CredentialMatrix(project), read_documented_rights()
    keys = {role.value: key_helpers.create_key_client(project, role) for role in ApiKeyRole}
    invalidated_clients = create_invalidated_clients(project)
    matrix.clients = {
        "Public key": project.public,
        "Token": key_helpers.mint_rater_client(project.server, keys["ADMIN"], "ann"),
        "Write-only token": key_helpers.mint_rater_client(project.server, keys["INGEST"], "ann"),
        **keys,
        **invalidated_clients,
    }
    matrix.readers = {"Token", "VIEWER", "REVIEWER", "ADMIN"}
    for name, (send_request, results, forbidden_result) in list_requests().items():
        allowed_columns = {column for column, is_allowed in rights[name].items() if is_allowed}
        expected = dict.fromkeys(invalidated_clients, results["none"]) | {
            column: results[baseline] if column in allowed_columns else forbidden_result
            for column, baseline in BASELINES.items()
        }
        if name == "GET /export":  # It rejects a token's role before it reads the database.
            expected |= {"revoked key's token": 403, "expired key's token": 403}
        assert forbidden_result not in map(expected.get, allowed_columns), name
        matrix.writers = allowed_columns & {"Token", "Write-only token", "INGEST", "ADMIN"}
        assert matrix.run_with_each_credential(send_request) == expected, name


def test_public_key_only_reads_reasons_without_allow_public_writes(project):
    matrix = CredentialMatrix(project)
    matrix.clients = {"public": project.public}
    project.private.update_project(allowPublicWrites=False)
    for name, (send_request, results, forbidden_result) in list_requests().items():
        # The /graphql requests read `reasons`, and `currentApiKey` is null for the public key.
        is_unaffected = name in ("reasons", "currentApiKey", "GET /graphql", "POST /graphql")
        expected = results["public"] if is_unaffected else forbidden_result
        assert matrix.run_with_each_credential(send_request) == {"public": expected}, name
