"""A cache of prepared documents that unique documents cannot flush."""

from collections import Counter

from api.graphql.execution.documents import PreparedDocument

# Longer documents contain inline values, so they rarely repeat and would only fill the cache.
MAX_CACHED_DOCUMENT_LENGTH = 8192

_MIN_ENTRY_SIZE = 512
_INSERTIONS_PER_DECAY = 1024


class DocumentCache:
    """Evicts the least frequently used document. A tree's memory is proportional to its text."""

    def __init__(self, max_characters: int) -> None:
        self._free_characters = max_characters
        self._documents: dict[str, PreparedDocument] = {}
        self._hit_counts: Counter[str] = Counter()
        self._insertion_count = 0

    def get_document(self, text: str) -> PreparedDocument | None:
        if document := self._documents.get(text):
            self._hit_counts[text] += 1
        return document

    def add_document(self, text: str, document: PreparedDocument) -> None:
        if len(text) > MAX_CACHED_DOCUMENT_LENGTH or text in self._documents:
            return
        self._free_characters -= max(len(text), _MIN_ENTRY_SIZE)
        while self._free_characters < 0:
            evicted = min(self._documents, key=self._hit_counts.__getitem__)
            del self._documents[evicted], self._hit_counts[evicted]
            self._free_characters += max(len(evicted), _MIN_ENTRY_SIZE)
        self._documents[text] = document
        self._insertion_count += 1
        if self._insertion_count % _INSERTIONS_PER_DECAY == 0:  # Lets unused documents expire.
            for cached_text in self._hit_counts:
                self._hit_counts[cached_text] //= 2
