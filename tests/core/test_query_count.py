"""The SQL statement count, measured at the driver, does not depend on the page size."""

import asyncio
import threading

import httpx
import psycopg
from sqlalchemy import event
from sqlalchemy.pool import Pool

from api.app import create_app
from tests.support.client import FEEDBACK

PAGE = f"""query($first: Int!) {{
    feedbacks(first: $first) {{ totalCount edges {{ cursor node {{ {FEEDBACK} }} }} }} }}"""


def make_full_record_items(number):
    answer = {"turnId": str(number), "originalOutput": f"Answer {number}. One. Two."}
    log = {"output": answer["originalOutput"], "workloadKey": f"workload-{number}"}
    context = {"surface": "APP", "subjectId": str(number)}
    return [
        {"requestLog": log},
        {"feedback": answer | {"like": True, "question": "Why?", "context": context}},
        *({"partial": answer | {"focusSection": word, "like": False}} for word in ("One", "Two")),
    ]


def make_sql_trace_listener(statements):
    """Return a pool listener that appends each request's SQL to `statements`."""

    def record_statement(sql):
        # Ignore the background threads that poll for pending rollups.
        if threading.current_thread().name.startswith(("reader", threading.main_thread().name)):
            statements.append(sql)

    class TracingCursor(psycopg.Cursor):
        def execute(self, query, *arguments, **options):
            record_statement(query)
            return super().execute(query, *arguments, **options)

    def on_connect(connection, _record):
        if isinstance(connection, psycopg.Connection):
            connection.cursor_factory = TracingCursor
        else:
            connection.set_trace_callback(record_statement)

    return on_connect


async def count_selects_by_page_size(headers, statements, sizes):
    app, counts = create_app(), {}
    async with app.router.lifespan_context(app) as state:

        async def call_app_with_state(scope, receive, send):
            await app(scope | {"state": state}, receive, send)

        transport = httpx.ASGITransport(call_app_with_state)
        async with httpx.AsyncClient(transport=transport, base_url="http://app") as http:
            for size in [1, *sizes]:  # The first request also loads the API key.
                statements.clear()
                body = {"query": PAGE, "variables": {"first": size}}
                response = (await http.post("/graphql", json=body, headers=headers)).json()
                nodes = [edge["node"] for edge in response["data"]["feedbacks"]["edges"]]
                assert [len(node["partials"]) for node in nodes] == [2] * size
                assert all(node["workload"] and node["requestLog"] for node in nodes)
                counts[size] = sum("SELECT" in sql for sql in statements)
    return counts


def test_query_count_is_independent_of_page_size(server, api, monkeypatch):
    api.update_project(replayUrlTemplate="https://example.com/?q={question}")
    api.submit_batch([item for number in range(100) for item in make_full_record_items(number)])
    api.wait_for_rollups()
    monkeypatch.setenv("THUMBNOTE_DATABASE_URL", server.database_url)
    monkeypatch.setattr("api.app.configure_logging", lambda: None)  # Keep pytest's handlers.
    statements = []
    listener = make_sql_trace_listener(statements)
    event.listen(Pool, "connect", listener)
    try:
        counts = asyncio.run(count_selects_by_page_size(api.headers, statements, [1, 10, 100]))
    finally:
        event.remove(Pool, "connect", listener)
    assert 3 <= counts[1] == counts[10] == counts[100] <= 14
