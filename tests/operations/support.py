"""Worker process, write load generator and /proc inspection for operations tests."""

import os
import signal
import threading
import time
import uuid
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

from tests.support.client import Client
from tests.support.processes import Process, build_cli_command, build_environment, wait_until

UNTHROTTLED = {
    "max_writes_per_minute": 10**9,
    "max_public_records_per_minute": 10**9,
    "max_write_bytes_per_minute": 10**12,
}
VOTE = """mutation($turn: String!, $answer: String) {
    submitVote(input: {turnId: $turn, rating: DOWN, content: {answer: $answer}}) {
        userErrors { code } } }"""
PARTIAL = """mutation($turn: String!) {
    submitPartial(input: {turnId: $turn, focusSection: "answer", sentiment: LIKE}) {
        userErrors { code } } }"""


class Worker(Process):
    def __init__(self, server):
        log = server.directory / f"worker-{uuid.uuid4().hex}.log"
        super().__init__(build_cli_command("worker"), log, env=build_environment(**server.settings))

    def start(self):
        self.log.unlink(missing_ok=True)
        return super().start()

    def is_ready(self):
        return "The worker is running." in self.output


class WriteLoad:
    """Submits votes and partials concurrently and records the acknowledged turn ids."""

    def __init__(self, project, client_count=6):
        self.project = project
        self.vote_turn_ids, self.partial_turn_ids, self.failures = set(), set(), []
        self._stopping = threading.Event()
        self._threads = [
            threading.Thread(target=self._write_until_stopped) for _ in range(client_count)
        ]

    def __enter__(self):
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_):
        self._stopping.set()
        for thread in self._threads:
            thread.join()

    def wait_for_writes(self, write_count):
        target_count = len(self.partial_turn_ids) + write_count
        wait_until(lambda: len(self.partial_turn_ids) >= target_count, "acknowledged writes")

    def assert_writes_persisted(self):
        """Assert that acknowledged writes are stored and the aggregates match the records."""
        api = self.project.private
        totals = api.get_totals()
        records = api.list_feedback(selection="turnId sentiment partials { id } rollup { score }")
        stored = {record["turnId"]: record for record in records}
        assert len(stored) == len(records) == totals["feedbackCount"] == totals["unhelpful"]
        assert self.vote_turn_ids <= stored.keys()
        for turn in self.partial_turn_ids:
            assert (len(stored[turn]["partials"]), stored[turn]["rollup"]["score"]) == (1, -0.3333)
        assert totals["partials"]["total"] == sum(len(record["partials"]) for record in records)
        assert "No differences." in self.project.run_cli("check").stdout
        return stored

    def _write_until_stopped(self):
        url = self.project.server.url
        with httpx.Client(base_url=url, timeout=60, trust_env=False) as http:
            client = Client(http, self.project.keys.public_key)
            while not self._stopping.is_set():
                turn = uuid.uuid4().hex
                if self._try_write(client, VOTE, turn=turn, answer="An answer."):
                    self.vote_turn_ids.add(turn)
                    if self._try_write(client, PARTIAL, turn=turn):
                        self.partial_turn_ids.add(turn)
                else:
                    time.sleep(0.05)

    def _try_write(self, client, document, **variables):
        try:
            response = client.post_query(document, **variables)
        except httpx.TransportError:
            return False
        if response.status_code == 200 and '"userErrors":[]' in response.text:
            return True
        self.failures.append((response.status_code, response.text))
        return False


def get_pending_count(api):
    return api.execute_query("{ report { pending } }")["report"]["pending"]


def get_child_pids(process):
    pids = []
    for directory in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if int(_read_proc_stat(directory.name)[1]) == process.process.pid:
                pids.append(int(directory.name))
    return pids


def get_server_worker_pids(server):
    """Return the server's child pids, excluding multiprocessing's resource tracker."""
    pids = []
    for pid in get_child_pids(server):
        with suppress(OSError):
            if b"spawn_main" in Path(f"/proc/{pid}/cmdline").read_bytes():
                pids.append(pid)
    return pids


@contextmanager
def suspend_processes(pids):
    def send_signal(signal_number):
        for pid in pids:
            with suppress(ProcessLookupError):
                os.kill(pid, signal_number)

    send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        send_signal(signal.SIGCONT)


def is_alive(pid):
    try:
        return _read_proc_stat(pid)[0] != "Z"
    except OSError:
        return False


@contextmanager
def assert_resource_limits(server, max_cpu_seconds=10, max_megabytes=600):
    """Assert limits on CPU time and peak memory. CPU time is independent of machine load."""
    pid = server.process.pid
    before = _get_cpu_seconds(pid)
    yield
    assert _get_cpu_seconds(pid) - before < max_cpu_seconds
    peak = Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0]
    assert int(peak) / 1024 < max_megabytes


def _get_cpu_seconds(pid):
    return sum(map(int, _read_proc_stat(pid)[11:13])) / os.sysconf("SC_CLK_TCK")


def _read_proc_stat(pid):
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
