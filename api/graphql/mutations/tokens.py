"""Mutations that issue tokens."""

from typing import Annotated

import strawberry

from api.graphql.context import Info
from api.graphql.execution.fields import define_argument, define_resolver
from api.graphql.inputs import admin
from api.graphql.types import payloads
from models.domain import commands
from models.services.auth import token_issuance


@strawberry.type
class TokenMutations:
    @define_resolver(
        payloads.Turn,
        "Role ADMIN or INGEST. Creates a turn id and a token for it. Stores nothing."
        " An INGEST key's token cannot read.",
    )
    async def mint_turn(
        self,
        info: Info,
        input: Annotated[commands.MintTurn, define_argument("The claims.", admin.MintTurnInput)],
    ) -> object:
        return await info.context.request_context.read(token_issuance.mint_turn, input)

    @define_resolver(
        str,
        "Role ADMIN or INGEST. Creates a token with which a browser writes and reads one rater's"
        " feedback on any turn. Stores nothing. An INGEST key's token cannot read.",
    )
    async def mint_rater_token(
        self,
        info: Info,
        creator_unique_id: Annotated[str, define_argument("Your own id for the rater.")],
        expires_in_seconds: Annotated[int, define_argument("The token's lifetime.")] = 86400,
    ) -> str:
        request_context = info.context.request_context
        return await request_context.read(
            token_issuance.mint_rater_token, creator_unique_id, expires_in_seconds
        )
