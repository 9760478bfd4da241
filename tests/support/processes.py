"""Real processes on loopback: the command line, servers, PostgreSQL and Redis."""

import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parents[2]
SHARED_DIRECTORY = ROOT.parent / "shared"


def find_free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, description, timeout=60):
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        assert time.monotonic() < deadline, f"timed out waiting for {description}"
        time.sleep(0.005)
    return result


def is_port_open(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def build_cli_command(*arguments):
    return [sys.executable, "-m", "api", *map(str, arguments)]


def build_environment(**settings):
    """Return the current environment with only the given THUMBNOTE_ settings."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("THUMBNOTE_")}
    overrides = {f"THUMBNOTE_{name.upper()}": str(value) for name, value in settings.items()}
    return inherited | overrides | {"PYTHONPATH": str(ROOT)}


def run_thumbnote(*arguments, check=True, input=None, cwd=None, **settings):
    """Run the CLI and return the completed process."""
    result = subprocess.run(
        build_cli_command(*arguments),
        env=build_environment(**settings),
        input=input,
        cwd=cwd,
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )
    assert not check or result.returncode == 0, result.stderr
    return result


def find_program(name):
    """Return the path of `name`, also searching Debian's PostgreSQL directories."""
    debian_paths = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    return shutil.which(name) or (str(debian_paths[-1]) if debian_paths else None)


class Process:
    """A restartable subprocess whose output is appended to a log file."""

    def __init__(self, arguments, log, **options):
        self.arguments, self.log, self.options = arguments, log, options
        self.process = None

    def start(self):
        with self.log.open("ab") as output:
            self.process = subprocess.Popen(
                self.arguments, stdout=output, stderr=output, **self.options
            )
        wait_until(self._has_started, f"{self.arguments} to start")
        return self

    def is_ready(self):
        return True

    def stop(self):
        self.process.terminate()
        return self.process.wait(60)

    def kill(self):
        self.process.kill()
        self.process.wait(60)

    @property
    def output(self):
        return self.log.read_text(errors="replace")

    def _has_started(self):
        assert self.process.poll() is None, self.output
        return self.is_ready()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()
