"""Formats expected errors with their code, and logs and masks unexpected ones."""

import logging
from typing import Any

from graphql import GraphQLError

from api.server.backend import Backend
from models.domain.errors import ApplicationError
from models.domain.text.normalization import sanitize_text

log = logging.getLogger("thumbnote")

# graphql-core quotes an invalid value in full.
_MAX_MESSAGE_LENGTH = 1000


def format_application_error(error: ApplicationError) -> dict[str, Any]:
    return {"message": sanitize_text(error.message), "extensions": {"code": error.code}}


def format_graphql_error(error: GraphQLError, backend: Backend) -> dict[str, Any]:
    formatted: dict[str, Any] = dict(error.formatted)
    cause = error.original_error
    if error.path is None or cause is None or isinstance(cause, GraphQLError):
        formatted["message"] = sanitize_text(error.message[:_MAX_MESSAGE_LENGTH])
        formatted.setdefault("extensions", {"code": "INVALID"})
    elif isinstance(cause, ApplicationError):
        formatted |= format_application_error(cause)
    elif outage := backend.translate_outage(cause):
        formatted |= format_application_error(outage)
    else:
        log.error("A GraphQL field failed.", exc_info=cause)
        formatted |= {"message": "Unexpected error.", "extensions": {"code": "INTERNAL"}}
    return formatted
