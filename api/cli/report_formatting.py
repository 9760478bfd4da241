"""The tables, cells and escaped text from which the report's sections are built."""

from collections.abc import Iterable, Iterator, Sequence

from rich import box
from rich.table import Column, Table
from rich.text import Text

from api.cli.report_data import ReportData
from api.cli.terminal import escape_control_characters
from models.domain.dimensions import Dimension

EMPTY_CELL = "-"
_STATS_HEADERS = ("Records", "Votes", "Helpful", "95% interval", "Score")
DIMENSION_HEADERS = {
    dimension: dimension.name.replace("_", " ").capitalize() for dimension in Dimension
} | {Dimension.PROMPT_FINGERPRINT: "Prompt set"}


def build_table(
    text_headers: Sequence[str], numeric_headers: Sequence[str], rows: Iterable[Sequence[str]]
) -> Table:
    table = Table(
        *(Column(build_plain_text(header), overflow="fold") for header in text_headers),
        *(Column(header, justify="right", no_wrap=True) for header in numeric_headers),
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        collapse_padding=True,
        header_style="dim",
    )
    for row in rows:
        table.add_row(*map(build_plain_text, row))
    return table


def build_stats_table(
    headers: Sequence[str], rows: Sequence[tuple[Sequence[str], ReportData]]
) -> Table:
    """Return a table of (cells, stats) rows, with answer columns if any row has answers."""
    if not any(stats["answerCount"] for _, stats in rows):
        cells = ([*labels, *format_stats(stats)] for labels, stats in rows)
        return build_table(headers, _STATS_HEADERS, cells)
    cells = (
        [
            *labels,
            *format_stats(stats),
            f"{stats['answerCount']:,}",
            format_percent(stats["ratedShare"]),
        ]
        for labels, stats in rows
    )
    return build_table(headers, [*_STATS_HEADERS, "Answers", "Rated"], cells)


def render_row_limit(row_count: int, max_rows: int) -> Iterator[Text]:
    """Yield a note if a table of `row_count` rows was truncated to `max_rows`."""
    if row_count > max_rows:
        note = f"The largest {max_rows:,} of {row_count:,}. --rows shows more."
        yield build_plain_text(note, "dim")


def format_stats(stats: ReportData) -> list[str]:
    score = stats["meanScore"]
    return [
        f"{stats['feedbackCount']:,}",
        f"{count_votes(stats):,}",
        *format_rate(stats["helpfulRate"]),
        EMPTY_CELL if score is None else f"{score:+.2f}",
    ]


def format_rate(rate: ReportData | None) -> tuple[str, str]:
    """Return the value and the interval of an estimated rate."""
    if rate is None:
        return EMPTY_CELL, EMPTY_CELL
    return format_percent(rate["value"]), f"{rate['low'] * 100:.1f}-{rate['high']:.1%}"


def count_votes(stats: ReportData) -> int:
    return int(stats["helpful"] + stats["unhelpful"])


def format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def format_percent(ratio: float | None) -> str:
    return EMPTY_CELL if ratio is None else f"{ratio:.1%}"


def format_group_value(value: str | ReportData | None) -> str:
    if isinstance(value, dict):
        return f"{value['name']} ({value['id']})"
    return value or "(none)"


def build_plain_text(text: str, style: str = "") -> Text:
    """Return escaped text as a `Text`, in which Rich interprets no markup or emoji codes."""
    return Text(escape_control_characters(text), style)
