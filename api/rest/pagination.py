"""Offset pagination with the `page` and `per` query parameters."""

from dataclasses import dataclass
from math import ceil

from starlette.requests import Request

from api.rest.error_handling import InvalidFieldsError
from api.server.backend import get_backend

DEFAULT_PAGE_SIZE = 25


@dataclass(frozen=True, slots=True)
class Pagination:
    page: int
    page_size: int

    @classmethod
    def from_request(cls, request: Request) -> Pagination:
        """Parse `page` and `per`, clamping `per` to `max_page_size`."""
        max_page_size = get_backend(request).settings.max_page_size
        return cls(
            _parse_positive_int(request, "page", 1),
            min(_parse_positive_int(request, "per", DEFAULT_PAGE_SIZE), max_page_size),
        )

    @property
    def offset(self) -> int:
        return (self.page - 1) * self.page_size

    def build_metadata(self, total_count: int) -> dict[str, int]:
        return {
            "current_page": self.page,
            "per_page": self.page_size,
            "total_count": total_count,
            "total_pages": self._count_pages(total_count),
            "has_next_page": self.page < self._count_pages(total_count),
            "has_prev_page": self.page > 1,
        }

    def build_headers(self, total_count: int) -> dict[str, str]:
        return {
            "X-Page": str(self.page),
            "X-Per-Page": str(self.page_size),
            "X-Total-Count": str(total_count),
            "X-Total-Pages": str(self._count_pages(total_count)),
        }

    def _count_pages(self, total_count: int) -> int:
        return ceil(total_count / self.page_size)


def _parse_positive_int(request: Request, name: str, default: int) -> int:
    text = request.query_params.get(name) or str(default)
    if text.isdecimal() and len(text) < 10 and int(text) > 0:
        return int(text)
    raise InvalidFieldsError(
        {name: [f"Input should be an integer from 1 to 999,999,999, got {text!r}"]}
    )
