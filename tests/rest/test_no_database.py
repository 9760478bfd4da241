"""THUMBNOTE_DATABASE_URL=none."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.rest.client import FEEDBACKS, VOTES, RestClient, get_rest_warning_codes
from tests.support.client import get_user_error, get_warning_codes
from tests.support.processes import find_free_port, run_thumbnote, wait_until
from tests.support.server import Server

PUBLIC, PRIVATE = "public-" + "a" * 24, "private-" + "b" * 24
KEYS = {"public_key": PUBLIC, "private_key": PRIVATE}
CONTENT = {"question": "SENTINEL", "answer": "SENTINEL", "lookups": ["SENTINEL"]}


class StdoutServer(Server):
    """A server that writes stdout and stderr to separate files outside its working directory."""

    def __init__(self, directory):
        super().__init__(directory, "none", **KEYS)
        self.stdout = directory / "votes.jsonl"
        self.options["cwd"] = self.working_directory = directory / "work"
        self.working_directory.mkdir()
        self._lines_read = 0

    def start(self):
        with self.stdout.open("wb") as stdout, self.log.open("wb") as stderr:
            self.process = subprocess.Popen(
                self.arguments, stdout=stdout, stderr=stderr, **self.options
            )
        wait_until(self._has_started, "the server to start")
        return self

    def read_new_lines(self):
        lines = self.stdout.read_text().splitlines()[self._lines_read :]
        self._lines_read += len(lines)
        return [json.loads(line) for line in lines]


@pytest.fixture(scope="module")
def stdout_server(tmp_path_factory):
    with StdoutServer(tmp_path_factory.mktemp("none")) as server:
        yield server
    assert server.read_new_lines() == []
    assert list(server.working_directory.iterdir()) == []
    assert "SENTINEL" not in server.output


def test_vote_is_written_as_one_resubmittable_json_line(stdout_server, sqlite_server):
    vote = {"reasons": ["other"], "note": "a\nb\u2028c", "content": CONTENT, "castAt": "2026-01-01"}
    stdout_server.create_client(PUBLIC).submit_vote(
        "t", "DOWN", context={"subjectId": "c", "surface": "APP"}, **vote
    )
    RestClient(stdout_server, PRIVATE).submit_vote("t", "down", claimId="c", surface="app", **vote)
    RestClient(stdout_server, PUBLIC).submit_vote(
        "other", None, note="Dropped", castAt="0001-01-01T00:00+12:00"
    )
    first, second, withdrawal = lines = stdout_server.read_new_lines()
    assert first | {"createdAt": None} == second | {"createdAt": None}
    assert (withdrawal["rating"], withdrawal.get("note")) == (None, None)

    api = sqlite_server.create_project().private
    assert not any(
        result["userErrors"] for result in api.submit_batch([{"vote": v} for v in lines])
    )
    (record,) = api.list_feedback()
    assert (record["explanation"], record["lookups"]) == (vote["note"], ["SENTINEL"])
    assert (record["sentiment"], record["context"]["subjectId"]) == ("DISLIKE", "c")


def test_embed_content_requires_consent(stdout_server):
    payload = stdout_server.create_client(PUBLIC).submit_vote(
        context={"surface": "EMBED"}, content=CONTENT
    )
    assert get_warning_codes(payload) == ["CONTENT_DROPPED"]
    assert get_rest_warning_codes(
        RestClient(stdout_server, PUBLIC).submit_vote(surface="embed", content=CONTENT)
    ) == ["CONTENT_DROPPED"]
    RestClient(stdout_server, PUBLIC).submit_vote(
        surface="embed", content=CONTENT, includeContent=True
    )
    assert [line.get("content") for line in stdout_server.read_new_lines()] == [None, None, CONTENT]


def test_rejected_vote_writes_nothing(stdout_server):
    payload = stdout_server.create_client(PUBLIC).submit_vote(
        rating="DOWN", reasons=["boring"], expect_error=True
    )
    assert get_user_error(payload) == ("UNKNOWN_REASON", "reasons")
    RestClient(stdout_server, PUBLIC).submit_vote(turn=" ", status=422)
    RestClient(stdout_server, "wrong").submit_vote(status=401)
    RestClient(stdout_server, None).submit_vote(status=401)
    assert stdout_server.read_new_lines() == []


def test_concurrent_long_lines_are_not_interleaved(stdout_server):
    def submit_long_vote(number):
        RestClient(stdout_server, PUBLIC).submit_vote(
            str(number), content={"answer": "x" * 200_000}
        )

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(submit_long_vote, range(16)))
    assert sorted(int(line["turnId"]) for line in stdout_server.read_new_lines()) == list(range(16))


def test_only_widget_endpoints_are_supported(stdout_server):
    assert stdout_server.http.get("/healthz").json() == {"status": "ok"}
    assert stdout_server.http.get("/widget.js").is_success
    assert (
        len(
            stdout_server.create_client(PUBLIC).execute_query("{ reasons { id label } }")["reasons"]
        )
        == 6
    )
    for document in (
        "{ report { pending } }",
        "mutation { submitFeedback(input: {}) { feedback { id } } }",
        'mutation { mintRaterToken(creatorUniqueId: "ann") }',
    ):
        code, message = stdout_server.create_client(PRIVATE).get_error(document)
        assert (code, "needs a database" in message) == ("UNSUPPORTED", True)
    rest = RestClient(stdout_server, PRIVATE)
    responses = [rest.create_feedback(501), rest.record_request_log(status=501)]
    responses += [rest.request_json("GET", path, status=501) for path in (FEEDBACKS, VOTES)]
    assert all("needs a database" in response["error"] for response in responses)


@pytest.mark.parametrize(
    ("arguments", "settings", "expected_message"),
    [
        ("serve", {}, "THUMBNOTE_PUBLIC_KEY"),
        ("serve --workers 2", KEYS, "--workers"),
        ("project list", KEYS, "needs a database"),
        ("report", KEYS, "needs a database"),
        ("backup copy.db", KEYS, "needs a database"),
    ],
)
def test_unsupported_commands_and_options_fail(tmp_path, arguments, settings, expected_message):
    port = ["--port", find_free_port()] if "serve" in arguments else []
    result = run_thumbnote(
        *arguments.split(), *port, check=False, cwd=tmp_path, database_url="none", **settings
    )
    assert (result.returncode, result.stdout, expected_message in result.stderr) == (1, "", True), (
        result.stderr
    )
    assert list(tmp_path.iterdir()) == []


def test_metadata_is_written_in_graphql_input_form(stdout_server):
    ids = {"conversationId": "c", "traceId": "t"}
    RestClient(stdout_server, PUBLIC).submit_vote(metadata={"seats": 3}, **ids)
    (line,) = stdout_server.read_new_lines()
    assert line["context"] == ids | {"metadata": [{"key": "seats", "value": "3"}]}
