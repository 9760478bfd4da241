"""The batch mutation."""

from typing import Annotated

import strawberry

from api.graphql.context import Info
from api.graphql.execution.fields import define_argument, define_resolver
from api.graphql.inputs import submissions as inputs
from api.graphql.types import payloads
from api.graphql.types.payloads import Payload
from models.domain import commands
from models.domain.errors import InputError
from models.services.ingestion.batches import submit_batch_step


@strawberry.type
class BatchMutations:
    @define_resolver(
        list[payloads.SubmissionResult],
        "Role ADMIN or INGEST. One result per item, in order."
        " A rejected item does not stop the others.",
    )
    async def submit_batch(
        self,
        info: Info,
        items: Annotated[
            list[commands.Submission],
            define_argument("The items. The default maximum is 1,000.", list[inputs.Submission]),
        ],
    ) -> list[Payload]:
        write = info.context.request_context.write
        results = await write(submit_batch_step, items, 0)
        while len(results) < len(items):
            results += await write(submit_batch_step, items, len(results))
        return [
            Payload.from_error(result)
            if isinstance(result, InputError)
            else Payload(id=result.id, warnings=result.warnings)
            for result in results
        ]
