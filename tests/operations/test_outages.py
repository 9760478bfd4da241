"""Automatic recovery from broker, database and disk failures."""

import resource
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import psycopg
import pytest
from sqlalchemy import text
from sqlalchemy.exc import OperationalError

from models.storage.database import Database
from tests.operations.support import (
    UNTHROTTLED,
    VOTE,
    Worker,
    WriteLoad,
    get_child_pids,
    get_pending_count,
    suspend_processes,
)
from tests.support.processes import wait_until
from tests.support.server import Server
from tests.support.services import Postgres

# Well above the time needed to return 503, and well below the 120 s client timeout.
MAX_FAILURE_SECONDS = 15
METRICS_KEY = "m" * 24


@pytest.fixture(scope="module")
def dedicated_postgres():
    with Postgres() as process:
        yield process


@contextmanager
def suspend_service(service):
    """Suspend `service` with SIGSTOP, so that its sockets stay open but unresponsive."""
    with suspend_processes([service.process.pid]), suspend_processes(get_child_pids(service)):
        yield


@contextmanager
def stop_service(service):
    service.stop()
    try:
        yield
    finally:
        service.start()


def is_healthy(server):
    return server.http.get("/healthz").status_code == 200


def test_writes_succeed_during_redis_outage_and_rollups_resume(tmp_path, redis):
    redis.kill()
    with Server(tmp_path, broker_url=redis.url, **UNTHROTTLED) as server, Worker(server):
        project = server.create_project()
        project.private.submit_vote("before", "DOWN")
        assert get_pending_count(project.private) == 1
        assert is_healthy(server)
        redis.start()
        project.private.wait_for_rollups()

        with WriteLoad(project, client_count=3) as load:
            load.wait_for_writes(10)
            with suspend_service(redis):
                load.wait_for_writes(10)
            redis.kill()
            load.wait_for_writes(20)
        assert get_pending_count(project.private) > 0
        redis.start()  # Starts empty, and no later write triggers the actor.
        assert load.failures == []
        load.assert_writes_persisted()


@pytest.mark.parametrize("outage", [stop_service, suspend_service])
def test_requests_fail_fast_with_503_during_postgresql_outage(tmp_path, dedicated_postgres, outage):
    with Server(
        tmp_path, dedicated_postgres.create_database(), **UNTHROTTLED, metrics_key=METRICS_KEY
    ) as server:
        project = server.create_project()
        requests = [
            lambda: project.private.post_query("{ report { pending } }"),
            lambda: project.public.post_query(VOTE, turn="rejected"),
            lambda: server.create_client("an uncached key").post_query("{ reasons { id } }"),
            lambda: server.http.get("/healthz"),
        ]
        with WriteLoad(project, client_count=3) as load:
            load.wait_for_writes(20)
            with outage(dedicated_postgres), ThreadPoolExecutor(80) as pool:
                # Requests outnumber server threads, so they must fail without queuing.
                for response in pool.map(lambda request: request(), requests * 20):
                    assert (response.status_code, response.headers["Retry-After"]) == (503, "1")
                    assert "unavailable" in response.text
                    assert response.elapsed.total_seconds() < MAX_FAILURE_SECONDS
                scraped = server.http.get("/metrics", headers={"X-API-Key": METRICS_KEY}).text
                assert "\nthumbnote_database_up 0.0" in scraped
            wait_until(lambda: is_healthy(server), "the server to recover")
            load.wait_for_writes(20)
        assert {status for status, _ in load.failures} == {503}
        assert "rejected" not in load.assert_writes_persisted()
        assert server.output.count("The database failed") < 40  # Not once for each request.


def test_postgresql_restart_between_requests_causes_no_error(tmp_path, dedicated_postgres):
    with Server(tmp_path, dedicated_postgres.create_database()) as server:
        api = server.create_project().private
        api.submit_vote("before")
        api.wait_for_rollups()
        dedicated_postgres.stop()
        dedicated_postgres.start()
        api.submit_vote("after")
        assert api.get_totals()["helpful"] == 2


def test_long_lock_wait_is_not_treated_as_outage(postgresql_server):
    project = postgresql_server.create_project()
    long_wait_query = """SELECT 1 FROM pg_locks WHERE NOT granted
        AND waitstart < clock_timestamp() - interval '2.5 seconds'"""
    with ThreadPoolExecutor(1) as pool, psycopg.connect(postgresql_server.database_url) as other:
        other.execute("SELECT 1 FROM project WHERE public_id = %s FOR UPDATE", [project.keys.id])
        vote = pool.submit(project.private.submit_vote)
        wait_until(lambda: other.execute(long_wait_query).fetchone(), "the write to have waited")
    assert vote.result()["feedback"]["sentiment"] == "LIKE"


def test_full_disk_on_sqlite_returns_503_without_corruption(tmp_path):
    with Server(tmp_path, **UNTHROTTLED) as server:
        project, pid = server.create_project(), server.process.pid
        original_limits = resource.prlimit(pid, resource.RLIMIT_FSIZE)
        with WriteLoad(project, client_count=3) as load:
            load.wait_for_writes(10)
            # Limit the server's file size to slightly above its largest database file.
            size_limit = (
                max(path.stat().st_size for path in tmp_path.glob("thumbnote.db*")) + 200_000
            )
            resource.prlimit(pid, resource.RLIMIT_FSIZE, (size_limit, original_limits[1]))
            wait_until(lambda: len(load.failures) >= 10, "the disk to fill")
            assert len(project.private.list_feedback(selection="id")) >= 10  # Reading still works.
            resource.prlimit(pid, resource.RLIMIT_FSIZE, original_limits)
            load.wait_for_writes(10)
        for status, body in load.failures:
            assert status == 503
            assert "disk is full" in body
        assert load.assert_writes_persisted().keys() == load.vote_turn_ids
    with closing(sqlite3.connect(tmp_path / "thumbnote.db")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_full_disk_on_postgresql_returns_503_without_corruption(tmp_path, dedicated_postgres):
    with Server(tmp_path, dedicated_postgres.create_database()) as server:
        project = server.create_project()
        project.private.submit_vote("before")
        with psycopg.connect(server.database_url) as connection:
            (path,) = connection.execute("SELECT pg_relation_filepath('feedback_text')").fetchone()
        # feedback_text is still empty, so its file can be replaced with /dev/full.
        table_path, backup_path = (
            dedicated_postgres.directory / "data" / path,
            dedicated_postgres.directory / "aside",
        )
        with stop_service(dedicated_postgres):
            table_path.rename(backup_path)
            table_path.symlink_to("/dev/full")
        response = project.public.post_query(VOTE, turn="rejected", answer="An answer.")
        assert (response.status_code, "disk is full" in response.text) == (503, True)
        assert project.private.list_feedback(selection="turnId") == [{"turnId": "before"}]
        with stop_service(dedicated_postgres):
            backup_path.replace(table_path)
        project.private.submit_vote("after", content={"answer": "An answer."})
        assert project.private.get_totals()["feedbackCount"] == 2
        assert "No differences." in project.run_cli("check").stdout


@pytest.mark.parametrize("backend", ["sqlite", "postgresql"])
def test_sql_error_is_not_treated_as_outage(database_url, backend):
    failing_statements = {
        "sqlite": "SELECT no_such_column",
        "postgresql": "SELECT repeat('ab', 1000000000)",
    }
    with (
        closing(Database(database_url)) as database,
        pytest.raises(OperationalError),
        database.read() as tx,
    ):
        tx.query(text(failing_statements[backend]))
