"""Reads a report as JSON-serializable data, with the GraphQL field names."""

from dataclasses import asdict, dataclass
from typing import Any

from models.domain.analytics.confidence_intervals import Estimate
from models.domain.auth.principal import Principal
from models.domain.commands import Scope
from models.domain.dimensions import Dimension
from models.domain.enums import Interval, Sentiment
from models.domain.fields import to_api_name
from models.domain.reasons import Reason
from models.services.projects.settings import get_project
from models.services.reports.comparison import Comparison, SegmentComparison
from models.services.reports.judges import JudgeAgreement
from models.services.reports.service import MAX_METADATA_GROUPS, Group, Report
from models.services.reports.stats import HelpfulRate, Stats
from models.storage.transaction import Transaction
from models.tables import Workload

type ReportData = dict[str, Any]

# The key of each dimension in a serialized group.
DIMENSION_KEYS = {dimension: to_api_name(dimension.name.lower()) for dimension in Dimension}


@dataclass(frozen=True, slots=True)
class ReportOptions:
    scope: Scope
    group_by: list[Dimension]
    metadata_key: str | None
    series: Interval | None
    versus_scope: Scope | None
    sentiment: Sentiment
    hotspot_count: int


def read_report_data(tx: Transaction, principal: Principal, options: ReportOptions) -> ReportData:
    project = get_project(tx, principal)
    report = Report(tx, principal, options.scope)
    report_data: ReportData = {
        "project": {"id": project.public_id, "name": project.name, "timeZone": project.time_zone},
        "pending": report.pending,
        "totals": _serialize_stats(report.totals),
        "byCapability": [_serialize_group(group) for group in report.by_capability],
        "byPromptSet": [_serialize_group(group) for group in report.by_prompt_set],
        "hotspots": [
            {"text": hotspot.text, "count": hotspot.count}
            for hotspot in report.find_hotspots(options.sentiment, options.hotspot_count)
        ],
        "judgeAgreement": [_serialize_judge(judge) for judge in report.list_judge_agreements()],
    }
    if options.group_by:
        report_data["groups"] = [
            _serialize_group(group) for group in report.list_groups(options.group_by)
        ]
    if options.metadata_key is not None:
        report_data["byMetadata"] = [
            {"value": group.value, "stats": _serialize_stats(group.stats)}
            for group in report.list_metadata_groups(options.metadata_key, MAX_METADATA_GROUPS)
        ]
    if options.series:
        report_data["series"] = [
            {"date": point.date.isoformat(), "stats": _serialize_stats(point.stats)}
            for point in report.build_series(options.series)
        ]
    if options.versus_scope:
        report_data["compare"] = _serialize_comparison(
            Comparison(tx, principal, options.scope, options.versus_scope), options.group_by
        )
    return report_data


def _serialize_stats(stats: Stats) -> ReportData:
    return {
        "feedbackCount": stats.feedback_count,
        "helpful": stats.helpful,
        "unhelpful": stats.unhelpful,
        "neutral": stats.neutral,
        "helpfulRate": _serialize_estimate(stats.helpful_rate),
        "meanScore": stats.mean_score,
        "partials": asdict(stats.partials),
        "reasons": [
            {"reason": _serialize_reason(item.reason), "count": item.count}
            for item in stats.reasons
        ],
        "matchRate": stats.match_rate,
        "answerCount": stats.answer_count,
        "ratedShare": stats.rated_share,
    }


def _serialize_group(group: Group) -> ReportData:
    values = {
        key: getattr(group, dimension.name.lower()) for dimension, key in DIMENSION_KEYS.items()
    }
    return values | {
        "workload": _serialize_workload(group.workload),
        "stats": _serialize_stats(group.stats),
    }


def _serialize_workload(workload: Workload | None) -> ReportData | None:
    return {"id": workload.id, "key": workload.key, "name": workload.name} if workload else None


def _serialize_judge(judge: JudgeAgreement) -> ReportData:
    return {to_api_name(name): value for name, value in asdict(judge).items()}


def _serialize_comparison(comparison: Comparison, group_by: list[Dimension]) -> ReportData:
    """Return the comparison, with segments for the adjusted confounders and for `group_by`."""
    votes = comparison.votes
    adjusted_dimensions = [
        dimension
        for dimension in votes.confounders
        if dimension not in votes.unadjusted_confounders
    ]
    return {
        "a": _serialize_stats(comparison.a),
        "b": _serialize_stats(comparison.b),
        "difference": _serialize_estimate(votes.difference),
        "adjustedDifference": _serialize_estimate(votes.adjusted_difference),
        "verdict": votes.verdict,
        "votesNeeded": votes.votes_needed,
        "confounders": [dimension.name for dimension in votes.confounders],
        "unadjustedConfounders": [dimension.name for dimension in votes.unadjusted_confounders],
        "unadjustedVerdict": votes.unadjusted_verdict,
        "isChangedByMix": votes.is_changed_by_mix,
        "isChangedByRaters": votes.is_changed_by_raters,
        "raterCount": comparison.rater_count,
        "topRaterShare": comparison.top_rater_share,
        "topRaterSide": comparison.top_rater_side,
        "segments": {
            dimension.name: [
                _serialize_segment(item) for item in comparison.list_segments(dimension)
            ]
            for dimension in dict.fromkeys(adjusted_dimensions + group_by)
        },
        "reasons": [
            {
                "reason": _serialize_reason(shift.reason),
                "rateA": shift.rate_a,
                "rateB": shift.rate_b,
            }
            for shift in comparison.reasons
        ],
    }


def _serialize_segment(segment: SegmentComparison) -> ReportData:
    return {
        "value": segment.value,
        "workload": _serialize_workload(segment.workload),
        "a": _serialize_stats(segment.a),
        "b": _serialize_stats(segment.b),
        "difference": _serialize_estimate(segment.difference),
    }


def _serialize_estimate(estimate: Estimate | HelpfulRate | None) -> ReportData | None:
    if estimate is None:
        return None
    return {"value": estimate.value, "low": estimate.low, "high": estimate.high}


def _serialize_reason(reason: Reason) -> ReportData:
    return {"id": reason.id, "label": reason.label}
