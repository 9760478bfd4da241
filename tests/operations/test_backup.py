"""`thumbnote backup`."""

import subprocess

from tests.operations.support import WriteLoad
from tests.support.processes import build_cli_command, build_environment, run_thumbnote
from tests.support.server import Project, Server


def get_backup_error(*arguments, **options):
    result = run_thumbnote("backup", *arguments, check=False, **options)
    assert result.returncode == 1
    assert result.stderr.startswith("Error: ")
    return result.stderr


def test_backup_under_load_contains_all_earlier_writes(project, tmp_path):
    file = tmp_path / "thumbnote.db"
    with WriteLoad(project, client_count=3) as load:
        load.wait_for_writes(30)
        acknowledged_turn_ids = set(load.partial_turn_ids)
        run_thumbnote("backup", file, **project.server.settings)
    assert load.failures == []
    assert list(tmp_path.iterdir()) == [file]
    assert file.stat().st_mode & 0o777 == 0o600

    with Server(tmp_path) as restored:
        restored_load = WriteLoad(Project(restored, project.keys))
        restored_load.vote_turn_ids = restored_load.partial_turn_ids = acknowledged_turn_ids
        restored_load.assert_writes_persisted()


def test_backup_does_not_overwrite_existing_file(server, tmp_path):
    file = tmp_path / "copy.db"
    file.write_text("Yesterday's.")
    assert "exists already" in get_backup_error(file, **server.settings)
    assert file.read_text() == "Yesterday's."


def test_backup_of_missing_database_fails_without_creating_it(tmp_path):
    assert f"no database at {tmp_path}/thumbnote.db" in get_backup_error("copy.db", cwd=tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_backup_that_exceeds_disk_space_leaves_no_file(server, tmp_path):
    result = subprocess.run(
        ["prlimit", "--fsize=40000", *build_cli_command("backup", tmp_path / "copy.db")],
        env=build_environment(**server.settings) | {"PYTHONDONTWRITEBYTECODE": "1"},
        capture_output=True,
        text=True,
    )
    assert (result.returncode, result.stderr[:21]) == (1, "Error: Cannot back up")
    assert list(tmp_path.iterdir()) == []


def test_postgresql_backup_error_recommends_pg_dump(tmp_path, postgres):
    assert "pg_dump" in get_backup_error(tmp_path / "copy.db", database_url=postgres.get_url())
