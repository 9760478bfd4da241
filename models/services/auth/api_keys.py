"""Creates, lists and revokes API keys."""

import math
from dataclasses import dataclass

from models.domain import timestamps
from models.domain.auth.keys import generate_private_key, hash_key
from models.domain.auth.permissions import ApiKeyRole, Permission
from models.domain.auth.principal import Principal
from models.domain.commands import CreateApiKey
from models.domain.errors import ErrorCode, FieldRef, InputError, build_not_found_error
from models.domain.ids import generate_id
from models.domain.text.normalization import sanitize_text
from models.domain.validation.validator import InputValidator
from models.services.auth.authorization import authorize, find_principal_key, verify_credential
from models.services.auth.key_repository import find_key, is_active, list_unrevoked_keys, save_key
from models.storage.table_gateway import API_KEYS
from models.storage.transaction import Transaction
from models.tables import ApiKey

PRIVATE_KEY_NAME = "Private key"


@dataclass(frozen=True, slots=True, repr=False)
class CreatedApiKey:
    key: ApiKey
    secret: str


def create_api_key(tx: Transaction, principal: Principal, command: CreateApiKey) -> CreatedApiKey:
    project = authorize(tx, principal, Permission.API_KEY_MANAGE)
    name = InputValidator(tx.limits).require_identifier(command.name, "name").strip()
    expires_at = command.expires_at
    if expires_at is not None and not timestamps.now() < expires_at < timestamps.LATEST:
        message = t"{FieldRef('expires_at')} must be in the future, and before the year 2100."
        raise InputError(ErrorCode.INVALID, message, "expires_at")
    secret = generate_private_key()
    key = _build_key(project.id, name, command.role, secret)
    key.expires_at = expires_at
    save_key(tx, None, key)
    return CreatedApiKey(key, secret)


def list_api_keys(tx: Transaction, principal: Principal) -> list[ApiKey]:
    return list_unrevoked_keys(tx, authorize(tx, principal, Permission.API_KEY_MANAGE).id)


def get_current_api_key(tx: Transaction, principal: Principal) -> ApiKey | None:
    """Return the key that authenticated the request, or None for any other credential."""
    verify_credential(tx, principal)
    return find_principal_key(tx, principal)


def revoke_api_key(tx: Transaction, principal: Principal, key_id: str) -> ApiKey:
    """Revoke the key and the tokens that name it. Revoking it again changes nothing."""
    project = authorize(tx, principal, Permission.API_KEY_MANAGE)
    key = find_key(tx, project_id=project.id, id=sanitize_text(key_id))
    if key is None:
        raise build_not_found_error("API key", "id")
    if not principal.is_operator and _is_last_admin_key(tx, key):
        message = (
            f"The key {key.name!r} cannot be revoked: the project would be left without an ADMIN"
            " key. First create another that expires no earlier."
        )
        raise InputError(ErrorCode.CONFLICT, message, "id")
    return _mark_revoked(tx, key)


def set_private_key(tx: Transaction, project_id: int, secret: str) -> None:
    """Make `secret` the project's private key, unless it has been revoked.

    The caller holds the project's lock, and has checked that no other project uses `secret`.
    """
    current = next((key for key in list_unrevoked_keys(tx, project_id) if key.is_private_key), None)
    existing = find_key(tx, key_hash=hash_key(secret))
    if existing and (existing.is_private_key or existing.revoked_at is not None):
        return
    if existing:
        if existing.role != ApiKeyRole.ADMIN or existing.expires_at is not None:
            message = (
                f"The API key {existing.name!r} cannot be the private key, which must have the"
                " role ADMIN and no expiry."
            )
            raise InputError(ErrorCode.CONFLICT, message)
        if current:
            _mark_revoked(tx, current)
    before = existing or current
    key = (
        API_KEYS.copy(before)
        if before
        else _build_key(project_id, PRIVATE_KEY_NAME, ApiKeyRole.ADMIN, secret)
    )
    key.key_hash, key.is_private_key = hash_key(secret), True
    save_key(tx, before, key)


def is_revoked_secret(tx: Transaction, secret: str) -> bool:
    key = find_key(tx, key_hash=hash_key(secret))
    return key is not None and key.revoked_at is not None


def _build_key(project_id: int, name: str, role: ApiKeyRole, secret: str) -> ApiKey:
    return API_KEYS.new(
        project_id=project_id,
        id=generate_id(),
        name=name,
        role=role,
        key_hash=hash_key(secret),
        created_at=timestamps.now(),
    )


def _mark_revoked(tx: Transaction, key: ApiKey) -> ApiKey:
    revoked = API_KEYS.copy(key)
    revoked.revoked_at = key.revoked_at or timestamps.now()
    save_key(tx, key, revoked)
    return revoked


def _is_last_admin_key(tx: Transaction, key: ApiKey) -> bool:
    """Return whether `key` is an active ADMIN key that expires later than every other one."""
    if key.role != ApiKeyRole.ADMIN or not is_active(key):
        return False
    return all(
        (other.expires_at or math.inf) < (key.expires_at or math.inf)
        for other in list_unrevoked_keys(tx, key.project_id)
        if other.role == ApiKeyRole.ADMIN and other.id != key.id
    )
