"""Mutation payloads."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Self

import strawberry
from strawberry import ID

from api.graphql.execution.fields import define_field
from api.graphql.types.answer import Answer
from api.graphql.types.feedback import Feedback, Partial
from api.graphql.types.project import Project, RequestLog, Workload
from models.domain.errors import ErrorCode, InputError, InputWarning, WarningCode, to_api_path
from models.domain.timestamps import Timestamp


@dataclass(frozen=True, slots=True)
class UserErrorData:
    """An InputError as plain data: graphql-core raises any exception that a field resolves to."""

    code: ErrorCode
    field: list[str] | None
    message: str


@dataclass(slots=True, kw_only=True, repr=False)
class Payload:
    """The source object of every payload type."""

    user_errors: Sequence[UserErrorData] = ()
    warnings: Sequence[InputWarning] = ()
    id: str | None = None
    feedback: object = None
    partial: object = None
    answer: object = None
    request_log: object = None
    workload: object = None
    project: object = None
    api_key: object = None
    secret: str | None = None
    feedback_count: int = 0
    partial_count: int = 0
    answer_count: int = 0

    @classmethod
    def from_error(cls, input_error: InputError) -> Self:
        field = to_api_path(input_error.path).split(".") if input_error.path else None
        return cls(user_errors=[UserErrorData(input_error.code, field, input_error.message)])


async def await_payload[T](write: Awaitable[T], build_payload: Callable[[T], Payload]) -> Payload:
    """Return the payload for the write's result, or for its InputError."""
    try:
        return build_payload(await write)
    except InputError as input_error:
        return Payload.from_error(input_error)


@strawberry.type(description="An input was rejected. Nothing was saved.")
class UserError:
    code: ErrorCode = define_field("The error code.")
    field: list[str] | None = define_field("The path to the invalid value within the input.")
    message: str = define_field("A description of the error for developers.")


@strawberry.type(name="Warning", description="An input was accepted, with a warning.")
class WarningType:
    code: WarningCode = define_field("The warning code.")
    message: str = define_field("A description of the warning for developers.")
    timestamp: Timestamp = define_field("When it happened.")


@strawberry.type
class _PayloadWithErrors:
    user_errors: list[UserError] = define_field("Empty, unless the input was rejected.")


@strawberry.type
class _PayloadWithWarnings(_PayloadWithErrors):
    warnings: list[WarningType] = define_field("Warnings about an accepted input.")


@strawberry.type(description="The result of writing feedback or a vote.")
class FeedbackPayload(_PayloadWithWarnings):
    feedback: Feedback | None = define_field(
        "The current record. Null if rejected, or if none remains."
    )


@strawberry.type(description="The result of writing a partial.")
class PartialPayload(_PayloadWithWarnings):
    partial: Partial | None = define_field("The current partial. Null if rejected or deleted.")
    feedback: Feedback | None = define_field("Its parent. Null if rejected, or if none remains.")


@strawberry.type(description="The result of one item of a batch.")
class SubmissionResult(_PayloadWithWarnings):
    id: ID | None = define_field(
        "The feedback, partial or request log that was written. For an answer, its `turnId`."
    )


@strawberry.type(description="The result of recording an answer.")
class AnswerPayload(_PayloadWithWarnings):
    answer: Answer | None = define_field("The current answer. Null if rejected.")


@strawberry.type(description="The result of recording a request log.")
class RequestLogPayload(_PayloadWithWarnings):
    request_log: RequestLog | None = define_field("The log. Null if rejected.")


@strawberry.type(description="The result of updating a workload.")
class WorkloadPayload(_PayloadWithErrors):
    workload: Workload | None = define_field("The current workload. Null if rejected.")


@strawberry.type(description="The result of updating the project.")
class ProjectPayload(_PayloadWithErrors):
    project: Project | None = define_field("The current project. Null if rejected.")


@strawberry.type(description="The result of erasing a rater.")
class ErasePayload(_PayloadWithErrors):
    feedback_count: int = define_field("How many of their records were erased.")
    partial_count: int = define_field("How many of their partials were erased.")
    answer_count: int = define_field("How many answers given to them were erased.")


@strawberry.type(description="The result of deleting a selection of feedback.")
class DeleteFeedbacksPayload(_PayloadWithErrors):
    feedback_count: int = define_field("How many records were deleted, or would be in a dry run.")
    answer_count: int = define_field("The same for recorded answers, with `includeAnswers`.")
    partial_count: int = define_field(
        "The same for partials under a stronger author's record, with `credentialTypes`."
    )


@strawberry.type(description="A new turn. Send these to the browser with the answer.")
class Turn:
    turn_id: str = define_field("Identifies the answer.")
    prompt_fingerprint: str | None = define_field("The fingerprint of the specified prompts.")
    token: str = define_field("Lets the browser write and read one rater's feedback on this turn.")
