"""The HTTP status of each error code, and each transport's deviations from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

_STATUS_BY_CODE = {
    "BAD_REQUEST": 400,
    "UNAUTHENTICATED": 401,
    "FORBIDDEN": 403,
    "NOT_FOUND": 404,
    "RATE_LIMITED": 429,
    "UNSUPPORTED": 501,
    "UNAVAILABLE": 503,
}


@dataclass(frozen=True, slots=True)
class StatusPolicy:
    default: int  # For codes without a status of their own.
    overrides: Mapping[str, int] = field(default_factory=dict)

    def get_status(self, code: str) -> int:
        return self.overrides.get(code) or _STATUS_BY_CODE.get(code, self.default)


EXPORT_STATUS_POLICY = StatusPolicy(default=400)
# The REST protocol has no 403.
REST_STATUS_POLICY = StatusPolicy(default=400, overrides={"FORBIDDEN": 401})
# GraphQL clients read errors from the body, and expect another status only for a failed request.
GRAPHQL_STATUS_POLICY = StatusPolicy(
    default=200, overrides=dict.fromkeys(("FORBIDDEN", "NOT_FOUND", "UNSUPPORTED"), 200)
)
