"""Mutations that write one record or partial."""

from typing import Annotated

import strawberry
from strawberry import ID

from api.graphql.context import Info
from api.graphql.execution.fields import define_argument, define_resolver
from api.graphql.inputs import submissions as inputs
from api.graphql.types.payloads import (
    FeedbackPayload,
    PartialPayload,
    Payload,
    await_payload,
)
from models.domain import commands
from models.services.feedback.deletion import delete_feedback
from models.services.feedback.partials import delete_partial, submit_partial, update_partial
from models.services.feedback.results import MutationResult
from models.services.feedback.service import submit_feedback, update_feedback
from models.services.feedback.votes import submit_vote


def _build_feedback_payload(result: MutationResult) -> Payload:
    return Payload(feedback=result.feedback, partial=result.partial, warnings=result.warnings)


@strawberry.type
class FeedbackMutations:
    @define_resolver(
        FeedbackPayload, "Rates a whole answer, or updates the rater's earlier feedback on it."
    )
    async def submit_feedback(
        self,
        info: Info,
        input: Annotated[
            commands.SubmitFeedback, define_argument("The feedback.", inputs.FeedbackInput)
        ],
    ) -> Payload:
        return await await_payload(
            info.context.request_context.write(submit_feedback, input), _build_feedback_payload
        )

    @define_resolver(
        PartialPayload, "Rates one passage, or updates the rater's earlier rating of it."
    )
    async def submit_partial(
        self,
        info: Info,
        input: Annotated[
            commands.SubmitPartial, define_argument("The partial.", inputs.PartialInput)
        ],
    ) -> Payload:
        return await await_payload(
            info.context.request_context.write(submit_partial, input), _build_feedback_payload
        )

    @define_resolver(FeedbackPayload, "Casts, switches or withdraws the rater's thumb on a turn.")
    async def submit_vote(
        self,
        info: Info,
        input: Annotated[commands.SubmitVote, define_argument("The vote.", inputs.VoteInput)],
    ) -> Payload:
        return await await_payload(
            info.context.request_context.write(submit_vote, input), _build_feedback_payload
        )

    @define_resolver(FeedbackPayload, "Updates a record.")
    async def update_feedback(
        self,
        info: Info,
        input: Annotated[
            commands.UpdateFeedback,
            define_argument("The fields to update.", inputs.UpdateFeedbackInput),
        ],
    ) -> Payload:
        return await await_payload(
            info.context.request_context.write(update_feedback, input), _build_feedback_payload
        )

    @define_resolver(PartialPayload, "Updates a partial.")
    async def update_partial(
        self,
        info: Info,
        input: Annotated[
            commands.UpdatePartial,
            define_argument("The fields to update.", inputs.UpdatePartialInput),
        ],
    ) -> Payload:
        return await await_payload(
            info.context.request_context.write(update_partial, input), _build_feedback_payload
        )

    @define_resolver(FeedbackPayload, "Deletes a record with all its partials.")
    async def delete_feedback(
        self, info: Info, id: Annotated[ID, define_argument("The record.")]
    ) -> Payload:
        request_context = info.context.request_context

        async def delete_and_wait() -> None:
            await request_context.wait_for_task(await request_context.write(delete_feedback, id))

        return await await_payload(
            delete_and_wait(), lambda _: Payload(feedback=None, partial=None, warnings=[])
        )

    @define_resolver(PartialPayload, "Deletes a partial, and its parent if that becomes empty.")
    async def delete_partial(
        self, info: Info, id: Annotated[ID, define_argument("The partial.")]
    ) -> Payload:
        return await await_payload(
            info.context.request_context.write(delete_partial, id), _build_feedback_payload
        )
