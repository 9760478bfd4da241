"""A temporary PostgreSQL server on loopback, with default durability settings."""

import os
import shutil
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.client import HOST
from benchmarks.errors import BenchmarkError
from benchmarks.processes import find_free_port, run_command, run_in_background

# Typical for a small production server; the defaults assume far less memory.
TUNED_SETTINGS = ["shared_buffers=1GB", "work_mem=32MB", "max_wal_size=4GB", "random_page_cost=1.1"]
NOBODY_ID = 65534


def _find_bin_directory() -> Path:
    debian_paths = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb = shutil.which("initdb") or (debian_paths[-1] if debian_paths else None)
    if not initdb:
        raise BenchmarkError("PostgreSQL is not installed: initdb was not found.")
    return Path(initdb).resolve().parent


@contextmanager
def run_cluster(cluster_directory: Path, log_path: Path) -> Iterator[str]:
    """Start the cluster in `cluster_directory`, creating it if missing, and yield its URL."""
    bin_directory, port = _find_bin_directory(), find_free_port()
    # PostgreSQL does not run as root, and another user cannot reach root's cache. Unlike /tmp,
    # /var/tmp is on a real disk.
    is_root = os.geteuid() == 0
    with TemporaryDirectory(
        dir="/var/tmp" if is_root else cluster_directory.parent
    ) as temporary_directory:
        data_directory = Path(temporary_directory) / "data"
        process_options: dict[str, Any] = {"cwd": temporary_directory}
        if cluster_directory.exists():
            shutil.move(cluster_directory, data_directory)
        if is_root:
            process_options |= {"user": NOBODY_ID, "group": NOBODY_ID, "extra_groups": []}
            run_command(["chown", "-R", f"{NOBODY_ID}:{NOBODY_ID}", temporary_directory])
        if not data_directory.exists():
            initdb_flags = [
                "--username=bench",
                "--auth=trust",
                "--encoding=UTF8",
                "--locale=C.UTF-8",
            ]
            run_command(
                [bin_directory / "initdb", *initdb_flags, data_directory], **process_options
            )
        settings = [
            *TUNED_SETTINGS,
            f"listen_addresses={HOST}",
            f"port={port}",
            "unix_socket_directories=",
        ]
        command = [
            str(bin_directory / "postgres"),
            "-D",
            str(data_directory),
            *(f"--{x}" for x in settings),
        ]
        probe_command = [str(bin_directory / "pg_isready"), "-q", "-h", HOST, "-p", str(port)]
        with run_in_background(
            command, {}, log_path, signal.SIGINT, grace_seconds=120, **process_options
        ) as server:
            server.wait_until_ready(lambda: subprocess.run(probe_command).returncode == 0)
            yield f"postgresql://bench@{HOST}:{port}/postgres"
        shutil.move(data_directory, cluster_directory)
