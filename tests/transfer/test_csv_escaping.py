"""CSV export prevents formula injection regardless of the delimiter used to parse it."""

import csv
import io
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from models.formats.csv_escaping import escape_cell_start, escape_separators, unescape_cell

TEXT_FRAGMENTS = [*"=+-@＝;,\t\r\n \"'(|!a1", "\n- a", "\r\n", "---"]


def write_csv_row(*texts):
    output = io.StringIO()
    csv.writer(output, quoting=csv.QUOTE_NONNUMERIC).writerow(
        ["id", *map(escape_cell_start, texts)]
    )
    return escape_separators(output.getvalue())


def parse_cells(text, delimiter=","):
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
    return [cell for row in rows for cell in row][1:]


@pytest.mark.parametrize(
    ("text", "escaped"),
    [
        ("x;=1+1;", "x;'=1+1;"),
        ("x;'=1+1", "x;''=1+1"),
        ('x; "=1+1"', 'x;\' "=1+1"'),
        ("x\t@SUM(1)", "x\t'@SUM(1)"),
        ("x\r\n\r\n=1+1", "x\r\n\r\n'=1+1"),
        ("x\n- 1+1\n", "x\n'- 1+1\n"),
        ("x\n- cmd|' /C calc'!A0", "x\n'- cmd|' /C calc'!A0"),
        ("x\n- a\n- HYPERLINK (A1)\n- b", "x\n- a\n'- HYPERLINK (A1)\n- b"),
    ],
)
def test_formula_prefixes_are_escaped(text, escaped):
    assert parse_cells(write_csv_row(text)) == [escaped]


def test_bullet_is_escaped_when_next_cell_contains_function_call():
    assert parse_cells(write_csv_row("x\n- a&", "&SUM(1)&"))[0] == "x\n'- a&"


@pytest.mark.parametrize(
    "text",
    [
        "It's wrong; 1+1 = 2, not 'three' (ask ann@example.com)!",
        "Steps (two):\n\n- **Mix** it, well.\n  - 2 eggs\r\n+ `bake`\n* cool\n\n---\n1. Eat",
    ],
)
def test_prose_and_lists_are_not_escaped(text):
    assert parse_cells(write_csv_row(text)) == [text]


@settings(max_examples=500, derandomize=True, deadline=None)
@given(st.lists(st.lists(st.sampled_from(TEXT_FRAGMENTS)).map("".join), min_size=1, max_size=3))
def test_escaping_is_safe_for_any_delimiter_and_reversible(texts):
    row = write_csv_row(*texts)
    assert list(map(unescape_cell, parse_cells(row))) == texts
    for delimiter in ",;\t":
        for cell in parse_cells(row, delimiter):
            if cell.lstrip(' "').startswith(tuple("=+-@＝")):
                assert delimiter != ","
                assert re.fullmatch(r" *([-+] |---)[^(|!]*", cell)
