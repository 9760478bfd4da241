"""SQLite checkpoints, durability settings, the integrity check and compaction."""

import random
import sqlite3
import struct
import subprocess
import sys
from contextlib import closing

import pytest
from sqlalchemy import event, text

from models.storage import wal_checkpointer
from models.storage.backup import back_up_database
from models.storage.database import Database
from models.storage.migrate import migrate_database
from tests.support.processes import build_environment, run_thumbnote
from tests.support.server import Server

ERASED_MARKER = b"erased-rater"
KEPT_ROW_COUNT = 1500


@pytest.fixture
def path(tmp_path):
    return tmp_path / "thumbnote.db"


@pytest.fixture
def database(database_url):
    with closing(Database(database_url)) as database:
        migrate_database(database)
        yield database


def connect(path):
    return closing(sqlite3.connect(path, autocommit=True))


def query_value(path, sql):
    with connect(path) as connection:
        return connection.execute(sql).fetchone()[0]


def count_erased_markers(path):
    # A subprocess reads the files, because closing one here would drop SQLite's POSIX locks.
    files = path.parent.glob(f"{path.name}*")
    return subprocess.check_output(["cat", *files]).count(ERASED_MARKER)


def insert_and_erase_rows(database, *, analyze=False):
    """Insert rows in random key order, which rebalances pages, and delete half of them."""
    generator = random.Random(1)
    with database.write() as tx:
        tx.execute(text("CREATE TABLE note (id TEXT PRIMARY KEY)"))
        for rater in ["kept-rater", ERASED_MARKER.decode()] * KEPT_ROW_COUNT:
            note_id = f"{generator.random()}-{rater}-{'x' * generator.randrange(200)}"
            tx.execute(text("INSERT INTO note VALUES (:id)").bindparams(id=note_id))
        if analyze:
            tx.execute(text("ANALYZE"))
    with database.write() as tx:
        tx.execute(text("DELETE FROM note WHERE id LIKE '%erased%'"))


def request_compaction(database):
    with database.write() as tx:
        tx.request_compaction()


def assert_compacted(path):
    assert count_erased_markers(path) == 0
    assert query_value(path, "SELECT count(*) FROM note") == KEPT_ROW_COUNT
    assert query_value(path, "PRAGMA integrity_check") == "ok"
    assert query_value(path, "PRAGMA user_version") == 0


def test_connections_sync_fully_and_never_checkpoint_automatically(database):
    expected = {"synchronous": 2, "fullfsync": 1, "wal_autocheckpoint": 0}
    with database.write() as tx:
        assert {name: tx.query(text(f"PRAGMA {name}"))[0][0] for name in expected} == expected


@pytest.mark.parametrize("is_fully_checkpointed", [False, True])
def test_checkpoint_never_copies_pages_across_a_wal_reset(database, path, is_fully_checkpointed):
    """Try to reset the WAL as a checkpoint starts: either the reset or the copy must be blocked."""

    def read_wal_index():
        header = subprocess.check_output(["head", "-c", "100", f"{path}-shm"])
        return header[32:40], struct.unpack("I", header[96:])[0]  # Salt, checkpointed frames.

    def reset_wal(*_):
        other.executescript("PRAGMA wal_checkpoint; INSERT INTO note VALUES (1)")

    with connect(path) as other:
        other.execute("CREATE TABLE note (id)")
        if is_fully_checkpointed:
            other.execute("PRAGMA wal_checkpoint").fetchall()
        old_salt, _ = read_wal_index()
        event.listen(database.engine, "before_cursor_execute", reset_wal)
        wal_checkpointer.checkpoint_wal(database.engine)
        salt, checkpointed_frame_count = read_wal_index()
    was_reset = salt != old_salt
    assert was_reset == is_fully_checkpointed
    assert (checkpointed_frame_count == 0) == was_reset


def test_wal_is_reset_under_continuous_writes(database, path, monkeypatch):
    monkeypatch.setattr(wal_checkpointer, "MAX_WAL_FRAMES", 50)
    with database.write() as tx:
        tx.execute(text("CREATE TABLE note (body)"))
    salts = set()
    with path.with_name("thumbnote.db-wal").open("rb", buffering=0) as wal:
        for _ in range(50_000):
            with database.write() as tx:
                tx.execute(text("INSERT INTO note VALUES (zeroblob(4000))"))
            wal.seek(16)
            salts.add(wal.read(8))
            if len(salts) == 3:
                break
    assert len(salts) == 3


@pytest.mark.parametrize("damage", ["stale index", "zeroed page"])
def test_check_reports_corruption(database_url, path, damage):
    run_thumbnote("project", "create", "first", database_url=database_url)
    assert "file is intact" in run_thumbnote("check", database_url=database_url).stdout
    with connect(path) as connection:
        connection.executescript(
            "CREATE TABLE note (id); CREATE INDEX by_id ON note (id); INSERT INTO note VALUES (7)"
        )
    page_size = query_value(path, "PRAGMA page_size")
    root_page = query_value(path, "SELECT rootpage FROM sqlite_master WHERE name = 'note'")
    with path.open("r+b") as file:
        if damage == "stale index":
            file.seek(root_page * page_size - 1)
            file.write(b"\x08")
        else:
            file.seek((root_page - 1) * page_size)
            file.write(bytes(page_size))
    result = run_thumbnote("check", "--repair", check=False, database_url=database_url)
    assert result.returncode == 1
    assert "The database file is corrupt" in result.stdout
    assert "No differences" not in result.stdout


@pytest.mark.parametrize("analyze", [False, True])
def test_backup_holds_no_bytes_of_deleted_rows(database, database_url, tmp_path, analyze):
    insert_and_erase_rows(database, analyze=analyze)
    request_compaction(database)
    backup_path = tmp_path / "it's a cöpy.db"
    back_up_database(database_url, backup_path)
    assert_compacted(backup_path)
    assert query_value(backup_path, "PRAGMA journal_mode") == "delete"


@pytest.mark.parametrize("analyze", [False, True])
def test_close_compacts_only_after_a_committed_request(database, database_url, path, analyze):
    insert_and_erase_rows(database, analyze=analyze)
    with pytest.raises(RuntimeError), database.write() as tx:
        tx.request_compaction()
        raise RuntimeError
    database.close()
    assert count_erased_markers(path) > 0  # In spite of secure_delete.
    with closing(Database(database_url)) as reopened:
        request_compaction(reopened)
    assert list(path.parent.iterdir()) == [path]
    assert_compacted(path)


def test_compaction_waits_for_the_last_server_process_to_stop(database, tmp_path, path):
    with Server(tmp_path, None, "--workers", "2") as server:
        api = server.create_project().private
        api.submit_vote("before")
        insert_and_erase_rows(database)
        request_compaction(database)
        database.close()
        assert count_erased_markers(path) > 0
        api.submit_vote("after")
    assert_compacted(path)
    assert query_value(path, "SELECT count(*) FROM feedback") == 2


def test_failed_compaction_keeps_the_data_and_the_request(database, database_url, path):
    insert_and_erase_rows(database)
    with connect(path) as other:
        other.execute("PRAGMA user_version").fetchall()  # Prevents compaction for now.
        request_compaction(database)
        database.close()
    script = f"from models.storage.database import Database; Database({database_url!r}).close()"
    result = subprocess.run(
        ["prlimit", "--fsize=100000", sys.executable, "-B", "-c", script],
        env=build_environment(),
        capture_output=True,
        text=True,
    )
    assert (result.returncode, "Cannot compact" in result.stderr) == (0, True)
    Database(database_url).close()
    assert_compacted(path)
