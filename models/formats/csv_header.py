"""Finds the header row of a CSV file and maps its titles to the export's column names."""

import csv
import re
from itertools import islice
from typing import NamedTuple

from models.formats.csv_writer import COLUMNS
from models.formats.value_parsers import normalize_name

# A header needs at least one of these.
FEEDBACK_COLUMNS = {"sentiment", "like", "explanation", "revisedOutput"}

_DELIMITERS = ",;\t|"
_MAX_HEADER_LINE = 50
_COLUMNS_BY_KEY = {normalize_name(name): name for name in (*COLUMNS, "like")}
# An alias applies only if the file has no column with the export's own name.
_COLUMN_ALIASES = {
    **dict.fromkeys(["rating", "vote", "thumb", "thumbs"], "sentiment"),
    **dict.fromkeys(["note", "comment"], "explanation"),
    **dict.fromkeys(["date", "timestamp", "created"], "createdAt"),
    "answer": "originalOutput",
    "correction": "revisedOutput",
    "reason": "reasons",
}


class CsvHeader(NamedTuple):
    line_number: int
    delimiter: str
    titles: list[str]  # As written in the file.
    columns: list[str | None]  # The column name for each title; None if it is unknown.


def find_header(prefix: str) -> CsvHeader | None:
    """Return the line and delimiter in `prefix` that yield the most recognized column names."""
    best_header, best_count = None, 0
    for line_number, line in enumerate(islice(re.split("\r\n|\r|\n", prefix), _MAX_HEADER_LINE), 1):
        for delimiter in _DELIMITERS:
            titles = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            columns = _map_titles_to_columns(titles)
            names = set(columns) - {None}
            if names & FEEDBACK_COLUMNS and len(names) > best_count:
                best_header = CsvHeader(line_number, delimiter, titles, columns)
                best_count = len(names)
    return best_header


def _map_titles_to_columns(titles: list[str]) -> list[str | None]:
    keys = [normalize_name(title) for title in titles]
    exact_names = {_COLUMNS_BY_KEY.get(key) for key in keys}
    aliases = {alias: name for alias, name in _COLUMN_ALIASES.items() if name not in exact_names}
    return [_COLUMNS_BY_KEY.get(key) or aliases.get(key) for key in keys]
