"""Decides whether equal rows in two files are a coincidence, as when two raters write "up"."""

from collections import Counter
from enum import IntEnum
from typing import NamedTuple

from models.domain.commands import Submission
from models.domain.timestamps import DAY

_ID_FIELDS = ("turn_id", "provider_unique_id", "provider_request_id", "request_log_id", "parent_id")
_TEXT_FIELDS = (
    "explanation",
    "question",
    "original_output",
    "revised_output",
    "focus_section",
    "output",
)
_HIGH_OVERLAP_RATIO = 0.8
_MIN_DISTINCT_ROWS = 4


class Specificity(IntEnum):
    """How well a row's values distinguish it from another person's feedback."""

    LOW = 0
    MEDIUM = 1  # Has text or a date.
    HIGH = 2  # Has an answer id or a time of day.


class SharedRow(NamedTuple):
    """A row that an earlier import had too."""

    content_hash: int
    specificity: Specificity
    has_moved: bool  # Its line number differs.


def classify_specificity(item: Submission) -> Specificity:
    if (item.created_at or 0) % DAY or any(getattr(item, name, None) for name in _ID_FIELDS):
        return Specificity.HIGH
    if item.created_at or any(getattr(item, name, None) for name in _TEXT_FIELDS):
        return Specificity.MEDIUM
    return Specificity.LOW


def is_significant_overlap(rows: list[SharedRow], ratio: float) -> bool:
    """Return whether `rows`, which are `ratio` of the smaller file, rule out a coincidence."""
    # Duplicates of a row count once.
    counts = Counter({row.content_hash: row.specificity for row in rows}.values())
    high_count = counts[Specificity.HIGH]
    specific_count = high_count + counts[Specificity.MEDIUM]
    if 2 * high_count >= len(rows):
        return True
    if ratio >= _HIGH_OVERLAP_RATIO and specific_count >= max(_MIN_DISTINCT_ROWS, len(rows) / 2):
        return True
    # One file is a prefix of the other, and is not one rating repeated.
    is_varied = (
        len(rows) - max(Counter(row.content_hash for row in rows).values()) >= _MIN_DISTINCT_ROWS
    )
    return (
        ratio == 1 and not any(row.has_moved for row in rows) and (specific_count > 0 or is_varied)
    )
