"""Routes for the dashboard, the widget and static files."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from api.web.pages import GZIP_MIDDLEWARE, STATIC_DIRECTORY, build_page_headers, build_page_response


class CrossOriginStaticFiles(StaticFiles):
    """Serves files to any origin, with revalidation so that an upgrade applies immediately."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(build_page_headers() | {"Access-Control-Allow-Origin": "*"})
        return response


def serve_dashboard(request: Request) -> Response:
    return build_page_response("dashboard/index.html")


_static_files = CrossOriginStaticFiles(directory=STATIC_DIRECTORY)

routes: list[BaseRoute] = [
    Route("/", serve_dashboard, middleware=GZIP_MIDDLEWARE),
    Route("/widget.js", _static_files, middleware=GZIP_MIDDLEWARE),
    Mount("/static", _static_files, middleware=GZIP_MIDDLEWARE),
]
