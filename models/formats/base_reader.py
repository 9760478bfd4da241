"""The base class of the readers for text files."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from models.formats.dates import DateOrder
from models.formats.deserializer import Deserializer
from models.formats.text_file import open_text_file
from models.formats.value_parsers import FileValueParser
from models.services.imports.rows import Row, ignore_event

PREFIX_CHARACTERS = 65536
_PROGRESS_INTERVAL_ROWS = 128


@dataclass(frozen=True, slots=True, kw_only=True)
class ReaderOptions:
    encoding: str | None = None
    date_order: DateOrder | None = None


class TextFileReader(ABC):
    """A RowReader for one file. A subclass recognizes and parses one format."""

    def __init__(self, path: Path, options: ReaderOptions) -> None:
        self.path = path
        self.options = options
        self._deserializer = Deserializer(FileValueParser(options.date_order, self._scan_values))

    @staticmethod
    @abstractmethod
    def matches_file(path: Path, prefix: str) -> bool:
        """Return whether the file, whose text starts with `prefix`, has this format."""

    @abstractmethod
    def parse_rows(
        self, file: TextIO, deserializer: Deserializer, on_notice: Callable[[str], None]
    ) -> Iterator[Row]:
        """Yield the rows of `file` without loading all of it."""

    def compute_digest(self) -> bytes:
        with self.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").digest()

    def read_rows(
        self,
        on_progress: Callable[[int], None] = ignore_event,
        on_notice: Callable[[str], None] = ignore_event,
    ) -> Generator[Row]:
        with open_text_file(self.path, self.options.encoding) as file:
            for index, row in enumerate(self.parse_rows(file, self._deserializer, on_notice)):
                yield row
                if index % _PROGRESS_INTERVAL_ROWS == 0:
                    on_progress(file.buffer.tell())
            on_progress(file.buffer.tell())

    def _scan_values(self, value_parser: FileValueParser) -> None:
        """Pass every value in the file through `value_parser`."""
        with open_text_file(self.path, self.options.encoding) as file:
            for _ in self.parse_rows(file, Deserializer(value_parser), ignore_event):
                pass
