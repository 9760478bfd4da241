"""`thumbnote key`: create, list and revoke."""

import json
from typing import Annotated, Any

import typer

from api.cli.database import JsonOption, ProjectOption, open_project_as_admin
from api.cli.terminal import escape_control_characters
from models.domain import timestamps
from models.domain.auth.permissions import ApiKeyRole
from models.domain.commands import CreateApiKey
from models.domain.errors import ErrorCode, InputError
from models.services.auth import api_keys
from models.services.auth.key_repository import is_expired
from models.tables import ApiKey

app = typer.Typer(help="Manage a project's API keys.", no_args_is_help=True)


@app.command("create")
def create_key(
    name: Annotated[str, typer.Argument(help="The person or program that will use the key.")],
    role: Annotated[ApiKeyRole, typer.Option(case_sensitive=False, help="The key's role.")],
    expires_at: Annotated[
        int | None,
        typer.Option(
            parser=timestamps.from_iso,
            metavar="TIME",
            help="An ISO 8601 date or time, in UTC unless it has a zone.",
        ),
    ] = None,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Create an API key and print its secret, which is shown only once."""
    expiry = None if expires_at is None else timestamps.Timestamp(expires_at)
    command = CreateApiKey(name=name, role=role, expires_at=expiry)
    with open_project_as_admin(project) as (database, principal), database.write() as tx:
        created = api_keys.create_api_key(tx, principal, command)
    if as_json:
        print(json.dumps(_serialize_key(created.key) | {"secret": created.secret}))
    else:
        print(_format_key(created.key))
        print(f"Secret  {created.secret}  (shown only now)")


@app.command("list")
def list_keys(project: ProjectOption = None, as_json: JsonOption = False) -> None:
    """List the keys that are not revoked: id, role, expiry and name."""
    with open_project_as_admin(project) as (database, principal), database.read() as tx:
        keys = api_keys.list_api_keys(tx, principal)
    if as_json:
        print(json.dumps([_serialize_key(key) for key in keys]))
    else:
        for key in keys:
            print(_format_key(key))


@app.command("revoke")
def revoke_key(
    key: Annotated[str, typer.Argument(help="The key's id or name.")],
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Revoke an API key. It stops working at once."""
    with open_project_as_admin(project) as (database, principal), database.write() as tx:
        key_id = _resolve_key_id(api_keys.list_api_keys(tx, principal), key)
        revoked = api_keys.revoke_api_key(tx, principal, key_id)
    print(json.dumps(_serialize_key(revoked)) if as_json else f"Revoked {_format_key(revoked)}")


def _resolve_key_id(keys: list[ApiKey], id_or_name: str) -> str:
    # Ids take precedence, because a key can be named after another key's id.
    if any(key.id == id_or_name for key in keys):
        return id_or_name
    matching_ids = [key.id for key in keys if key.name == id_or_name]
    if len(matching_ids) > 1:
        message = f"Several keys are named {id_or_name!r}. Use an id: {', '.join(matching_ids)}."
        raise InputError(ErrorCode.CONFLICT, message)
    return matching_ids[0] if matching_ids else id_or_name


def _serialize_key(key: ApiKey) -> dict[str, Any]:
    return {
        "id": key.id,
        "name": key.name,
        "role": key.role,
        "createdAt": timestamps.to_iso(key.created_at),
        "expiresAt": key.expires_at and timestamps.to_iso(key.expires_at),
        "isExpired": is_expired(key),
        "isPrivateKey": bool(key.is_private_key),
    }


def _format_key(key: ApiKey) -> str:
    if key.expires_at is None:
        expiry = "no expiry"
    else:
        verb = "expired" if is_expired(key) else "expires"
        expiry = f"{verb} {timestamps.to_datetime(key.expires_at):%Y-%m-%d %H:%M} UTC"
    return f"{key.id}  {key.role:<8}  {expiry:<28}  {escape_control_characters(key.name)}"
