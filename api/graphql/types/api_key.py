"""API keys, with their input and payload."""

import strawberry
from strawberry import ID, Parent

from api.graphql.execution.fields import (
    define_field,
    define_input,
    define_optional_field,
    define_resolver,
)
from api.graphql.types.payloads import UserError
from models import tables
from models.domain import commands
from models.domain.auth.permissions import ROLE_PERMISSIONS, ApiKeyRole, Permission, Role
from models.domain.timestamps import Timestamp
from models.services.auth import key_repository


@strawberry.type(description="A named credential with a role. Only its hash is stored.")
class ApiKey:
    id: ID = define_field("The value for `revokeApiKey`.")
    name: str = define_field("The person or program that uses the key.")
    role: ApiKeyRole = define_field("The role, which determines `permissions`.")
    created_at: Timestamp = define_field("When it was created.")
    expires_at: Timestamp | None = define_field("When it stops working. Null if never.")
    is_private_key: bool = define_field(
        "Whether `thumbnote project rotate private-key` and THUMBNOTE_PRIVATE_KEY replace this key."
    )

    @define_resolver(bool, "Whether `expiresAt` has passed.")
    @staticmethod
    def is_expired(key: Parent[tables.ApiKey]) -> bool:
        return key_repository.is_expired(key)

    @define_resolver(list[Permission], "The permissions of its role.")
    @staticmethod
    def permissions(key: Parent[tables.ApiKey]) -> list[Permission]:
        granted = ROLE_PERMISSIONS[Role(key.role)]
        return [permission for permission in Permission if permission in granted]


@define_input(commands.CreateApiKey, "A new API key.")
class ApiKeyInput:
    name: str = define_field("The person or program that will use the key.")
    role: ApiKeyRole = define_field("The role. It cannot be changed later.")
    expires_at: Timestamp | None = define_optional_field("When it stops working; never if omitted.")


@strawberry.type(description="The result of creating or revoking an API key.")
class ApiKeyPayload:
    api_key: ApiKey | None = define_field("The key. Null if rejected.")
    secret: str | None = define_field("The credential. Only `createApiKey` returns it, once.")
    user_errors: list[UserError] = define_field("Empty, unless the input was rejected.")
