"""Runs the application under Uvicorn, in one process or several."""

import multiprocessing
import os
import signal
import socket
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from threading import Thread

import uvicorn
from starlette.applications import Starlette
from starlette.routing import BaseRoute

from api.server.rate_limiter import share_rate_limit_table
from api.settings import Settings
from models.domain.errors import UnsupportedError

SHUTDOWN_TIMEOUT_SECONDS = 20


def require_free_port(host: str, port: int) -> None:
    """Raise if the port cannot be bound, before startup prints keys and URLs."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    with socket.socket(family) as probe_socket:
        probe_socket.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe_socket.bind((host, port))
        except OSError as error:
            raise UnsupportedError(
                f"Cannot listen on {host} port {port}: {error.strerror}."
                " Choose another with --host or --port."
            ) from None


def run_server(
    settings: Settings, host: str, port: int, workers: int, routes: Sequence[BaseRoute] = ()
) -> None:
    with ExitStack() as stack:
        if workers > 1:
            stack.enter_context(share_rate_limit_table())
        if workers > 1 and settings.metrics_key:
            from api.endpoints.metrics import share_metrics_directory

            stack.enter_context(share_metrics_directory())
        uvicorn.run(
            f"{__name__}:create_child_app" if workers > 1 else partial(_create_app, routes),
            factory=True,
            host=host,
            port=port,
            workers=workers,
            http="api.server.http_protocol:BoundedProtocol",
            lifespan="on",
            ws="none",
            log_config=None,
            access_log=False,  # URLs can hold users' search text.
            server_header=False,
            proxy_headers=settings.trusted_proxies is not None,
            forwarded_allow_ips=settings.trusted_proxies,
            timeout_graceful_shutdown=SHUTDOWN_TIMEOUT_SECONDS,
            timeout_worker_healthcheck=30,  # A busy worker responds slowly.
        )


def create_child_app() -> Starlette:
    Thread(target=_stop_with_parent, name="orphan-watch", daemon=True).start()
    return _create_app(())


def _stop_with_parent() -> None:
    """Terminate this process when its parent exits, so that no orphan holds the port."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)


def _create_app(routes: Sequence[BaseRoute]) -> Starlette:
    from api.app import create_app  # Imported late: building the schema is slow.

    return create_app(routes)
