"""Mutations for a project's settings."""

from typing import Annotated

import strawberry

from api.graphql.context import Info
from api.graphql.execution.fields import define_argument, define_resolver
from api.graphql.inputs import admin
from api.graphql.types import payloads
from api.graphql.types.payloads import Payload, await_payload
from models.domain import commands
from models.services.projects.settings import update_project


@strawberry.type
class ProjectMutations:
    @define_resolver(payloads.ProjectPayload, "Role ADMIN. Updates the project's settings.")
    async def update_project(
        self,
        info: Info,
        input: Annotated[
            commands.UpdateProject, define_argument("The fields to update.", admin.ProjectInput)
        ],
    ) -> Payload:
        return await await_payload(
            info.context.request_context.write(update_project, input),
            lambda project: Payload(project=project),
        )
