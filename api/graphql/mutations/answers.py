"""The mutation that records an answer."""

from typing import Annotated

import strawberry

from api.graphql.context import Info
from api.graphql.execution.fields import define_argument, define_resolver
from api.graphql.inputs import submissions as inputs
from api.graphql.types.payloads import AnswerPayload, Payload, await_payload
from models.domain import commands
from models.services.answers.service import record_answer


@strawberry.type
class AnswerMutations:
    @define_resolver(
        AnswerPayload,
        "Role ADMIN or INGEST. Records a turn's answer, which its feedback inherits."
        " It is idempotent, and may come before or after the feedback.",
    )
    async def record_answer(
        self,
        info: Info,
        input: Annotated[commands.RecordAnswer, define_argument("The answer.", inputs.AnswerInput)],
    ) -> Payload:
        return await await_payload(
            info.context.request_context.write(record_answer, input),
            lambda result: Payload(answer=result.answer, warnings=result.warnings),
        )
