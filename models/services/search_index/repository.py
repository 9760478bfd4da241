"""SQL for the indexer."""

import json
from collections.abc import Sequence

from sqlalchemy import and_, bindparam, delete, exists, func, select, text, true, update

from models.storage import full_text
from models.storage.statements import Statement, in_json_array
from models.storage.table_gateway import FEEDBACK, PENDING_DOCUMENTS, PROJECTS, SEARCH_DOCUMENTS
from models.storage.transaction import Transaction
from models.tables import Feedback, SearchDocument

_ADVISORY_LOCK_CLASS = 0x73726368  # "srch"

_pending = PENDING_DOCUMENTS.c
_SELECT_PROJECT_IDS = Statement(
    select(PROJECTS.c.id).where(
        exists().where(_pending.project_id == PROJECTS.c.id, ~_pending.is_oversized)
    )
)
_LOCK_INDEX = Statement(
    select(func.pg_advisory_xact_lock(_ADVISORY_LOCK_CLASS, bindparam("project_id")))
)
_CLAIM_RECORDS = Statement(
    select(FEEDBACK.table)
    .join_from(
        PENDING_DOCUMENTS.table,
        FEEDBACK.table,
        and_(FEEDBACK.c.id == _pending.feedback_id, FEEDBACK.c.project_id == _pending.project_id),
    )
    .where(*PENDING_DOCUMENTS.build_equalities("project_id"), ~_pending.is_oversized)
    # The band facet comes from the stored score, so a record waits for its rollup.
    .where(~FEEDBACK.c.score_pending)
    .order_by(_pending.feedback_id)
    .limit(bindparam("limit"))
    .with_for_update(skip_locked=True)
)
_HAS_PENDING_ID = [
    *PENDING_DOCUMENTS.build_equalities("project_id"),
    in_json_array(_pending.feedback_id, "ids"),
]
_DELETE_PENDING = Statement(delete(PENDING_DOCUMENTS.table).where(*_HAS_PENDING_ID))
_MARK_OVERSIZED = Statement(
    update(PENDING_DOCUMENTS.table).values(is_oversized=true()).where(*_HAS_PENDING_ID)
)
_SELECT_LAST_ID = Statement(
    select(func.max(SEARCH_DOCUMENTS.c.id)).where(
        SEARCH_DOCUMENTS.c.id >= bindparam("start"), SEARCH_DOCUMENTS.c.id < bindparam("stop")
    )
)
_INSERT_FTS_ROWS = [
    Statement(text(sql))
    for sql in full_text.build_insert_statements("id IN (SELECT value FROM json_each(:ids))")
]


def list_pending_project_ids(tx: Transaction) -> list[int]:
    return [project_id for (project_id,) in tx.fetch_prepared(_SELECT_PROJECT_IDS, {})]


def claim_pending_records(tx: Transaction, project_id: int, limit: int) -> list[Feedback]:
    """Return the oldest queued records, and lock them and the project's index.

    On PostgreSQL this does not lock the project, so only writes to these records wait. It skips
    the records that a writer has locked, so it cannot deadlock with one.
    """
    if tx.dialect.name == "postgresql":
        tx.fetch_prepared(_LOCK_INDEX, {"project_id": project_id})
    return FEEDBACK.build_rows(
        tx.fetch_prepared(_CLAIM_RECORDS, {"project_id": project_id, "limit": limit})
    )


def delete_pending(tx: Transaction, project_id: int, record_ids: list[str]) -> None:
    tx.execute_prepared(_DELETE_PENDING, {"project_id": project_id, "ids": json.dumps(record_ids)})


def mark_oversized(tx: Transaction, project_id: int, record_ids: list[str]) -> None:
    if record_ids:
        tx.execute_prepared(
            _MARK_OVERSIZED, {"project_id": project_id, "ids": json.dumps(record_ids)}
        )


def find_unused_ids(tx: Transaction, id_range: range) -> range:
    """Return the part of `id_range` after its last document."""
    ((last_id,),) = tx.fetch_prepared(
        _SELECT_LAST_ID, {"start": id_range.start, "stop": id_range.stop}
    )
    return id_range if last_id is None else range(last_id + 1, id_range.stop)


def insert_documents(tx: Transaction, documents: Sequence[SearchDocument]) -> None:
    SEARCH_DOCUMENTS.insert(tx, *documents)
    if tx.dialect.name == "sqlite":
        document_ids = json.dumps([document.id for document in documents])
        for statement in _INSERT_FTS_ROWS:
            tx.execute_prepared(statement, {"ids": document_ids})


def rebuild_fts_tables(tx: Transaction) -> None:
    """Rebuild SQLite's FTS5 tables from the documents of all projects."""
    for table in full_text.FTS_TABLES:
        tx.execute(text(f"INSERT INTO {table} ({table}) VALUES ('delete-all')"))
    for sql in full_text.build_insert_statements("true"):
        tx.execute(text(sql))
