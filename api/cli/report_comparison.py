"""Renders a comparison: both sides, the verdict, its explanation and the segments."""

from collections.abc import Iterator, Sequence

from rich.console import RenderableType

from api.cli.report_data import ReportData
from api.cli.report_formatting import (
    DIMENSION_HEADERS,
    EMPTY_CELL,
    build_plain_text,
    build_stats_table,
    build_table,
    count_votes,
    format_count,
    format_group_value,
    format_percent,
    format_rate,
    render_row_limit,
)
from models.domain.dimensions import Dimension
from models.domain.enums import Verdict

_WINNERS = {Verdict.A_BETTER: "A", Verdict.B_BETTER: "B"}
_SEGMENT_HEADERS = ("A votes", "A helpful", "B votes", "B helpful", "B minus A", "95% interval")


def render_comparison(comparison: ReportData, max_rows: int) -> Iterator[RenderableType]:
    yield build_stats_table(["Side"], [([side.upper()], comparison[side]) for side in "ab"])
    yield from map(build_plain_text, _describe_differences(comparison))
    yield build_plain_text(_describe_verdict(comparison), "bold")
    yield from map(build_plain_text, _explain_verdict(comparison))
    for name, segments in comparison["segments"].items():
        if segments:
            rows = map(_format_segment, segments[:max_rows])
            yield ""
            yield build_table([DIMENSION_HEADERS[Dimension[name]]], _SEGMENT_HEADERS, rows)
            yield from render_row_limit(len(segments), max_rows)
    if shifts := comparison["reasons"]:
        reason_rows = (
            [shift["reason"]["label"], *map(format_percent, (shift["rateA"], shift["rateB"]))]
            for shift in shifts
        )
        yield ""
        yield build_table(["Reason"], ["In A", "In B"], reason_rows)


def _describe_differences(comparison: ReportData) -> Iterator[str]:
    differences = {"B minus A": comparison["difference"]}
    if names := _list_adjusted_confounders(comparison):
        label = f"At an equal mix of {_format_dimensions(names)}"
        differences[label] = comparison["adjustedDifference"]
    for label, difference in differences.items():
        if difference:
            value, interval = _format_difference(difference)
            yield f"{label}: {value} points (95% interval {interval})."


def _describe_verdict(comparison: ReportData) -> str:
    if winner := _WINNERS.get(comparison["verdict"]):
        return f"{winner} is better."
    if votes_needed := comparison["votesNeeded"]:
        return f"Inconclusive. Each side needs about {format_count(votes_needed, 'more vote')}."
    return "Inconclusive."


def _explain_verdict(comparison: ReportData) -> Iterator[str]:
    if comparison["difference"] is None:
        empty_sides = [side.upper() for side in "ab" if not count_votes(comparison[side])]
        yield f"There are no votes in {' or '.join(empty_sides)}."
        return
    if comparison["isChangedByMix"]:
        winner = _WINNERS.get(comparison["unadjustedVerdict"], "neither side")
        dimensions = _format_dimensions(_list_adjusted_confounders(comparison))
        yield (
            f"The totals alone favour {winner}, but the sides have a different mix of"
            f" {dimensions}. The verdict compares them at an equal mix."
        )
    if comparison["isChangedByRaters"]:
        yield (
            "The difference could be due to who voted: the votes come from"
            f" {format_count(comparison['raterCount'], 'rater')}, and one rater cast"
            f" {comparison['topRaterShare']:.0%} of {comparison['topRaterSide']}'s votes."
        )
    elif comparison["raterCount"] == 1:
        yield "One rater cast every vote, so the verdict reflects only that rater."
    if names := comparison["unadjustedConfounders"]:
        yield (
            f"The sides also differ in {_format_dimensions(names)}, with no overlap to adjust by."
            " The verdict is about these changes together."
        )


def _list_adjusted_confounders(comparison: ReportData) -> list[str]:
    unadjusted_names = comparison["unadjustedConfounders"]
    return [name for name in comparison["confounders"] if name not in unadjusted_names]


def _format_dimensions(names: Sequence[str]) -> str:
    return " and ".join(DIMENSION_HEADERS[Dimension[name]].lower() for name in names)


def _format_segment(segment: ReportData) -> list[str]:
    cells = [format_group_value(segment["workload"] or segment["value"])]
    for stats in (segment["a"], segment["b"]):
        cells += [f"{count_votes(stats):,}", format_rate(stats["helpfulRate"])[0]]
    return [*cells, *_format_difference(segment["difference"])]


def _format_difference(difference: ReportData | None) -> tuple[str, str]:
    """Return the value and the interval, in percentage points."""
    if difference is None:
        return EMPTY_CELL, EMPTY_CELL
    value, low, high = (f"{difference[key] * 100:+.1f}" for key in ("value", "low", "high"))
    return value, f"{low} to {high}"
