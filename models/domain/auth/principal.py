"""The authenticated principal of a request."""

from dataclasses import dataclass, field
from typing import Any

from models.domain.auth.permissions import ROLE_PERMISSIONS, Permission, Role
from models.domain.enums import CredentialType


@dataclass(frozen=True, slots=True)
class Claims:
    """The verified claims of a token."""

    creator_id: str | None = None
    turn_id: str | None = None
    include_content: bool = False
    context: dict[str, Any] = field(default_factory=dict)  # By column, in stored form.
    is_write_only: bool = False
    api_key_id: str | None = None  # The key that minted the token.


@dataclass(frozen=True, slots=True)
class Principal:
    """An authenticated credential and its role.

    `credential_secret` is the stored secret that the credential matched. Every transaction compares
    it with the database again, so a rotation or revocation takes effect immediately in every
    process. It is None for the operator, who has access to the database and needs no credential.
    """

    project_id: int
    credential_type: CredentialType
    role: Role
    credential_secret: str | None = field(repr=False)
    claims: Claims | None = None

    @property
    def is_public(self) -> bool:
        return self.credential_type == CredentialType.PUBLIC_KEY

    @property
    def is_operator(self) -> bool:
        return self.credential_secret is None

    def has_permission(self, permission: Permission) -> bool:
        return permission in ROLE_PERMISSIONS.get(self.role, ())

    def is_rater(self, creator: str | None, fingerprint_id: str | None) -> bool:
        """Return whether these ids identify the token's rater. Always true for a key."""
        if self.claims is None:
            return True
        return creator == self.claims.creator_id and (creator is not None or fingerprint_id is None)

    def covers_turn(self, turn: str | None) -> bool:
        return self.claims is None or self.claims.turn_id in (None, turn)


# Author types in ascending order of protection from the public key, which may add partials to a
# record written with an API key, but not to one written with a token.
_PROTECTION_ORDER = [CredentialType.PUBLIC_KEY, CredentialType.API_KEY, CredentialType.TOKEN]


def get_strongest_author(author: CredentialType, editor: CredentialType) -> CredentialType:
    """Return whichever of `author` and `editor` is later in `_PROTECTION_ORDER`."""
    return max(author, editor, key=_PROTECTION_ORDER.index)
