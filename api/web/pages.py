"""Media types, caching and the content security policy of pages and static files."""

import mimetypes
from pathlib import Path

from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.responses import HTMLResponse

STATIC_DIRECTORY = Path(__file__).with_name("static")
GZIP_MIDDLEWARE = [Middleware(GZipMiddleware, compresslevel=6)]

# Some systems map these extensions to text/plain, which browsers reject for modules and styles.
mimetypes.add_type("text/javascript", ".js")
mimetypes.add_type("text/css", ".css")
mimetypes.add_type("image/svg+xml", ".svg")

_DEFAULT_CSP_DIRECTIVES = {
    "default-src": "'none'",
    "script-src": "'self'",
    "style-src": "'self'",
    "img-src": "'self' data:",
    "connect-src": "'self'",
    "base-uri": "'none'",
    "form-action": "'none'",
    "frame-ancestors": "'none'",
}


def build_page_headers(csp_overrides: dict[str, str] | None = None) -> dict[str, str]:
    """Return headers that restrict a page to its origin, except as `csp_overrides` allows."""
    directives = _DEFAULT_CSP_DIRECTIVES | (csp_overrides or {})
    policy = "; ".join(f"{name} {sources}" for name, sources in directives.items())
    return {
        "Content-Security-Policy": policy,
        "Referrer-Policy": "no-referrer",
        "X-Content-Type-Options": "nosniff",
        "Cache-Control": "no-cache",
    }


def build_page_response(
    relative_path: str, csp_overrides: dict[str, str] | None = None
) -> HTMLResponse:
    """Return the HTML file at `relative_path` in the static directory as a response."""
    html = (STATIC_DIRECTORY / relative_path).read_bytes()
    return HTMLResponse(html, headers=build_page_headers(csp_overrides))
