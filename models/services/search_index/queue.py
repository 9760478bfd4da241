"""Moves a record from the index to the queue, in the transaction that changes it."""

from sqlalchemy import ClauseElement, Dialect, delete, false

from models.storage.statements import Statement, build_dialect_insert
from models.storage.table_gateway import PENDING_DOCUMENTS, SEARCH_DOCUMENTS
from models.storage.transaction import Transaction

_ENQUEUED_IDS_KEY = "search_enqueued_ids"


def _build_upsert(dialect: Dialect) -> ClauseElement:
    return build_dialect_insert(dialect, PENDING_DOCUMENTS.table).on_conflict_do_update(
        index_elements=PENDING_DOCUMENTS.primary_key_columns, set_={"is_oversized": false()}
    )


_UPSERT_PENDING = Statement(_build_upsert)
_DELETE_DOCUMENT = Statement(
    delete(SEARCH_DOCUMENTS.table).where(
        *SEARCH_DOCUMENTS.build_equalities("project_id", "feedback_id")
    )
)


def enqueue_new_record(tx: Transaction, project_id: int, record_id: str) -> None:
    """Enqueue a record after its insert. No job is notified, so that the sweep batches them."""
    PENDING_DOCUMENTS.insert_deferred(tx, PENDING_DOCUMENTS.new(project_id, record_id))
    _get_enqueued_keys(tx).add((project_id, record_id))


def invalidate_document(tx: Transaction, project_id: int, record_id: str) -> None:
    """Delete a stored record's document, so that no old text remains, and enqueue the record."""
    key = (project_id, record_id)
    if key not in _get_enqueued_keys(tx):
        # The upsert comes first: it waits for an indexer that has locked the queue row, so the
        # delete sees the document which that indexer inserts.
        tx.execute_prepared_many(_UPSERT_PENDING, [(*key, False)])
        tx.execute_prepared_many(_DELETE_DOCUMENT, [key])
        _get_enqueued_keys(tx).add(key)


def _get_enqueued_keys(tx: Transaction) -> set[tuple[int, str]]:
    keys: set[tuple[int, str]] = tx.cache.setdefault(_ENQUEUED_IDS_KEY, set())
    return keys
