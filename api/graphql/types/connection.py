"""A page of feedback."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import strawberry

from api.graphql.execution.fields import define_field
from api.graphql.types.feedback import Feedback
from models.domain.pagination import encode_cursor
from models.services.feedback.views import FeedbackView
from models.services.search.listing import FeedbackPage, Listing


@strawberry.type(description="The position of a page in its list.")
class PageInfo:
    has_next_page: bool = define_field("Whether older feedback follows.")
    has_previous_page: bool = define_field("Whether this page was requested with a cursor.")
    start_cursor: str | None = define_field("The cursor of the first item.")
    end_cursor: str | None = define_field("Pass this as `after` to get the next page.")


@strawberry.type(description="One item of a page.")
class FeedbackEdge:
    cursor: str = define_field("Pass this as `after` to continue after this item.")
    node: Feedback = define_field("The item.")


@strawberry.type(description="A page of feedback, newest first.")
class FeedbackConnection:
    edges: list[FeedbackEdge] = define_field("The items with their cursors.")
    nodes: list[Feedback] = define_field("The items.")
    page_info: PageInfo = define_field("The pagination state.")
    total_count: int = define_field("The number of items on all pages.")


@dataclass(slots=True)
class Edge:
    node: FeedbackView

    @property
    def cursor(self) -> str:
        return encode_cursor(self.node.created_at, self.node.id)


class Connection:
    """Backs FeedbackConnection and PageInfo. The page loads lazily, so a count reads no rows."""

    def __init__(self, listing: Listing, first: int, after: str | None) -> None:
        self._listing = listing
        self._read_page = listing.prepare_page(after, first)
        self.has_previous_page = bool(after)

    @cached_property
    def _page(self) -> FeedbackPage:
        return self._read_page()

    @property
    def nodes(self) -> list[FeedbackView]:
        return self._page.views

    @property
    def edges(self) -> list[Edge]:
        return [Edge(node) for node in self.nodes]

    @property
    def total_count(self) -> int:
        return self._listing.total_count

    @property
    def page_info(self) -> Self:
        return self

    @property
    def has_next_page(self) -> bool:
        return self._page.has_more

    @property
    def start_cursor(self) -> str | None:
        return Edge(self.nodes[0]).cursor if self.nodes else None

    @property
    def end_cursor(self) -> str | None:
        return Edge(self.nodes[-1]).cursor if self.nodes else None
