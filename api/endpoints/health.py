"""GET /healthz: reports whether this process can serve requests."""

from starlette.requests import Request
from starlette.responses import Response

from api.server.backend import get_backend
from api.server.json_io import build_json_response
from models.domain.errors import UnavailableError


async def get_health(request: Request) -> Response:
    try:
        await get_backend(request).check_health()
    except UnavailableError:
        return build_json_response({"status": "unavailable"}, 503)
    return build_json_response({"status": "ok"})
