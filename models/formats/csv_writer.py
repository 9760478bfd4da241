"""Defines the columns of the CSV export and writes its rows."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable
from operator import attrgetter

from models.domain import timestamps
from models.domain.analytics.scoring import unscale_score
from models.domain.fields import FieldSpec
from models.domain.reasons import unpack_reasons
from models.formats.context_fields import CONTEXT_SPECS
from models.formats.csv_escaping import escape_cell_start, escape_separators
from models.services.exports.records import ExportRecord

_SEPARATOR = re.compile(r"[,;|\n]")


def join_items(items: list[str]) -> str:
    joined = ", ".join(items)
    if joined.startswith("[") or split_items(joined) != items:
        return json.dumps(items, ensure_ascii=False)
    return joined


def split_items(cell: str) -> list[str]:
    return [item for part in _SEPARATOR.split(cell) if (item := part.strip())]


def _format_reasons(record: ExportRecord) -> str | None:
    return record.feedback.reasons and join_items(unpack_reasons(record.feedback.reasons))


def _format_consent(record: ExportRecord) -> str:
    """Count inherited texts as consented to, or an import would drop those of an EMBED."""
    has_consent = record.feedback.has_consent or record.feedback.answer_text_hash is not None
    return "true" if has_consent else "false"


def _build_context_getter(spec: FieldSpec) -> Callable[[ExportRecord], object]:
    get_value = attrgetter(f"feedback.{spec.column}")
    if spec.value_type != list[str]:
        return get_value
    return lambda record: (stored := get_value(record)) and join_items(json.loads(stored))


_CONTEXT_COLUMNS = [(spec.api_name, _build_context_getter(spec)) for spec in CONTEXT_SPECS]
# Further context fields come last, because programs may read columns by index.
_LEADING_CONTEXT_COUNT = [spec.name for spec in CONTEXT_SPECS].index("conversation_id")

COLUMNS: dict[str, Callable[[ExportRecord], object]] = {
    "id": attrgetter("feedback.id"),
    "createdAt": lambda record: timestamps.to_iso(record.feedback.created_at),
    "sentiment": attrgetter("feedback.sentiment"),
    "score": lambda record: unscale_score(record.feedback.score),
    "reasons": _format_reasons,
    "explanation": attrgetter("feedback.explanation"),
    "question": attrgetter("text.question"),
    "originalOutput": attrgetter("text.original_output"),
    "revisedOutput": attrgetter("text.revised_output"),
    "turnId": attrgetter("feedback.turn_id"),
    "creatorUniqueId": attrgetter("feedback.creator_unique_id"),
    "creatorType": attrgetter("feedback.creator_type"),
    "fingerprintId": attrgetter("feedback.fingerprint_id"),
    **dict(_CONTEXT_COLUMNS[:_LEADING_CONTEXT_COUNT]),
    "workload": lambda record: record.workload and record.workload.key,
    "providerUniqueId": attrgetter("feedback.provider_unique_id"),
    "clientUniqueId": attrgetter("feedback.client_unique_id"),
    "requestLogId": attrgetter("feedback.submitted_log_id"),
    "includeContent": _format_consent,
    "partials": attrgetter("feedback.partial_count"),
    "partialsPositive": attrgetter("feedback.partial_positive"),
    "partialsNegative": attrgetter("feedback.partial_negative"),
    "partialsNeutral": attrgetter("feedback.partial_neutral"),
    "updatedAt": lambda record: timestamps.to_iso(record.feedback.updated_at),
    **dict(_CONTEXT_COLUMNS[_LEADING_CONTEXT_COUNT:]),
}


def write_rows(records: Iterable[ExportRecord], *, include_header: bool) -> bytes:
    output = io.StringIO()
    # All text is quoted, for the spreadsheets that also split on semicolons and tabs.
    writer = csv.writer(output, quoting=csv.QUOTE_NONNUMERIC)
    if include_header:  # Without the byte-order mark, Excel does not read UTF-8.
        output.write("\ufeff" + ",".join(COLUMNS) + "\r\n")
    for record in records:
        cells = [get_cell(record) for get_cell in COLUMNS.values()]
        writer.writerow(
            [escape_cell_start(cell) if isinstance(cell, str) else cell for cell in cells]
        )
    return escape_separators(output.getvalue()).encode()
