"""Projects in a database with no running server, so that tests control when rollups run."""

import uuid
from contextlib import closing

import pytest

from models.services.auth.authorization import build_admin_principal
from models.services.ingestion.batches import submit_batch
from models.services.projects.provisioning import create_project, find_project
from models.services.rollups.drain import drain_rollup_queue
from models.storage.database import Database
from models.storage.migrate import migrate_database
from tests.support.processes import run_thumbnote


class OfflineProject:
    def __init__(self, url, database):
        self.url, self.database = url, database
        with database.write() as tx:
            self.keys = create_project(tx, f"test-{uuid.uuid4().hex}")
            self.principal = build_admin_principal(find_project(tx, self.keys.id))
        self.id = self.principal.project_id

    def write(self, service_function, *arguments):
        with self.database.write() as tx:
            return service_function(tx, self.principal, *arguments)

    def read(self, service_function, *arguments):
        with self.database.read() as tx:
            return service_function(tx, self.principal, *arguments)

    def submit_batch(self, *items):
        results = self.write(submit_batch, items)
        assert not [result for result in results if isinstance(result, Exception)]
        return results

    def drain_rollup_queue(self):
        drain_rollup_queue(self.database, self.id)

    def run_cli(self, *arguments, **options):
        return run_thumbnote(
            *arguments, "--project", self.keys.id, database_url=self.url, **options
        )


def _open_migrated_database(url):
    with closing(Database(url)) as database:
        migrate_database(database)
        yield url, database


@pytest.fixture(scope="session")
def offline_sqlite(tmp_path_factory):
    yield from _open_migrated_database(
        f"sqlite:///{tmp_path_factory.mktemp('offline')}/thumbnote.db"
    )


@pytest.fixture(scope="session")
def offline_postgresql(postgres):
    yield from _open_migrated_database(postgres.create_database())


@pytest.fixture
def offline_project(request, backend):
    return OfflineProject(*request.getfixturevalue(f"offline_{backend}"))
