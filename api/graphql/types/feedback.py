"""Feedback and its partials."""

from typing import Annotated

import strawberry
from strawberry import ID, Parent
from strawberry.scalars import JSON

import api.graphql.scalars  # noqa: F401  (declares the enums)
from api.graphql.context import Info, MaybeAwaitable
from api.graphql.execution.fields import (
    define_argument,
    define_field,
    define_resolver,
    derive_fields,
)
from api.graphql.types.project import Reason, RequestLog, Workload
from api.graphql.types.text_fields import define_lookups_field, define_text_field
from models import tables
from models.domain import commands
from models.domain.enums import (
    Anchor,
    CreatorType,
    OffsetUnit,
    ScoreBand,
    Sentiment,
)
from models.domain.timestamps import Timestamp
from models.services.feedback.anchoring import get_span, get_submitted_range
from models.services.feedback.views import FeedbackView
from models.services.reports.heatmaps import build_heatmap
from models.services.request_logs.service import build_request_log_view
from models.storage.transaction import Transaction

UnitArgument = Annotated[OffsetUnit, define_argument("The unit of the offsets.")]


@strawberry.type(description="A text range with zero-based offsets and an exclusive end.")
class Range:
    start: int = define_field("The offset of the first character.")
    end: int = define_field("The offset after the last character.")


@strawberry.type(description="One of your own keys, with its value.")
class MetadataEntry:
    key: str = define_field("Entries are ordered by key.")
    value: str = define_field("Never blank.")


@strawberry.type(description="Where an answer came from.")
@derive_fields(commands.Context, overridden_prompt_ids=list[str], metadata=list[MetadataEntry])
class Context:
    pass


@strawberry.type(description="One rater's feedback on one passage.")
class Partial:
    id: ID = define_field("Opaque and unguessable.")
    feedback_id: ID = define_field("Its parent.")
    focus_section: str | None = define_field("The highlighted text, as submitted.")
    anchor: Anchor | None = define_field(
        "How it was anchored. Null only if redacted for the credential."
    )
    sentiment: Sentiment | None = define_field("The rating of the passage.")
    explanation: str | None = define_field("The rater's explanation.")
    creator_unique_id: str | None = define_field("Who highlighted it.")
    created_at: Timestamp = define_field("When it was created.")
    updated_at: Timestamp = define_field("When it last changed.")

    @define_resolver(
        Range | None, "Its range in the parent's `originalOutput`, if it was anchored."
    )
    @staticmethod
    def focus_range(
        partial: Parent[tables.Partial], unit: UnitArgument = OffsetUnit.UTF16
    ) -> object:
        return get_span(partial, unit)

    @define_resolver(Range | None, "The offsets as submitted.")
    @staticmethod
    def submitted_range(partial: Parent[tables.Partial]) -> object:
        return get_submitted_range(partial)


@strawberry.type(description="Partials, counted by sentiment.")
class SentimentSummary:
    total: int = define_field("All of them, unrated ones too.")
    positive: int = define_field("Those rated LIKE.")
    negative: int = define_field("Those rated DISLIKE.")
    neutral: int = define_field("Those rated NEUTRAL.")


@strawberry.type(description="The aggregate of a record and its partials.")
class Rollup:
    partials: SentimentSummary = define_field("Current as soon as a write is acknowledged.")
    score: float | None = define_field(
        "From -1 to 1: the mean rating, in which the parent counts twice. Null if nothing is rated."
    )
    band: ScoreBand | None = define_field("The score's category.")
    score_updated_at: Timestamp | None = define_field("When the score was last calculated.")
    pending: bool = define_field("True until a worker has updated the score.")


@strawberry.type(description="A range of an answer that the same highlights cover.")
class HeatmapSegment:
    start: int = define_field("The offset of the first character.")
    end: int = define_field("The offset after the last character.")
    likes: int = define_field("How many highlights over it are rated LIKE.")
    dislikes: int = define_field("How many are rated DISLIKE.")
    neutrals: int = define_field("How many are rated NEUTRAL.")


@strawberry.type(
    description="One rater's feedback on one answer. A vote is a Feedback too: UP is LIKE, its note"
    " is the explanation and its answer the originalOutput. A response to the public key contains"
    " only ids, sentiments, the rollup, timestamps and the values that the request submitted."
)
class Feedback:
    id: ID = define_field("Opaque and unguessable.")
    turn_id: str | None = define_field("Identifies the answer.")
    sentiment: Sentiment | None = define_field("The rating of the whole answer.")
    reasons: list[Reason] = define_field("Why it was disliked.")
    explanation: str | None = define_field("The rater's explanation.")
    question: str | None = define_text_field("question", "What the user asked.")
    original_output: str | None = define_text_field("original_output", "What the model answered.")
    revised_output: str | None = define_text_field(
        "revised_output", "The answer as the rater corrected it."
    )
    lookups: JSON | None = define_lookups_field()
    context: Context = define_field("Where the answer came from.")
    creator_unique_id: str | None = define_field("Your own id for the rater.")
    creator_type: CreatorType = define_field("Whether the rater is a person or a program.")
    fingerprint_id: str | None = define_field("The id of the rater's device or browser tab.")
    provider_unique_id: str | None = define_field(
        "The model provider's id for the response, as submitted."
    )
    client_unique_id: str | None = define_field("Your own id for the request or its conversation.")
    is_placeholder: bool = define_field("True while it has partials but no feedback of its own.")
    rollup: Rollup = define_field("Its partial counts and score.")
    created_at: Timestamp = define_field("When it was created. Reports count it on this day.")
    updated_at: Timestamp = define_field("When it, or one of its partials, last changed.")

    @define_resolver(list[Partial], "Oldest first.")
    @staticmethod
    def partials(view: Parent[FeedbackView], info: Info) -> MaybeAwaitable[list[tables.Partial]]:
        return info.context.run_read(view.load_partials) if view.record.partial_count else []

    @define_resolver(
        Workload | None, "As submitted, or else from the request log; after any merge."
    )
    @staticmethod
    def workload(view: Parent[FeedbackView], info: Info) -> MaybeAwaitable[tables.Workload | None]:
        return info.context.run_read(view.load_workload) if view.record.workload_id else None

    @define_resolver(RequestLog | None, "The call that generated the answer, if one matches.")
    @staticmethod
    def request_log(view: Parent[FeedbackView], info: Info) -> object:
        def load_request_log(tx: Transaction) -> object:
            log = view.load_request_log(tx)
            return log and build_request_log_view(tx, log)

        return info.context.run_read(load_request_log) if view.record.request_log_id else None

    @define_resolver(
        list[HeatmapSegment],
        "Every rater's highlights on this answer, as ranges that do not overlap."
        " Empty without the role ADMIN, REVIEWER or VIEWER.",
    )
    @staticmethod
    def heatmap(
        view: Parent[FeedbackView], info: Info, unit: UnitArgument = OffsetUnit.UTF16
    ) -> object:
        return info.context.run_read(lambda tx: build_heatmap(tx, view, unit))

    @define_resolver(
        str | None, "Opens the subject in your app. Only for APP feedback that names one."
    )
    @staticmethod
    def subject_url(view: Parent[FeedbackView], info: Info) -> MaybeAwaitable[str | None]:
        return info.context.run_read(lambda tx: view.create_link_builder(tx).build_subject_url())

    @define_resolver(str | None, "Asks the question again in your prompt runner.")
    @staticmethod
    def replay_url(view: Parent[FeedbackView], info: Info) -> MaybeAwaitable[str | None]:
        return info.context.run_read(lambda tx: view.create_link_builder(tx).build_replay_url())

    @define_resolver(str | None, "Opens the answer in your tracing system.")
    @staticmethod
    def trace_url(view: Parent[FeedbackView], info: Info) -> MaybeAwaitable[str | None]:
        return info.context.run_read(lambda tx: view.create_link_builder(tx).build_trace_url())
