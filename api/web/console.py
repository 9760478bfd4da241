"""The GraphiQL page that a browser gets from GET /graphql."""

from starlette.requests import Request
from starlette.responses import Response

from api.web.pages import STATIC_DIRECTORY, build_page_response

# .packaging/console_assets.py downloads GraphiQL into this directory if npm is installed.
VENDOR_DIRECTORY = STATIC_DIRECTORY / "vendor"
CDN_ORIGIN = "https://unpkg.com"

# GraphiQL's editors and dialogs write inline styles, and its style sheet embeds its fonts.
_LOCAL_CSP_OVERRIDES = {"style-src": "'self' 'unsafe-inline'", "font-src": "data:"}
_CDN_CSP_OVERRIDES = _LOCAL_CSP_OVERRIDES | {
    "script-src": f"'self' {CDN_ORIGIN}",
    "style-src": f"'self' 'unsafe-inline' {CDN_ORIGIN}",
}


def serve_console(request: Request) -> Response:
    """Serve the console with the vendored GraphiQL if it exists, and otherwise with the CDN's."""
    if (VENDOR_DIRECTORY / "graphiql.min.js").exists():
        return build_page_response("console/index.html", _LOCAL_CSP_OVERRIDES)
    return build_page_response("console/cdn.html", _CDN_CSP_OVERRIDES)
