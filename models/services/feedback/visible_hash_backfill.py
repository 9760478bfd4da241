"""Computes the visible hashes of records that were stored without one. Migration 0010 starts it."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import bindparam, case, func, select, tuple_

from models.domain.offloading import offload_call
from models.domain.text.markdown_hashing import hash_visible_text
from models.services.feedback.log_matching import rematch_record
from models.services.tasks.task import Task
from models.storage.feedback_texts import build_text_column, load_feedback_texts
from models.storage.statements import Statement
from models.storage.table_gateway import FEEDBACK, LOGS
from models.storage.transaction import Transaction
from models.tables import Feedback, Project
from models.tables.columns import TIME_INDEX_CONDITION

RECORDS_PER_BATCH = 50
_MAX_CHARACTERS_PER_BATCH = 200_000

_SORT_KEY = (FEEDBACK.c.created_at, FEEDBACK.c.id)
_TEXT_LENGTH = func.length(build_text_column("original_output", is_submitted=True))
# The length is null for a record that has a visible hash, or no text.
_NEXT_RECORDS = Statement(
    select(*_SORT_KEY, case((FEEDBACK.c.visible_hash.is_(None), _TEXT_LENGTH)))
    .where(
        *FEEDBACK.build_equalities("project_id"),
        FEEDBACK.build_index_condition(TIME_INDEX_CONDITION),
        tuple_(*_SORT_KEY) > tuple_(bindparam("created_at"), bindparam("id")),
    )
    .order_by(*_SORT_KEY)
    .limit(bindparam("limit"))
)
_ANY_LOG_WITH_HASH = Statement(
    select(LOGS.c.id).where(*LOGS.build_equalities("project_id", "visible_hash")).limit(1)
)


@dataclass
class VisibleHashBackfillTask(Task):
    kind = "backfill_visible_hashes"

    last_record_key: tuple[int, str] = (-1, "")

    def run_batch(self, tx: Transaction, project: Project) -> bool:
        created_at, record_id = last_key = self.last_record_key
        parameters = {"project_id": project.id, "created_at": created_at, "id": record_id}
        rows = tx.fetch_prepared(_NEXT_RECORDS, parameters | {"limit": RECORDS_PER_BATCH})
        record_ids, character_count = [], 0
        for created_at, record_id, text_length in rows:
            last_key = (created_at, record_id)
            if text_length:
                record_ids.append(record_id)
                character_count += text_length
            if character_count >= _MAX_CHARACTERS_PER_BATCH:
                break
        texts = load_feedback_texts(
            tx, project.id, record_ids, ("original_output",), is_submitted=True
        )
        outputs = tuple(texts[record_id].original_output or "" for record_id in record_ids)
        hashes = dict(
            zip(record_ids, offload_call(character_count, _hash_texts, outputs), strict=True)
        )
        for record in FEEDBACK.find_in(tx, project.id, "id", record_ids):
            _save_hash(tx, project, record, hashes[record.id])
        self.last_record_key = last_key
        return len(rows) == RECORDS_PER_BATCH or character_count >= _MAX_CHARACTERS_PER_BATCH


def _hash_texts(texts: Sequence[str]) -> list[int]:
    return [hash_visible_text(text) for text in texts]


def _save_hash(tx: Transaction, project: Project, stored: Feedback, visible_hash: int) -> None:
    record = FEEDBACK.copy(stored)
    record.visible_hash = visible_hash
    FEEDBACK.save(tx, stored, record)
    # A log that was recorded before this batch could not find the record by its hash.
    parameters = {"project_id": project.id, "visible_hash": visible_hash}
    if tx.fetch_prepared(_ANY_LOG_WITH_HASH, parameters):
        rematch_record(tx, project, record)
