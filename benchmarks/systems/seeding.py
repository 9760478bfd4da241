"""Seeds a Thumbnote database through the service layer, and counts its rows."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path

import psycopg
from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel
from sqlalchemy import func, select
from sqlmodel import SQLModel

from benchmarks.data.generator import Json
from benchmarks.errors import BenchmarkError
from benchmarks.options import log_progress
from models.domain import commands, timestamps
from models.domain.errors import InputError
from models.services.auth import authorization
from models.services.ingestion.batches import submit_batch
from models.services.maintenance.drain import drain_search_queue
from models.services.projects import provisioning
from models.services.rollups.drain import drain_rollup_queue
from models.storage.database import Database
from models.storage.migrate import migrate_database
from models.storage.table_gateway import FEEDBACK, PARTIALS

PROGRESS_INTERVAL = 100_000


class Submission(BaseModel):
    """Parses the generator's GraphQL input into a service command."""

    model_config = ConfigDict(alias_generator=to_camel, extra="forbid")

    vote: commands.SubmitVote | None = None
    feedback: commands.SubmitFeedback | None = None
    partial: commands.SubmitPartial | None = None
    request_log: commands.RecordRequestLog | None = None

    @classmethod
    def parse_command(cls, item: Json) -> commands.Submission:
        ((kind, fields),) = item.items()
        created = timestamps.from_iso(fields["createdAt"])
        parsed = cls.model_validate({kind: fields | {"createdAt": created}})
        command = parsed.vote or parsed.feedback or parsed.partial or parsed.request_log
        assert command
        return command


def seed_through_services(
    url: str, public_key: str, private_key: str, submissions: Iterator[Json]
) -> None:
    with closing(Database(url)) as database:
        migrate_database(database)
        with database.write() as tx:
            provisioning.ensure_default_project(tx, public_key, private_key)
            principal = authorization.build_admin_principal(provisioning.find_project(tx, None))
        written_count = 0
        while items := list(islice(submissions, database.limits.max_batch_items)):
            with database.write() as tx:
                for result in submit_batch(tx, principal, [*map(Submission.parse_command, items)]):
                    if isinstance(result, InputError):
                        raise BenchmarkError(f"Generated data was rejected: {result}")
            drain_rollup_queue(database, principal.project_id)
            written_count += len(items)
            if written_count % PROGRESS_INTERVAL == 0:
                log_progress(f"{written_count:,} submissions written")
        drain_search_queue(database, principal.project_id)


def copy_to_postgres(sqlite_file: Path, url: str) -> None:
    """Copy all rows of `sqlite_file` to `url` with COPY, which is faster than seeding again."""
    with closing(Database(url)) as database:
        migrate_database(database)
    with (
        closing(sqlite3.connect(sqlite_file)) as source,
        psycopg.connect(url, autocommit=True) as target,
    ):
        for table in SQLModel.metadata.sorted_tables:
            columns = ", ".join(f'"{column.name}"' for column in table.c)
            with target.cursor().copy(f'COPY "{table.name}" ({columns}) FROM STDIN') as copy:
                for row in source.execute(f'SELECT {columns} FROM "{table.name}"'):
                    copy.write_row(row)
    vacuum_postgres(url)


def vacuum_postgres(url: str) -> None:
    """Run VACUUM ANALYZE, as autovacuum would have done on real data."""
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute("VACUUM ANALYZE")


def count_rows(url: str) -> dict[str, int]:
    """Count rows directly: the API reads aggregates, which would not reveal a lost row."""
    tables = {"records": FEEDBACK.table, "partials": PARTIALS.table}
    with closing(Database(url)) as database, database.read() as tx:
        return {
            name: tx.query(select(func.count()).select_from(table))[0][0]
            for name, table in tables.items()
        }
