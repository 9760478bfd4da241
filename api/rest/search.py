"""GET /api/v2/llm_request_log_feedbacks: the list, with its `q[...]` predicates."""

from collections.abc import Callable, Mapping
from datetime import date
from typing import Any

from starlette.requests import Request
from starlette.responses import Response

from api.rest import serializers
from api.rest.error_handling import ErrorFormatter, InvalidFieldsError
from api.rest.pagination import Pagination
from api.rest.request_parsing import parse_timestamp
from api.server.backend import RequestContext
from api.server.json_io import build_json_response
from models.domain.auth.principal import Principal
from models.domain.commands import FeedbackFilter, Scope
from models.domain.enums import Sentiment
from models.domain.fields import get_field_specs
from models.domain.text.normalization import is_blank
from models.services.search.listing import Listing
from models.storage.transaction import Transaction

ERROR_FORMATTER = ErrorFormatter(
    {
        "filter.explanation": "q[explanation_cont]",
        "filter.creator_unique_id": "q[creator_unique_id_eq]",
        "filter.conversation_id": "q[conversation_id_eq]",
        "filter.trace_id": "q[trace_id_eq]",
        "scope.workload_id": "q[workload_id_eq]",
        "scope.from": "q[created_at_gteq]",
    }
)

# Returns a field name (of Scope or FeedbackFilter, or "order") and its parsed value.
type PredicateParser = Callable[[str], tuple[str, Any]]
_SCOPE_FIELDS = [spec.name for spec in get_field_specs(Scope)]


def _build_choice_parser(field_name: str, choices: Mapping[str, object]) -> PredicateParser:
    def parse_value(text: str) -> tuple[str, object]:
        if text.lower() not in choices:
            raise ValueError(f"Input should be one of {', '.join(choices)}")
        return field_name, choices[text.lower()]

    return parse_value


def _build_boolean_parser(field_name: str, *, if_true: bool) -> PredicateParser:
    true_values = dict.fromkeys(("true", "t", "1"), if_true)
    return _build_choice_parser(
        field_name, true_values | dict.fromkeys(("false", "f", "0"), not if_true)
    )


def _build_date_bound_parser(date_field: str, timestamp_field: str) -> PredicateParser:
    """Return a parser for a timestamp, or a date that includes that day in the project's zone."""

    def parse_value(text: str) -> tuple[str, object]:
        try:
            return date_field, date.fromisoformat(text)
        except ValueError:
            return timestamp_field, parse_timestamp(text)

    return parse_value


_SENTIMENTS = {"0": [Sentiment.DISLIKE], "1": [Sentiment.NEUTRAL], "2": [Sentiment.LIKE]}
_SORT_ORDERS = {
    f"{column} {direction}": (column, direction == "asc")
    for column in ("created_at", "updated_at")
    for direction in ("asc", "desc")
}
_PREDICATE_PARSERS: dict[str, PredicateParser] = {
    "q[sentiment_eq]": _build_choice_parser("sentiments", _SENTIMENTS),
    "q[explanation_cont]": lambda text: ("explanation", text),
    "q[creator_unique_id_eq]": lambda text: ("creator_unique_id", text),
    "q[conversation_id_eq]": lambda text: ("conversation_id", text),
    "q[trace_id_eq]": lambda text: ("trace_id", text),
    "q[workload_id_eq]": lambda text: ("workload_id", text),
    "q[workload_hashid_eq]": lambda text: ("workload_id", text),
    "q[llm_request_log_id_null]": _build_boolean_parser("has_request_log", if_true=False),
    "q[llm_request_log_id_not_null]": _build_boolean_parser("has_request_log", if_true=True),
    "q[created_at_gteq]": _build_date_bound_parser("from_", "created_from"),
    "q[created_at_lteq]": _build_date_bound_parser("to", "created_to"),
    "q[s]": _build_choice_parser("order", _SORT_ORDERS),
}


async def search_feedback(request: Request, request_context: RequestContext) -> Response:
    pagination, criteria = Pagination.from_request(request), _parse_predicates(request)
    order_column, ascending = criteria.pop("order", _SORT_ORDERS["created_at desc"])
    scope = Scope(**{name: criteria.pop(name, None) for name in _SCOPE_FIELDS})

    def read_page(tx: Transaction, principal: Principal) -> Response:
        listing = Listing(tx, principal, scope, FeedbackFilter(**criteria))
        total_count, views = listing.total_count, []
        if pagination.offset < total_count:
            views = listing.read_at_offset(
                pagination.offset, pagination.page_size, order_column, ascending=ascending
            )
        items = [serializers.serialize_feedback_summary(tx, view) for view in views]
        page = {"feedback": items, "pagination": pagination.build_metadata(total_count)}
        return build_json_response(page, headers=pagination.build_headers(total_count))

    return await request_context.read(read_page)


def _parse_predicates(request: Request) -> dict[str, Any]:
    """Return the values of the `q[...]` parameters by field name.

    An unsupported predicate is an error: ignoring it would return an unfiltered list.
    """
    criteria: dict[str, Any] = {}
    errors = {}
    for name, text in request.query_params.multi_items():
        if name.partition("[")[0] != "q":
            continue
        try:
            if name not in _PREDICATE_PARSERS:
                raise ValueError(f"{name} is not supported. Use {', '.join(_PREDICATE_PARSERS)}")
            if not is_blank(text):
                field_name, value = _PREDICATE_PARSERS[name](text)
                if criteria.setdefault(field_name, value) != value:
                    raise ValueError(f"The value {text!r} conflicts with an earlier predicate")
        except ValueError as error:
            errors[name] = [str(error)]
    if errors:
        raise InvalidFieldsError(errors)
    return criteria
