"""Mutations for request logs and workloads."""

from typing import Annotated

import strawberry
from strawberry import ID, UNSET

from api.graphql.context import Info
from api.graphql.execution.fields import define_argument, define_resolver
from api.graphql.inputs import submissions as inputs
from api.graphql.types import payloads
from api.graphql.types.payloads import Payload, WorkloadPayload, await_payload
from models.domain import commands
from models.services.request_logs.rematching import wait_for_rematch
from models.services.request_logs.service import record_request_log
from models.services.request_logs.workload_merge import merge_workload
from models.services.workloads.repository import upsert_workload
from models.tables import Workload


@strawberry.type
class WorkloadMutations:
    @define_resolver(
        payloads.RequestLogPayload, "Either key. Logs a call, so feedback inherits its workload."
    )
    async def record_request_log(
        self,
        info: Info,
        input: Annotated[
            commands.RecordRequestLog, define_argument("The call.", inputs.RequestLogInput)
        ],
    ) -> Payload:
        return await await_payload(
            info.context.request_context.write(record_request_log, input),
            lambda result: Payload(request_log=result.request_log, warnings=result.warnings),
        )

    @define_resolver(WorkloadPayload, "Role ADMIN. Creates a workload, or renames it.")
    async def upsert_workload(
        self,
        info: Info,
        key: Annotated[str, define_argument("The name that request logs use for it.")],
        name: Annotated[
            str | None, define_argument("The display name. Defaults to the key.")
        ] = UNSET,
    ) -> Payload:
        return await await_payload(
            info.context.request_context.write(upsert_workload, key, name or None),
            lambda upserted: Payload(workload=upserted.row),
        )

    @define_resolver(
        WorkloadPayload, "Role ADMIN. Merges a workload, so its feedback counts under another."
    )
    async def merge_workload(
        self,
        info: Info,
        id: Annotated[ID, define_argument("The workload to merge. The payload returns this one.")],
        into: Annotated[ID, define_argument("The target workload.")],
    ) -> Payload:
        request_context = info.context.request_context

        async def merge_and_wait() -> Workload:
            workload = await request_context.write(merge_workload, id, into)
            await request_context.write(wait_for_rematch)
            return workload

        return await await_payload(merge_and_wait(), lambda workload: Payload(workload=workload))
