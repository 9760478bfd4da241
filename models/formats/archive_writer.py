"""Writes the lines of an archive, which import reads into the `Archived` classes."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from orjson import Fragment

from models.domain import timestamps
from models.domain.analytics.scoring import unscale_score
from models.domain.fields import to_api_name
from models.domain.reasons import ReasonCatalog, unpack_reasons
from models.domain.stored_context import read_context_columns, serialize_context
from models.domain.url_templates import LINK_SETTINGS
from models.domain.validation.validator import drop_none_values
from models.formats.context_fields import CONTEXT_SPECS
from models.services.exports.exporter import ExportAnswer, ExportPage
from models.services.exports.records import ExportRecord
from models.services.feedback.contributions import get_contributions
from models.services.imports.archive_schema import CONTRIBUTED_FIELD_KEYS, VERSION
from models.tables import Feedback, Partial, Project, RequestLog, Template, VoteTombstone, Workload
from models.tables.workloads import NO_TEMPLATE

type ArchiveLine = dict[str, Any]

# castAt is stored as submitted; with a UTC offset it can precede the minimum of `datetime`.
_MIN_TIMESTAMP = timestamps.from_iso("0001-01-01")


def serialize_page(page: ExportPage, *, is_first: bool, is_last: bool) -> Iterator[ArchiveLine]:
    if is_first:
        yield {"type": "archive", "version": VERSION}
        yield drop_none_values(_serialize_project(page.project))
    for workload in page.workloads:
        yield drop_none_values(
            _serialize_keyed_row("workload", workload) | {"mergedIntoId": workload.merged_into_id}
        )
    for template in page.templates:
        yield drop_none_values(
            _serialize_keyed_row("template", template) | {"workloadId": template.workload_id}
        )
    yield from (drop_none_values(_serialize_log(log)) for log in page.logs)
    yield from (drop_none_values(_serialize_answer(answer)) for answer in page.answers)
    yield from map(_serialize_tombstone, page.tombstones)
    yield from (drop_none_values(_serialize_feedback(record)) for record in page.records)
    if is_last:
        yield {"type": "end"}


def _serialize_project(project: Project) -> ArchiveLine:
    return {
        "type": "project",
        "id": project.public_id,
        "name": project.name,
        "timeZone": project.time_zone,
        "reasons": ReasonCatalog.from_json(project.reasons).all_reasons,
        **{to_api_name(name): getattr(project, name) for name in LINK_SETTINGS},
        "allowPublicWrites": bool(project.allow_public_writes),
        "createdAt": _format_timestamp(project.created_at),
    }


def _serialize_keyed_row(line_type: str, row: Workload | Template) -> ArchiveLine:
    created_at = _format_timestamp(row.created_at)
    return {
        "type": line_type,
        "id": row.id,
        "key": row.key,
        "name": row.name,
        "createdAt": created_at,
        "author": row.author,
    }


def _serialize_log(log: RequestLog) -> ArchiveLine:
    return {
        "type": "requestLog",
        "id": log.id,
        "templateId": None if log.template_id == NO_TEMPLATE else log.template_id,
        "providerUniqueId": log.provider_unique_id,
        "providerRequestId": log.provider_request_id,
        "clientUniqueId": log.client_unique_id,
        "outputHash": _format_hash(log.output_hash),
        "visibleHash": _format_hash(log.visible_hash),
        "createdAt": _format_timestamp(log.created_at),
        "author": log.author,
    }


def _serialize_answer(exported: ExportAnswer) -> ArchiveLine:
    answer, text = exported
    content = {
        "question": text.question,
        "answer": text.original_output,
        "lookups": _embed_json(text.lookups),
    }
    return {
        "type": "answer",
        "id": answer.id,
        "turnId": answer.turn_id,
        "version": answer.version,
        "createdAt": _format_timestamp(answer.created_at),
        "content": drop_none_values(content) or None,
        "outputHash": None if text.original_output else _format_hash(answer.output_hash),
        "visibleHash": None if text.original_output else _format_hash(answer.visible_hash),
        "context": serialize_context(read_context_columns(answer), CONTEXT_SPECS) or None,
        "creatorUniqueId": answer.creator_unique_id,
        "providerUniqueId": answer.provider_unique_id,
        "workloadId": answer.workload_id,
        "includeContent": bool(answer.has_consent),
    }


def _serialize_tombstone(tombstone: VoteTombstone) -> ArchiveLine:
    return {
        "type": "voteMarker",
        "turnId": tombstone.turn_id,
        "raterHash": _format_hash(tombstone.rater_hash),
        "author": tombstone.author,
        "castAt": _format_timestamp(tombstone.cast_at),
    }


def _serialize_feedback(exported: ExportRecord) -> ArchiveLine:
    record, text = exported.feedback, exported.text
    return {
        "type": "feedback",
        "id": record.id,
        "createdAt": _format_timestamp(record.created_at),
        "updatedAt": _format_timestamp(record.updated_at),
        "turnId": record.turn_id,
        "answerId": record.answer_id,
        "ratesUnrecordedText": exported.rates_unrecorded_text or None,
        "sentiment": record.sentiment,
        "reasons": unpack_reasons(record.reasons) or None,
        "explanation": record.explanation,
        "question": text.question,
        "originalOutput": text.original_output,
        "revisedOutput": text.revised_output,
        "lookups": _embed_json(text.lookups),
        "questionHash": None if text.question else _format_hash(record.question_hash),
        "outputHash": None if text.original_output else _format_hash(record.output_hash),
        "visibleHash": None if text.original_output else _format_hash(record.visible_hash),
        "context": serialize_context(read_context_columns(record), CONTEXT_SPECS) or None,
        "creatorUniqueId": record.creator_unique_id,
        "creatorType": record.creator_type,
        "fingerprintId": record.fingerprint_id,
        "collector": record.collector,
        "author": record.author,
        "includeContent": bool(record.has_consent),
        "hasExplicitConsent": True if record.has_explicit_consent else None,
        "hasPublicContent": True if record.has_public_content else None,
        "contributedFields": record.contributed_fields and _serialize_contributions(record),
        "castAt": _format_timestamp(record.cast_at),
        "providerUniqueId": record.provider_unique_id,
        "clientUniqueId": record.client_unique_id,
        "citedRequestLogId": record.submitted_log_id,
        "citedWorkloadId": record.submitted_workload_id,
        "requestLogId": record.request_log_id,
        "workloadId": record.workload_id,
        "score": unscale_score(record.score),
        "scoreUpdatedAt": _format_timestamp(record.score_updated_at),
        "scorePending": True if record.score_pending else None,
        "partials": [drop_none_values(_serialize_partial(partial)) for partial in exported.partials]
        or None,
    }


def _serialize_contributions(record: Feedback) -> list[ArchiveLine]:
    return [
        {"field": CONTRIBUTED_FIELD_KEYS[column], "raterHashes": [*map(_format_hash, hashes)]}
        for column, hashes in get_contributions(record).items()
    ]


def _serialize_partial(partial: Partial) -> ArchiveLine:
    focus_range = {"start": partial.start_offset, "end": partial.end_offset}
    submitted_range = {
        "start": partial.submitted_start,
        "end": partial.submitted_end,
        "unit": partial.submitted_unit,
    }
    return {
        "id": partial.id,
        "createdAt": _format_timestamp(partial.created_at),
        "updatedAt": _format_timestamp(partial.updated_at),
        "focusSection": partial.focus_section,
        "anchor": partial.anchor,
        "focusRange": drop_none_values(focus_range) or None,
        "submittedRange": drop_none_values(submitted_range) or None,
        "sentiment": partial.sentiment,
        "explanation": partial.explanation,
        "creatorUniqueId": partial.creator_unique_id,
        "fingerprintId": partial.fingerprint_id,
        "author": partial.author,
    }


def _format_timestamp(timestamp: timestamps.Timestamp | None) -> datetime | None:
    return None if timestamp is None else timestamps.to_datetime(max(timestamp, _MIN_TIMESTAMP))


def _format_hash(value: int | None) -> str | None:
    """Return the hash as hex digits, because most JSON parsers round 64-bit numbers."""
    return None if value is None else value.to_bytes(8, signed=True).hex()


def _embed_json(stored: str | None) -> Fragment | None:
    return None if stored is None else Fragment(stored)
