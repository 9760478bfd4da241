"""Counts the results of an import in constant memory."""

from collections import Counter
from dataclasses import dataclass, field
from enum import Enum, auto

from models.domain.errors import InputError, InputWarning, WarningCode

MAX_SKIPPED_RANGES = 10


class SkipReason(Enum):
    DUPLICATE = auto()
    VALUES_CHANGED = auto()  # A row with the same id and other values was imported before.


# A row that was imported has a list of warnings, which may be empty.
type RowResult = list[InputWarning] | SkipReason | InputError


@dataclass(slots=True)
class ImportSummary:
    imported_count: int = 0
    skipped_count: int = 0
    rejected_count: int = 0
    warning_counts: Counter[WarningCode] = field(default_factory=Counter)
    # The line number and message of the first warning with each code.
    first_warnings: dict[WarningCode, tuple[int, str]] = field(default_factory=dict)
    skipped_ranges: list[tuple[int, int]] = field(default_factory=list)  # First and last lines.
    unlisted_skipped_count: int = 0  # Skipped rows beyond MAX_SKIPPED_RANGES.
    changed_count: int = 0
    first_changed_line: int = 0
    _is_range_open: bool = False

    def add_result(self, line_number: int, result: RowResult) -> None:
        if isinstance(result, SkipReason):
            self._add_skipped_row(line_number, result)
        elif isinstance(result, InputError):
            self.rejected_count += 1
        else:
            self.imported_count += 1
            for warning in result:
                self.warning_counts[warning.code] += 1
                self.first_warnings.setdefault(warning.code, (line_number, warning.message))
        self._is_range_open = isinstance(result, SkipReason) and not self.unlisted_skipped_count

    def _add_skipped_row(self, line_number: int, reason: SkipReason) -> None:
        self.skipped_count += 1
        if reason is SkipReason.VALUES_CHANGED:
            self.changed_count += 1
            self.first_changed_line = self.first_changed_line or line_number
        if self._is_range_open:
            self.skipped_ranges[-1] = (self.skipped_ranges[-1][0], line_number)
        elif len(self.skipped_ranges) < MAX_SKIPPED_RANGES:
            self.skipped_ranges.append((line_number, line_number))
        else:
            self.unlisted_skipped_count += 1
