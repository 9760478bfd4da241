"""Prevents CSV formula injection by prefixing formula-like text with an apostrophe.

A spreadsheet that expects semicolons or tabs ignores the quotes of a comma-separated file. It
starts a cell after each semicolon, tab or line break in the text, so those are escaped too.
"""

import re

_SEPARATOR = r"[;\t\r\n]"
_FORMULA = r'(?:[^\S\t\r\n]|")*[-=+@－＝＋＠]'
# A Markdown bullet or rule is harmless, unless its line could contain a function call, a command
# (`|`) or a reference to another file (`!`).
_MARKDOWN = r"(?<=\n)(?![^\r\n]*[(|!（｜！]) *(?:[-+] [^;\t\r\n]*?[^\W\d]|---+[\r\n])"

# Text that already starts with apostrophes gets one more, so that escaping is reversible.
_FORMULA_START = re.compile(rf"'*(?:[\t\r\n]|{_FORMULA})")
_UNESCAPED_SEPARATOR = re.compile(rf"{_SEPARATOR}(?='*{_FORMULA})(?!{_MARKDOWN})")
_ESCAPED_SEPARATOR = re.compile(rf"({_SEPARATOR})'(?='*{_FORMULA})")


def escape_cell_start(cell: str) -> str:
    return f"'{cell}" if _FORMULA_START.match(cell) else cell


def escape_separators(rows: str) -> str:
    """Escape whole rows, because a cell that starts at a separator extends past the quote."""
    return _UNESCAPED_SEPARATOR.sub(r"\g<0>'", rows)


def unescape_cell(cell: str) -> str:
    if "'" not in cell:
        return cell
    return _ESCAPED_SEPARATOR.sub(
        r"\1", cell.removeprefix("'") if _FORMULA_START.match(cell) else cell
    )
