"""Health, metrics and logs."""

import sqlite3
from contextlib import closing

from prometheus_client.parser import text_string_to_metric_families

from tests.operations.support import VOTE, Worker, get_server_worker_pids, suspend_processes
from tests.support.processes import wait_until
from tests.support.server import Server

METRICS_KEY = "metrics-" + "m" * 24


def scrape_metrics(server):
    response = server.http.get("/metrics", headers={"Authorization": f"Bearer {METRICS_KEY}"})
    return {
        (sample.name, *(value for _, value in sorted(sample.labels.items()))): sample.value
        for family in text_string_to_metric_families(response.raise_for_status().text)
        for sample in family.samples
    }


def test_health_is_public_and_metrics_are_disabled_by_default(project):
    http = project.server.http
    assert http.get("/healthz").json() == {"status": "ok"}
    assert http.get("/metrics", headers=project.private.headers).status_code == 404


def test_metrics_require_key_and_report_requests_and_backlog(tmp_path, redis):
    with Server(tmp_path, metrics_key=METRICS_KEY, broker_url=redis.url) as server:
        project = server.create_project()
        for headers in ({}, project.private.headers, {"X-API-Key": "é".encode()}):
            assert server.http.get("/metrics", headers=headers).status_code == 401
        for turn in range(3):
            project.public.submit_vote(str(turn))
        server.create_client(None).post_query("{ reasons { id } }")
        for path in ("/unrouted-1", "/unrouted-2", "/static/unrouted"):
            server.http.get(path)
        server.http.request("PROPFIND", "/healthz")

        samples = scrape_metrics(server)
        assert samples["thumbnote_requests_total", "mutation", "/graphql", "200"] == 3
        assert samples["thumbnote_requests_total", "query", "/graphql", "401"] == 1
        assert samples["thumbnote_requests_total", "GET", "other", "404"] == 2
        assert samples["thumbnote_requests_total", "other", "/healthz", "405"] == 1
        assert samples["thumbnote_request_duration_seconds_count", "mutation", "/graphql"] == 3
        assert samples["thumbnote_request_duration_seconds_sum", "mutation", "/graphql"] > 0
        assert "unrouted" not in str(samples)
        assert samples["thumbnote_database_up",] == 1
        assert samples["thumbnote_rollup_backlog",] == 3
        assert samples["thumbnote_rollup_lag_seconds",] > 0

        with Worker(server):
            project.private.wait_for_rollups()
        samples = scrape_metrics(server)
        assert samples["thumbnote_rollup_backlog",] == samples["thumbnote_rollup_lag_seconds",] == 0


def test_metrics_are_aggregated_across_processes(tmp_path):
    with Server(tmp_path, None, "--workers", "2", metrics_key=METRICS_KEY) as server:
        server.http.get("/healthz", headers={"Connection": "close"})  # Opens the database.
        for suspended_pid in get_server_worker_pids(server):
            with suspend_processes([suspended_pid]):  # The other process handles these.
                for _ in range(5):
                    server.http.get("/healthz", headers={"Connection": "close"})
        key = ("thumbnote_requests_total", "GET", "/healthz", "200")
        wait_until(lambda: scrape_metrics(server)[key] == 11, "both processes' request counts")


def test_logs_contain_no_credentials_or_feedback_text(tmp_path):
    text = "Confidential"
    with Server(tmp_path, public_key="k" * 24, private_key="K" * 24) as server:
        project = server.create_project()
        api, token = project.private, project.create_rater_client(text)
        api.submit_vote(text, "DOWN", note=text, content={"answer": text})
        api.submit_vote(reasons=[text], rating="DOWN", expect_error=True)
        api.post_query(VOTE, turn={text: text})
        api.post_query(f"{{ {text} ")
        api.post_query(f'{{ feedbacks(after: "{text}") {{ totalCount }} }}')
        server.create_client(f"{text}-key").post_query(VOTE, turn=text)
        server.http.post("/graphql", content=f'{{"{text}', headers=token.headers)
        server.http.get(f"/{text}", params={"key": api.credential})
        api.wait_for_rollups()

        # Trigger an unexpected database error whose message contains `text`.
        with closing(sqlite3.connect(tmp_path / "thumbnote.db")) as database:
            database.execute(f"""CREATE TRIGGER fault BEFORE INSERT ON feedback
                BEGIN SELECT RAISE(ABORT, '{text}'); END""")
        assert token.get_error(VOTE, turn="new", answer=text) == ("INTERNAL", "Unexpected error.")
    assert "IntegrityError" in server.output
    keys = project.keys
    for secret in (text, "k" * 24, "K" * 24, keys.private_key, keys.public_key, token.credential):
        assert secret not in server.output
