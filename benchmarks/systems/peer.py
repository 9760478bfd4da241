"""Base class of the peers: each has a virtual environment and is seeded by cloning rows.

The setup favours the peer. It stores ten votes per trace and no partials, and new votes go to
existing traces, so the time to store the answer is not measured.
"""

import sqlite3
import sys
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, date, datetime, time, timedelta
from itertools import count
from pathlib import Path
from typing import ClassVar

import orjson

from benchmarks.data.generator import FeedbackGenerator, get_utc_today
from benchmarks.errors import check_equal
from benchmarks.options import Options
from benchmarks.processes import run_command
from benchmarks.systems.base import PAGE_CHILDREN, System, ensure_cached_directory

SAMPLE_VOTES = 10_000


class Peer(System):
    requirements: ClassVar[tuple[str, ...]]
    database_file: ClassVar[str]
    votes_table: ClassVar[str]

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.venv = options.work_directory / "venvs" / self.get_seed_version()
        self._write_counter = count()

    def get_seed_version(self) -> str:
        return self.requirements[0].replace("==", "-")

    def install(self) -> None:
        def build(directory: Path) -> None:
            run_command([sys.executable, "-m", "venv", directory])
            run_command([directory / "bin/pip", "install", *self.requirements])

        ensure_cached_directory(self.venv, build)

    @abstractmethod
    def write_template_rows(self) -> None:
        """Write trace 0 and one vote on it through the peer's API."""

    @abstractmethod
    def clone_template_rows(self, database: sqlite3.Connection) -> None:
        """Insert a trace for each row of `new_trace`, and a vote for each row of `new_vote`."""

    @contextmanager
    def connect_database(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self.directory / self.database_file)) as database, database:
            yield database

    def seed_database(self, size: int) -> None:
        self.trace_count = 1
        with self.run_server():
            self.write_template_rows()
        with self.connect_database() as database:
            database.execute("PRAGMA cache_size = -1000000")
            self._create_source_views(database, size)
            self.clone_template_rows(database)
            database.execute("ANALYZE main")

    def _create_source_views(self, database: sqlite3.Connection, size: int) -> None:
        shape = self.options.shape
        sample_votes = FeedbackGenerator(shape, "history").generate_votes(min(size, SAMPLE_VOTES))
        start = datetime.combine(get_utc_today(), time(), UTC) - timedelta(days=shape.days)
        trace_count = -(-size // PAGE_CHILDREN)
        timestamps = [
            start + timedelta(days=shape.days * index / trace_count) for index in range(trace_count)
        ]
        for index in range(size):
            vote, day = (
                sample_votes[index % len(sample_votes)],
                timestamps[index // PAGE_CHILDREN].date(),
            )
            self.expected_counts.add({"vote": vote | {"createdAt": day.isoformat()}})
        database.executescript(f"""
            CREATE TEMP TABLE trace_time (trace INTEGER PRIMARY KEY, ms);
            CREATE TEMP TABLE sample (k INTEGER PRIMARY KEY, capability, up, note, context, answer);
            CREATE TEMP VIEW new_trace AS
                SELECT trace, ms, answer FROM trace_time
                JOIN sample ON k = trace % {len(sample_votes)};
            CREATE TEMP VIEW new_vote AS
                WITH RECURSIVE number(n) AS
                    (SELECT 0 UNION ALL SELECT n + 1 FROM number WHERE n + 1 < {size})
                SELECT n, trace, ms, capability, up, note, context FROM number
                CROSS JOIN trace_time ON trace = n / {PAGE_CHILDREN}
                CROSS JOIN sample ON k = n % {len(sample_votes)};
        """)
        database.executemany(
            "INSERT INTO trace_time VALUES (?, ?)",
            (
                (index, int(timestamp.timestamp() * 1000))
                for index, timestamp in enumerate(timestamps)
            ),
        )
        for sample_index, vote in enumerate(sample_votes):
            context = vote["context"]
            row = (sample_index, context["capability"], vote["rating"] == "UP", vote.get("note"))
            texts = (orjson.dumps(context).decode(), vote.get("content", {}).get("answer"))
            database.execute("INSERT INTO sample VALUES (?, ?, ?, ?, ?, ?)", row + texts)

    @contextmanager
    def open_seed_copy(self, size: int) -> Iterator[None]:
        with super().open_seed_copy(size):
            self.trace_count = -(-size // PAGE_CHILDREN)
            self.seeded_days: list[date] = self.expected_counts.days
            self._write_counter = count()
            yield

    def allocate_trace_index(self) -> int:
        """Return the trace for the next vote, cycling from the newest to the oldest."""
        return self.trace_count - 1 - next(self._write_counter) % self.trace_count

    def check_stored_data(self) -> None:
        with self.connect_database() as database:
            (stored,) = database.execute(f"SELECT count(*) FROM {self.votes_table}").fetchone()
        check_equal("Stored votes", stored, self.expected_counts.record_count)


def clone_rows(database: sqlite3.Connection, table: str, source: str, **overrides: str) -> None:
    """Replace each row of `table` with one copy per row of `source`.

    `overrides` maps column names to SQL expressions.
    """
    columns = [row[1] for row in database.execute(f"PRAGMA table_info({table})")]
    values = ", ".join(overrides.get(column, f'original."{column}"') for column in columns)
    database.executescript(f"""
        CREATE TEMP TABLE original AS SELECT * FROM {table};
        DELETE FROM {table};
        INSERT INTO {table} SELECT {values} FROM {source} CROSS JOIN original;
        DROP TABLE original;
    """)
