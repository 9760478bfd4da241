"""Finds the passages that are highlighted most often."""

from dataclasses import dataclass
from typing import Any

from models.domain.analytics.aggregates import PERSON_TYPES
from models.domain.enums import CreatorType, Sentiment
from models.domain.pagination import validate_page_size
from models.services.reports.counters import CounterReader
from models.services.reports.repository import PassageCounts, PassageRepository
from models.services.search.scopes import ALL_DAYS
from models.storage.transaction import Transaction
from models.tables import Partial

# Up to this many partials in scope, scanning them is faster than searching the project ranking.
MAX_PARTIALS_TO_SCAN = 20_000
_MAX_RANKING_DOUBLINGS = 8
_NO_LIMIT = 2**31 - 1


class HotspotQuery:
    """Finds the hotspots of one sentiment in a scope, and their examples."""

    def __init__(self, tx: Transaction, reader: CounterReader, sentiment: Sentiment) -> None:
        self._max_page_size = tx.limits.max_page_size
        self._scope = scope = reader.scope
        if scope.values or scope.metadata:  # Omitting the days without feedback shortens scans.
            self._scope = scope.narrow_to_time_range(*reader.find_time_range())
        self._repository = PassageRepository(tx, self._scope, sentiment)
        self._has_exact_aggregates = not (scope.has_metadata_conditions or scope.days.partial)

    def find_most_frequent(self, limit: int, partials_in_scope: int) -> list[Hotspot]:
        if not partials_in_scope:
            return []
        scope = self._scope
        creator_types = set(scope.creator_types or CreatorType)
        if not (self._has_exact_aggregates and creator_types <= set(PERSON_TYPES)):
            counts = self._repository.count_partials(limit)
        elif (
            creator_types == set(PERSON_TYPES)
            and not scope.dimension_columns
            and scope.days.whole == ALL_DAYS
        ):
            counts = self._repository.list_project_ranking(limit)
        elif partials_in_scope <= MAX_PARTIALS_TO_SCAN:
            counts = self._repository.count_partials(limit)
        else:
            counts = self._search_project_ranking(limit)
        return [Hotspot(self, passage_hash, count) for count, passage_hash in counts]

    def list_examples(self, passage_hash: int, limit: int) -> list[Partial]:
        """Scan the latest days on which the aggregates have the passage, or else the scope."""
        validate_page_size(limit, self._max_page_size)
        # Inexact aggregates list days without a match too, so every day may be needed.
        day_limit = limit if self._has_exact_aggregates else _NO_LIMIT
        days = self._repository.list_latest_days(passage_hash, day_limit)
        day_ranges = [self._scope.clip_time_range(*self._scope.get_day_range(day)) for day in days]
        examples: list[Partial] = []
        for time_range in day_ranges or [self._scope.time_range]:
            remaining = limit - len(examples)
            examples += self._repository.list_partials(passage_hash, time_range, remaining)
            if len(examples) == limit:
                break
        return examples

    def _search_project_ranking(self, limit: int) -> PassageCounts:
        """Read ever longer prefixes of the project ranking until no later passage can qualify.

        A passage's count in the project is an upper bound on its count in the scope.
        """
        best: list[Any] = []
        offset = 0
        for exponent in range(1, _MAX_RANKING_DOUBLINGS + 1):
            size = limit * 2**exponent
            ranking = self._repository.list_project_ranking(size)
            counts = self._repository.sum_occurrences([row[1] for row in ranking[offset:]])
            best, offset = sorted([*best, *counts], reverse=True)[:limit], size
            if len(ranking) < size or not limit or (len(best) == limit and best[-1] >= ranking[-1]):
                return best
        return self._repository.count_partials(limit)


@dataclass(slots=True)
class Hotspot:
    _query: HotspotQuery
    _passage_hash: int
    count: int

    @property
    def text(self) -> str:
        """Return the first example's passage. It is empty only while a deletion is pending."""
        passage = "".join(example.focus_section or "" for example in self.list_examples(1))
        return " ".join(passage.split())

    def list_examples(self, first: int) -> list[Partial]:
        """Return up to `first` partials on this passage, from the newest feedback first."""
        return self._query.list_examples(self._passage_hash, first)
