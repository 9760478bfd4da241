"""Reads CSV with the export's columns, including files edited by hand or in a spreadsheet."""

import csv
import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TextIO, override

from models.domain.errors import ErrorCode, InputError, UnsupportedError
from models.formats.base_reader import PREFIX_CHARACTERS, TextFileReader
from models.formats.context_fields import CONTEXT_SPECS
from models.formats.csv_escaping import unescape_cell
from models.formats.csv_header import FEEDBACK_COLUMNS, CsvHeader, find_header
from models.formats.csv_writer import COLUMNS, split_items
from models.formats.deserializer import Deserializer, quote_value
from models.formats.jsonl_reader import JSON_DOCUMENT_START
from models.formats.value_parsers import normalize_name
from models.services.imports.rows import CsvRow, Row

_DERIVED_COLUMNS = {
    "score",
    "updatedAt",
    *(name for name in COLUMNS if name.startswith("partials")),
}
_FREE_TEXT_COLUMNS = {"explanation", "question", "originalOutput", "revisedOutput"}
_LIST_COLUMNS = {
    "reasons",
    *(spec.api_name for spec in CONTEXT_SPECS if spec.value_type == list[str]),
}
_CONTEXT_COLUMNS = {spec.api_name for spec in CONTEXT_SPECS}
_NULL_VALUES = {"NULL", "\\N", "N/A", "#N/A", "NaN"}
_SCIENTIFIC_NOTATION = re.compile(r"\d([.,]\d+)?E\+\d+")
# Above every field limit, but it bounds the memory that an unclosed quote can use.
_MAX_CELL_CHARACTERS = 2**26


class _LineCounter:
    """An iterator over a file's lines that records how much `csv.reader` has consumed."""

    def __init__(self, file: TextIO) -> None:
        self.line_count = 0
        self.character_count = 0
        self.last_line = ""
        self._file = file

    def __iter__(self) -> Iterator[str]:
        for line in self._file:
            self.line_count += 1
            self.character_count += len(line)
            self.last_line = line
            yield line


class CsvReader(TextFileReader):
    @staticmethod
    @override
    def matches_file(path: Path, prefix: str) -> bool:
        return not JSON_DOCUMENT_START.match(prefix) and find_header(prefix) is not None

    @override
    def parse_rows(
        self, file: TextIO, deserializer: Deserializer, on_notice: Callable[[str], None]
    ) -> Iterator[Row]:
        csv.field_size_limit(_MAX_CELL_CHARACTERS)
        header = _read_header(file, on_notice)
        columns = [None if name in _DERIVED_COLUMNS else name for name in header.columns]
        counter = _LineCounter(file)
        lines = iter(counter)
        for _ in range(header.line_number):
            next(lines)
        reader = csv.reader(lines, delimiter=header.delimiter, skipinitialspace=True, strict=True)
        while True:
            line_number, start_offset = counter.line_count + 1, counter.character_count
            item: CsvRow | InputError
            try:
                cells = _read_cells(reader, counter)
                if cells is None:
                    return
                if not any(map(str.strip, cells)) or _is_repeated_header(cells, header.titles):
                    continue
                _check_cell_count(cells, header.titles, counter.last_line)
                item = deserializer.deserialize_object(CsvRow, _collect_values(columns, cells))
            except InputError as error:
                item = error
            yield Row(line_number, item, counter.character_count - start_offset)


def _read_header(file: TextIO, on_notice: Callable[[str], None]) -> CsvHeader:
    """Find and check the header, report its unknown columns, and rewind `file`."""
    header = find_header(file.read(PREFIX_CHARACTERS))
    file.seek(0)
    if header is None:
        raise UnsupportedError("The file changed during the import: its header row is missing.")
    if duplicates := [name for name in header.columns if name and header.columns.count(name) > 1]:
        raise UnsupportedError(f"Line {header.line_number}: two columns hold {duplicates[0]}.")
    unknown_titles = [
        quote_value(title)
        for title, name in zip(header.titles, header.columns, strict=True)
        if title.strip() and not name
    ]
    if unknown_titles:
        on_notice(f"These columns are not imported: {', '.join(unknown_titles)}.")
    return header


def _read_cells(reader: Iterator[list[str]], counter: _LineCounter) -> list[str] | None:
    first_line_number = counter.line_count + 1
    try:
        return next(reader, None)
    except csv.Error as error:
        message = f"The row has a stray or missing quote ({error})."
        if counter.line_count > first_line_number:
            message += f" It extends to line {counter.line_count:,}."
        raise InputError(ErrorCode.INVALID, message) from None


def _is_repeated_header(cells: list[str], titles: list[str]) -> bool:
    """Detect the header of a concatenated file. A lone `like` is a rating, not a header."""
    matches_titles = all(
        normalize_name(cell[:100]) == normalize_name(title)
        for cell, title in zip(cells, titles, strict=False)
    )
    return matches_titles and normalize_name("".join(cells)) != "like"


def _check_cell_count(cells: list[str], titles: list[str], last_line: str) -> None:
    column_count = len(titles)
    while not titles[column_count - 1].strip():
        column_count -= 1
    if any(map(str.strip, cells[column_count:])):
        message = "The row has more cells than the header. Put text with a delimiter in quotes."
        raise InputError(ErrorCode.INVALID, message)
    if len(cells) < column_count and not last_line.endswith(("\n", "\r")):
        raise InputError(ErrorCode.INVALID, "The file ends in the middle of this row.")


def _collect_values(columns: list[str | None], cells: list[str]) -> dict[str, Any]:
    """Return the non-blank cells by column name, with context fields nested under `context`."""
    values: dict[str, Any] = {}
    context: dict[str, Any] = {}
    for name, cell in zip(columns, cells, strict=False):
        if name is None or not (stripped := cell.strip()):
            continue
        if name in _FREE_TEXT_COLUMNS:
            values[name] = unescape_cell(cell)
        elif stripped not in _NULL_VALUES:
            if "E+" in stripped and _SCIENTIFIC_NOTATION.fullmatch(stripped):
                raise InputError(
                    ErrorCode.INVALID,
                    f"{name} {stripped} was rounded by a spreadsheet. Format the column as text.",
                )
            text = unescape_cell(stripped)
            value = _parse_cell(name, text)
            (context if name in _CONTEXT_COLUMNS else values)[name] = value
    # An exported record, which has an id and createdAt, may consist of partials only.
    if values.keys().isdisjoint(FEEDBACK_COLUMNS) and not values.keys() >= {"id", "createdAt"}:
        raise InputError(ErrorCode.REQUIRED, "The row has no sentiment, explanation or correction.")
    return values | {"context": context} if context else values


def _parse_cell(column: str, cell: str) -> object:
    if column == "metadata":
        return _parse_metadata_cell(cell)
    return _parse_list_cell(column, cell) if column in _LIST_COLUMNS else cell


def _parse_metadata_cell(cell: str) -> object:
    """Return the JSON object as a list of entries, so that validation detects a duplicate key."""
    try:
        return json.loads(
            cell,
            object_pairs_hook=lambda pairs: [{"key": key, "value": value} for key, value in pairs],
        )
    except ValueError, RecursionError:
        message = f"metadata {quote_value(cell)} must be a JSON object."
        raise InputError(ErrorCode.INVALID, message) from None


def _parse_list_cell(column: str, cell: str) -> object:
    if not cell.startswith("["):
        return split_items(cell)
    try:
        return json.loads(cell)
    except ValueError, RecursionError:
        message = f"{column} {quote_value(cell)} must be a JSON list or comma-separated items."
        raise InputError(ErrorCode.INVALID, message) from None
