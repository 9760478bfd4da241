"""Compares the search index with the records, and repairs it."""

from collections.abc import Iterator
from itertools import batched

from sqlalchemy import column, func, select, table

from models.services.auth.authorization import load_project
from models.services.search_index.contents import iter_contents
from models.services.search_index.document_ids import get_id_range
from models.services.search_index.facets import PROJECT_FACET, encode_facet, encode_record_facets
from models.services.search_index.indexer import BATCH_RECORDS
from models.services.search_index.queue import invalidate_document
from models.services.search_index.repository import rebuild_fts_tables
from models.storage.database import Database
from models.storage.full_text import FTS_TABLES
from models.storage.table_gateway import FEEDBACK, PENDING_DOCUMENTS, SEARCH_DOCUMENTS
from models.storage.transaction import Transaction
from models.tables import Feedback, SearchDocument


def find_stale_documents(
    tx: Transaction, project_id: int, records: list[Feedback]
) -> Iterator[tuple[str, str]]:
    """Yield a record id and a description for each record that is indexed wrongly."""
    record_ids = [record.id for record in records]
    pending_ids = {
        row.feedback_id
        for row in PENDING_DOCUMENTS.find_in(tx, project_id, "feedback_id", record_ids)
    }
    documents = {
        document.feedback_id: document
        for document in SEARCH_DOCUMENTS.find_in(tx, project_id, "feedback_id", record_ids)
    }
    unqueued_records = {record.id: record for record in records if record.id not in pending_ids}
    for record_id, content in iter_contents(tx, project_id, [*unqueued_records]):
        document = documents.pop(record_id, None)
        if document is None:
            yield record_id, "the document is missing"
        elif not _is_current(document, unqueued_records[record_id], content):
            yield record_id, "the document differs from the record"
    for record_id in documents:
        yield record_id, "the record has a document, but is queued or has no text"


def find_stale_fts_tables(tx: Transaction, project_id: int) -> Iterator[str]:
    """Yield a description of each FTS5 table whose rows are not the project's documents."""
    if tx.dialect.name != "sqlite":
        return
    id_range = get_id_range(project_id)
    document_ids = select(SEARCH_DOCUMENTS.c.id).where(
        SEARCH_DOCUMENTS.c.id.between(id_range.start, id_range.stop - 1)
    )
    for name in FTS_TABLES:
        index = table(name, column("rowid"), column(name))
        indexed_ids = select(index.c.rowid).where(
            index.c[name].match(f'"{encode_facet(PROJECT_FACET, project_id)}"')
        )
        missing_count, orphan_count = (
            tx.query(select(func.count()).select_from(difference.subquery()))[0][0]
            for difference in (document_ids.except_(indexed_ids), indexed_ids.except_(document_ids))
        )
        if missing_count or orphan_count:
            yield f"{name}: {missing_count:,} rows are missing, {orphan_count:,} have no document"


def repair_search_index(
    database: Database, project_id: int, record_ids: list[str], *, rebuild_fts: bool
) -> None:
    """Enqueue these records again. With `rebuild_fts`, first rebuild SQLite's FTS5 tables."""
    if rebuild_fts:
        with database.write() as tx:
            rebuild_fts_tables(tx)
    for batch in batched(record_ids, BATCH_RECORDS, strict=False):
        with database.write() as tx:
            load_project(tx, project_id)  # Locks out the writers that could delete a record.
            for record in FEEDBACK.find_in(tx, project_id, "id", [*batch]):
                invalidate_document(tx, project_id, record.id)


def _is_current(document: SearchDocument, record: Feedback, content: str) -> bool:
    return (
        document.content == content
        and document.facets == encode_record_facets(record)
        and document.created_at == record.created_at
        and document.id in get_id_range(record.project_id, record.created_at, record.created_at + 1)
    )
