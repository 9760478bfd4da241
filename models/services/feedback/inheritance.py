"""Converts a record between its submitted form and the stored form that inherits an answer.

The submitted form is the record as if no answer had been recorded. Writes edit that form, and
principals without FEEDBACK_READ_ALL see only that form. The stored form is a function of it and of
the answer, so it does not depend on which arrived first.
"""

import orjson

from models.domain.enums import CredentialType, Surface
from models.domain.identity import hash_rater
from models.domain.metadata import parse_metadata, serialize_metadata
from models.domain.stored_context import CONTEXT_COLUMNS, read_context_columns
from models.services.feedback.log_lookup import find_answer_log, set_request_log
from models.services.feedback.recorded_answers import (
    find_version_at,
    find_version_by_id,
    load_answer_text,
    load_current_text,
)
from models.services.feedback.repository import list_outputs_on_turn
from models.services.feedback.versions import find_version_by_text
from models.storage.feedback_texts import SHARED_TEXT_BITS
from models.storage.table_gateway import FEEDBACK, TEXTS
from models.storage.transaction import Transaction
from models.tables import Answer, AnswerText, Feedback, FeedbackText

_INHERITED_COLUMNS = (*CONTEXT_COLUMNS, "workload_id", "request_log_id")


def to_submitted_record(stored: Feedback) -> Feedback:
    """Return a copy without inherited values. It keeps `answer_id`."""
    record = FEEDBACK.copy(stored)
    if stored.answer_id is not None:
        for column, value in orjson.loads(stored.submitted_values or "{}").items():
            setattr(record, column, value)
        record.submitted_values = record.answer_text_hash = record.shared_text_mask = None
    return record


def to_submitted_text(tx: Transaction, stored: Feedback, row: FeedbackText | None) -> FeedbackText:
    """Return a copy of the record's text row, with the texts that it shares with its answer."""
    text = TEXTS.copy(row) if row else TEXTS.new(stored.project_id, stored.id)
    if mask := stored.shared_text_mask:
        recorded = load_answer_text(
            tx, stored.project_id, stored.answer_id, stored.answer_text_hash
        )
        for column, bit in SHARED_TEXT_BITS.items():
            if mask & bit:
                setattr(text, column, getattr(recorded, column))
    return text


def inherit_answer(tx: Transaction, submitted: Feedback, answer: Answer) -> Feedback:
    """Return the stored form of `submitted`, except for its `shared_text_mask`."""
    record = FEEDBACK.copy(submitted)
    record.answer_id = answer.id
    record.answer_text_hash = answer.text_hash if can_inherit_content(submitted, answer) else None
    for column, value in read_context_columns(answer).items():
        setattr(record, column, value)
    if submitted.metadata_json and answer.metadata_json:
        entries = parse_metadata(submitted.metadata_json) | parse_metadata(answer.metadata_json)
        record.metadata_json = serialize_metadata(entries)
    if (answer.provider_unique_id or not submitted.request_log_id) and (
        log := find_answer_log(tx, answer)
    ):
        set_request_log(tx, record, log)
    record.workload_id = answer.workload_id or record.workload_id
    replaced_values = {
        column: value
        for column in _INHERITED_COLUMNS
        if (value := getattr(submitted, column)) != getattr(record, column)
    }
    record.submitted_values = orjson.dumps(replaced_values).decode() if replaced_values else None
    return record


def remove_shared_texts(
    submitted: FeedbackText, recorded: AnswerText
) -> tuple[FeedbackText, int | None]:
    """Return a copy without the texts that equal the answer's, and their `shared_text_mask`."""
    row, mask = TEXTS.copy(submitted), 0
    for column, bit in SHARED_TEXT_BITS.items():
        if (text := getattr(row, column)) is not None and text == getattr(recorded, column):
            setattr(row, column, None)
            mask |= bit
    return row, mask or None


def can_inherit_content(submitted: Feedback, answer: Answer) -> bool:
    """Return whether the content rule allows it. An EMBED answer has content only with consent."""
    if submitted.surface != Surface.EMBED or answer.surface == Surface.EMBED:
        return True
    return submitted.has_consent or answer.has_consent


def must_drop_content(submitted: Feedback, answer: Answer) -> bool:
    """Return whether only the back end declared the answer an EMBED, and nobody consented."""
    if answer.surface != Surface.EMBED or submitted.surface == Surface.EMBED:
        return False
    return not (submitted.has_explicit_consent or answer.has_consent or answer.text_hash)


def find_rated_version(
    tx: Transaction, submitted: Feedback, text: FeedbackText, versions: list[Answer]
) -> Answer | None:
    """Return the version that the record rates, or None if its text has not been recorded."""
    default = find_version_by_id(versions, submitted.answer_id) or find_version_at(
        versions, submitted.created_at
    )
    if submitted.output_hash is None or submitted.output_hash == default.output_hash:
        return default
    is_regenerated = _has_record_on_other_text(tx, submitted)
    if len(versions) == 1 and not is_regenerated:
        return default
    match = find_version_by_text(
        sorted(versions, key=lambda answer: answer is not default),
        text.original_output,
        submitted.output_hash,
        submitted.visible_hash,
        lambda answer: load_current_text(tx, answer).original_output,
    )
    # The back end's text replaces another one, unless that would put two votes on one text.
    return match or (None if is_regenerated and default.output_hash is not None else default)


def _has_record_on_other_text(tx: Transaction, record: Feedback) -> bool:
    rater_hash = hash_rater(record.creator_unique_id, record.fingerprint_id)
    return any(
        record_id != record.id
        and output_hash not in (None, record.output_hash)
        # The public key must not affect a stronger author's record.
        and (author != CredentialType.PUBLIC_KEY or record.author == CredentialType.PUBLIC_KEY)
        for record_id, output_hash, author in list_outputs_on_turn(tx, record, rater_hash)
    )
