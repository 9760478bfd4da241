"""Group commit, and the isolation of slow projects on PostgreSQL."""

import asyncio
import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Event

import psycopg
import pytest
from sqlalchemy import text

from models.domain.errors import UnavailableError
from models.storage.database import Database
from models.storage.group_commit import MAX_ISOLATED_PROJECTS, GroupCommitWriter
from tests.support.processes import wait_until

PROJECT_IDS = range(1, MAX_ISOLATED_PROJECTS + 6)


@pytest.fixture
def backend():
    return "postgresql"


@pytest.fixture
def writer(database_url):
    with closing(Database(database_url)) as database:
        with database.write() as tx:
            tx.execute(text("CREATE TABLE counter (id int PRIMARY KEY, value int)"))
            for project_id in PROJECT_IDS:
                tx.execute(text(f"INSERT INTO counter VALUES ({project_id}, 0)"))
        with closing(GroupCommitWriter(database)) as writer:
            yield writer


def increment_counter(project_id, pause=lambda tx: None):
    """Return a write that locks the project's counter, calls `pause` and returns the new value."""

    def operation(tx):
        sql = f"UPDATE counter SET value = value + 1 WHERE id = {project_id} RETURNING value"
        value = tx.query(text(sql))[0][0]
        pause(tx)
        return value

    return operation


def submit_as_one_batch(writer, writes):
    with writer._condition:  # No thread can take a batch until all writes are queued.
        return [writer.run(project_id, operation) for project_id, operation in writes]


@pytest.mark.parametrize("backend", ["sqlite", "postgresql"])
def test_waiting_writes_share_one_transaction(writer):
    async def run_writes():
        writes = [(project_id, lambda tx: tx) for project_id in [*PROJECT_IDS] * 2]
        return await asyncio.gather(*submit_as_one_batch(writer, writes))

    assert len(set(asyncio.run(run_writes()))) == 1


@pytest.mark.parametrize("backend", ["sqlite"])
def test_closed_writer_rejects_writes(writer):
    writer.close()
    with pytest.raises(UnavailableError):
        writer.run_blocking(1, increment_counter(1))


@pytest.mark.parametrize("blocked_in", ["python", "sql"])
def test_long_write_does_not_block_other_projects_in_its_batch(writer, database_url, blocked_in):
    may_finish = Event()
    pause = {
        "python": lambda _: may_finish.wait(60),
        "sql": lambda tx: tx.query(text("SELECT pg_advisory_xact_lock(1)")),
    }[blocked_in]

    async def run_writes(lock_holder):
        earlier, slow, queued, later = submit_as_one_batch(
            writer,
            [
                (1, increment_counter(1)),
                (2, increment_counter(2, pause)),
                (2, increment_counter(2)),
                (3, increment_counter(3)),
            ],
        )
        assert await asyncio.wait_for(asyncio.gather(earlier, later), 20) == [1, 1]
        assert await writer.run(1, increment_counter(1)) == 2
        assert not slow.done()
        may_finish.set()
        lock_holder.rollback()
        assert await asyncio.gather(slow, queued) == [1, 2]

    with psycopg.connect(database_url) as lock_holder:
        lock_holder.execute("SELECT pg_advisory_xact_lock(1)")
        asyncio.run(run_writes(lock_holder))


@pytest.mark.parametrize("backend", ["sqlite", "postgresql"])
def test_each_write_commits_once_and_in_order_despite_slow_and_faulty_writes(writer, backend):
    generator = random.Random(1)

    def raise_error(_tx):
        raise RuntimeError

    def sleep_in_python(_tx):
        time.sleep(0.12)

    def sleep_in_sql(tx):
        if backend == "postgresql":
            tx.query(text("SELECT pg_sleep(0.2)"))

    async def run_writes():
        futures = {project_id: [] for project_id in PROJECT_IDS}
        for _ in range(400):
            project_id = generator.choice(PROJECT_IDS)
            (pause,) = generator.choices(
                [lambda _: None, raise_error, sleep_in_python, sleep_in_sql], [90, 3, 4, 3]
            )
            future = writer.run(project_id, increment_counter(project_id, pause))
            futures[project_id].append((future, pause is raise_error))
            await asyncio.sleep(generator.choice([0, 0, 0.005]))
        for project_id, entries in futures.items():
            values = []
            for future, is_faulty in entries:
                if is_faulty:
                    with pytest.raises(RuntimeError):
                        await future
                else:
                    values.append(await future)
            values.append(await writer.run(project_id, increment_counter(project_id)))
            assert values == list(range(1, len(values) + 1))

    asyncio.run(run_writes())


def test_blocked_write_does_not_block_another_project(postgresql_server):
    blocked, other = postgresql_server.create_project(), postgresql_server.create_project()
    url = postgresql_server.database_url
    with ThreadPoolExecutor(1) as pool, psycopg.connect(url) as connection:
        connection.execute(
            "SELECT 1 FROM project WHERE public_id = %s FOR UPDATE", [blocked.keys.id]
        )
        blocked_vote = pool.submit(blocked.private.submit_vote)
        waiting_query = "SELECT 1 FROM pg_locks WHERE NOT granted"
        wait_until(lambda: connection.execute(waiting_query).fetchone(), "the write to block")
        assert other.private.submit_vote()["feedback"]["sentiment"] == "LIKE"
        assert not blocked_vote.done()
    assert blocked_vote.result()["feedback"]["sentiment"] == "LIKE"
