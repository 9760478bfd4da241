"""Reads JSON Lines: an archive, or one `Submission` per line."""

import json
import re
import reprlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TextIO, override

from models.domain import commands
from models.domain.errors import ErrorCode, InputError, UnsupportedError
from models.formats.base_reader import TextFileReader
from models.formats.deserializer import Deserializer, quote_value
from models.formats.value_parsers import normalize_name
from models.services.imports import archive_schema
from models.services.imports.rows import Row

# A JSON array or an indented object.
JSON_DOCUMENT_START = re.compile(r"\s*(\[\s*[{\]]|\{\s*\n)")

_SUBMISSION_CLASSES: dict[str, type[commands.Submission]] = {
    "feedback": commands.SubmitFeedback,
    "partial": commands.SubmitPartial,
    "vote": commands.SubmitVote,
    "requestlog": commands.RecordRequestLog,
    "answer": commands.RecordAnswer,
}
_ARCHIVE_CLASSES: dict[str, type[archive_schema.Archived]] = {
    "project": archive_schema.ArchivedProject,
    "workload": archive_schema.ArchivedWorkload,
    "template": archive_schema.ArchivedTemplate,
    "requestlog": archive_schema.ArchivedLog,
    "answer": archive_schema.ArchivedAnswer,
    "votemarker": archive_schema.ArchivedTombstone,
    "feedback": archive_schema.ArchivedFeedback,
}


class JsonLinesReader(TextFileReader):
    @staticmethod
    @override
    def matches_file(path: Path, prefix: str) -> bool:
        if JSON_DOCUMENT_START.match(prefix):
            return False
        return prefix.lstrip()[:1] in ("", "{") or path.suffix in (".jsonl", ".ndjson")

    @override
    def parse_rows(
        self, file: TextIO, deserializer: Deserializer, on_notice: Callable[[str], None]
    ) -> Iterator[Row]:
        is_in_archive = False
        line_number = 0
        for line_number, raw_line in enumerate(file, 1):
            # Concatenated files have a byte-order mark in the middle.
            if not (line := raw_line.strip().lstrip("\ufeff")):
                continue
            try:
                values = _parse_json_object(line)
                has_type = isinstance(values.get("type"), str)
                line_type = normalize_name(values.pop("type")) if has_type else None
                if line_type is None:
                    yield Row(line_number, _parse_submission(values, deserializer), len(line))
                elif line_type in _ARCHIVE_CLASSES:
                    item = deserializer.deserialize_object(_ARCHIVE_CLASSES[line_type], values)
                    yield Row(line_number, item, len(line))
                elif line_type == "archive":
                    _check_archive_version(values.get("version"))
                    is_in_archive = True
                elif line_type == "end":
                    is_in_archive = False
                else:
                    message = f"An archive has no type {quote_value(line_type)}."
                    raise InputError(ErrorCode.INVALID, message)
            except InputError as error:
                yield Row(line_number, error, len(line))
        if is_in_archive:
            message = 'The archive was cut short: its last line, {"type":"end"}, is missing.'
            yield Row(line_number + 1, InputError(ErrorCode.INVALID, message))


def _parse_json_object(line: str) -> dict[str, Any]:
    try:
        value = json.loads(line)  # orjson rejects the lone surrogates that browsers produce.
    except json.JSONDecodeError as error:
        message = f"Not valid JSON at column {error.colno}: {error.msg.removesuffix(' at')}."
        raise InputError(ErrorCode.INVALID, message) from None
    except ValueError, RecursionError:
        raise InputError(ErrorCode.TOO_LARGE, "A number or the nesting is too large.") from None
    if not isinstance(value, dict):
        raise InputError(ErrorCode.INVALID, "Each line must be one JSON object.")
    return value


def _parse_submission(values: dict[str, Any], deserializer: Deserializer) -> commands.Submission:
    keys = [key for key, value in values.items() if value is not None]
    if len(keys) == 1 and (target_class := _SUBMISSION_CLASSES.get(normalize_name(keys[0]))):
        return deserializer.deserialize_object(target_class, values[keys[0]])
    message = "A submission has exactly one of feedback, partial, vote, requestLog and answer."
    raise InputError(ErrorCode.INVALID, message)


def _check_archive_version(version: object) -> None:
    if not any(version in (number, str(number)) for number in archive_schema.READABLE_VERSIONS):
        raise UnsupportedError(
            f"This archive has version {reprlib.repr(version)}, and this release of Thumbnote reads"
            f" versions 1 to {archive_schema.VERSION}."
        )
