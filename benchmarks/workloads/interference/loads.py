"""The expensive loads. Each `prepare_` function stores its data and returns the load to time."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from itertools import batched
from math import ceil
from random import Random
from socket import create_connection
from time import sleep

from benchmarks.client import HOST, Response, encode_request, generate_load
from benchmarks.data.generator import Json
from benchmarks.errors import BenchmarkError
from benchmarks.systems.thumbnote import (
    BATCH_MUTATION,
    PRIVATE_KEY,
    Thumbnote,
    build_graphql_request,
)

# Below this database size, the loads shrink in proportion.
FULL_SCALE_SIZE = 100_000
MAX_LOAD_SECONDS = 60
DOCUMENTS_PER_SECOND = 3
BUSY_RATER = "busy-rater"
BUSY_TEMPLATE = "busy-template"

type Load = Callable[[], Awaitable[object]]


@dataclass(frozen=True)
class Scenario:
    system: Thumbnote
    scale: float

    def scale_count(self, count: int) -> int:
        return ceil(count * self.scale)

    def generate_text(self, seed: str, length: int) -> str:
        return Random(seed).randbytes(length // 2).hex(" ", 3)[:length]

    def store_items(self, items: Iterable[Json], batch_size: int = 1000) -> None:
        for batch in batched(items, batch_size, strict=False):
            self.system.execute_graphql(BATCH_MUTATION, items=batch)

    def build_load(
        self,
        *requests: bytes,
        check: Callable[[Response], object] = Response.parse_or_raise,
        rate: float = 0,
    ) -> Load:
        async def send_requests() -> None:
            connection_count = len(requests) if rate else 1
            port = self.system.port
            for response in await generate_load(
                port, requests, connection_count, MAX_LOAD_SECONDS, rate
            ):
                check(response)

        return send_requests


def _build_mutation(field: str, input_type: str, **fields: object) -> bytes:
    document = (
        f"mutation($v: {input_type}!) {{ {field}(input: $v) {{ userErrors {{ message }} }} }}"
    )
    return build_graphql_request(document, v=fields)


def _require_data_or_limit_error(response: Response) -> None:
    """Raise for any other error. Parsing a huge response would delay the timed votes."""
    response_end = response.body[-1000:]
    if response.status != 200 or (
        b'"extensions"' in response_end and b"TOO_LARGE" not in response_end
    ):
        raise BenchmarkError(f"HTTP {response.status}: {response_end!r}")


def prepare_idle(scenario: Scenario) -> Load:
    return lambda: asyncio.sleep(0)


def prepare_late_answer(scenario: Scenario) -> Load:
    """Store 500 partials without text. The load sends their 1M-character answer."""
    answer = {"turnId": "late-answer", "creatorUniqueId": "late-answer", "sentiment": "DISLIKE"}
    scenario.store_items(
        {"partial": answer | {"focusSection": f"missing  passage {index}"}}
        for index in range(scenario.scale_count(500))
    )
    text = scenario.generate_text("late-answer", scenario.scale_count(1_000_000))
    return scenario.build_load(
        _build_mutation("submitFeedback", "FeedbackInput", **answer, originalOutput=text)
    )


def prepare_shared_provider_id(scenario: Scenario) -> Load:
    """Store 1,000 logs and 1,000 records with one providerUniqueId. The load adds a log."""
    indexes, shared = range(scenario.scale_count(1000)), {"providerUniqueId": "shared"}
    scenario.store_items({"requestLog": shared | {"output": f"Log {n}."}} for n in indexes)
    scenario.store_items(
        {"feedback": shared | {"creatorUniqueId": f"rater-{n}", "sentiment": "LIKE"}}
        for n in indexes
    )
    return scenario.build_load(
        _build_mutation("recordRequestLog", "RequestLogInput", **shared, output="One more.")
    )


def prepare_huge_passages(scenario: Scenario) -> Load:
    """Store 150 passages of 500,000 characters under one parent. The load adds three more."""
    parent = {"turnId": "passages", "creatorUniqueId": "passages", "sentiment": "DISLIKE"}
    length = scenario.scale_count(500_000)
    scenario.store_items(
        (
            {"partial": parent | {"focusSection": scenario.generate_text(str(index), length)}}
            for index in range(scenario.scale_count(150))
        ),
        batch_size=25,
    )
    return scenario.build_load(
        *(
            _build_mutation("submitPartial", "PartialInput", **parent, focusSection=f"Short {n}.")
            for n in range(3)
        )
    )


def prepare_aliased_query(scenario: Scenario) -> Load:
    """Store ten 1M-character answers. The load reads them with a token, under 50 aliases."""
    turn_ids = [f"aliases-{index}" for index in range(10)]
    text = scenario.generate_text("aliases", scenario.scale_count(1_000_000))
    fields = {"creatorUniqueId": "aliases", "sentiment": "LIKE", "originalOutput": text}
    scenario.store_items({"feedback": fields | {"turnId": turn_id}} for turn_id in turn_ids)
    mutation = 'mutation { mintRaterToken(creatorUniqueId: "aliases") }'
    token = scenario.system.execute_graphql(mutation)["mintRaterToken"]
    aliases = " ".join(f"a{n}: myFeedback(turnIds: $ids) {{ originalOutput }}" for n in range(50))
    request = build_graphql_request(f"query($ids: [String!]!) {{ {aliases} }}", token, ids=turn_ids)
    return scenario.build_load(request, check=_require_data_or_limit_error)


def prepare_unfinished_bodies(scenario: Scenario, key: str) -> Load:
    """Return a load that sends 60 bodies of 16 MB, each without its last byte."""
    size = scenario.scale_count(16_000_000)
    headers = {"Content-Length": str(size + 1), "X-API-Key": key}
    request = encode_request("POST", "/graphql", None, headers) + b" " * size

    def hold_connections() -> None:
        with ExitStack() as stack:
            for _ in range(scenario.scale_count(60)):
                connection = create_connection((HOST, scenario.system.port), MAX_LOAD_SECONDS)
                with suppress(ConnectionError):  # The server may reject the body.
                    stack.enter_context(connection).sendall(request)
            sleep(scenario.system.options.seconds)

    return lambda: asyncio.to_thread(hold_connections)


def prepare_unique_documents(scenario: Scenario, key: str) -> Load:
    """Return a load of three unique 8 kB documents a second, which are slow to validate."""
    fields = "project { id } " * scenario.scale_count(530)
    document_count = min(ceil(3 * scenario.system.options.seconds * DOCUMENTS_PER_SECOND), 60)

    def check_status(response: Response) -> None:
        if response.status not in (200, 401):
            raise BenchmarkError(f"HTTP {response.status}: {response.body[:300]!r}")

    return scenario.build_load(
        *(build_graphql_request(f"query q{n} {{ {fields} }}", key) for n in range(document_count)),
        check=check_status,
        rate=DOCUMENTS_PER_SECOND,
    )


def prepare_template_move(scenario: Scenario) -> Load:
    """Store 20,000 records of one rater and one template. The load moves the template."""
    for indexes in batched(range(scenario.scale_count(20_000)), 500, strict=False):
        answers = [{"providerUniqueId": f"busy-{index}"} for index in indexes]
        log = {"templateKey": BUSY_TEMPLATE}
        feedback = {"creatorUniqueId": BUSY_RATER, "sentiment": "LIKE"}
        scenario.store_items({"requestLog": answer | log} for answer in answers)
        scenario.store_items({"feedback": answer | feedback} for answer in answers)
    path, headers = "/api/v2/llm_request_templates/by_key/", {"X-API-Key": PRIVATE_KEY}
    scenario.system.execute_graphql('mutation { upsertWorkload(key: "target") { __typename } }')
    return scenario.build_load(
        encode_request("PUT", path + BUSY_TEMPLATE, {"workload_key": "target"}, headers)
    )


def prepare_time_zone_change(scenario: Scenario) -> Load:
    """Return a load that changes the time zone of the records that the other loads stored."""
    return scenario.build_load(
        _build_mutation("updateProject", "ProjectInput", timeZone="Pacific/Auckland")
    )


def prepare_erasure(scenario: Scenario) -> Load:
    """Return a load that erases the rater whose records `prepare_template_move` stored."""
    field = f'eraseRater(creatorUniqueId: "{BUSY_RATER}") {{ userErrors {{ message }} }}'
    return scenario.build_load(build_graphql_request(f"mutation {{ {field} }}"))
