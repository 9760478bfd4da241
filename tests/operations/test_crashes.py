"""Acknowledged writes survive SIGTERM and SIGKILL."""

import json
import os
import signal
import socket
from contextlib import closing

import pytest

from tests.operations.support import (
    UNTHROTTLED,
    VOTE,
    Worker,
    WriteLoad,
    get_child_pids,
    get_pending_count,
    get_server_worker_pids,
    is_alive,
)
from tests.support.processes import is_port_open, wait_until
from tests.support.server import Server


def test_killing_server_on_sqlite_loses_no_writes(tmp_path):
    with Server(tmp_path, **UNTHROTTLED) as server:
        with WriteLoad(server.create_project()) as load:
            for write_count in (40, 15, 60):
                load.wait_for_writes(write_count)
                server.kill()
                server.start()
            load.wait_for_writes(10)
        assert load.failures == []
        load.assert_writes_persisted()


def test_killing_server_and_worker_on_postgresql_loses_no_writes(tmp_path, postgres, redis):
    server = Server(tmp_path, postgres.create_database(), broker_url=redis.url, **UNTHROTTLED)
    with server, Worker(server) as worker:
        with WriteLoad(server.create_project()) as load:
            for processes_to_kill in ([worker], [server], [server, worker]):
                load.wait_for_writes(30)
                for killed in processes_to_kill:
                    killed.kill()
                for killed in processes_to_kill:
                    killed.start()
            load.wait_for_writes(10)
        assert load.failures == []
        load.assert_writes_persisted()


def test_restart_processes_pending_rollups(tmp_path, redis):
    with Server(tmp_path, broker_url=redis.url) as first:  # No worker ever runs.
        project = first.create_project()
        project.private.submit_batch(
            [{"vote": {"turnId": str(n), "rating": "UP"}} for n in range(700)]
        )
        assert get_pending_count(project.private) == 700
        first.kill()
    with Server(tmp_path) as second:
        assert second.create_client(project.keys.private_key).get_totals()["helpful"] == 700


def test_graceful_shutdown_completes_in_flight_write(tmp_path):
    with Server(tmp_path, **UNTHROTTLED) as server:
        project = server.create_project()
        body = json.dumps({"query": VOTE, "variables": {"turn": "slow"}}).encode()
        request_head = (
            f"POST /graphql HTTP/1.1\r\nHost: test\r\nX-API-Key: {project.keys.public_key}\r\n"
            f"Expect: 100-continue\r\nContent-Length: {len(body)}\r\n\r\n"
        )
        connection = socket.create_connection(("127.0.0.1", server.port), timeout=60)
        with connection, closing(connection.makefile("rb")) as response, WriteLoad(project) as load:
            load.wait_for_writes(20)
            connection.sendall(request_head.encode())
            assert b"100 Continue" in response.readline()
            server.process.terminate()
            wait_until(lambda: not is_port_open(server.port), "the port to close")
            connection.sendall(body)
            assert b'"userErrors":[]' in response.read()
            server.process.wait(60)
        assert load.failures == []
        assert "ERROR" not in server.output
        server.start()
        # No unacknowledged write was stored either.
        assert load.assert_writes_persisted().keys() == load.vote_turn_ids | {"slow"}


def test_killed_child_is_replaced_and_children_exit_with_parent(tmp_path):
    with Server(tmp_path, None, "--workers", "2") as server:
        killed, remaining = get_server_worker_pids(server)
        os.kill(killed, signal.SIGKILL)
        wait_until(
            lambda: set(get_server_worker_pids(server)) - {killed, remaining}, "a replacement"
        )
        child_pids = get_child_pids(server)
        server.kill()
        wait_until(lambda: not any(map(is_alive, child_pids)), "the orphans to stop")
        assert not is_port_open(server.port)


@pytest.mark.parametrize("broker", ["up", "down"])
def test_worker_exits_cleanly(tmp_path, redis, broker):
    if broker == "down":
        redis.kill()
    server = Server(tmp_path, broker_url=redis.url)
    with server.http, Worker(server) as worker:
        assert worker.stop() == 0
