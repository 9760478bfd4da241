"""Mutations that delete many records."""

from typing import Annotated, Any

import strawberry
from strawberry import UNSET

from api.graphql.context import Info
from api.graphql.execution.fields import define_argument, define_resolver
from api.graphql.inputs.admin import FeedbackFilter, Scope
from api.graphql.types import payloads
from api.graphql.types.payloads import Payload, await_payload
from models.domain import commands
from models.services.erasure.raters import erase_rater
from models.services.erasure.selections import count_deletion, delete_feedbacks
from models.services.tasks.task import TaskResult


@strawberry.type
class ErasureMutations:
    @define_resolver(
        payloads.ErasePayload,
        "Role ADMIN. Removes what a rater wrote, and the answers given to them.",
    )
    async def erase_rater(
        self,
        info: Info,
        creator_unique_id: Annotated[
            str | None, define_argument("Everything with this creator id.")
        ] = UNSET,
        fingerprint_id: Annotated[
            str | None, define_argument("Everything with this fingerprint.")
        ] = UNSET,
    ) -> Payload:
        context = info.context.request_context

        async def run_erasure() -> TaskResult:
            rater_ids = creator_unique_id or None, fingerprint_id or None
            return await context.wait_for_task(await context.write(erase_rater, *rater_ids))

        return await await_payload(run_erasure(), lambda counts: Payload(**counts))

    @define_resolver(
        payloads.DeleteFeedbacksPayload,
        "Admin key. Deletes the matching records. Refuses a selection that narrows nothing.",
    )
    async def delete_feedbacks(
        self,
        info: Info,
        scope: Annotated[Scope | None, define_argument("Only these answers.")] = UNSET,
        filter: Annotated[FeedbackFilter | None, define_argument("Only these records.")] = UNSET,
        include_answers: Annotated[
            bool, define_argument("Also delete the recorded answers of the selected turns.")
        ] = False,
        dry_run: Annotated[bool, define_argument("Count the records, and delete nothing.")] = False,
    ) -> Payload:
        context = info.context.request_context
        selection: tuple[Any, Any, bool] = (
            scope or commands.Scope(),
            filter or commands.FeedbackFilter(),
            include_answers,
        )

        async def run_deletion() -> TaskResult:
            if dry_run:
                return await context.read(count_deletion, *selection)
            return await context.wait_for_task(await context.write(delete_feedbacks, *selection))

        return await await_payload(run_deletion(), lambda counts: Payload(**counts))
