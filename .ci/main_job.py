"""Smoke test of an installed `thumbnote`: submits a vote and a partial, and checks the report."""

import importlib.util
import json
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request

TIMEOUT_SECONDS = 60
SUBMIT_MUTATION = """mutation {
  submitVote(input: {turnId: "t", rating: UP, content: {answer: "Pay 5 today."}}) { __typename }
  submitPartial(input: {turnId: "t", focusSection: "today", sentiment: DISLIKE}) { __typename }
}"""
REPORT_QUERY = """{
  report { pending totals { helpful } }
  feedbacks { nodes { rollup { score } partials { focusRange { start end } } } }
}"""
EXPECTED_DATA = {
    "report": {"pending": 0, "totals": {"helpful": 1}},
    "feedbacks": {
        "nodes": [
            {"rollup": {"score": 0.3333}, "partials": [{"focusRange": {"start": 6, "end": 11}}]}
        ]
    },
}


def wait_until(condition):
    """Poll `condition` until it is true, retrying connection errors, for TIMEOUT_SECONDS."""
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while True:
        try:
            assert condition()
            return
        except AssertionError, OSError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.1)


def check_install(executable, working_directory):
    for name in ("api", "models", "workers"):
        assert importlib.util.find_spec(name) is None, f"{name} is installed as a top-level package"
    create_command = [executable, "project", "create", "installed", "--json"]
    project = json.loads(subprocess.check_output(create_command, cwd=working_directory))
    headers = {"X-API-Key": project["privateKey"]}
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]

    def send_request(path, query=None):
        body = query and json.dumps({"query": query}).encode()
        request = urllib.request.Request(f"http://127.0.0.1:{port}{path}", body, headers)
        with urllib.request.urlopen(request, timeout=30) as response:
            return response.read()

    def fetch_report():
        return json.loads(send_request("/graphql", REPORT_QUERY))["data"]

    serve_command = [executable, "serve", "--port", str(port), "--workers", "2"]
    with subprocess.Popen(
        serve_command, cwd=working_directory, stdout=subprocess.DEVNULL
    ) as server:
        try:
            wait_until(lambda: send_request("/healthz"))
            send_request("/graphql", SUBMIT_MUTATION)
            wait_until(lambda: fetch_report() == EXPECTED_DATA)
            for path in ("/", "/widget.js", "/static/vendor/graphiql.min.js"):
                assert send_request(path), f"GET {path} returned an empty body"
        finally:
            server.terminate()


with tempfile.TemporaryDirectory() as temporary_directory:
    check_install(sys.argv[1], temporary_directory)
