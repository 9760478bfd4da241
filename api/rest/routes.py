"""The REST routes: adapters over the service functions that GraphQL also calls."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Match, Route

from api.rest import feedback_schemas, feedbacks, request_logs, search, votes, workloads
from api.rest.error_handling import build_endpoint, build_error_response

_FEEDBACKS_PATH = "/api/v2/llm_request_log_feedbacks"
_TEMPLATES_PATH = "/api/v2/llm_request_templates"

_SUPPORTED_ROUTES = [
    Route(path, build_endpoint(handler, formatter), methods=[method])
    for method, path, handler, formatter in (
        ("POST", "/api/feedback", votes.create_vote, votes.ERROR_FORMATTER),
        ("GET", "/api/feedback", votes.show_report, votes.ERROR_FORMATTER),
        ("POST", _FEEDBACKS_PATH, feedbacks.create_feedback, feedback_schemas.ERROR_FORMATTER),
        ("GET", _FEEDBACKS_PATH, search.search_feedback, search.ERROR_FORMATTER),
        (
            "PATCH",
            _FEEDBACKS_PATH + "/{id}",
            feedbacks.patch_feedback,
            feedback_schemas.ERROR_FORMATTER,
        ),
        (
            "GET",
            _FEEDBACKS_PATH + "/{id}",
            feedbacks.show_feedback,
            feedback_schemas.ERROR_FORMATTER,
        ),
        (
            "POST",
            "/api/v2/llm_request_logs",
            request_logs.create_request_log,
            request_logs.ERROR_FORMATTER,
        ),
        ("GET", "/api/v2/workloads", workloads.search_workloads, workloads.ERROR_FORMATTER),
        (
            "PUT",
            "/api/v2/workloads/by_key/{key:path}",
            workloads.put_workload,
            workloads.ERROR_FORMATTER,
        ),
        (
            "PUT",
            _TEMPLATES_PATH + "/by_key/{key:path}",
            workloads.put_template,
            workloads.ERROR_FORMATTER,
        ),
    )
]


async def _reject_unsupported_route(request: Request) -> Response:
    """Return 404 or 405 as JSON, the only format that REST clients parse."""
    matching_routes = [
        route for route in _SUPPORTED_ROUTES if route.matches(request.scope)[0] != Match.NONE
    ]
    if allowed_methods := ", ".join(
        sorted(method for route in matching_routes for method in route.methods or ())
    ):
        return build_error_response(
            f"This route supports only {allowed_methods}.", 405, {"Allow": allowed_methods}
        )
    return build_error_response("This route is not supported.", 404)


routes: list[BaseRoute] = [
    *_SUPPORTED_ROUTES,
    Route(
        "/api/{rest:path}",
        _reject_unsupported_route,
        methods=["GET", "POST", "PUT", "PATCH", "DELETE"],
    ),
]
