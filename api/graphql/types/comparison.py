"""Comparisons of two scopes."""

from typing import Annotated, Any

import strawberry
from strawberry import Parent

from api.graphql.execution.fields import define_argument, define_field, define_resolver
from api.graphql.types.estimate import Estimate
from api.graphql.types.project import Reason, Workload
from api.graphql.types.report import FirstArgument, Stats
from models.domain.dimensions import Dimension
from models.domain.enums import ComparisonSide, Verdict
from models.services.reports import comparison as service


def _define_votes_field(name: str, graphql_type: Any, description: str) -> Any:
    """Define a field that reads the attribute `name` of the comparison's `votes`."""

    def get_value(comparison: Parent[service.Comparison]) -> object:
        return getattr(comparison.votes, name)

    return define_resolver(graphql_type, description)(get_value)


@strawberry.type(description="How the rate of one reason differs between two scopes.")
class ReasonShift:
    reason: Reason = define_field("The reason.")
    rate_a: float | None = define_field("Its count over helpful + unhelpful in A.")
    rate_b: float | None = define_field("The same in B.")


@strawberry.type(description="Both sides of a comparison within one value of a dimension.")
class SegmentComparison:
    value: str | None = define_field(
        "The value, or the workload's id. Null for feedback without a value."
    )
    workload: Workload | None = define_field("The workload, in segments by WORKLOAD.")
    a: Stats = define_field("The statistics of A.")
    b: Stats = define_field("The statistics of B.")
    difference: Estimate | None = define_field(
        "B's helpful rate minus A's. Null if a side has no votes in this segment."
    )


@strawberry.type(description="Whether one scope's answers are more helpful than another's.")
class Comparison:
    a: Stats = define_field("The statistics of A.")
    b: Stats = define_field("The statistics of B.")
    difference = _define_votes_field(
        "difference",
        Estimate | None,
        "B's helpful rate minus A's. Its interval allows for repeated raters, and stays valid"
        " however often you look. Null while a side has no votes.",
    )
    adjusted_difference = _define_votes_field(
        "adjusted_difference",
        Estimate | None,
        "The difference at an equal mix of the confounders. Without any, it equals `difference`.",
    )
    verdict = _define_votes_field(
        "verdict", Verdict, "Names a side once the interval of `adjustedDifference` excludes 0."
    )
    votes_needed = _define_votes_field(
        "votes_needed",
        int | None,
        "About how many more votes each side needs for a verdict, at the same rates, mix and"
        " raters. Null if there is a verdict, or if more such votes cannot produce one.",
    )
    confounders = _define_votes_field(
        "confounders",
        list[Dimension],
        "The dimensions whose mix differs between the sides, other than those being compared.",
    )
    unadjusted_confounders = _define_votes_field(
        "unadjusted_confounders",
        list[Dimension],
        "The confounders with too little overlap to adjust by. The verdict includes their effect.",
    )
    unadjusted_verdict = _define_votes_field(
        "unadjusted_verdict",
        Verdict,
        "The verdict of the pooled rates with every vote taken as independent. It explains"
        " `verdict`; do not act on it.",
    )
    is_changed_by_mix = _define_votes_field(
        "is_changed_by_mix",
        bool,
        "Whether the mix is a reason that `verdict` differs from `unadjustedVerdict`.",
    )
    is_changed_by_raters = _define_votes_field(
        "is_changed_by_raters",
        bool,
        "Whether repeated raters made an otherwise significant difference inconclusive.",
    )
    rater_count: int = define_field(
        "The distinct raters of both sides' votes. Each anonymous vote counts as one."
    )
    top_rater_share: float | None = define_field(
        "The largest share of one side's votes that a single rater cast. Null without votes."
    )
    top_rater_side: ComparisonSide | None = define_field("The side of `topRaterShare`.")
    reasons: list[ReasonShift] = define_field(
        "Each reason selected on either side, the largest change first."
    )

    @define_resolver(
        list[SegmentComparison], "The comparison within each value with votes, most votes first."
    )
    @staticmethod
    def segments(
        comparison: Parent[service.Comparison],
        by: Annotated[Dimension, define_argument("The dimension, usually a confounder.")],
        first: FirstArgument = 1000,
    ) -> object:
        return comparison.list_segments(by, first)
