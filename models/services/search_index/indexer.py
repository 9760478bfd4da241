"""Turns queued records into search documents."""

from collections.abc import Iterator

from models.services.search_index import repository
from models.services.search_index.contents import load_contents, measure_texts, split_by_length
from models.services.search_index.document_ids import get_id_range
from models.services.search_index.facets import encode_record_facets
from models.storage.table_gateway import SEARCH_DOCUMENTS
from models.storage.transaction import Transaction
from models.tables import Feedback

# A batch blocks SQLite's other writers, so it must stay short.
BATCH_RECORDS = 100
BATCH_CHARACTERS = 20_000
# The trigrams of a longer document could exceed the 1 MiB of a PostgreSQL tsvector.
MAX_DOCUMENT_LENGTH = 50_000


def process_index_batch(tx: Transaction, project_id: int) -> bool:
    """Index one batch of the project's queued records. Return True if more may remain."""
    claimed_records = repository.claim_pending_records(tx, project_id, BATCH_RECORDS)
    if not claimed_records:
        return False
    records = {record.id: record for record in claimed_records}
    lengths = measure_texts(tx, project_id, [*records])
    oversized_ids = [
        record_id for record_id, length in lengths.items() if length > MAX_DOCUMENT_LENGTH
    ]
    for record_id in oversized_ids:
        del lengths[record_id]
    batch_ids: list[str] = next(split_by_length(lengths, BATCH_CHARACTERS), [])

    id_allocator, documents = _IdAllocator(tx), []
    for record_id, content in load_contents(tx, project_id, batch_ids).items():
        record = records[record_id]
        document_id = id_allocator.allocate_id(record)
        if document_id is None or len(content) > MAX_DOCUMENT_LENGTH:  # Folding can expand text.
            oversized_ids.append(record_id)
            continue
        facets = encode_record_facets(record)
        documents.append(
            SEARCH_DOCUMENTS.new(
                document_id, project_id, record_id, record.created_at, facets, content
            )
        )
    repository.insert_documents(tx, documents)
    repository.mark_oversized(tx, project_id, oversized_ids)
    repository.delete_pending(tx, project_id, [*set(batch_ids).difference(oversized_ids)])
    return len(records) == BATCH_RECORDS or len(batch_ids) < len(lengths)


class _IdAllocator:
    def __init__(self, tx: Transaction) -> None:
        self._tx = tx
        self._unused_ids: dict[range, Iterator[int]] = {}

    def allocate_id(self, record: Feedback) -> int | None:
        """Return the next id in the hour of the record's `created_at`, or None if none is left."""
        id_range = get_id_range(record.project_id, record.created_at, record.created_at + 1)
        if id_range not in self._unused_ids:
            self._unused_ids[id_range] = iter(repository.find_unused_ids(self._tx, id_range))
        return next(self._unused_ids[id_range], None)
