"""Several processes on one database."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import pytest

from tests.operations.support import UNTHROTTLED, Worker, WriteLoad
from tests.support.processes import run_thumbnote
from tests.support.server import Server

ANSWER = "The first part. The second part."


@contextmanager
def start_concurrently(*processes):
    with ExitStack() as stack, ThreadPoolExecutor(len(processes)) as pool:
        for process in processes:
            stack.push(process)
        list(pool.map(lambda process: process.start(), processes))
        yield processes


@pytest.mark.parametrize("backend", ["sqlite", "postgresql"])
def test_concurrent_first_starts_create_one_project(tmp_path, database_url):
    with start_concurrently(*(Server(tmp_path, database_url) for _ in range(3))) as servers:
        (key,) = re.findall(r"tn_priv_\w+", "".join(server.output for server in servers))
        for number, server in enumerate(servers):
            server.create_client(key).submit_vote(str(number))
        assert servers[0].create_client(key).get_totals()["helpful"] == 3
        listed = run_thumbnote("project", "list", "--json", database_url=database_url)
        assert [project["name"] for project in json.loads(listed.stdout)] == ["default"]


def test_duplicate_submissions_to_two_servers_are_stored_once(tmp_path, postgres, redis):
    url, turn_count = postgres.create_database(), 20
    one, two = (Server(tmp_path, url, broker_url=redis.url) for _ in range(2))
    with start_concurrently(one, two, Worker(one), Worker(two)):
        projects = [one.create_project(), one.create_project()]

        def submit_turn(server, project, turn, as_batch):
            api = server.create_client(project.keys.private_key)
            identity = {"turnId": f"turn-{turn}", "creatorUniqueId": "ada"}
            partial = {"originalOutput": ANSWER, "sentiment": "DISLIKE", **identity}
            log = {"providerUniqueId": f"call-{turn}", "workloadKey": f"workload-{turn % 3}"}
            if as_batch:  # The same writes, in the opposite order.
                items = [
                    {"requestLog": log},
                    {"partial": {"focusSection": "second", **partial}},
                    {"vote": {"rating": "UP", **identity}},
                ]
                assert [result["userErrors"] for result in api.submit_batch(items)] == [[]] * 3
            else:
                api.submit_vote(identity["turnId"], creatorUniqueId="ada")
                api.submit_partial("second", **partial)
                api.record_request_log(**log)

        with ThreadPoolExecutor(16) as pool:
            submissions = [
                pool.submit(submit_turn, server, project, turn, as_batch)
                for turn in range(turn_count)
                for project in projects
                for as_batch in (False, True)
                for server in (one, two)
            ]
        for submission in submissions:
            submission.result()
        for project in projects:
            totals = project.private.get_totals()
            assert totals["feedbackCount"] == totals["helpful"] == turn_count
            assert (totals["partials"]["negative"], totals["meanScore"]) == (turn_count, 0.3333)
            assert len(project.private.list_feedback(selection="id")) == turn_count
            assert len(project.private.execute_query("{ workloads { id } }")["workloads"]) == 3
            project.run_cli("check")
        assert "WARNING" not in one.output + two.output


def test_two_server_processes_and_cli_share_sqlite(tmp_path):
    with Server(tmp_path, None, "--workers", "2", **UNTHROTTLED) as server:
        project = server.create_project()
        with WriteLoad(project) as load:
            load.wait_for_writes(30)
            created = run_thumbnote("project", "create", "second", "--json", **server.settings)
            second_client = server.create_client(json.loads(created.stdout)["privateKey"])
            second_client.submit_vote()
            project.run_cli("check")
            load.wait_for_writes(30)
        assert load.failures == []
        assert load.assert_writes_persisted().keys() == load.vote_turn_ids
        assert second_client.get_totals()["helpful"] == 1
