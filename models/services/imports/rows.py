"""The interface between file readers and the importer."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from models.domain.commands import Submission, SubmitFeedback
from models.domain.errors import InputError
from models.services.imports.archive_schema import Archived


@dataclass(slots=True, kw_only=True)
class CsvRow(SubmitFeedback):
    """Feedback with the CSV columns that `submitFeedback` does not accept."""

    id: str | None = None
    reasons: list[str] | None = None
    workload: str | None = None  # The workload's key.


class Row(NamedTuple):
    line_number: int  # Positive and strictly increasing within a file.
    item: Submission | Archived | InputError  # An InputError if the row could not be parsed.
    character_count: int = 0


def ignore_event(*_: object) -> None:
    """Do nothing. This is the default for optional callbacks."""


class RowReader(Protocol):
    """A source of rows that can be read more than once, also concurrently."""

    def compute_digest(self) -> bytes:
        """Return a SHA-256 digest of the source."""

    def read_rows(
        self, on_progress: Callable[[int], None] = ..., on_notice: Callable[[str], None] = ...
    ) -> Generator[Row]:
        """Yield the rows from the start.

        `on_progress` receives the number of bytes read; `on_notice` receives messages about the
        whole source, such as its ignored columns.
        """
