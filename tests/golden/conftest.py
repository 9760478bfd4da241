"""One server for each release and database, started on a copy of that release's data."""

import json
import shutil

import psycopg
import pytest

from tests.golden import PROJECT_NAMES, RELEASE_DIRECTORIES, reading
from tests.support.processes import run_thumbnote
from tests.support.server import Server


class UpgradedInstallation:
    """The current server on a release's database.

    The `initial_` attributes are read before any test writes, so test order does not matter.
    """

    def __init__(self, server, fixture_directory):
        self.server = server
        self.fixture_directory = fixture_directory
        self.release_directory = fixture_directory.parent
        self.credentials = json.loads((fixture_directory / "credentials.json").read_bytes())
        self.expected_responses = json.loads((fixture_directory / "responses.json").read_bytes())
        if self.release_directory.name == "0.1.0":
            # B is one vote and A has repeated raters, so more votes from them give no verdict.
            self.expected_responses["imported"]["Reports"]["compare"]["votesNeeded"] = None
        self.clients = {
            name: server.create_client(self.credentials[name]["privateKey"])
            for name in PROJECT_NAMES
        }
        self.initial_responses = {
            name: reading.query_project(client, self.release_directory, reading.include_agents)
            for name, client in self.clients.items()
        }
        self.initial_archives = {
            name: reading.export_archive(client) for name, client in self.clients.items()
        }

    def run_cli(self, *arguments):
        return run_thumbnote(*arguments, **self.server.settings)


@pytest.fixture(scope="module", params=RELEASE_DIRECTORIES, ids=lambda path: path.name)
def release_directory(request):
    return request.param


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def installation(request, release_directory, tmp_path_factory):
    fixture_directory = release_directory / request.param
    working_directory = tmp_path_factory.mktemp("golden")
    if request.param == "sqlite":
        path = shutil.copyfile(
            fixture_directory / "database.sqlite3", working_directory / "copy.db"
        )
        database_url = f"sqlite:///{path}"
    else:
        database_url = request.getfixturevalue("postgres").create_database()
        with psycopg.connect(database_url, client_encoding="UTF8") as connection:
            connection.execute((fixture_directory / "database.sql").read_bytes())
    with Server(working_directory, database_url) as server:
        yield UpgradedInstallation(server, fixture_directory)


@pytest.fixture
def client(installation):
    """Return a client with the private key of the project `live`."""
    return installation.clients["live"]
