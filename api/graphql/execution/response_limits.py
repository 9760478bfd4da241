"""Limits the response size, since aliases can repeat the data that a request has loaded."""

import orjson

from models.services.feedback.load_budget import LoadBudget


def check_response_size(data: object, budget: LoadBudget) -> None:
    """Raise TOO_LARGE. Call it before serialization, while repeated strings share memory."""
    size, stack = 0, [data]
    while stack:
        value = stack.pop()
        if isinstance(value, str):
            size += len(value) if value.isascii() else len(value.encode(errors="replace"))
        elif isinstance(value, dict):
            size += sum(map(len, value))
            stack += value.values()
        elif isinstance(value, list):
            stack += value
        elif isinstance(value, orjson.Fragment):  # Lookups. A Fragment does not expose its length.
            size += len(orjson.dumps(value))
        if size > budget.limit:
            raise budget.build_error()
