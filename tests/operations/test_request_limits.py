"""Limits on a request as a whole: its headers, its body and its GraphQL document."""

import json
import socket
from contextlib import suppress

import pytest
from graphql import get_introspection_query

from tests.operations.support import assert_resource_limits
from tests.support.server import Server

BODY_LIMIT = 16 * 1024 * 1024
BODIES = {
    "/graphql": {"query": "{ reasons { id } }"},
    "/api/feedback": {"turnId": "turn", "rating": "up"},
}
each_endpoint = pytest.mark.parametrize("path", BODIES)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Start a dedicated server, so that peak memory reflects only these tests."""
    with Server(tmp_path_factory.mktemp("limits")) as process:
        yield process


@pytest.fixture(autouse=True)
def enforce_resource_limits(server):
    with assert_resource_limits(server):
        yield


def post_with_padding(api, path, padding):
    """POST a valid body with an extra field whose JSON value is `padding`."""
    body = f'{json.dumps(BODIES[path])[:-1]}, "padding": {padding}}}'
    return api.http.post(path, content=body, headers=api.headers)


def send_raw_request(server, prefix, filler=b""):
    """Send `prefix` and up to 1 GiB of `filler`, and return the raw response."""
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as connection:
        connection.sendall(prefix.encode())
        if filler:
            with pytest.raises(ConnectionError):
                for _ in range(2**30 // len(filler)):
                    connection.sendall(filler)
        raw_response = b""
        with suppress(ConnectionError):
            while chunk := connection.recv(65536):
                raw_response += chunk
    return raw_response.decode()


def build_request_head(api, path, header):
    return f"POST {path} HTTP/1.1\r\nHost: test\r\nX-API-Key: {api.credential}\r\n{header}\r\n\r\n"


@each_endpoint
def test_body_at_limit_is_accepted_and_above_is_rejected(api, path):
    body = json.dumps(BODIES[path]).ljust(BODY_LIMIT)
    assert api.http.post(path, content=body, headers=api.headers).is_success
    chunks = iter([body.encode(), b" "])  # Chunked, so size is counted while reading.
    response = api.http.post(path, content=chunks, headers=api.headers)
    assert (response.status_code, "limit of 16,777,216 bytes" in response.text) == (413, True)


@each_endpoint
@pytest.mark.parametrize("length", [BODY_LIMIT + 1, 10**18])
def test_oversized_content_length_is_rejected_before_body_is_read(server, api, path, length):
    raw_response = send_raw_request(
        server, build_request_head(api, path, f"Content-Length: {length}")
    )
    assert raw_response.startswith("HTTP/1.1 413")
    assert "limit of 16,777,216 bytes" in raw_response


@each_endpoint
def test_unbounded_chunked_body_is_aborted(server, api, path):
    chunk = b"10000\r\n" + b" " * 0x10000 + b"\r\n"
    assert "413" in send_raw_request(
        server, build_request_head(api, path, "Transfer-Encoding: chunked"), chunk
    )


@pytest.mark.parametrize(
    ("prefix", "filler"), [("GET /?", b"a"), ("GET / HTTP/1.1\r\n", b"a: b\r\n")]
)
def test_unbounded_headers_are_aborted(server, prefix, filler):
    assert "limit of 262,144 bytes" in send_raw_request(server, prefix, filler * 10_000)


@each_endpoint
@pytest.mark.parametrize("value", ["[]", "{}", '""', "0"])
def test_too_many_json_values_are_rejected_before_parsing(api, path, value):
    response = post_with_padding(
        api, path, f"[{','.join([value] * (16_000_000 // (len(value) + 1)))}]"
    )
    assert (response.status_code, "limit of 500,000 JSON values" in response.text) == (413, True)


@each_endpoint
def test_json_value_count_ignores_string_contents(api, path):
    assert post_with_padding(api, path, json.dumps([0] * 499_990)).is_success
    assert post_with_padding(api, path, json.dumps(["\\", '",[{' * 1_000_000, '\\"'])).is_success
    assert post_with_padding(api, path, json.dumps(["\\", *[0] * 500_000, '"'])).status_code == 413


@each_endpoint
def test_deeply_nested_json_is_rejected(api, path):
    response = post_with_padding(api, path, "[" * 200_000 + "]" * 200_000)
    assert (response.status_code, "nested too deeply" in response.text) == (400, True)


def test_unauthenticated_large_body_is_not_parsed(server):
    assert (
        post_with_padding(server.create_client(None), "/graphql", "[" * 200_000).status_code == 401
    )


def make_query_with_tokens(count):
    ids = '"a" ' * (count - 12)
    return f"{{ myFeedback(turnIds: [{ids}]) {{ id }} }}"


def make_query_with_depth(levels):
    return "{ workloads " + "{ mergedInto " * (levels - 1) + "{ id }" + "}" * levels


def make_query_with_aliases(count):
    return "{" + " ".join(f"a{n}: __typename" for n in range(count)) + "}"


def make_fragment_chain(count, body, on="Query"):
    chain = (f"fragment f{n} on {on} {{ {body.format(f'...f{n + 1}')} }}" for n in range(count))
    return f"{' '.join(chain)} fragment f{count} on {on} {{ __typename }}"


def make_query_with_literal(text):
    return f'{{ feedback(id: "{text}") {{ id }} }}'


def test_document_at_limits_is_accepted(project):
    for document in (
        make_query_with_depth(12),
        make_query_with_aliases(50),
        make_query_with_literal("a" * 1_999_000),
        get_introspection_query(),
    ):
        project.private.execute_query(document)
    assert (
        "250 items"
        in project.create_rater_client("ada").get_error(make_query_with_tokens(10_000))[1]
    )  # This error occurs only after parsing.
    assert project.private.execute_query("{ ...f0 }" + make_fragment_chain(40, "{0} {0}")) == {
        "__typename": "Query"
    }


SCHEMA_COPIES = " ".join(f"a{n}: __schema {{ types {{ name }} }}" for n in range(50))
OVERSIZED_DOCUMENTS = {
    "one token over": (lambda: make_query_with_tokens(10_001), "10,000 tokens"),
    "many tokens": (lambda: make_query_with_tokens(400_000), "10,000 tokens"),
    "comments": (lambda: "#\n" * 900_000 + "{ __typename }", "10,000 tokens"),
    "one level over": (lambda: make_query_with_depth(13), "12 levels"),
    "many levels": (lambda: make_query_with_depth(3000), "12 levels"),
    "nested values": (lambda: "{ feedback(id: " + "[" * 9000, "12 levels"),
    "levels in fragments": (
        lambda: (
            "{ workloads { ...f0 } }" + make_fragment_chain(20, "mergedInto {{ {0} }}", "Workload")
        ),
        "12 levels",
    ),
    "one alias over": (lambda: make_query_with_aliases(51), "50 aliases"),
    "many aliases": (lambda: make_query_with_aliases(3000), "50 aliases"),
    "aliases in fragments": (
        lambda: (
            "{ workloads { ...f0 } }"
            + make_fragment_chain(10, "a: mergedInto {{ {0} }} b: mergedInto {{ {0} }}", "Workload")
        ),
        "50 aliases",
    ),
    "copies of the schema": (lambda: f"{{ {SCHEMA_COPIES} }}", "50 aliases"),
    "repeated fields": (lambda: "{" + "project { id } " * 2400 + "}", "30,000 comparisons"),
    "a chain of fragments": (
        lambda: "{ ...f0 }" + make_fragment_chain(400, "{0}"),
        "30,000 comparisons",
    ),
    "a huge string": (lambda: make_query_with_literal("a" * 16_000_000), "2,000,000 characters"),
}


@pytest.mark.parametrize("case", OVERSIZED_DOCUMENTS)
def test_document_above_limit_is_rejected(api, case):
    document, limit = OVERSIZED_DOCUMENTS[case]
    code, message = api.get_error(document())
    assert (code, f"limit of {limit}" in message) == ("TOO_LARGE", True), message


def test_error_locations_in_large_document_stay_within_cpu_limit(api):
    unknown = " ".join(f"x{n}" for n in range(200))
    errors = api.post_query("\n" * 1_900_000 + f"\r\n\r{{ {unknown} }}").json()["errors"]
    assert errors[0]["locations"] == [{"line": 1_900_003, "column": 3}]


@pytest.mark.parametrize("fields", [{"note": "n" * 1_000_000}, {"reasons": ["a"] * 1000}])
def test_variable_size_is_counted_per_use(api, fields):
    def make_batch_mutation(use_count):
        items = "{vote: $v} " * use_count
        return f"mutation($v: VoteInput!) {{ submitBatch(items: [{items}]) {{ id }} }}"

    vote = {"turnId": "turn", "rating": "UP", **fields}
    assert len(api.execute_query(make_batch_mutation(2), v=vote)["submitBatch"]) == 2
    code, message = api.get_error(make_batch_mutation(1000), v=vote)
    assert (code, "once for each use" in message) == ("TOO_LARGE", True)


def test_lookups_variable_is_not_counted_as_batch(api):
    vote = """mutation($lookups: JSON) {
        submitVote(input: {turnId: "t", rating: UP, content: {lookups: $lookups}}) {
            feedback { lookups } } }"""
    rows = [{"text": "x" * 50}] * 2000
    assert api.execute_query(vote, lookups=rows)["submitVote"]["feedback"]["lookups"] == rows
