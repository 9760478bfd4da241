"""Issues turn ids and tokens. Nothing is stored."""

from dataclasses import dataclass, replace

from models.domain.auth import tokens
from models.domain.auth.permissions import Permission
from models.domain.auth.principal import Claims, Principal
from models.domain.commands import MintTurn
from models.domain.errors import ErrorCode, FieldRef, InputError
from models.domain.ids import generate_id
from models.domain.prompts import compute_prompt_fingerprint
from models.domain.validation.validator import InputValidator
from models.services.auth.authorization import authorize, find_principal_key
from models.storage.transaction import Transaction
from models.tables import Project


@dataclass(frozen=True, slots=True, repr=False)
class Turn:
    turn_id: str
    prompt_fingerprint: str | None
    token: str


def mint_turn(tx: Transaction, principal: Principal, command: MintTurn) -> Turn:
    project = authorize(tx, principal, Permission.TOKEN_MINT)
    validator = InputValidator(tx.limits)
    context = validator.clean_context(command.context)
    if command.prompts:
        validator.validate_list_length(command.prompts, "prompts")
        fingerprint = compute_prompt_fingerprint(
            (
                validator.require_identifier(prompt.id, "prompts.id"),
                validator.require_identifier(prompt.version, "prompts.version"),
            )
            for prompt in command.prompts
        )
        if context.setdefault("prompt_fingerprint", fingerprint) != fingerprint:
            message = (
                t"{FieldRef('context.prompt_fingerprint')} is not the fingerprint of these prompts."
            )
            raise InputError(ErrorCode.CONFLICT, message, "context.prompt_fingerprint")
    turn_id = generate_id()
    creator = validator.clean_identifier(command.creator_unique_id, "creator_unique_id")
    claims = Claims(creator, turn_id, command.include_content, context)
    token = _sign_claims(tx, principal, project, claims, command.expires_in_seconds)
    return Turn(turn_id, context.get("prompt_fingerprint"), token)


def mint_rater_token(
    tx: Transaction, principal: Principal, creator: str, expires_in_seconds: int
) -> str:
    project = authorize(tx, principal, Permission.TOKEN_MINT)
    claims = Claims(InputValidator(tx.limits).require_identifier(creator, "creator_unique_id"))
    return _sign_claims(tx, principal, project, claims, expires_in_seconds)


def _sign_claims(
    tx: Transaction, principal: Principal, project: Project, claims: Claims, expires_in_seconds: int
) -> str:
    if expires_in_seconds <= 0:
        raise InputError(
            ErrorCode.INVALID,
            t"{FieldRef('expires_in_seconds')} must be above 0.",
            "expires_in_seconds",
        )
    key = find_principal_key(tx, principal)
    claims = replace(
        claims,
        # Otherwise a key that cannot read could do so through a token. That includes a new
        # turn's token, because a submission can add that turn id to an earlier record.
        is_write_only=not principal.has_permission(Permission.FEEDBACK_READ),
        # The private key's tokens depend on the signing secret alone, like self-signed ones.
        api_key_id=key.id if key and not key.is_private_key else None,
    )
    return tokens.sign_token(claims, project.public_id, project.signing_secret, expires_in_seconds)
