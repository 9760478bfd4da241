"""A loopback-only network namespace, for a peer that listens on every interface."""

import os
import sys
from contextlib import suppress

import orjson

from benchmarks.errors import BenchmarkError
from benchmarks.processes import run_command


def is_loopback_only() -> bool:
    with suppress(BenchmarkError, FileNotFoundError):
        links = orjson.loads(run_command(["ip", "-json", "link", "show", "up"]))
        return [link["ifname"] for link in links if link] == ["lo"]
    return False


def reexec_in_namespace() -> None:
    """Re-execute this process in a new network namespace.

    Return without effect if the process is already isolated or no namespace can be created.
    """
    if is_loopback_only():
        return
    user_flags = [] if os.geteuid() == 0 else ["--map-current-user", "--keep-caps"]
    prefix = ["unshare", "--net", *user_flags, "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
    check_script = "import sys, benchmarks.network as n; sys.exit(not n.is_loopback_only())"
    with suppress(BenchmarkError, FileNotFoundError):
        run_command([*prefix, sys.executable, "-c", check_script])
        os.execvp(prefix[0], [*prefix, *sys.orig_argv])
