"""Queries for the search documents that contain a term, with each database's full-text index."""

from abc import ABC, abstractmethod
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Select,
    cast,
    column,
    func,
    literal,
    or_,
    select,
    table,
)
from sqlalchemy.dialects.postgresql import TSQUERY

from models.services.search_index.document_ids import (
    get_id_range,
    round_down_to_hour,
    round_up_to_hour,
)
from models.services.search_index.facets import PROJECT_FACET, FacetGroups, encode_facet
from models.storage.full_text import SHORT_TERM_TABLE, TRIGRAM_TABLE, interleave_tabs
from models.storage.statements import Conditions, contains
from models.storage.table_gateway import SEARCH_DOCUMENTS
from models.storage.transaction import Transaction

type DocumentSelect = Select[*tuple[Any, ...]]

# The index looks up this many characters of a term. The rest is compared with the content.
MAX_LOOKUP_LENGTH = 64
# A term is common if this many of the newest SAMPLE_SIZE documents in a range match.
SAMPLE_SIZE = 2000
MIN_COMMON_MATCHES = 120
# PostgreSQL's build_search_vector adds a token for the id's high bits: 512 hours of one project.
_BUCKET_SHIFT = 32
MAX_BUCKET_TOKENS = 6

_documents = SEARCH_DOCUMENTS.c


class DocumentQuery(ABC):
    """Finds a project's documents by folded term and facets. Each `end` is exclusive."""

    def __init__(
        self, tx: Transaction, project_id: int, term: str, facet_groups: FacetGroups
    ) -> None:
        self._tx = tx
        self._project_id = project_id
        self._term = term
        self._facet_groups = facet_groups
        self._is_common_by_range: dict[tuple[int, int], bool] = {}

    @abstractmethod
    def select_matches(self, start: int, end: int) -> DocumentSelect:
        """Return a query for the `id`, `feedback_id` and `created_at` of the matches."""

    def count_matches(self, start: int, end: int) -> int:
        return self._count_rows(self.select_matches(start, end))

    def is_common(self, start: int, end: int) -> bool:
        """Return whether matches are so frequent that a scan finds a page of them quickly."""
        if (start, end) not in self._is_common_by_range:
            match_count = self._count_sampled_matches(start, end)
            self._is_common_by_range[start, end] = match_count == MIN_COMMON_MATCHES
        return self._is_common_by_range[start, end]

    def _count_sampled_matches(self, start: int, end: int) -> int:
        sample = (
            select(_documents.facets, _documents.content)
            .where(*self._build_id_conditions(_documents.id, start, end))
            .order_by(_documents.id.desc())
            .limit(SAMPLE_SIZE)
            .subquery()
        )
        matches = select(1).where(*self._build_scan_conditions(sample.c))
        return self._count_rows(matches.limit(MIN_COMMON_MATCHES))

    def _count_rows(self, query: DocumentSelect) -> int:
        count: int = self._tx.query(select(func.count()).select_from(query.subquery()))[0][0]
        return count

    def _build_id_conditions(
        self, id_column: ColumnElement[int], start: int, end: int
    ) -> Conditions:
        id_range = get_id_range(self._project_id, start, end)
        return [id_column >= id_range.start, id_column < id_range.stop]

    def _build_scan_conditions(self, columns: Any) -> Conditions:
        return [
            *(
                or_(*(contains(columns.facets, token) for token in group))
                for group in self._facet_groups
            ),
            contains(columns.content, self._term),
        ]


class _SqliteQuery(DocumentQuery):
    def select_matches(self, start: int, end: int) -> DocumentSelect:
        hits = self._select_hits(start, end).subquery()
        query = (
            select(hits.c.rowid.label("id"), _documents.feedback_id, _documents.created_at)
            # The addition keeps FTS5 in the outer loop.
            .join_from(hits, SEARCH_DOCUMENTS.table, _documents.id == hits.c.rowid + 0)
            .where(_documents.created_at >= start, _documents.created_at < end)
        )
        if len(self._term) > MAX_LOOKUP_LENGTH:
            return query.where(contains(_documents.content, self._term))
        return query

    def count_matches(self, start: int, end: int) -> int:
        """Count whole hours in the index alone, and read documents only for the partial hours."""
        inner_start, inner_end = round_up_to_hour(start), round_down_to_hour(end)
        if inner_start >= inner_end or len(self._term) > MAX_LOOKUP_LENGTH:
            return super().count_matches(start, end)
        count = self._count_rows(self._select_hits(inner_start, inner_end))
        for edge_start, edge_end in ((start, inner_start), (inner_end, end)):
            if edge_start < edge_end:
                count += super().count_matches(edge_start, edge_end)
        return count

    def _select_hits(self, start: int, end: int) -> DocumentSelect:
        table_name, phrase = TRIGRAM_TABLE, self._term[:MAX_LOOKUP_LENGTH]
        if len(phrase) < 3:
            table_name = SHORT_TERM_TABLE
            phrase = interleave_tabs(phrase) if len(phrase) == 1 else "\t".join(phrase)
        expression = " AND ".join(
            f"({' OR '.join(map(self._quote_phrase, group))})"
            for group in ([phrase], *self._facet_groups)
        )
        index = table(table_name, column("rowid"), column(table_name))
        return select(index.c.rowid).where(
            index.c[table_name].match(expression),
            *self._build_id_conditions(index.c.rowid, start, end),
        )

    @staticmethod
    def _quote_phrase(phrase: str) -> str:
        return f'"{phrase.replace('"', '""')}"'


class _PostgresqlQuery(DocumentQuery):
    def select_matches(self, start: int, end: int) -> DocumentSelect:
        source: Any = SEARCH_DOCUMENTS.table
        # GIN yields only candidates, whose rows must be read. For a common term, a scan is faster.
        if not self.is_common(start, end) and self._prepare_index_scan():
            vector = func.build_search_vector(_documents.id, _documents.facets, _documents.content)
            tsquery = cast(literal(self._build_tsquery(start, end)), TSQUERY)
            # OFFSET 0 keeps the planner from choosing another index and computing each vector.
            source = select(source).where(vector.bool_op("@@")(tsquery)).offset(0).subquery()
        return select(source.c.id, source.c.feedback_id, source.c.created_at).where(
            *self._build_id_conditions(source.c.id, start, end),
            source.c.created_at >= start,
            source.c.created_at < end,
            *self._build_scan_conditions(source.c),
        )

    def _prepare_index_scan(self) -> bool:
        """Return whether the index is usable: in SQL_ASCII, its trigrams consist of bytes."""
        # A bitmap that exceeds work_mem becomes lossy, and then each vector is computed again.
        set_memory = func.set_config("work_mem", "64MB", True)
        rows = self._tx.query(select(func.current_setting("server_encoding"), set_memory))
        return bool(rows[0][0] == "UTF8")

    def _build_tsquery(self, start: int, end: int) -> str:
        term = self._term[:MAX_LOOKUP_LENGTH]
        trigrams = {term[index : index + 3] for index in range(len(term) - 2)}
        operands = sorted(map(self._quote_lexeme, trigrams or [term]))
        if len(term) == 2:
            operands[0] += ":*"  # Any trigram with this prefix.
        for group in (self._list_range_tokens(start, end), *self._facet_groups):
            operands.append(f"({' | '.join(map(self._quote_lexeme, group))})")
        return " & ".join(operands)

    def _list_range_tokens(self, start: int, end: int) -> list[str]:
        """Return the tokens of the range's id buckets if they are few, or else the project's."""
        query = select(func.min(_documents.id), func.max(_documents.id)).where(
            *self._build_id_conditions(_documents.id, start, end)
        )
        ((min_id, max_id),) = self._tx.query(query)
        buckets = range((min_id or 0) >> _BUCKET_SHIFT, ((max_id or 0) >> _BUCKET_SHIFT) + 1)
        if len(buckets) > MAX_BUCKET_TOKENS:
            return [encode_facet(PROJECT_FACET, self._project_id)]
        return [f"B{bucket}" for bucket in buckets]

    @staticmethod
    def _quote_lexeme(lexeme: str) -> str:
        return f"'{lexeme.replace('\\', '\\\\').replace("'", "''")}'"


def create_document_query(
    tx: Transaction, project_id: int, term: str, facet_groups: FacetGroups
) -> DocumentQuery:
    query_class = _SqliteQuery if tx.dialect.name == "sqlite" else _PostgresqlQuery
    return query_class(tx, project_id, term, facet_groups)
