"""Builds the keys by which a repeated import recognizes a row.

The keys are stored, so the hashed strings must never change.
"""

from typing import NamedTuple

from models.domain.text.normalization import hash_text, sanitize_text
from models.services.imports.archive_schema import (
    ArchivedAnswer,
    ArchivedFeedback,
    ArchivedProject,
    ArchivedTombstone,
)
from models.services.imports.rows import CsvRow

ANY_FILE_ID = 0  # The file_id of a row that has its own id, and so is the same row in every file.


class IdempotencyKey(NamedTuple):
    file_id: int  # The same for all versions of a file.
    row_key: int


def get_record_id(item: object) -> str | None:
    """Return the id under which the row was exported, if it is a feedback record."""
    if isinstance(item, (ArchivedFeedback, CsvRow)) and item.id:
        return sanitize_text(item.id)
    return None


def build_file_independent_key(item: object) -> IdempotencyKey | None:
    """Return the key of a row that is the same row in every file, or None for other rows."""
    if record_id := get_record_id(item):
        return build_feedback_key(record_id)
    if isinstance(item, ArchivedAnswer):
        return build_answer_key(item.id)
    if isinstance(item, ArchivedTombstone):
        return build_tombstone_key(item.turn_id, item.rater_hash, item.cast_at)
    if isinstance(item, ArchivedProject):
        reasons = [(reason.id, reason.label, reason.retired) for reason in item.reasons or ()]
        url_templates = (item.subject_url_template, item.replay_url_template)
        suffix = "" if item.allow_public_writes else " no public writes"
        link_settings = (
            item.trace_url_template,
            item.subject_url_label,
            item.replay_url_label,
            item.trace_url_label,
        )
        if any(link_settings):
            suffix += f" {link_settings}"
        return _build_key(f"project {item.id} {item.time_zone} {reasons} {url_templates}{suffix}")
    return None


def build_feedback_key(feedback_id: str) -> IdempotencyKey:
    return _build_key(f"feedback {feedback_id}")


def build_answer_key(answer_id: str) -> IdempotencyKey:
    return _build_key(f"answer {answer_id}")


def build_tombstone_key(turn_id: str, rater_hash: int, cast_at: int) -> IdempotencyKey:
    return _build_key(f"marker {rater_hash} {cast_at} {turn_id}")


def build_sequence_key(rows_digest: str) -> IdempotencyKey:
    """Return the key of a whole sequence of rows."""
    return _build_key(f"file {rows_digest}")


def _build_key(text: str) -> IdempotencyKey:
    return IdempotencyKey(ANY_FILE_ID, hash_text(sanitize_text(text)))
