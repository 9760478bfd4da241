"""Opens an import file as strictly decoded text."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from models.domain.errors import UnsupportedError

_EXCERPT_BYTES = 20


@contextmanager
def open_text_file(path: Path, encoding: str | None) -> Iterator[TextIO]:
    """Open `path` in `encoding`; by default in UTF-8, UTF-16 or UTF-32, as `json.loads` would."""
    with path.open("rb") as binary_file:
        encoding = encoding or json.detect_encoding(binary_file.read(4))
    try:
        with path.open(encoding=encoding, newline="") as file:
            yield file
    except UnicodeError as error:
        raise UnsupportedError(
            f"The file is neither JSON Lines nor CSV, or it is not"
            f" {encoding.removesuffix('-sig').upper()}: {_describe_error(error)}."
            " Save the file as UTF-8, or name its encoding, as in --encoding cp1252."
        ) from None


def _describe_error(error: UnicodeError) -> str:
    if not isinstance(error, UnicodeDecodeError):
        return str(error)
    excerpt = error.object[max(error.start - _EXCERPT_BYTES, 0) : error.end]
    return f"{error.reason} at the end of {excerpt!r}"
