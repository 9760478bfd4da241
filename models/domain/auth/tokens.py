"""Signs and verifies tokens: JWTs that a back end can also sign with the signing secret."""

from typing import Annotated, Any

import jwt
from pydantic import BaseModel, Field, StrictBool, TypeAdapter, ValidationError
from pydantic.alias_generators import to_camel, to_snake

from models.domain import timestamps
from models.domain.auth.principal import Claims
from models.domain.commands import Context
from models.domain.errors import InputError, UnauthenticatedError
from models.domain.fields import get_field_specs
from models.domain.limits import Limits
from models.domain.metadata import convert_metadata_json
from models.domain.stored_context import serialize_context
from models.domain.validation.validator import InputValidator, drop_none_values

_ALGORITHM = "HS256"
_CONTEXT_ADAPTER = TypeAdapter(Context)
_STANDARD_CLAIMS = {"iss", "exp", "nbf", "iat", "jti"}
# As seconds this is in the year 5138, and as milliseconds in 1973.
_MAX_EXPIRY = 10**11


class _Payload(BaseModel, extra="forbid"):
    """Rejects unknown claims: a token with a misspelled `turn` would cover every turn."""

    sub: str | None = None
    turn: str | None = None
    context: dict[str, Any] | None = None
    include_content: Annotated[StrictBool | None, Field(alias="includeContent")] = None
    write_only: Annotated[StrictBool | None, Field(alias="writeOnly")] = None
    api_key_id: Annotated[str | None, Field(alias="apiKeyId")] = None


def sign_token(claims: Claims, issuer: str, secret: str, lifetime_seconds: int) -> str:
    payload = {
        "iss": issuer,
        "exp": timestamps.now() // timestamps.SECOND + lifetime_seconds,
        "sub": claims.creator_id,
        "turn": claims.turn_id,
        "context": serialize_context(claims.context) or None,
        "includeContent": claims.include_content or None,
        "writeOnly": claims.is_write_only or None,
        "apiKeyId": claims.api_key_id,
    }
    return jwt.encode(drop_none_values(payload), _load_key(secret), _ALGORITHM)


def read_unverified_issuer(credential: str) -> str | None:
    """Return the unverified `iss` claim, or None if `credential` is not a token."""
    try:
        issuer = jwt.decode(credential, options={"verify_signature": False}).get("iss")
    except jwt.InvalidTokenError:
        return None
    return issuer if isinstance(issuer, str) and issuer.isalnum() else None


def verify_token(token: str, secret: str, limits: Limits) -> Claims:
    try:
        # `iat` is not checked: a back end whose clock runs ahead would lose its first votes.
        decoded = jwt.decode(
            token,
            _load_key(secret),
            [_ALGORITHM],
            options={"require": ["exp"], "verify_iat": False},
        )
        if int(decoded["exp"]) > _MAX_EXPIRY:
            raise UnauthenticatedError(
                "The token is not valid: exp is in seconds, not milliseconds."
            )
        custom_claims = {name: decoded[name] for name in decoded.keys() - _STANDARD_CLAIMS}
        return _parse_claims(_Payload.model_validate(custom_claims), InputValidator(limits))
    except (jwt.InvalidTokenError, InputError) as error:
        raise UnauthenticatedError(f"The token is not valid: {error}") from None
    except ValidationError as error:
        detail = error.errors()[0]
        description = "unknown claim" if detail["type"] == "extra_forbidden" else "bad value for"
        claim = ".".join(map(str, detail["loc"]))
        raise UnauthenticatedError(f"The token is not valid: {description} {claim}.") from None


def _parse_claims(payload: _Payload, validator: InputValidator) -> Claims:
    context = {to_snake(name): value for name, value in (payload.context or {}).items()}
    if unknown_names := context.keys() - {spec.name for spec in get_field_specs(Context)}:
        # A misspelled `surface` must not silently disable the content rule.
        name = to_camel(min(unknown_names))
        raise UnauthenticatedError(f"The token is not valid: unknown context field {name!r}.")
    if context.get("metadata") is not None:
        try:
            context["metadata"] = convert_metadata_json(context["metadata"])
        except ValueError as error:
            raise UnauthenticatedError(f"The token is not valid: metadata {error}.") from None
    claims = Claims(
        creator_id=validator.clean_identifier(payload.sub, "sub"),
        turn_id=validator.clean_identifier(payload.turn, "turn"),
        include_content=bool(payload.include_content),
        context=validator.clean_context(_CONTEXT_ADAPTER.validate_python(context)),
        is_write_only=bool(payload.write_only),
        api_key_id=validator.clean_identifier(payload.api_key_id, "apiKeyId"),
    )
    if claims.creator_id is None and claims.turn_id is None:
        raise UnauthenticatedError("The token is not valid: it needs a sub or a turn.")
    return claims


def _load_key(secret: str) -> jwt.Key:
    return jwt.Key.load(secret, _ALGORITHM)
