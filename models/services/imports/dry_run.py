"""A dry run imports into a temporary copy of the project.

It therefore reports every error that the real import would, including those that depend on earlier
rows, and never takes the real database's write lock.
"""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from tempfile import TemporaryDirectory

from models.services.imports.repository import copy_project
from models.storage.database import Database
from models.storage.migrate import migrate_database


@contextmanager
def open_scratch_database(database: Database, project_id: int) -> Iterator[Database]:
    with (
        TemporaryDirectory(prefix="thumbnote-") as directory,
        closing(Database(f"sqlite:///{directory}/dry_run.db", database.limits)) as scratch,
    ):
        migrate_database(scratch)
        with database.read() as source, scratch.write() as target:
            copy_project(source, target, project_id)
        yield scratch
