"""Groups requests for the resources that clients share, so that one cannot starve another."""

from starlette.requests import Request

from api.server.backend import RequestContext, get_backend
from api.server.client_address import get_client_key
from models.domain.enums import CredentialType


def get_credential_type(context: RequestContext | None) -> CredentialType | None:
    return context.principal.credential_type if context else None


def get_client_id(request: Request, context: RequestContext | None) -> int | str:
    """Return the project id for an API key, and the client's address otherwise."""
    if context and context.principal.credential_type == CredentialType.API_KEY:
        return context.principal.project_id
    return get_client_key(request.scope, get_backend(request).settings.trusted_proxies)
