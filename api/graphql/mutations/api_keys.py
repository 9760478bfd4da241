"""Mutations that create and revoke API keys."""

from typing import Annotated

import strawberry
from strawberry import ID

from api.graphql.context import Info
from api.graphql.execution.fields import define_argument, define_resolver
from api.graphql.types.api_key import ApiKeyInput, ApiKeyPayload
from api.graphql.types.payloads import Payload, await_payload
from models.domain.commands import CreateApiKey
from models.services.auth import api_keys


@strawberry.type
class ApiKeyMutations:
    @define_resolver(ApiKeyPayload, "Role ADMIN. Creates an API key and returns its secret.")
    async def create_api_key(
        self,
        info: Info,
        input: Annotated[CreateApiKey, define_argument("The new key.", ApiKeyInput)],
    ) -> Payload:
        return await await_payload(
            info.context.request_context.write(api_keys.create_api_key, input),
            lambda created: Payload(api_key=created.key, secret=created.secret),
        )

    @define_resolver(
        ApiKeyPayload,
        "Role ADMIN. Revokes an API key at once, and its tokens unless it is the private key."
        " An ADMIN key is revoked only if another one expires no earlier.",
    )
    async def revoke_api_key(
        self, info: Info, id: Annotated[ID, define_argument("The key's id.")]
    ) -> Payload:
        return await await_payload(
            info.context.request_context.write(api_keys.revoke_api_key, id),
            lambda key: Payload(api_key=key),
        )
