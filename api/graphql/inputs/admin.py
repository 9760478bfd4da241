"""Inputs that require an API key: scopes, filters, settings and turns."""

from strawberry import ID

from api.graphql.execution.fields import (
    define_field,
    define_input,
    define_optional_field,
    derive_fields,
)
from api.graphql.inputs.submissions import ContextInput, MetadataEntryInput
from models.domain import commands
from models.domain.reasons import Reason


@define_input(commands.Scope, "Selects answers. All specified values must match.")
@derive_fields(
    commands.Scope,
    define_optional_field,
    workload_id=ID | None,
    metadata=list[MetadataEntryInput] | None,
)
class Scope:
    pass


@define_input(commands.FeedbackFilter, "Filters a list. All specified values must match.")
@derive_fields(commands.FeedbackFilter, define_optional_field)
class FeedbackFilter:
    pass


@define_input(commands.PromptVersion, "One prompt used to generate an answer.")
class PromptVersionInput:
    id: str = define_field("The prompt's name.")
    version: str = define_field("Any text that changes when the prompt does.")


@define_input(commands.MintTurn, "The claims of a turn's token.")
class MintTurnInput:
    creator_unique_id: str | None = define_optional_field(
        "The rater. Without one, the feedback is anonymous."
    )
    context: ContextInput | None = define_optional_field("Values that the browser cannot override.")
    prompts: list[PromptVersionInput] | None = define_optional_field(
        "The inputs of the prompt fingerprint."
    )
    include_content: bool = define_field("Consent to store the content of an EMBED.", default=False)
    expires_in_seconds: int = define_field("The token's lifetime.", default=604800)


@define_input(Reason, "A reason to offer for a thumbs down.")
class ReasonInput:
    id: str = define_field("The identifier used in votes and reports.")
    label: str = define_field("The text shown to raters.")


@define_input(commands.UpdateProject, "An omitted field is unchanged; null restores its default.")
class ProjectInput:
    name: str | None = define_optional_field("Unique on this server.")
    time_zone: str | None = define_optional_field(
        "An IANA name. Changing it rebuilds the aggregates."
    )
    reasons: list[ReasonInput] | None = define_optional_field(
        "Replaces the list. Old feedback keeps its reasons."
    )
    subject_url_template: str | None = define_optional_field(
        "An http(s) URL for `subjectUrl`. It may contain {subjectId}, {question}, {capability},"
        " {turnId}, {traceId} and {conversationId}."
    )
    replay_url_template: str | None = define_optional_field("The same for `replayUrl`.")
    trace_url_template: str | None = define_optional_field("The same for `traceUrl`.")
    subject_url_label: str | None = define_optional_field("The text of a link to `subjectUrl`.")
    replay_url_label: str | None = define_optional_field("The text of a link to `replayUrl`.")
    trace_url_label: str | None = define_optional_field("The text of a link to `traceUrl`.")
    allow_public_writes: bool | None = define_optional_field(
        "If false, the public key can only read `reasons`. The default is true."
    )
