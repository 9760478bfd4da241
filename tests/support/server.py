"""Test wrappers for a `thumbnote serve` process and its projects."""

import uuid
from contextlib import closing

import httpx

from models.services.projects.provisioning import create_project
from models.storage.database import Database
from tests.support.client import Client
from tests.support.processes import (
    Process,
    build_cli_command,
    build_environment,
    find_free_port,
    is_port_open,
    run_thumbnote,
)


class Server(Process):
    def __init__(self, directory, database_url=None, *options, **settings):
        """Keyword arguments are settings, as in `max_partials=3`."""
        self.directory = directory
        self.database_url = database_url or f"sqlite:///{directory}/thumbnote.db"
        self.settings = {"database_url": self.database_url, **settings}
        self.port = find_free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.http = httpx.Client(base_url=self.url, timeout=120, trust_env=False)
        super().__init__(
            build_cli_command("serve", "--port", self.port, *options),
            directory / f"server-{self.port}.log",
            env=build_environment(**self.settings),
            cwd=directory,
        )

    def is_ready(self):
        return is_port_open(self.port)

    def create_client(self, credential):
        return Client(self.http, credential)

    def open_database(self):
        return closing(Database(self.database_url))

    def create_project(self):
        with self.open_database() as database, database.write() as tx:
            keys = create_project(tx, f"test-{uuid.uuid4().hex}")
        return Project(self, keys)

    def __exit__(self, *_):
        self.http.close()
        self.stop()


class Project:
    def __init__(self, server, keys):
        self.server = server
        self.keys = keys
        self.private = server.create_client(keys.private_key)
        self.public = server.create_client(keys.public_key)

    def create_rater_client(self, creator):
        document = "mutation($id: String!) { mintRaterToken(creatorUniqueId: $id) }"
        return self.server.create_client(
            self.private.execute_query(document, id=creator)["mintRaterToken"]
        )

    def mint_turn(self, **claims):
        """Mint a turn and return it with a client authenticated by its token."""
        document = """mutation($input: MintTurnInput!) {
            mintTurn(input: $input) { turnId promptFingerprint token } }"""
        turn = self.private.execute_query(document, input=claims)["mintTurn"]
        return turn, self.server.create_client(turn["token"])

    def run_cli(self, *arguments, **options):
        """Run a CLI command on this project."""
        return run_thumbnote(
            *arguments, "--project", self.keys.id, **self.server.settings, **options
        )
