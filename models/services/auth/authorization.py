"""Authenticates credentials, and checks permissions and record ownership."""

from sqlalchemy import select

from models.domain.auth import tokens
from models.domain.auth.keys import hash_key
from models.domain.auth.permissions import ROLE_PERMISSIONS, ApiKeyRole, Permission, Role
from models.domain.auth.principal import Principal
from models.domain.enums import CredentialType
from models.domain.errors import (
    ErrorCode,
    ForbiddenError,
    InputError,
    UnauthenticatedError,
    build_not_found_error,
)
from models.domain.limits import Limits
from models.domain.text.normalization import sanitize_text
from models.services.auth.key_repository import find_key, is_active
from models.storage.statements import Statement
from models.storage.table_gateway import FEEDBACK, PROJECTS
from models.storage.transaction import Transaction
from models.tables import ApiKey, Feedback, Partial, Project

_LOCK_PROJECT = Statement(
    select(PROJECTS.table).where(*PROJECTS.primary_key_conditions).with_for_update(key_share=True)
)
_ROLE_LABELS = {
    Role.PUBLIC: "the public key",
    Role.RATER: "a token",
    Role.WRITE_ONLY_RATER: "a write-only token",
}
_INVALID_CREDENTIAL = "The key or token is not valid."


def authenticate_key(tx: Transaction, key: str) -> Principal:
    key = sanitize_text(key)
    if (api_key := find_key(tx, key_hash=hash_key(key))) and is_active(api_key):
        role = Role(api_key.role)
        return Principal(api_key.project_id, CredentialType.API_KEY, role, api_key.key_hash)
    if project := PROJECTS.find(tx, public_key=key):
        return Principal(project.id, CredentialType.PUBLIC_KEY, Role.PUBLIC, project.public_key)
    raise UnauthenticatedError(_INVALID_CREDENTIAL)


def find_token_issuer(tx: Transaction, public_id: str) -> Project:
    if project := PROJECTS.find(tx, public_id=public_id):
        return project
    raise UnauthenticatedError(_INVALID_CREDENTIAL)


def authenticate_token(project: Project, token: str, limits: Limits) -> Principal:
    claims = tokens.verify_token(token, project.signing_secret, limits)
    role = Role.WRITE_ONLY_RATER if claims.is_write_only else Role.RATER
    return Principal(project.id, CredentialType.TOKEN, role, project.signing_secret, claims)


def build_admin_principal(project: Project) -> Principal:
    """Return the operator's principal: every permission, whichever API keys exist."""
    return Principal(project.id, CredentialType.API_KEY, Role.ADMIN, None)


def load_project(tx: Transaction, project_id: int) -> Project:
    """Return the project. In a write transaction, lock its row, which serializes its writers."""
    key = (Project, project_id)
    if key not in tx.cache:
        if tx.writable:
            (tx.cache[key],) = PROJECTS.build_rows(
                tx.fetch_prepared(_LOCK_PROJECT, {"id": project_id})
            )
        else:
            (tx.cache[key],) = PROJECTS.find_all(tx, id=project_id)
    project: Project = tx.cache[key]
    return project


def save_project(tx: Transaction, before: Project, after: Project) -> None:
    """Update the project's row, and the copy that `load_project` caches for this transaction."""
    PROJECTS.save(tx, before, after)
    tx.cache[Project, after.id] = after


def authorize(tx: Transaction, principal: Principal, permission: Permission) -> Project:
    """Return the principal's project, if its credential is still valid and has `permission`."""
    project = verify_credential(tx, principal)
    require_permission(principal, permission)
    if (
        not project.allow_public_writes
        and principal.is_public
        and permission != Permission.REASONS_READ
    ):
        raise ForbiddenError(
            "The public key cannot write to this project: allowPublicWrites is false."
            " Use a token or an API key."
        )
    return project


def verify_credential(tx: Transaction, principal: Principal) -> Project:
    """Return the principal's project, unless its credential is rotated, revoked or expired."""
    # The project is locked first, so that no revocation can commit after the check.
    project = load_project(tx, principal.project_id)
    if not _is_credential_valid(tx, principal, project):
        raise UnauthenticatedError(_INVALID_CREDENTIAL)
    return project


def find_principal_key(tx: Transaction, principal: Principal) -> ApiKey | None:
    """Return the API key that the principal authenticated with, if any."""
    if principal.credential_type != CredentialType.API_KEY or principal.credential_secret is None:
        return None
    key = find_key(tx, key_hash=principal.credential_secret)
    return key if key and key.project_id == principal.project_id else None


def _is_credential_valid(tx: Transaction, principal: Principal, project: Project) -> bool:
    if principal.is_public:
        return principal.credential_secret == project.public_key
    if claims := principal.claims:
        if principal.credential_secret != project.signing_secret:
            return False
        if claims.api_key_id is None:
            return True
        key = find_key(tx, project_id=project.id, id=claims.api_key_id)
    elif principal.is_operator:
        return True
    else:
        key = find_principal_key(tx, principal)
    return key is not None and is_active(key)


def require_permission(principal: Principal, permission: Permission) -> None:
    if principal.has_permission(permission):
        return
    key_roles = [role for role in ApiKeyRole if permission in ROLE_PERMISSIONS.get(Role(role), ())]
    allowed = [f"an API key with the role {' or '.join(key_roles)}"] + [
        _ROLE_LABELS[role]
        for role in (Role.RATER, Role.PUBLIC)
        if permission in ROLE_PERMISSIONS[role]
    ]
    actual = _ROLE_LABELS.get(principal.role, f"the role {principal.role}")
    raise ForbiddenError(f"This needs {', or '.join(allowed)}, not {actual}.")


def find_accessible_record(
    tx: Transaction, principal: Principal, record_id: str
) -> Feedback | None:
    """Return the record, or None if it does not exist or is outside the token's scope."""
    record = FEEDBACK.find(tx, project_id=principal.project_id, id=sanitize_text(record_id))
    return record if record and is_in_token_scope(principal, record) else None


def get_editable_record(tx: Transaction, principal: Principal, record_id: str) -> Feedback:
    record = find_accessible_record(tx, principal, record_id)
    if record is None:
        raise build_not_found_error("feedback", "id")
    require_can_modify(principal, record, "id")
    return record


def is_in_token_scope(principal: Principal, record: Feedback) -> bool:
    return principal.covers_turn(record.turn_id) and principal.is_rater(
        record.creator_unique_id, record.fingerprint_id
    )


def can_modify(principal: Principal, row: Feedback | Partial) -> bool:
    return (
        principal.has_permission(Permission.FEEDBACK_OVERWRITE_PROTECTED)
        or row.author == CredentialType.PUBLIC_KEY
    )


def require_can_modify(principal: Principal, row: Feedback | Partial, path: str) -> None:
    if not can_modify(principal, row):
        message = "The public key can change only what a public key wrote."
        raise InputError(ErrorCode.CONFLICT, message, path)
