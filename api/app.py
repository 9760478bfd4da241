"""The ASGI application."""

import gc
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from api.endpoints.export import download_export
from api.endpoints.health import get_health
from api.graphql.endpoint import GraphQLEndpoint
from api.logging_config import configure_logging
from api.rest.routes import routes as rest_routes
from api.server.backend import Backend
from api.server.database_backend import DatabaseBackend
from api.server.stdout_backend import StdoutBackend
from api.settings import load_settings
from api.web.routes import routes as web_routes

# Credentials are sent in headers, never in cookies, so every origin is allowed.
_CORS_MIDDLEWARE = Middleware(
    CORSMiddleware,
    allow_origins=["*"],
    allow_methods=["GET", "POST", "PUT", "PATCH", "DELETE"],
    allow_headers=["*"],
    expose_headers=["*"],
    max_age=86400,
)

type Endpoint = Callable[[Request], Awaitable[Response]]


def _disable_caching(endpoint: Endpoint) -> Endpoint:
    async def handle_request(request: Request) -> Response:
        response = await endpoint(request)
        response.headers["Cache-Control"] = "no-store"
        return response

    return handle_request


def create_app(more_routes: Sequence[BaseRoute] = ()) -> Starlette:
    """Create one server process's application from the settings in the environment."""
    configure_logging()
    settings = load_settings()

    @asynccontextmanager
    async def manage_backend(app: Starlette) -> AsyncIterator[dict[str, Backend]]:
        backend = DatabaseBackend(settings) if settings.has_database else StdoutBackend(settings)
        gc.freeze()  # Objects loaded at startup are permanent, so collections can skip them.
        try:
            yield {"backend": backend}
        finally:
            backend.close()

    routes = [
        Route("/graphql", GraphQLEndpoint(settings).handle_request, methods=["GET", "POST"]),
        Route("/healthz", get_health),
        Route("/export", download_export),
        *more_routes,
        *rest_routes,
        *web_routes,
    ]
    middleware = [_CORS_MIDDLEWARE]
    if settings.metrics_key:
        from api.endpoints.metrics import RequestMetricsMiddleware, get_metrics

        routes.append(Route("/metrics", _disable_caching(get_metrics)))
        middleware.insert(0, Middleware(RequestMetricsMiddleware))
    return Starlette(routes=routes, middleware=middleware, lifespan=manage_backend)
