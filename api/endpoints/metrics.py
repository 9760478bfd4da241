"""Prometheus metrics. Without a metrics key nothing is counted, and /metrics does not exist."""

import os
from collections.abc import Awaitable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from hmac import compare_digest
from http import HTTPMethod
from tempfile import TemporaryDirectory
from time import perf_counter

from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.exposition import CONTENT_TYPE_PLAIN_0_0_4
from prometheus_client.multiprocess import MultiProcessCollector
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from api.server.auth import get_credential
from api.server.backend import Backend, get_backend
from api.server.json_io import build_json_response
from models.domain.errors import UnauthenticatedError, UnavailableError
from models.services.rollups.queue import get_backlog

_DIRECTORY_ENV_VAR = "PROMETHEUS_MULTIPROC_DIR"
_HTTP_METHODS = frozenset(HTTPMethod)
_LATENCY_BUCKETS_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)

_registry = CollectorRegistry()
_request_counter = Counter(
    "thumbnote_requests", "Completed requests.", ["route", "method", "status"], registry=_registry
)
_latency_histogram = Histogram(
    "thumbnote_request_duration_seconds",
    "From a request's headers to the end of its response.",
    ["route", "method"],
    buckets=_LATENCY_BUCKETS_SECONDS,
    registry=_registry,
)


@contextmanager
def share_metrics_directory() -> Iterator[None]:
    """Make the processes started in this block share a directory, so each reports all metrics."""
    with TemporaryDirectory(prefix="thumbnote-metrics-") as directory:
        os.environ[_DIRECTORY_ENV_VAR] = directory
        yield


class RequestMetricsMiddleware:
    """Labels come from closed sets, so a client cannot add a series or inject text."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        status, start_time = 500, perf_counter()

        def send_and_record_status(message: Message) -> Awaitable[None]:
            nonlocal status
            status = message.get("status", status)
            return send(message)

        try:
            await self._app(scope, receive, send_and_record_status)
        finally:
            route = getattr(scope.get("route"), "path", "other")
            method = scope["method"] if scope["method"] in _HTTP_METHODS else "other"
            request_counter, latency = _get_series(route, scope.get("operation", method), status)
            request_counter.inc()
            latency.observe(perf_counter() - start_time)


@cache
def _get_series(route: str, method: str, status: int) -> tuple[Counter, Histogram]:
    return _request_counter.labels(route, method, status), _latency_histogram.labels(route, method)


async def get_metrics(request: Request) -> Response:
    backend = get_backend(request)
    if not _has_key(request, backend.settings.metrics_key):
        return build_json_response({"error": "Send THUMBNOTE_METRICS_KEY as a bearer token."}, 401)
    gauges = await _collect_database_gauges(backend) if backend.settings.has_database else []
    return Response(generate_latest(_ScrapeCollector(gauges)), media_type=CONTENT_TYPE_PLAIN_0_0_4)


async def _collect_database_gauges(backend: Backend) -> list[Metric]:
    build_up_gauge = partial(
        GaugeMetricFamily, "thumbnote_database_up", "1 if the database is reachable."
    )
    try:
        backlog = await backend.read(get_backlog)
    except UnavailableError:
        return [build_up_gauge(0)]
    return [
        build_up_gauge(1),
        GaugeMetricFamily(
            "thumbnote_rollup_backlog", "Records with a pending rollup.", backlog.record_count
        ),
        GaugeMetricFamily(
            "thumbnote_rollup_lag_seconds", "Age of the oldest pending rollup.", backlog.lag_seconds
        ),
    ]


def _has_key(request: Request, key: str | None) -> bool:
    try:
        return compare_digest(get_credential(request.headers).encode(), (key or "").encode())
    except UnauthenticatedError:
        return False


class _ScrapeCollector:
    def __init__(self, gauges: list[Metric]) -> None:
        self._gauges = gauges

    def collect(self) -> Iterator[Metric]:
        if _DIRECTORY_ENV_VAR in os.environ:
            yield from MultiProcessCollector(None).collect()  # type: ignore[no-untyped-call]
        else:
            yield from _registry.collect()
        yield from self._gauges
