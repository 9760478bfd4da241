"""Inputs that submit or update feedback."""

import strawberry
from strawberry import ID, Maybe
from strawberry.scalars import JSON

import api.graphql.scalars  # noqa: F401  (declares the enums)
from api.graphql.execution.fields import (
    define_field,
    define_input,
    define_optional_field,
    derive_fields,
)
from models.domain import commands
from models.domain.enums import CreatorType, OffsetUnit, Rating, Sentiment
from models.domain.metadata import (
    MAX_METADATA_ENTRIES,
    MAX_METADATA_KEY_LENGTH,
    MAX_METADATA_VALUE_LENGTH,
    MetadataEntry,
)
from models.domain.text.anchoring import SubmittedRange
from models.domain.timestamps import Timestamp


@define_input(MetadataEntry, f"One of up to {MAX_METADATA_ENTRIES} entries with distinct keys.")
class MetadataEntryInput:
    key: str = define_field(f"Up to {MAX_METADATA_KEY_LENGTH} characters, without `=`.")
    value: str = define_field(
        f"Up to {MAX_METADATA_VALUE_LENGTH} characters. An entry with a blank value is ignored."
    )


@define_input(
    commands.Context, "Where an answer came from. Reports can be grouped by these values."
)
@derive_fields(commands.Context, define_optional_field, metadata=list[MetadataEntryInput] | None)
class ContextInput:
    pass


@define_input(SubmittedRange, "A text range with zero-based offsets and an exclusive end.")
class RangeInput:
    start: int = define_field("The offset of the first character.")
    end: int = define_field("The offset after the last character.")
    unit: OffsetUnit = define_field("The unit of the offsets.", default=OffsetUnit.UTF16)


@define_input(commands.Content, "A question and its answer.")
class ContentInput:
    question: str | None = define_optional_field("What the user asked.")
    answer: str | None = define_optional_field("What the model answered.")
    lookups: JSON | None = define_optional_field(
        "The data that the model retrieved for the answer."
    )


@strawberry.input
class _SubmissionFields:
    creator_unique_id: str | None = define_optional_field("Your own id for the rater.")
    fingerprint_id: str | None = define_optional_field(
        "An id for the rater's device or browser tab."
    )
    context: ContextInput | None = define_optional_field("Omitted values are unchanged.")
    include_content: bool = define_field(
        "Store the content although the surface is EMBED.", default=False
    )
    created_at: Timestamp | None = define_optional_field(
        "The creation time. Role ADMIN or INGEST only, for imports."
    )


@strawberry.input
class _OpinionFields(_SubmissionFields):
    sentiment: Sentiment | None = define_optional_field(
        "The rating. It takes precedence over `like`."
    )
    like: bool | None = define_optional_field(
        "LIKE or DISLIKE.", deprecation_reason="Use sentiment."
    )
    explanation: str | None = define_optional_field("The rater's explanation.")
    original_output: str | None = define_optional_field("The whole answer.")
    turn_id: str | None = define_optional_field("Identifies the answer.")
    request_log_id: ID | None = define_optional_field("The request log of the answer.")
    provider_unique_id: str | None = define_optional_field(
        "The model provider's id for the response."
    )
    client_unique_id: str | None = define_optional_field(
        "Your own id for the request or its conversation."
    )
    workload_id: ID | None = define_optional_field(
        "Overrides the workload of a matching request log."
    )
    creator_type: CreatorType | None = define_optional_field(
        "Whether the rater is a person or a program."
    )


@define_input(commands.SubmitFeedback, "Feedback on a whole answer. Only specified fields change.")
class FeedbackInput(_OpinionFields):
    revised_output: str | None = define_optional_field("The answer as the rater corrected it.")
    question: str | None = define_optional_field("What the user asked.")


@define_input(
    commands.SubmitPartial,
    "Feedback on one passage. It needs `parentId`, `turnId` or `originalOutput`.",
)
class PartialInput(_OpinionFields):
    focus_section: str = define_field("The highlighted text.")
    focus_range: RangeInput | None = define_optional_field(
        "Its range; required if it occurs more than once."
    )
    parent_id: ID | None = define_optional_field(
        "The parent feedback. If omitted, one is matched or created."
    )


@define_input(commands.SubmitVote, "A thumbs vote. It replaces the rating, reasons and note.")
class VoteInput(_SubmissionFields):
    turn_id: str = define_field("Identifies the answer.")
    rating: Rating | None = define_optional_field(
        "Null withdraws the vote. Omitting it is an error."
    )
    reasons: list[str] | None = define_optional_field("Ids from `reasons`. Kept only with DOWN.")
    note: str | None = define_optional_field("The rater's comment. Kept only with DOWN.")
    content: ContentInput | None = define_optional_field("Omitted parts are unchanged.")
    cast_at: Timestamp | None = define_optional_field(
        "The client's time of the click. It orders votes that arrive out of order."
    )


@define_input(commands.RecordRequestLog, "One call to a model.")
class RequestLogInput:
    output: str | None = define_optional_field("The answer. Only a hash of it is kept.")
    provider_unique_id: str | None = define_optional_field(
        "The model provider's id for the response."
    )
    client_unique_id: str | None = define_optional_field(
        "Your own id for the request or its conversation."
    )
    template_key: str | None = define_optional_field(
        "Names the prompt template, which is created on first use."
    )
    workload_key: str | None = define_optional_field(
        "Names the workload, which is created on first use."
    )
    created_at: Timestamp | None = define_optional_field(
        "When the call was made. Role ADMIN or INGEST only."
    )


@define_input(
    commands.RecordAnswer,
    "What the model said on one turn, as the back end knows it. Omitted values are unchanged.",
)
class AnswerInput:
    turn_id: str = define_field("Identifies the answer.")
    content: ContentInput | None = define_optional_field("The question, source text and lookups.")
    context: ContextInput | None = define_optional_field("It overrides that of the feedback.")
    creator_unique_id: str | None = define_optional_field(
        "Your own id for the person who asked. `eraseRater` removes their answers."
    )
    provider_unique_id: str | None = define_optional_field(
        "The model provider's id for the response. It links the feedback to a request log."
    )
    workload_key: str | None = define_optional_field(
        "Names the workload, which is created on first use."
    )
    include_content: bool = define_field(
        "Store the content, and let feedback inherit it, although the surface is EMBED.",
        default=False,
    )
    created_at: Timestamp | None = define_optional_field("When it was given. The default is now.")


@define_input(lambda **fields: fields.popitem()[1], "One item of a batch.", one_of=True)
class Submission:
    feedback: Maybe[FeedbackInput] = define_field("As for `submitFeedback`.")
    partial: Maybe[PartialInput] = define_field("As for `submitPartial`.")
    vote: Maybe[VoteInput] = define_field("As for `submitVote`.")
    request_log: Maybe[RequestLogInput] = define_field("As for `recordRequestLog`.")
    answer: Maybe[AnswerInput] = define_field("As for `recordAnswer`.")


@define_input(commands.UpdateFeedback, "An omitted field is unchanged; null clears it.")
class UpdateFeedbackInput:
    id: ID = define_field("The feedback to update.")
    sentiment: Sentiment | None = define_optional_field(
        "Any change away from DISLIKE drops the reasons."
    )
    explanation: str | None = define_optional_field("The rater's explanation.")
    revised_output: str | None = define_optional_field("The answer as the rater corrected it.")
    workload_id: ID | None = define_optional_field(
        "With null, the request log's workload applies again."
    )


@define_input(commands.UpdatePartial, "An omitted field is unchanged; null clears it.")
class UpdatePartialInput:
    id: ID = define_field("The partial to update.")
    sentiment: Sentiment | None = define_optional_field("The rating of the passage.")
    explanation: str | None = define_optional_field("The rater's explanation.")
