"""PostgreSQL behind PgBouncer, libpq URL forms and read-only servers."""

import os
import shutil
import tempfile
from contextlib import closing
from pathlib import Path
from urllib.parse import quote

import psycopg
import pytest
from sqlalchemy import text
from sqlalchemy.exc import InternalError

from models.domain.errors import UnavailableError, UnsupportedError
from models.storage.database import Database
from models.storage.postgres_connection import parse_connection_parameters
from tests.operations.support import UNTHROTTLED, VOTE, WriteLoad
from tests.support.processes import (
    Process,
    find_free_port,
    find_program,
    is_port_open,
    run_thumbnote,
    wait_until,
)
from tests.support.server import Server


class PgBouncer(Process):
    """A transaction-mode pooler, which listens on loopback and on a Unix socket."""

    def __init__(self, postgres):
        program = find_program("pgbouncer") or shutil.which("/usr/sbin/pgbouncer")
        if not program:
            pytest.skip("PgBouncer is not installed")
        self.port = find_free_port()
        self.directory = Path(tempfile.mkdtemp(prefix="thumbnote-pgbouncer-"))
        (self.directory / "pgbouncer.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={postgres.port} user=test\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {self.port}\n"
            f"unix_socket_dir = {self.directory}\nauth_type = any\n"
            "pool_mode = transaction\ndefault_pool_size = 3\nserver_round_robin = 1\n"
        )
        options = {"cwd": self.directory}
        if os.geteuid() == 0:  # PgBouncer cannot run as root.
            shutil.chown(self.directory, "nobody")
            options["user"] = "nobody"
        super().__init__([program, "pgbouncer.ini"], self.directory / "log", **options)

    def is_ready(self):
        return is_port_open(self.port)

    def __exit__(self, *_):
        self.kill()
        shutil.rmtree(self.directory)


@pytest.fixture
def backend():
    return "postgresql"


@pytest.fixture
def database_name(database_url):
    return database_url.rpartition("/")[2]


@pytest.fixture(scope="module")
def pgbouncer(postgres):
    with PgBouncer(postgres) as process:
        yield process


def set_read_only(postgres, database_name, is_read_only):
    """Set the access mode of new sessions. Existing sessions keep theirs."""
    with psycopg.connect(postgres.get_url(), autocommit=True) as connection:
        connection.execute(
            f"ALTER DATABASE {database_name} SET default_transaction_read_only = {is_read_only}"
        )


def terminate_sessions(postgres, database_name):
    with psycopg.connect(postgres.get_url(), autocommit=True) as connection:
        connection.execute(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = %s",
            [database_name],
        )


def test_migrations_and_writes_work_through_pgbouncer(tmp_path, pgbouncer, database_name):
    url = f"postgresql://test@127.0.0.1:{pgbouncer.port}/{database_name}"
    with Server(tmp_path, url, **UNTHROTTLED) as server:
        with WriteLoad(server.create_project()) as load:
            load.wait_for_writes(60)
        assert load.failures == []
        load.assert_writes_persisted()
        assert "failed" not in server.output


def test_direct_connection_uses_prepared_statements(database_url):
    with closing(Database(database_url)) as database, database.write() as tx:
        query = text("SELECT count(*) FROM pg_prepared_statements")
        assert [tx.query(query)[0][0] for _ in range(10)][-1] > 0


def test_multi_host_and_socket_urls_connect(postgres, pgbouncer, database_name, tmp_path):
    empty_directory = quote(str(tmp_path), safe="")
    socket_directory = quote(str(pgbouncer.directory), safe="")
    for name, hosts in [
        ("multi-host", f"{empty_directory}:{postgres.port},127.0.0.1:{postgres.port}"),
        ("socket", f"{socket_directory}:{pgbouncer.port}"),
    ]:
        url = f"postgresql://test@{hosts}/{database_name}"
        run_thumbnote("project", "create", name, database_url=url)
        result = run_thumbnote("check", "--project", name, database_url=url)
        assert "No differences." in result.stdout


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("postgres://u:a/b+c%40@db/x", {"password": "a/b+c@", "host": "db", "dbname": "x"}),
        ("postgresql+psycopg://db:1/x?user=a@b", {"port": "1", "user": "a@b"}),
        ("postgresql://a:1,b:2/x", {"port": "1,2", "target_session_attrs": "read-write"}),
        ("postgresql://a,b/x?target_session_attrs=any", {"target_session_attrs": "any"}),
        ("postgresql:///x?host=/tmp&connect_timeout=9", {"host": "/tmp", "connect_timeout": "9"}),
    ],
)
def test_url_is_parsed_into_libpq_parameters(url, expected):
    assert expected.items() <= parse_connection_parameters(url).items()


def test_invalid_url_error_omits_password():
    with pytest.raises(UnsupportedError, match="not a valid libpq URL") as error:
        parse_connection_parameters("postgresql://u:hunter2%zz@db/x")
    assert "hunter2" not in str(error.value)


def test_read_only_database_returns_503_and_recovers(
    tmp_path, postgres, database_url, database_name
):
    with Server(tmp_path, database_url) as server:
        project = server.create_project()
        project.private.submit_vote("before")
        set_read_only(postgres, database_name, True)
        terminate_sessions(postgres, database_name)
        response = project.public.post_query(VOTE, turn="rejected")
        assert (response.status_code, response.headers["Retry-After"]) == (503, "1")
        assert server.http.get("/healthz").status_code == 503
        assert project.private.list_feedback(selection="turnId") == [{"turnId": "before"}]
        set_read_only(postgres, database_name, False)
        wait_until(lambda: server.http.get("/healthz").status_code == 200, "a healthy server")
        project.private.submit_vote("after")
        assert project.private.get_totals()["feedbackCount"] == 2


def test_writes_recover_from_read_only_without_a_health_check(
    postgres, database_url, database_name
):
    statement = text("CREATE TABLE note (id int)")
    set_read_only(postgres, database_name, True)
    with closing(Database(database_url)) as database:
        with pytest.raises(UnavailableError), database.write() as tx:
            tx.execute(statement)
        set_read_only(postgres, database_name, False)
        with database.write() as tx:
            tx.execute(statement)
        # A write in a read transaction is a bug, not an outage.
        with pytest.raises(InternalError), database.read() as tx:
            tx.execute(text("DROP TABLE note"))
