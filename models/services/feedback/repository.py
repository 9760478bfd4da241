"""Precompiled SQL for feedback rows.

New rows are inserted in one batch at the commit. The `lookup_keys` argument names the keys
that it could find, so that unrelated inserts stay deferred.
"""

import json
from collections.abc import Sequence
from functools import cache

from sqlalchemy import func, null, select

from models.domain.enums import CredentialType
from models.storage.feedback_texts import load_feedback_texts
from models.storage.statements import Statement, in_json_array
from models.storage.table_gateway import FEEDBACK, PARTIALS, PENDING_ROLLUPS
from models.storage.transaction import Transaction
from models.tables import Feedback, Partial

_PENDING_ROLLUP = Statement(
    select(PENDING_ROLLUPS.c.feedback_id).where(*PENDING_ROLLUPS.primary_key_conditions)
)
_RECORDS_ON_TURN = Statement(
    select(FEEDBACK.c.id, FEEDBACK.c.output_hash, FEEDBACK.c.author).where(
        *FEEDBACK.build_equalities("project_id", "turn_id", "rater_hash")
    )
)
_PARTIAL_IDS = Statement(
    select(PARTIALS.c.id).where(
        *PARTIALS.build_equalities("project_id"), in_json_array(PARTIALS.c.id, "ids")
    )
)


_PUBLIC_PARTIAL_COUNT = Statement(
    select(func.count()).where(
        *PARTIALS.build_equalities("project_id", "feedback_id"),
        PARTIALS.c.author == CredentialType.PUBLIC_KEY.value,
    )
)


def load_partial_headers(tx: Transaction, record: Feedback, **column_values: int) -> list[Partial]:
    """Return the record's partials that have these values, without their notes and passages."""
    parameters = {"project_id": record.project_id, "feedback_id": record.id, **column_values}
    return PARTIALS.build_rows(
        tx.fetch_prepared(_build_header_query(tuple(parameters)), parameters)
    )


@cache
def _build_header_query(filter_columns: tuple[str, ...]) -> Statement:
    text_columns = ("explanation", "focus_section")
    columns = [null() if name in text_columns else PARTIALS.c[name] for name in PARTIALS.columns]
    return Statement(select(*columns).where(*PARTIALS.build_equalities(*filter_columns)))


def refresh_partial_counts(tx: Transaction, record: Feedback) -> None:
    """Copy the stored partial counts to `record`. They are zero if it has been deleted."""
    stored = FEEDBACK.find(tx, project_id=record.project_id, id=record.id) or FEEDBACK.new()
    for column in ("partial_count", "partial_positive", "partial_negative", "partial_neutral"):
        setattr(record, column, getattr(stored, column))


def count_public_partials(tx: Transaction, record: Feedback) -> int:
    parameters = {"project_id": record.project_id, "feedback_id": record.id}
    partial_count: int = tx.fetch_prepared(_PUBLIC_PARTIAL_COUNT, parameters)[0][0]
    return partial_count


def has_pending_rollup(tx: Transaction, record: Feedback) -> bool:
    """Return whether an earlier transaction or statement queued a rollup for the record's id."""
    parameters = {"project_id": record.project_id, "feedback_id": record.id}
    return bool(tx.fetch_prepared(_PENDING_ROLLUP, parameters, lookup_keys=()))


def find_record_ids_on_turn(
    tx: Transaction, project_id: int, turn_id: str, rater_hash: int
) -> list[str]:
    parameters = {"project_id": project_id, "turn_id": turn_id, "rater_hash": rater_hash}
    return [
        record_id
        for record_id, *_ in tx.fetch_prepared(_RECORDS_ON_TURN, parameters, lookup_keys=[turn_id])
    ]


def has_any_partial(tx: Transaction, project_id: int, partial_ids: Sequence[str]) -> bool:
    parameters = {"project_id": project_id, "ids": json.dumps(partial_ids)}
    return bool(
        partial_ids and tx.fetch_prepared(_PARTIAL_IDS, parameters, lookup_keys=partial_ids)
    )


def list_outputs_on_turn(
    tx: Transaction, record: Feedback, rater_hash: int
) -> Sequence[tuple[str, int | None, CredentialType]]:
    """Return (id, output hash, author) for the rater's records on the turn of `record`."""
    values = {"project_id": record.project_id, "turn_id": record.turn_id, "rater_hash": rater_hash}
    return tx.fetch_prepared(_RECORDS_ON_TURN, values, lookup_keys=[record.turn_id])


def load_output(
    tx: Transaction, project_id: int, record_id: str, *, is_submitted: bool
) -> str | None:
    """Return the record's submitted or effective answer text, or None."""
    texts = load_feedback_texts(
        tx, project_id, [record_id], ("original_output",), is_submitted=is_submitted
    )
    return texts[record_id].original_output if texts else None


def load_submitted_output(tx: Transaction, record: Feedback) -> str | None:
    return load_output(tx, record.project_id, record.id, is_submitted=True)
