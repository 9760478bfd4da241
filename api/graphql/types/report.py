"""Reports and comparisons."""

import datetime
from typing import Annotated

import strawberry
from strawberry import Parent

from api.graphql.execution.fields import (
    define_argument,
    define_field,
    define_resolver,
    derive_fields,
)
from api.graphql.types.estimate import Estimate
from api.graphql.types.feedback import Partial, SentimentSummary
from api.graphql.types.judges import JudgeAgreement
from api.graphql.types.project import Reason, Workload
from models.domain.dimensions import Dimension, DimensionValues
from models.domain.enums import CreatorType, Interval, Sentiment
from models.services.reports import hotspots, service

FirstArgument = Annotated[int, define_argument("The maximum number of items.")]


@strawberry.type(description="How often a reason was selected.")
class ReasonCount:
    reason: Reason = define_field("The reason.")
    count: int = define_field("The number of records with this reason.")


@strawberry.type(description="The statistics for a set of feedback.")
class Stats:
    feedback_count: int = define_field(
        "Records, placeholders too. Each counts once, whatever its partials."
    )
    helpful: int = define_field("Records rated LIKE: thumbs up.")
    unhelpful: int = define_field("Records rated DISLIKE: thumbs down.")
    neutral: int = define_field("Records rated NEUTRAL.")
    helpful_rate: Estimate | None = define_field(
        "helpful / (helpful + unhelpful), or null without such votes."
        " The interval is Wilson's, widened if raters vote repeatedly."
    )
    answer_count: int = define_field("Recorded answers. `creatorTypes` does not apply to them.")
    rated_share: float | None = define_field(
        "The share of those answers that a person rated; null without recorded answers."
    )
    mean_score: float | None = define_field(
        "The mean of the records' scores; null if none has one."
    )
    partials: SentimentSummary = define_field("The partials under these records.")
    reasons: list[ReasonCount] = define_field("The selected reasons, most frequent first.")
    match_rate: float | None = define_field(
        "The share of records that are linked to a request log."
    )


@strawberry.type(description="One interval of a series.")
class Point:
    date: datetime.date = define_field("The interval's first day, in the project's time zone.")
    stats: Stats = define_field("The feedback that was created in it.")


@strawberry.type(description="A passage that is highlighted often, ignoring case and white space.")
class Hotspot:
    text: str = define_field("The passage, as written in its first example.")
    count: int = define_field("How many partials highlight it.")

    @define_resolver(list[Partial], "Some of those partials, from the newest feedback first.")
    @staticmethod
    def examples(hotspot: Parent[hotspots.Hotspot], first: FirstArgument = 3) -> object:
        return hotspot.list_examples(first)


@strawberry.type(description="One group of a report. Dimensions that were not grouped by are null.")
@derive_fields(DimensionValues)
class Group:
    workload: Workload | None = define_field("The group's workload, after any merge.")
    creator_type: CreatorType | None = define_field("The type of the group's raters.")
    stats: Stats = define_field("The group's statistics.")


@strawberry.type(description="The feedback and answers that have one value of a metadata key.")
class MetadataGroup:
    value: str | None = define_field("The value; null for the group without the key.")
    stats: Stats = define_field("The group's statistics.")


@strawberry.type(description="The statistics for a scope, all from one snapshot of the data.")
class Report:
    totals: Stats = define_field("Everything in the scope.")
    by_capability: list[Group] = define_field("By capability, largest first.")
    by_prompt_set: list[Group] = define_field(
        "By capability and prompt fingerprint, largest first."
    )
    pending: int = define_field(
        "Records in this project with a pending rollup. At 0 all statistics are exact."
    )

    @define_resolver(list[Group], "By any combination of dimensions, largest first.")
    @staticmethod
    def groups(
        report: Parent[service.Report],
        by: Annotated[list[Dimension], define_argument("The dimensions to group by.")],
        first: FirstArgument = 1000,
    ) -> object:
        return report.list_groups(by, first)

    @define_resolver(list[MetadataGroup], "By the values of one metadata key, largest first.")
    @staticmethod
    def by_metadata(
        report: Parent[service.Report],
        key: Annotated[str, define_argument("The metadata key.")],
        first: FirstArgument = 100,
    ) -> object:
        return report.list_metadata_groups(key, first)

    @define_resolver(
        list[Point],
        "Every interval from the first with feedback or answers to the last.",
    )
    @staticmethod
    def series(
        report: Parent[service.Report],
        interval: Annotated[Interval, define_argument("The bucket size.")] = Interval.DAY,
    ) -> object:
        return report.build_series(interval)

    @define_resolver(list[Hotspot], "The passages that are highlighted most often.")
    @staticmethod
    def hotspots(
        report: Parent[service.Report],
        sentiment: Annotated[
            Sentiment, define_argument("Which highlights to count.")
        ] = Sentiment.DISLIKE,
        first: FirstArgument = 20,
    ) -> object:
        return report.find_hotspots(sentiment, first)

    @define_resolver(
        list[JudgeAgreement],
        "Each AGENT rater with votes in the scope, whatever its `creatorTypes`; most turns first.",
    )
    @staticmethod
    def judge_agreement(report: Parent[service.Report], first: FirstArgument = 100) -> object:
        return report.list_judge_agreements(first)
