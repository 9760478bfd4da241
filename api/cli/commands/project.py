"""`thumbnote project`: create, list, show and rotate."""

import json
from enum import StrEnum

import typer

from api.cli.database import JsonOption, ProjectOption, open_database
from api.cli.terminal import escape_control_characters
from models.domain.auth.keys import (
    generate_private_key,
    generate_public_key,
    generate_signing_secret,
)
from models.services.projects import provisioning
from models.services.projects.provisioning import ProjectKeys

app = typer.Typer(help="Manage projects and their keys.", no_args_is_help=True)


class SecretType(StrEnum):
    PUBLIC_KEY = "public-key"
    PRIVATE_KEY = "private-key"
    SIGNING_SECRET = "signing-secret"


@app.command("create")
def create_project(name: str, as_json: JsonOption = False) -> None:
    """Create a project and print its keys."""
    with open_database(create=True) as database, database.write() as tx:
        keys = provisioning.create_project(tx, name)
    print_keys(keys, as_json)


@app.command("list")
def list_projects(as_json: JsonOption = False) -> None:
    """List the projects."""
    with open_database() as database, database.read() as tx:
        projects = provisioning.list_projects(tx)
    rows = [
        {"id": project.public_id, "name": project.name, "publicKey": project.public_key}
        for project in projects
    ]
    if as_json:
        print(json.dumps(rows))
    else:
        for row in rows:
            print(row["id"], row["publicKey"], escape_control_characters(row["name"]), sep="  ")


@app.command("show")
def show_project(project: ProjectOption = None, as_json: JsonOption = False) -> None:
    """Print a project's public key and signing secret."""
    with open_database() as database, database.read() as tx:
        print_keys(ProjectKeys.from_project(provisioning.find_project(tx, project)), as_json)


@app.command("rotate")
def rotate_secret(
    secret: SecretType, project: ProjectOption = None, as_json: JsonOption = False
) -> None:
    """Replace a key or the signing secret. The old one stops working at once."""
    new_secret = {
        SecretType.PUBLIC_KEY: {"public_key": generate_public_key()},
        SecretType.PRIVATE_KEY: {"private_key": generate_private_key()},
        SecretType.SIGNING_SECRET: {"signing_secret": generate_signing_secret()},
    }[secret]
    with open_database() as database, database.write() as tx:
        keys = provisioning.replace_keys(
            tx, provisioning.find_project(tx, project).id, **new_secret
        )
    print_keys(keys, as_json)


def print_keys(keys: ProjectKeys, as_json: bool = False) -> None:
    if as_json:
        fields = {
            "id": keys.id,
            "name": keys.name,
            "publicKey": keys.public_key,
            "privateKey": keys.private_key,
            "signingSecret": keys.signing_secret,
        }
        print(json.dumps(fields))
        return
    private_key_text = (
        f"{keys.private_key}  (shown only now)" if keys.private_key else "(stored hashed)"
    )
    print(f"Project         {escape_control_characters(keys.name)}")
    print(f"Id              {keys.id}")
    print(f"Public key      {keys.public_key}")
    print(f"Private key     {private_key_text}")
    print(f"Signing secret  {keys.signing_secret}")
