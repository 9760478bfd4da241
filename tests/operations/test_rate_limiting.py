"""Write rate limiting per client IP address, and X-Forwarded-For handling."""

import uuid
from pathlib import Path

import pytest

from api.server.client_address import get_client_key
from api.server.rate_limiter import RateLimiter
from api.settings import Settings
from models.domain.errors import RateLimitedError
from tests.operations.support import VOTE, get_server_worker_pids, suspend_processes
from tests.rest.client import RestClient
from tests.support.processes import wait_until
from tests.support.server import Server


def get_vote_statuses(client, *forwarded_for):
    """Send one vote per X-Forwarded-For value and return the status codes. The addresses appear
    only in the header.
    """
    return [
        client.http.post(
            "/graphql",
            json={"query": VOTE, "variables": {"turn": uuid.uuid4().hex}},
            headers=client.headers | {"X-Forwarded-For": value},
        ).status_code
        for value in forwarded_for
    ]


def test_default_limit_is_6000_writes_per_minute(monkeypatch):
    monkeypatch.setattr("api.server.rate_limiter.monotonic", lambda: 1000)
    throttle = RateLimiter(Settings.model_fields["max_writes_per_minute"].default)
    for _ in range(6000):
        throttle.reserve("192.0.2.1", 1)
    monkeypatch.setattr("api.server.rate_limiter.monotonic", lambda: 1059)
    with pytest.raises(RateLimitedError, match="6,000 writes a minute"):
        throttle.reserve("192.0.2.1", 1)
    monkeypatch.setattr("api.server.rate_limiter.monotonic", lambda: 1060)
    throttle.reserve("192.0.2.1", 1)


def test_forwarded_for_is_ignored_from_untrusted_peer(tmp_path):
    with Server(tmp_path, max_writes_per_minute=3, trusted_proxies="192.0.2.0/24") as server:
        project = server.create_project()
        addresses = (f"198.51.100.{n}" for n in range(4))
        assert get_vote_statuses(project.public, *addresses) == [200, 200, 200, 429]

        # Tokens and REST share the count.
        assert project.create_rater_client("ada").get_error(VOTE, turn="t")[0] == "RATE_LIMITED"
        vote = {"turnId": "t", "rating": "up"}
        response = server.http.post("/api/feedback", json=vote, headers=project.public.headers)
        assert (response.status_code, response.headers["Retry-After"]) == (429, "60")
        assert "limit of 3 writes a minute" in response.text
        assert project.private.get_totals()["feedbackCount"] == 3

        # Reads and the private key do not count.
        project.public.execute_query("{ reasons { id } }")
        project.private.submit_vote()


def test_forwarded_for_is_used_from_trusted_proxy(tmp_path):
    proxies = "127.0.0.1, 192.0.2.0/24"
    with Server(tmp_path, max_writes_per_minute=1, trusted_proxies=proxies) as server:
        public = server.create_project().public
        assert get_vote_statuses(public, "198.51.100.1", "198.51.100.2", "198.51.100.1") == [
            200,
            200,
            429,
        ]
        # Client-supplied leading entries are ignored, and trusted proxies are skipped.
        assert get_vote_statuses(public, "203.0.113.9, 198.51.100.1, 192.0.2.7") == [429]
        assert get_vote_statuses(public, "::ffff:198.51.100.1") == [429]
        assert get_vote_statuses(public, "2001:db8::1", "2001:db8::2", "2001:db8:0:1::1") == [
            200,
            429,
            200,
        ]


def test_limit_is_shared_across_server_processes(tmp_path):
    with Server(tmp_path, None, "--workers", "2", max_writes_per_minute=3) as server:
        public = server.create_project().public
        server.http.headers["Connection"] = "close"
        wait_until(lambda: len(get_server_worker_pids(server)) == 2, "both processes")
        one, two = get_server_worker_pids(server)
        with suspend_processes([one]):
            assert get_vote_statuses(public, "", "") == [200, 200]
        with suspend_processes([two]):
            assert get_vote_statuses(public, "", "") == [200, 429]
        maps = Path(f"/proc/{one}/maps").read_text().split()
        (shared_memory_path,) = (
            Path(name) for name in maps if name.startswith("/dev/shm/thumbnote-")
        )
    assert not shared_memory_path.exists()
    assert "Warning" not in server.output


def test_loopback_proxy_is_trusted_for_last_entry_by_default(tmp_path):
    with Server(tmp_path, max_writes_per_minute=1) as server:
        public = server.create_project().public
        assert get_vote_statuses(public, "198.51.100.1", "198.51.100.2", "127.0.0.2") == [200] * 3
        forged = ("203.0.113.1, 198.51.100.1", "203.0.113.2, 127.0.0.2", "198.51.100.1:4711")
        assert get_vote_statuses(public, *forged) == [429] * 3
        assert get_vote_statuses(public, "invalid", "also invalid") == [200, 429]


def test_forwarded_for_is_ignored_from_remote_peer_by_default():
    scope = {"client": ("192.0.2.1", 1), "headers": [(b"x-forwarded-for", b"198.51.100.1")]}
    assert get_client_key(scope, None) == "192.0.2.1"


def make_vote_fields(turn_ids, directive=""):
    vote = 'v{0}: submitVote(input: {{turnId: "{0}", rating: UP}}) {1} {{ feedback {{ id }} }}'
    return " ".join(vote.format(turn_id, directive) for turn_id in turn_ids)


@pytest.mark.parametrize("limit", ["max_writes_per_minute", "max_public_records_per_minute"])
def test_request_that_crosses_limit_saves_nothing(tmp_path, limit):
    with Server(tmp_path, **{limit: 3}) as server:
        project = server.create_project()
        for document in (
            f"mutation {{ {make_vote_fields(range(10))} }}",
            f"mutation {{ {make_vote_fields('a')} ... {{ {make_vote_fields('b')} ...f }} }}"
            f" fragment f on Mutation {{ {make_vote_fields('cd')} }}",
        ):
            response = project.public.post_query(document)
            assert response.status_code == 429
            assert response.json()["errors"][0]["extensions"]["code"] == "RATE_LIMITED"
        assert project.private.get_totals()["feedbackCount"] == 0

        # Rejected requests, skipped fields and repeated response keys use no quota.
        fields = make_vote_fields("abca") + make_vote_fields("de", "@skip(if: true)")
        project.public.execute_query(f"mutation {{ __typename {fields} }}")
        assert project.private.get_totals()["feedbackCount"] == 3


@pytest.mark.parametrize("backend", ["sqlite", "postgresql"])
def test_record_limit_counts_only_new_public_records(tmp_path, database_url):
    with Server(tmp_path, database_url, max_public_records_per_minute=3) as server:
        project = server.create_project()
        public, rest = project.public, RestClient(server, project.keys.public_key)
        for _ in range(15):
            record_id = public.submit_vote("first")["feedback"]["id"]
            public.submit_vote("invalid", "DOWN", reasons=["unknown"], expect_error=True)
            rest.create_feedback(like=True, turn_id="second")
        public.submit_partial("passage", turnId="third")

        assert "limit of 3 new records" in public.get_error(VOTE, turn="fourth")[1]
        assert "limit of 3 new records" in rest.create_feedback(429, like=True)["error"]
        rest.create_feedback(429, focus_section="passage", turn_id="fourth")
        rest.submit_vote(status=429)
        assert public.submit_vote("first", "DOWN")["feedback"]["id"] == record_id
        assert project.private.get_totals()["feedbackCount"] == 3

        # After the allowed rollbacks, submissions are rejected before their transaction.
        assert get_vote_statuses(public, *[""] * 6) == [429] * 6
        assert public.get_error(VOTE, turn="first")[0] == "RATE_LIMITED"
        public.update_feedback(record_id, explanation="Updated.")
        public.record_request_log(output="An answer.")
        project.create_rater_client("ada").submit_vote("fifth")
        assert get_vote_statuses(public, "198.51.100.1") == [200]


def test_byte_limit_applies_to_public_key_and_tokens_separately(tmp_path):
    with Server(tmp_path, max_write_bytes_per_minute=25_000) as server:
        project, text = server.create_project(), "x" * 10_000
        votes = " ".join(
            f'v{n}: submitVote(input: {{turnId: "{n}", rating: UP, note: $text}}) {{ __typename }}'
            for n in range(3)
        )
        for client in (project.public, project.create_rater_client("ada")):
            for document, variables in (
                (f"mutation($text: String) {{ {votes} }}", {"text": text}),
                (f'mutation($text: String = "{text}") {{ {votes} }}', {}),
            ):
                assert "25,000 bytes" in client.get_error(document, **variables)[1]
            rest = RestClient(server, client.credential)
            client.execute_query(VOTE, turn="a", answer=text)
            rest.create_feedback(turn_id="b", original_output=text, like=True)
            rest.create_feedback(429, turn_id="c", original_output=text, like=True)
            assert client.get_error(VOTE, turn="c", answer=text)[0] == "RATE_LIMITED"
        project.public.record_request_log(output=text)
        assert project.private.get_totals()["feedbackCount"] == 4
