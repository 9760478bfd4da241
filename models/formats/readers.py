"""The registry of import formats."""

from pathlib import Path

from models.domain.errors import UnsupportedError
from models.formats.base_reader import PREFIX_CHARACTERS, ReaderOptions, TextFileReader
from models.formats.csv_reader import CsvReader
from models.formats.jsonl_reader import JSON_DOCUMENT_START, JsonLinesReader
from models.formats.text_file import open_text_file
from models.services.imports.rows import RowReader

# The first match reads the file, so a specific format goes before the general one that it extends.
READERS: tuple[type[TextFileReader], ...] = (JsonLinesReader, CsvReader)


def create_reader(path: Path, options: ReaderOptions) -> RowReader:
    """Return a reader for the format of the file, or raise UnsupportedError."""
    with open_text_file(path, options.encoding) as file:
        prefix = file.read(PREFIX_CHARACTERS)
        # Decoding to the end makes a wrong encoding fail before any row is saved.
        while file.read(PREFIX_CHARACTERS):
            pass
    if not prefix:
        raise UnsupportedError("The file is empty.")
    for reader_class in READERS:
        if reader_class.matches_file(path, prefix):
            return reader_class(path, options)
    if JSON_DOCUMENT_START.match(prefix):
        raise UnsupportedError(
            "The file must hold one JSON object a line. Convert an array with `jq -c '.[]'`,"
            " and indented objects with `jq -c .`."
        )
    raise UnsupportedError(
        "The file is neither JSON Lines nor CSV with a header that has one of the columns"
        " sentiment, explanation and revisedOutput."
    )
