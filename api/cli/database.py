"""Opens the database, and the project in it, for a command."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Annotated

import typer

from api.settings import Settings, load_settings
from models.domain.auth.principal import Principal
from models.services.auth.authorization import build_admin_principal
from models.services.projects.provisioning import find_project
from models.storage.database import Database
from models.storage.migrate import migrate_database
from models.storage.sqlite_path import get_existing_sqlite_path

ProjectOption = Annotated[
    str | None,
    typer.Option("--project", help="Its name or id. Not needed while there is only one."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]


@contextmanager
def open_database(settings: Settings | None = None, *, create: bool = False) -> Iterator[Database]:
    settings = settings or load_settings()
    if not create:
        get_existing_sqlite_path(settings.database_url)
    with closing(Database(settings.database_url, settings)) as database:
        migrate_database(database)
        yield database


@contextmanager
def open_project_as_admin(project: str | None) -> Iterator[tuple[Database, Principal]]:
    with open_database() as database:
        with database.read() as tx:
            principal = build_admin_principal(find_project(tx, project))
        yield database, principal
