"""Limits on the memory and time that requests hold: loaded data, bodies, headers and documents."""

import asyncio
import select
import socket
import threading
from contextlib import ExitStack, suppress

import pytest
from graphql import get_introspection_query

from api.graphql.execution import pacing
from api.graphql.execution.document_cache import DocumentCache
from api.graphql.execution.document_worker import MAX_QUEUED_TASKS_PER_CLIENT, DocumentWorker
from api.graphql.execution.documents import PreparedDocument
from api.graphql.schema import schema
from models.domain.auth.permissions import Role
from models.domain.auth.principal import Principal
from models.domain.enums import CredentialType
from models.domain.errors import InputError, UnavailableError
from models.domain.limits import Limits
from models.services.feedback.load_budget import LoadBudget, build_bounded_query
from models.storage.table_gateway import TEXTS
from tests.operations.support import VOTE
from tests.support.processes import wait_until
from tests.support.server import Server

MEBIBYTE = 1024 * 1024
each_database = pytest.mark.parametrize("backend", ["sqlite", "postgresql"])
each_endpoint = pytest.mark.parametrize("path", ["/graphql", "/api/feedback"])


def repeat_field(field, count):
    return " ".join(f"a{n}: {field}" for n in range(count))


def open_request(server, data):
    connection = socket.create_connection(("127.0.0.1", server.port), timeout=30)
    with suppress(ConnectionError):
        connection.sendall(data)
    return connection


def build_request_head(path, credential, length):
    headers = f"Host: test\r\nX-API-Key: {credential}\r\nContent-Length: {length}"
    return f"POST {path} HTTP/1.1\r\n{headers}\r\n\r\n".encode()


def list_readable(connections):
    return select.select(connections, [], [], 0)[0]


@each_database
def test_loaded_data_is_limited_per_request(tmp_path, database_url):
    with Server(tmp_path, database_url, max_response_bytes=100_000) as server:
        project = server.create_project()
        token, text = project.create_rater_client("ada"), "é" * 15_000
        for turn_id in "abcd":
            record = token.submit_feedback(turnId=turn_id, originalOutput=text)["feedback"]
        own_feedback = 'myFeedback(turnIds: ["a"]) { originalOutput }'
        page = "feedbacks { nodes { originalOutput } }"
        token.execute_query(f"{{ {repeat_field(own_feedback, 3)} }}")
        project.private.execute_query(f"{{ {repeat_field(page, 3)} }}")

        update = f'updateFeedback(input: {{id: "{record["id"]}", sentiment: LIKE}})'
        update += " { feedback { originalOutput } }"
        for client, document in (
            (token, f"{{ {repeat_field(own_feedback, 50)} }}"),
            (token, '{ myFeedback(turnIds: ["a", "b", "c", "d"]) { originalOutput } }'),
            (token, f'{{ myFeedback(turnIds: ["a"]) {{ {repeat_field("originalOutput", 4)} }} }}'),
            (token, f"mutation {{ {repeat_field(update, 4)} }}"),
            (project.private, f"{{ {repeat_field(page, 4)} }}"),
            (
                project.private,
                f"{{ feedbacks {{ nodes {{ {repeat_field('originalOutput', 4)} }} }} }}",
            ),
            (project.private, f"mutation {{ {repeat_field(update, 14)} }}"),
        ):
            (error,) = client.post_query(document).json()["errors"]
            assert error["extensions"]["code"] == "TOO_LARGE", document

        # Partials that the credential cannot see use none of its budget.
        for index in range(4):
            project.private.submit_partial(f"{index}{text}", parentId=record["id"])
        assert token.get_feedback(record["id"])["partials"] == []


@each_database
def test_query_over_budget_returns_no_text(project):
    project.private.submit_feedback(turnId="turn", originalOutput="é" * 1000)
    record_id = project.private.list_feedback(selection="id")[0]["id"]
    with project.server.open_database() as database, database.read() as tx:
        query = build_bounded_query(
            tx.dialect.name,
            TEXTS.table,
            [TEXTS.c.original_output],
            [TEXTS.c.feedback_id == record_id],
            ["original_output"],
        )
        assert tx.query(query.params(max_bytes=2512)) == [(2512, "é" * 1000)]
        rows = tx.query(query.params(max_bytes=2511))
    assert rows == [(2512, None)]
    principal = Principal(1, CredentialType.TOKEN, Role.RATER, "secret")
    with pytest.raises(InputError, match="2,511 bytes"):
        LoadBudget(principal, Limits(max_response_bytes=2511)).consume_rows(rows)


@each_endpoint
def test_invalid_credential_is_rejected_before_body_is_read(server, path):
    with open_request(server, build_request_head(path, "invalid", MEBIBYTE)) as connection:
        assert connection.recv(1024).startswith(b"HTTP/1.1 401")


@each_endpoint
def test_unfinished_public_bodies_are_bounded_and_block_no_one(project, path):
    request = build_request_head(path, project.keys.public_key, 16 * MEBIBYTE)
    request += b" " * (10 * MEBIBYTE)
    large_query = {"query": "{ reasons { id } }", "padding": " " * 4 * MEBIBYTE}

    def get_large_query_status(client, **headers):
        headers |= client.headers
        return client.http.post("/graphql", json=large_query, headers=headers).status_code

    with ExitStack() as stack:
        connections = [stack.enter_context(open_request(project.server, request)) for _ in range(6)]
        wait_until(lambda: len(list_readable(connections)) >= 3, "three rejected bodies")
        for connection in list_readable(connections):
            assert connection.recv(1024).startswith(b"HTTP/1.1 503")
        project.public.submit_vote()
        assert get_large_query_status(project.private) == 200
        assert get_large_query_status(project.public, **{"X-Forwarded-For": "192.0.2.1"}) == 200
    wait_until(lambda: get_large_query_status(project.public) == 200, "the memory's release")


def test_unfinished_headers_are_bounded(project):
    request = b"GET / HTTP/1.1\r\n" + b"a: b\r\n" * 40_000  # About 5 MB in memory.
    with ExitStack() as stack:
        small = stack.enter_context(open_request(project.server, b"GET /healthz HTTP/1.1\r\n"))
        connections = [stack.enter_context(open_request(project.server, request)) for _ in range(9)]
        wait_until(lambda: len(list_readable(connections)) >= 3, "closed connections", timeout=15)
        small.sendall(b"Host: test\r\n\r\n")
        assert small.recv(1024).startswith(b"HTTP/1.1 200")


def test_stalled_requests_time_out(tmp_path):
    with Server(tmp_path, client_timeout_seconds=1) as server, ExitStack() as stack:
        head = build_request_head("/graphql", server.create_project().keys.public_key, 1000)
        idle, headers, body, slow_body = (
            stack.enter_context(open_request(server, data))
            for data in (b"", b"POST /graphql HTTP/1.1\r\n", head + b"{", head)
        )
        with suppress(ConnectionError):
            while not select.select([slow_body], [], [], 0.1)[0]:
                slow_body.sendall(b" ")
        assert idle.recv(1024) == b""
        for connection in (headers, body, slow_body):
            assert connection.recv(1024).startswith(b"HTTP/1.1 408")


def test_unique_documents_do_not_evict_hot_document():
    cache, document = DocumentCache(max_characters=20_000), PreparedDocument()
    cache.add_document("hot", document)
    for _ in range(10):
        cache.get_document("hot")
    for index in range(2000):
        cache.add_document(str(index).ljust(8000), PreparedDocument())
    assert cache.get_document("hot") is document
    assert cache.get_document("0".ljust(8000)) is None
    assert cache.get_document("1999".ljust(8000))


@pytest.mark.parametrize(
    ("document", "min_pause_count"),
    [
        pytest.param("{" + "project { id } " * 100 + "}", 5000, id="comparisons"),
        pytest.param(f'{{ feedback(id: "{"a" * 256_000}") {{ id }} }}', 1000, id="long token"),
    ],
)
def test_document_preparation_can_pause_throughout(monkeypatch, document, min_pause_count):
    pauses = []
    monkeypatch.setattr(pacing, "TIME_SLICE_SECONDS", 0)
    monkeypatch.setattr(pacing, "sleep", pauses.append)
    worker = DocumentWorker(lambda text: schema.prepare_document(Limits(), text), is_trusted=False)
    assert asyncio.run(worker.prepare_document("client", document)).tree
    assert len(pauses) >= min_pause_count


def test_document_queue_is_bounded_and_alternates_between_clients():
    worker, order, started = DocumentWorker(None, is_trusted=False), [], threading.Event()

    def submit_task(client_id):
        work = worker.run_task(client_id, lambda: (started.wait(), order.append(client_id)))
        return asyncio.create_task(work)

    async def run_tasks():
        tasks = [submit_task("busy") for _ in range(MAX_QUEUED_TASKS_PER_CLIENT)]
        rejected, other = submit_task("busy"), submit_task("other")
        await asyncio.sleep(0)
        started.set()
        with pytest.raises(UnavailableError):
            await rejected
        await asyncio.gather(*tasks, other)

    asyncio.run(run_tasks())
    assert order.index("other") == 1


def test_introspection_needs_no_credential(server):
    assert server.create_client(None).execute_query(get_introspection_query())["__schema"]["types"]


def test_responses_to_credentials_are_not_cacheable(tmp_path):
    metrics_key = "metrics-key-0123456789-0123456789"
    with Server(tmp_path, metrics_key=metrics_key) as server:
        api = server.create_project().private
        paths = ["/graphql?query={project{id}}", "/graphql?query={", "/export", "/export?unknown=1"]
        paths += ["/api/feedback", "/api/v2/workloads", "/api/unknown", "/healthz"]
        for response in (
            api.post_query(VOTE, turn="turn"),
            server.create_client("invalid").post_query(VOTE, turn="turn"),
            server.http.get("/metrics", headers={"Authorization": f"Bearer {metrics_key}"}),
            *(server.http.get(path, headers=api.headers) for path in paths),
        ):
            assert response.headers.get_list("Cache-Control") == ["no-store"], response.url
