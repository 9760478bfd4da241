"""Settings, keys and server startup errors."""

import json
import os
import socket
import sqlite3
import subprocess
from contextlib import closing

import pytest

from api.settings import Settings
from tests.support.processes import (
    ROOT,
    build_cli_command,
    build_environment,
    find_free_port,
    run_thumbnote,
)
from tests.support.server import Server

PUBLIC, PRIVATE = "public-" + "a" * 24, "private-" + "b" * 24
PROJECT = "{ project { name } }"


def get_startup_error(directory, *options, launcher=(), **settings):
    """Run `serve`, assert that it fails to start, and return its stderr."""
    result = subprocess.run(
        [*launcher, *build_cli_command("serve", "--port", find_free_port(), *options)],
        env=build_environment(**settings),
        cwd=directory,
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert (result.returncode, result.stdout) == (1, ""), result.stderr
    assert result.stderr.startswith("Error: ")
    assert "Traceback" not in result.stderr
    return result.stderr


def test_all_invalid_settings_are_reported_together(tmp_path):
    message = get_startup_error(
        tmp_path,
        max_partials="many",
        max_body_bytes=0,
        private_key="short-secret",
        trusted_proxies="10.0.0.0/8, proxy",
    )
    for name in ("MAX_PARTIALS", "MAX_BODY_BYTES", "PRIVATE_KEY", "TRUSTED_PROXIES"):
        assert f"THUMBNOTE_{name}: " in message
    assert "short-secret" not in message
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"public_key": PUBLIC, "private_key": PUBLIC}, "must differ"),
        ({"database_url": "thumbnote.db"}, "THUMBNOTE_DATABASE_URL is not a URL"),
        ({"database_url": "mysql://127.0.0.1/x"}, "sqlite:/// or postgresql://"),
        ({"database_url": "sqlite:///absent/x.db"}, "absent/x.db: No such file or directory"),
        ({"database_url": "sqlite+aiosqlite:///x.db"}, "a file and nothing else"),
        ({"database_url": "sqlite://host/x.db"}, "a file and nothing else"),
        ({"database_url": "sqlite:///x.db?uri=true"}, "a file and nothing else"),
        ({"broker_url": "amqp://127.0.0.1"}, "redis://"),
    ],
)
def test_invalid_setting_error_message(tmp_path, settings, expected):
    assert expected in get_startup_error(tmp_path, **settings)


def test_missing_postgresql_database_error_omits_password(tmp_path, postgres):
    message = get_startup_error(
        tmp_path, database_url=postgres.get_url("absent").replace("@", ":hunter2@")
    )
    assert 'database "absent" does not exist' in message
    assert "hunter2" not in message


def test_port_in_use_fails_before_keys_are_generated(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        assert f"port {port}: Address already in use" in get_startup_error(tmp_path, "--port", port)
    assert list(tmp_path.iterdir()) == []


def test_non_database_file_is_not_modified(tmp_path):
    file = tmp_path / "thumbnote.db"
    file.write_text("My shopping list.\n" * 100)
    assert "thumbnote.db: file is not a database" in get_startup_error(tmp_path)
    assert file.read_text() == "My shopping list.\n" * 100


@pytest.mark.parametrize(
    ("exists", "expected"), [(False, "Permission denied"), (True, "must be writable")]
)
def test_read_only_directory_error_message(tmp_path, exists, expected):
    if exists:
        run_thumbnote("project", "create", "first", cwd=tmp_path)
    # Root bypasses file permissions unless it drops CAP_DAC_OVERRIDE.
    launcher = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    tmp_path.chmod(0o500)
    try:
        assert expected in get_startup_error(tmp_path, launcher=launcher)
    finally:
        tmp_path.chmod(0o700)


@pytest.mark.parametrize(
    ("revision", "expected"), [("9999", "newer release"), ("ae1027a6acf", "another program")]
)
def test_database_with_unknown_revision_is_not_modified(tmp_path, revision, expected):
    file = tmp_path / "thumbnote.db"
    with closing(sqlite3.connect(file)) as database, database:
        database.execute("CREATE TABLE alembic_version AS SELECT ? AS version_num", [revision])
    before = file.read_bytes()
    assert expected in get_startup_error(tmp_path)
    assert file.read_bytes() == before


def test_keys_follow_environment_variables(tmp_path):
    with Server(tmp_path, public_key=PUBLIC, private_key=PRIVATE) as first:
        first.create_client(PUBLIC).submit_vote()
        assert first.create_client(PRIVATE).execute_query(PROJECT) == {
            "project": {"name": "default"}
        }
    with Server(tmp_path, public_key=PUBLIC, private_key=PRIVATE + "2") as second:
        assert second.create_client(PRIVATE).get_error(PROJECT)[0] == "UNAUTHENTICATED"
        assert second.create_client(PRIVATE + "2").get_totals()["helpful"] == 1
    for key in (PUBLIC, PRIVATE, "tn_sign_"):
        assert key not in first.output + second.output
    assert (tmp_path / "thumbnote.db").stat().st_mode & 0o777 == 0o600


def test_environment_keys_apply_to_renamed_default_project(tmp_path):
    other = json.loads(run_thumbnote("project", "create", "other", "--json", cwd=tmp_path).stdout)
    with Server(tmp_path, private_key=PRIVATE) as first:
        first.create_client(PRIVATE).update_project(name="shop")
        first.create_client(other["privateKey"]).update_project(name="default")
    with Server(tmp_path, private_key=PRIVATE + "2") as second:
        assert second.create_client(PRIVATE).get_error(PROJECT)[0] == "UNAUTHENTICATED"
        assert second.create_client(PRIVATE + "2").execute_query(PROJECT) == {
            "project": {"name": "shop"}
        }
        assert second.create_client(other["privateKey"]).execute_query(PROJECT) == {
            "project": {"name": "default"}
        }


def test_project_id_takes_precedence_over_project_name(project):
    project.server.create_project().private.update_project(name=project.keys.id)
    assert project.keys.public_key in project.run_cli("project", "show").stdout


@pytest.mark.parametrize("arguments", ["report", "check", "export", "project list"])
def test_command_without_database_fails_and_creates_no_file(tmp_path, arguments):
    result = run_thumbnote(*arguments.split(), cwd=tmp_path, check=False)
    assert result.returncode == 1
    assert f"no database at {tmp_path}/thumbnote.db" in result.stderr
    assert list(tmp_path.iterdir()) == []


def test_line_endings_are_stripped_from_settings(tmp_path):
    settings = {"database_url": "sqlite:///x.db\r", "public_key": PUBLIC + "\n", "broker_url": "\r"}
    run_thumbnote("project", "create", "first", cwd=tmp_path, max_partials="\r", **settings)
    assert [file.name for file in tmp_path.iterdir()] == ["x.db"]


@pytest.mark.parametrize("secret", ["public-key", "private-key", "signing-secret"])
def test_key_rotation_applies_immediately_to_running_server(project, secret):
    clients = {
        "public-key": project.public,
        "private-key": project.private,
        "signing-secret": project.create_rater_client("ada"),
    }
    for name, client in clients.items():
        client.submit_vote(name)  # Caches the credential in the server.
    keys = json.loads(project.run_cli("project", "rotate", secret, "--json").stdout)

    rotated = clients.pop(secret)
    vote = 'mutation { submitVote(input: {turnId: "t", rating: UP}) { feedback { id } } }'
    for document in (vote, "{ reasons { id } }"):
        assert rotated.get_error(document)[0] == "UNAUTHENTICATED"
    for name, client in clients.items():
        client.submit_vote(name, "DOWN")
    if secret == "signing-secret":
        project.create_rater_client("ada").submit_vote()
    else:
        project.server.create_client(keys[secret.replace("-key", "Key")]).submit_vote()


def test_deployment_docs_list_every_setting():
    docs = (ROOT / "docs" / "deployment.md").read_text()
    for name, field in Settings.model_fields.items():
        (row,) = (x for x in docs.splitlines() if x.startswith(f"| `THUMBNOTE_{name.upper()}`"))
        assert not isinstance(field.default, int) or f"| {field.default:,} |" in row
