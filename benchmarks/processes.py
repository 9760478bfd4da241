"""Starts, monitors and stops the processes under test."""

import os
import signal
import socket
import subprocess
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from time import perf_counter, sleep
from typing import Any

from benchmarks.client import HOST
from benchmarks.errors import BenchmarkError

Command = Sequence[str | Path]
SYSTEM_VARIABLE_PREFIXES = ("THUMBNOTE_", "MLFLOW_", "PHOENIX_", "OTEL_")


def find_free_port() -> int:
    with socket.create_server((HOST, 0)) as listener:
        return int(listener.getsockname()[1])


def _build_environment(variables: Mapping[str, str]) -> dict[str, str]:
    """Merge `variables` into os.environ, minus inherited settings that could name real data."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(SYSTEM_VARIABLE_PREFIXES)}
    return inherited | dict(variables)


def run_command(
    command: Command, variables: Mapping[str, str] | None = None, **options: Any
) -> str:
    result = subprocess.run(
        command, env=_build_environment(variables or {}), capture_output=True, text=True, **options
    )
    if result.returncode:
        raise BenchmarkError(f"{Path(command[0]).name} failed: {result.stderr[-350:]}")
    return str(result.stdout)


def wait_until(
    condition: Callable[[], bool], description: str, timeout: float, poll_interval: float
) -> None:
    deadline = perf_counter() + timeout
    while not condition():
        if perf_counter() > deadline:
            raise BenchmarkError(f"Timed out after {timeout:g} s waiting for {description}.")
        sleep(poll_interval)


class ManagedProcess:
    """A session leader and its child processes."""

    def __init__(self, process: subprocess.Popen[bytes], log_path: Path) -> None:
        self.process = process
        self._log_path = log_path

    def build_exit_error(self) -> BenchmarkError:
        log_tail = self._log_path.read_text(errors="replace")[-300:]
        return BenchmarkError(f"Exited with {self.process.returncode}: {log_tail}")

    def wait_until_ready(self, probe: Callable[[], bool]) -> None:
        def is_ready() -> bool:
            if self.process.poll() is not None:
                raise self.build_exit_error()
            with suppress(ConnectionError):
                return probe()
            return False

        wait_until(is_ready, "the server to be ready", timeout=180, poll_interval=0.01)

    def read_memory_mib(self, field: str) -> float:
        """Sum `field` of /proc/PID/status, such as VmRSS, over the process's session."""
        total_kib = 0
        for status in Path("/proc").glob("[0-9]*/status"):
            with suppress(ProcessLookupError, FileNotFoundError):
                if os.getsid(int(status.parent.name)) == self.process.pid:
                    lines = status.read_text().splitlines()
                    total_kib += sum(int(x.split()[1]) for x in lines if x.startswith(f"{field}:"))
        return total_kib / 1024


@contextmanager
def run_in_background(
    command: Command,
    variables: Mapping[str, str],
    log_path: Path,
    stop_signal: signal.Signals = signal.SIGTERM,
    grace_seconds: float = 10,
    **options: Any,
) -> Iterator[ManagedProcess]:
    with log_path.open("ab") as output:
        process = subprocess.Popen(
            command,
            env=_build_environment(variables),
            stdin=subprocess.DEVNULL,
            stderr=output,
            start_new_session=True,
            **{"stdout": output, **options},
        )
    try:
        yield ManagedProcess(process, log_path)
    finally:
        process.send_signal(stop_signal)
        with suppress(subprocess.TimeoutExpired):
            process.wait(grace_seconds)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
