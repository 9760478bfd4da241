"""Generates the golden fixtures of one release, with that release's own `thumbnote` command.

To add a release, install it with the `postgres` and `redis` extras in a separate virtual
environment, add its new fields to sample_data.py and queries.graphql, and run:

    python -m tests.golden.generate PATH/TO/bin/thumbnote tests/golden/releases/VERSION

This needs PostgreSQL and Redis installed. Commit the new directory; the tests discover it
automatically. Never regenerate or edit an earlier release's directory: it represents users' data.

    schema.graphql       The schema that the release served
    queries.graphql      The operations whose results are recorded
    imports/             The files that were imported into the project `imported`
    sqlite/, postgresql/
        database.*       The projects `live` and `imported`, with rollups pending
        credentials.json Their keys and tokens, which are valid for these databases only
        responses.json   The release's GraphQL results, after it processed the pending rollups
        PROJECT.jsonl    The release's archive of each project at that time
"""

import argparse
import json
import os
import re
import shutil
import sqlite3
import subprocess
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import graphql
import httpx

from tests.golden import IMPORT_FILES, PROJECT_NAMES, reading, sample_data
from tests.support.client import Client
from tests.support.processes import Process, find_free_port, find_program, is_port_open, wait_until
from tests.support.services import Postgres, Redis


class Installation:
    """A release's `thumbnote` command with one database."""

    def __init__(self, executable, database_url, working_directory):
        self.executable = executable
        self.working_directory = working_directory
        # PYTHONPATH could make the command run this checkout instead of the release.
        self.environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("THUMBNOTE_", "PYTHONPATH"))
        } | {"THUMBNOTE_DATABASE_URL": database_url}

    def run_command(self, *arguments):
        return subprocess.check_output(
            [self.executable, *arguments], env=self.environment, cwd=self.working_directory
        )

    @contextmanager
    def run_server(self, **environment):
        """Yield a function that creates a client for a credential."""
        port = find_free_port()
        with (
            Process(
                [self.executable, "serve", "--port", str(port)],
                self.working_directory / "server.log",
                env=self.environment | environment,
                cwd=self.working_directory,
            ),
            httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False) as http,
        ):
            wait_until(lambda: is_port_open(port), "the server to listen")
            yield partial(Client, http)


def populate_database(installation, release_directory):
    """Create both projects, leave rollups pending, and return the credentials by project name."""
    credentials = {
        name: json.loads(installation.run_command("project", "create", name, "--json"))
        for name in PROJECT_NAMES
    }
    import_directory = release_directory / "imports"
    with installation.run_server() as create_client:
        client = create_client(credentials["live"]["privateKey"])
        credentials["live"] |= sample_data.mint_tokens(client)
        sample_data.populate_project(create_client, credentials["live"])
        archive = reading.export_archive(client)
        if not import_directory.exists():  # Both databases import the same files.
            import_directory.mkdir()
            (import_directory / "archive.jsonl").write_bytes(archive)
            sample_data.write_import_files(import_directory)
            write_schema(client, release_directory / "schema.graphql")
    for name in IMPORT_FILES:
        installation.run_command("import", import_directory / name, "--project", "imported")
    # With a broker and no worker, rollups stay pending.
    with (
        Redis(installation.working_directory) as redis,
        installation.run_server(THUMBNOTE_BROKER_URL=redis.url) as create_client,
    ):
        sample_data.write_pending_changes(create_client(credentials["live"]["privateKey"]))
    return credentials


def write_schema(client, path):
    query = graphql.get_introspection_query(
        descriptions=False, input_value_deprecation=True, one_of=True
    )
    schema = graphql.build_client_schema(client.execute_query(query))
    path.write_text(graphql.print_schema(schema) + "\n", encoding="utf-8")


def record_results(installation, credentials, output_directory):
    release_directory = output_directory.parent
    responses = {}
    with installation.run_server() as create_client:
        for name in PROJECT_NAMES:
            client = create_client(credentials[name]["privateKey"])
            responses[name] = reading.query_project(client, release_directory)
            (output_directory / f"{name}.jsonl").write_bytes(reading.export_archive(client))
        responses["credentials"] = reading.query_with_credentials(
            create_client, release_directory, credentials["live"]
        )
    for name, value in {"credentials": credentials, "responses": responses}.items():
        text = json.dumps(value, ensure_ascii=False, indent=1) + "\n"
        (output_directory / f"{name}.json").write_text(text, encoding="utf-8")


def find_empty_columns(connection):
    """Return the SQLite columns in which no row has a value other than NULL, 0 or ''."""
    columns = connection.execute(
        "SELECT t.name, c.name FROM sqlite_schema t, pragma_table_info(t.name) c"
        " WHERE t.type = 'table'"
    ).fetchall()
    return [
        f"{table}.{column}"
        for table, column in columns
        if not any(value for (value,) in connection.execute(f'SELECT "{column}" FROM "{table}"'))
    ]


def generate_sqlite_fixture(executable, output_directory, working_directory):
    path = working_directory / "thumbnote.db"
    installation = Installation(executable, f"sqlite:///{path}", working_directory)
    credentials = populate_database(installation, output_directory.parent)
    with closing(sqlite3.connect(path)) as connection:
        if empty_columns := find_empty_columns(connection):
            raise SystemExit(f"sample_data.py leaves these columns empty: {empty_columns}")
    installation.run_command("backup", output_directory / "database.sqlite3")
    record_results(installation, credentials, output_directory)


def generate_postgresql_fixture(executable, output_directory, working_directory):
    with Postgres() as postgres:
        database_url = postgres.create_database()
        installation = Installation(executable, database_url, working_directory)
        credentials = populate_database(installation, output_directory.parent)
        options = ["--no-owner", "--no-privileges", "--inserts", "--encoding=UTF8"]
        dump = subprocess.check_output([find_program("pg_dump"), *options, database_url])
        # Drivers reject psql's meta-commands, and servers before 17 reject transaction_timeout.
        dump = re.sub(rb"(?m)^(\\(un)?restrict|SET transaction_timeout) .*\n", b"", dump)
        (output_directory / "database.sql").write_bytes(dump)
        record_results(installation, credentials, output_directory)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("executable", type=Path, help="the release's thumbnote command")
    parser.add_argument("release_directory", type=Path, help="a directory that does not exist yet")
    arguments = parser.parse_args()
    release_directory = arguments.release_directory.absolute()
    release_directory.mkdir(parents=True)
    shutil.copy(Path(__file__).with_name("queries.graphql"), release_directory)
    generators = {"sqlite": generate_sqlite_fixture, "postgresql": generate_postgresql_fixture}
    for backend, generate_fixture in generators.items():
        output_directory = release_directory / backend
        output_directory.mkdir()
        with TemporaryDirectory() as working_directory:
            generate_fixture(
                arguments.executable.absolute(), output_directory, Path(working_directory)
            )


if __name__ == "__main__":
    main()
