"""Renders report data as terminal tables."""

from collections.abc import Iterator, Sequence

from rich.console import Console, RenderableType
from rich.table import Table

from api.cli.report_comparison import render_comparison
from api.cli.report_data import DIMENSION_KEYS, ReportData, ReportOptions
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
    format_stats,
    render_row_limit,
)
from models.domain.dimensions import Dimension
from models.domain.enums import Sentiment
from models.services.reports.stats import compute_ratio

_MAX_PASSAGE_LENGTH = 200
# Wide enough that rows do not wrap in a file or a pipe.
_NON_TERMINAL_WIDTH = 4000

_HOTSPOT_TITLES = {
    Sentiment.DISLIKE: "Most disliked passages",
    Sentiment.LIKE: "Most liked passages",
    Sentiment.NEUTRAL: "Passages most often rated neutral",
}


def print_report(report_data: ReportData, options: ReportOptions, max_rows: int) -> None:
    console = Console()
    if not console.is_terminal:
        console.width = _NON_TERMINAL_WIDTH
    project = report_data["project"]
    console.print(build_plain_text(f"{project['name']} (days in {project['timeZone']})", "bold"))
    if pending_count := report_data["pending"]:
        console.print(
            build_plain_text(
                f"Newer changes to {format_count(pending_count, 'record')} are not counted yet.",
                "yellow",
            )
        )
    for title, *body in _build_sections(report_data, options, max_rows):
        console.print()
        console.print(title, style="bold")
        for part in body:
            console.print(part)


def _build_sections(
    report_data: ReportData, options: ReportOptions, max_rows: int
) -> Iterator[Sequence[RenderableType]]:
    totals = report_data["totals"]
    if totals["feedbackCount"] or totals["answerCount"]:
        yield "Totals", _build_totals_table(totals)
        if totals["reasons"]:
            yield "Reasons", _build_reasons_table(totals)
        capability = [Dimension.CAPABILITY]
        yield "By capability", *_render_groups(report_data["byCapability"], capability, max_rows)
        prompt_set = [*capability, Dimension.PROMPT_FINGERPRINT]
        yield "By prompt set", *_render_groups(report_data["byPromptSet"], prompt_set, max_rows)
    else:
        yield ("No feedback in this scope.",)
    if report_data.get("groups"):
        group_by = [*dict.fromkeys(options.group_by)]
        title = "By " + ", ".join(DIMENSION_HEADERS[dimension].lower() for dimension in group_by)
        yield title, *_render_groups(report_data["groups"], group_by, max_rows)
    if options.metadata_key and (groups := report_data["byMetadata"]):
        group_rows = [([format_group_value(group["value"])], group["stats"]) for group in groups]
        table = build_stats_table([options.metadata_key], group_rows[:max_rows])
        yield "By metadata", table, *render_row_limit(len(groups), max_rows)
    if options.series and report_data["series"]:
        points = [([point["date"]], point["stats"]) for point in report_data["series"]]
        yield f"By {options.series.lower()}", build_stats_table(["Starting"], points)
    if report_data["hotspots"]:
        rows = (
            [_truncate_passage(hotspot["text"]), f"{hotspot['count']:,}"]
            for hotspot in report_data["hotspots"]
        )
        yield _HOTSPOT_TITLES[options.sentiment], build_table(["Passage"], ["Times"], rows)
    if judges := report_data["judgeAgreement"]:
        yield "Judges against the majority of people", *_render_judges(judges, max_rows)
    if comparison := report_data.get("compare"):
        yield "This scope (A) versus the other (B)", *render_comparison(comparison, max_rows)


def _build_totals_table(stats: ReportData) -> Table:
    record_count, _, rate, interval, score = format_stats(stats)
    partials = stats["partials"]
    votes_text = format_count(count_votes(stats), "vote")
    helpful_text = f"{rate} of {votes_text} (95% interval {interval})"
    lines = {
        "Helpful": helpful_text if stats["helpfulRate"] else "no votes",
        "Records": f"{record_count} ({stats['helpful']:,} up, {stats['unhelpful']:,} down,"
        f" {stats['neutral']:,} neutral)",
        "Mean score": score,
        "Highlights": f"{partials['total']:,} ({partials['positive']:,} liked,"
        f" {partials['negative']:,} disliked, {partials['neutral']:,} neutral)",
        "Tied to a log": format_percent(stats["matchRate"]),
    }
    if answer_count := stats["answerCount"]:
        lines["Answers"] = f"{answer_count:,} ({format_percent(stats['ratedShare'])} rated)"
    table = Table.grid(padding=(0, 2))
    for line in lines.items():
        table.add_row(*map(build_plain_text, line))
    return table


def _build_reasons_table(stats: ReportData) -> Table:
    vote_count = count_votes(stats)
    rows = (
        [
            item["reason"]["label"],
            f"{item['count']:,}",
            format_percent(compute_ratio(item["count"], vote_count)),
        ]
        for item in stats["reasons"]
    )
    return build_table(["Reason"], ["Times", "Of votes"], rows)


def _render_groups(
    groups: list[ReportData], group_by: list[Dimension], max_rows: int
) -> Iterator[RenderableType]:
    headers = [DIMENSION_HEADERS[dimension] for dimension in group_by]
    keys = [DIMENSION_KEYS[dimension] for dimension in group_by]
    rows = [
        ([format_group_value(group[key]) for key in keys], group["stats"])
        for group in groups[:max_rows]
    ]
    yield build_stats_table(headers, rows)
    yield from render_row_limit(len(groups), max_rows)


def _render_judges(judges: list[ReportData], max_rows: int) -> Iterator[RenderableType]:
    rows = (
        [
            format_group_value(judge["creatorUniqueId"]),
            f"{judge['turnCount']:,}",
            f"{judge['disagreementCount']:,}",
            *format_rate(judge["agreementRate"]),
            EMPTY_CELL if judge["kappa"] is None else f"{judge['kappa']:.2f}",
        ]
        for judge in judges[:max_rows]
    )
    headers = ["Turns", "Disagreements", "Agreement", "95% interval", "Kappa"]
    yield build_table(["Judge"], headers, rows)
    yield from render_row_limit(len(judges), max_rows)


def _truncate_passage(passage: str) -> str:
    return passage if len(passage) <= _MAX_PASSAGE_LENGTH else passage[:_MAX_PASSAGE_LENGTH] + "..."
