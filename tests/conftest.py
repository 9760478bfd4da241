"""Fixtures. Tests share one server for each database, and each test has a project of its own."""

import gc
import json
import os

import pytest

pytest.register_assert_rewrite("tests.support")

from tests.support.processes import SHARED_DIRECTORY  # noqa: E402
from tests.support.server import Server  # noqa: E402
from tests.support.services import Postgres, Redis  # noqa: E402

# All tests share one client IP address, and therefore one rate limit.
UNTHROTTLED = {
    "max_writes_per_minute": 10**9,
    "max_public_records_per_minute": 10**9,
    "max_write_bytes_per_minute": 10**12,
}


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """Report skipped tests as failures in CI, which installs every dependency."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"Skipped in CI: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def unfreeze_garbage_collector():
    """Undo an in-process `gc.freeze`, which hides objects from Hypothesis."""
    yield
    gc.unfreeze()


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as process:
        yield process


@pytest.fixture
def redis(tmp_path):
    with Redis(tmp_path) as process:
        yield process


@pytest.fixture(scope="session")
def sqlite_server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("sqlite"), **UNTHROTTLED) as process:
        yield process


@pytest.fixture(scope="session")
def postgresql_server(tmp_path_factory, postgres):
    directory = tmp_path_factory.mktemp("postgresql")
    with Server(directory, postgres.create_database(), **UNTHROTTLED) as process:
        yield process


@pytest.fixture(params=["sqlite", "postgresql"])
def backend(request):
    return request.param


@pytest.fixture
def server(request, backend):
    return request.getfixturevalue(f"{backend}_server")


@pytest.fixture
def database_url(request, backend, tmp_path):
    """Return the URL of an empty database, for tests that start their own processes."""
    if backend == "sqlite":
        return f"sqlite:///{tmp_path}/thumbnote.db"
    return request.getfixturevalue("postgres").create_database()


@pytest.fixture
def project(server):
    return server.create_project()


@pytest.fixture
def api(project):
    return project.private


@pytest.fixture(scope="session")
def span_feedback():
    """Return the directory, submissions and expected counts of 1,200 span-annotated answers."""
    directory = SHARED_DIRECTORY / "data" / "span-feedback"
    if not directory.is_dir():
        pytest.skip(f"{directory} is absent")
    with (directory / "submissions.jsonl").open(encoding="utf-8") as lines:
        submissions = [json.loads(line) for line in lines]
    return directory, submissions, json.loads((directory / "expected.json").read_text())
