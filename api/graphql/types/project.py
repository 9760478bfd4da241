"""Projects, reasons, workloads and request logs."""

from typing import Any

import strawberry
from strawberry import ID, Parent

from api.graphql.context import Info, MaybeAwaitable
from api.graphql.execution.fields import define_field, define_resolver
from models import tables
from models.domain.url_templates import DEFAULT_LABELS
from models.services.workloads.repository import WorkloadCache


def _define_label_field(name: str, url_field: str) -> Any:
    def resolve_label(project: Parent[tables.Project]) -> str:
        return getattr(project, name) or DEFAULT_LABELS[name]

    description = f"The text of a link to `Feedback.{url_field}`. Default: {DEFAULT_LABELS[name]}."
    return define_field(description, resolver=resolve_label)


@strawberry.type(description="A tenant, with its own keys. Projects share no data.")
class Project:
    @define_resolver(ID, "Also the `iss` claim of the project's tokens.")
    @staticmethod
    def id(project: Parent[tables.Project]) -> str:
        return project.public_id

    name: str = define_field("Unique on this server.")
    time_zone: str = define_field("The zone in which reports count days.")
    subject_url_template: str | None = define_field("The template for `Feedback.subjectUrl`.")
    replay_url_template: str | None = define_field("The template for `Feedback.replayUrl`.")
    trace_url_template: str | None = define_field("The template for `Feedback.traceUrl`.")
    subject_url_label: str = _define_label_field("subject_url_label", "subjectUrl")
    replay_url_label: str = _define_label_field("replay_url_label", "replayUrl")
    trace_url_label: str = _define_label_field("trace_url_label", "traceUrl")
    public_key: str = define_field("The key that web pages may contain.")
    allow_public_writes: bool = define_field("If false, the public key can only read `reasons`.")


@strawberry.type(description="A reason for a thumbs down.")
class Reason:
    id: str = define_field("The identifier used in votes.")
    label: str = define_field("The text shown to raters.")


@strawberry.type(description="A job that the model does, such as answering support tickets.")
class Workload:
    id: ID = define_field("The value for `workloadId`.")
    key: str = define_field("The name that request logs use for it.")
    name: str = define_field("The display name.")

    @define_resolver(
        "Workload | None", "The workload that its feedback counts under, after all merges."
    )
    @staticmethod
    def merged_into(
        workload: Parent[tables.Workload], info: Info
    ) -> MaybeAwaitable[tables.Workload | None]:
        if workload.merged_into_id is None:
            return None
        return info.context.run_read(
            lambda tx: WorkloadCache.for_project(tx, workload.project_id).resolve(
                workload.merged_into_id
            )
        )


@strawberry.type(description="One call to a model.")
class RequestLog:
    id: ID = define_field("The value for `requestLogId`.")
    provider_unique_id: str | None = define_field("The model provider's id for the response.")
    template_key: str | None = define_field("The prompt template that made the call.")
    workload: Workload | None = define_field("The template's workload.")
