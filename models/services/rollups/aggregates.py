"""Sums contributions for every grouping set, and applies the result to the aggregate tables."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from operator import itemgetter, neg
from typing import Any

import orjson

from models.domain.analytics.aggregates import (
    COUNTER_NAMES,
    DETAIL_GROUPING_SETS,
    GROUP_COLUMNS,
    GROUPING_SETS,
    METADATA_MASK,
    PASSAGE_GROUPING_SETS,
    PERSON_TYPES,
    AnswerContribution,
    Contribution,
    GroupingSets,
    Partition,
    get_partition,
)
from models.domain.text.normalization import hash_text
from models.services.rollups.metadata_dictionary import MetadataDictionary
from models.services.rollups.repository import AggregateWriter
from models.storage.table_gateway import (
    ANSWER_AGGREGATES,
    FEEDBACK_AGGREGATES,
    PASSAGE_AGGREGATES,
    RATED_ANSWERS,
    RATER_AGGREGATES,
    REASON_AGGREGATES,
    TableGateway,
)
from models.storage.transaction import Transaction

type RowKey = tuple[Any, ...]  # A row's columns before its counters, in the table's order.
type RowChanges = dict[RowKey, Sequence[int]]
# A value for each of _SET_COLUMNS, the metadata key and value, the detail columns, and None.
type IncrementKey = tuple[Any, ...]
# A grouping set's id, and the function that reduces an increment key to that set.
type Projection = tuple[int, Callable[[IncrementKey], tuple[Any, ...]]]

_SET_COLUMNS = (*GROUP_COLUMNS, METADATA_MASK)
_METADATA_KEY_INDEX = len(_SET_COLUMNS)
_DETAIL_INDEX = _METADATA_KEY_INDEX + 2


class CounterTable:
    """A table whose last columns are `counters`. A row is deleted when `row_counter` is zero."""

    def __init__(self, gateway: TableGateway[Any], counters: Sequence[str], row_counter: str):
        self.gateway = gateway
        self.counters = counters
        self.row_counter_index = counters.index(row_counter)
        self._writer = AggregateWriter(gateway, counters, row_counter)

    def write_changes(self, tx: Transaction, changes: RowChanges) -> None:
        rows = [(*row_key, *amounts) for row_key, amounts in changes.items() if any(amounts)]
        self._writer.increment_counters(tx, rows)
        index = self.row_counter_index
        decremented_keys = [row_key for row_key, amounts in changes.items() if amounts[index] < 0]
        self._writer.delete_empty_rows(tx, decremented_keys)


class AggregateTable(CounterTable):
    """`detail_columns`, such as the reason, are part of the key in every grouping set."""

    def __init__(
        self,
        gateway: TableGateway[Any],
        grouping_sets: GroupingSets,
        detail_columns: Sequence[str] = (),
        counters: Sequence[str] = ("occurrence_count",),
        row_counter: str = "occurrence_count",
    ) -> None:
        super().__init__(gateway, counters, row_counter)
        self.grouping_sets = grouping_sets
        self.detail_columns = detail_columns
        self.projections: dict[Partition, list[Projection]] = defaultdict(list)
        for set_id, columns in grouping_sets.items():
            # The columns outside the grouping set read the trailing None.
            apply_projection = itemgetter(
                *(index if name in columns else -1 for index, name in enumerate(_SET_COLUMNS)),
                *range(_METADATA_KEY_INDEX, _DETAIL_INDEX + len(detail_columns)),
            )
            self.projections[get_partition(set_id)].append((set_id, apply_projection))


FEEDBACK_TABLE = AggregateTable(
    FEEDBACK_AGGREGATES, GROUPING_SETS, (), COUNTER_NAMES, "feedback_count"
)
REASON_TABLE = AggregateTable(REASON_AGGREGATES, DETAIL_GROUPING_SETS, ["reason"])
RATER_TABLE = AggregateTable(
    RATER_AGGREGATES,
    DETAIL_GROUPING_SETS,
    ["rater_bucket"],
    ("helpful", "vote_count"),
    "vote_count",
)
PASSAGE_TABLE = AggregateTable(
    PASSAGE_AGGREGATES, PASSAGE_GROUPING_SETS, ["sentiment", "passage_hash"]
)
ANSWER_TABLE = AggregateTable(
    ANSWER_AGGREGATES, GROUPING_SETS, (), ("rated_count", "answer_count"), "answer_count"
)
RATED_ANSWER_TABLE = CounterTable(RATED_ANSWERS, ["rating_count"], "rating_count")
AGGREGATE_TABLES = (FEEDBACK_TABLE, REASON_TABLE, RATER_TABLE, PASSAGE_TABLE, ANSWER_TABLE)
COUNTER_TABLES = (*AGGREGATE_TABLES, RATED_ANSWER_TABLE)


class AggregateDelta:
    """Accumulates contributions to add to, or subtract from, one project's aggregates."""

    def __init__(self, project_id: int, dictionary: MetadataDictionary) -> None:
        self._project_id = project_id
        self._dictionary = dictionary
        # The amounts to add to each row, by grouping set id and projected key.
        self._terms: dict[AggregateTable, dict[tuple[int, Any], list[Sequence[int]]]] = {
            table: defaultdict(list) for table in AGGREGATE_TABLES
        }
        self.rating_changes = Counter[str]()  # By answer id.

    @property
    def row_count(self) -> int:
        return sum(map(len, self._terms.values()))

    def add_contribution(self, contribution: Contribution, sign: int = 1) -> None:
        group_key, counts = contribution.group_key, contribution.counts
        increments: list[tuple[AggregateTable, tuple[Any, ...], Sequence[int]]] = [
            (FEEDBACK_TABLE, (), counts if sign > 0 else [*map(neg, counts)]),
            *((REASON_TABLE, (reason,), (sign,)) for reason in contribution.reasons),
        ]
        if counts.helpful or counts.unhelpful:
            amounts = (sign * counts.helpful, sign)
            increments.append((RATER_TABLE, (contribution.rater_bucket,), amounts))
        self._add_to_partitions(group_key, contribution.metadata_json, increments)
        if contribution.rated_answer_id is not None:
            self.rating_changes[contribution.rated_answer_id] += sign
        if contribution.passages:
            projections = PASSAGE_TABLE.projections[Partition.PROJECT]
            if group_key[-1] not in PERSON_TYPES:
                projections = projections[1:]  # Omits the ranking.
            for passage in contribution.passages:
                key = (*group_key, None, "", "", *passage, None)
                self._add_terms(PASSAGE_TABLE, projections, key, (sign,))

    def add_answer(self, contribution: AnswerContribution, sign: int = 1) -> None:
        group_key, metadata_json, is_rated = contribution
        amounts = (sign * is_rated, sign)
        self._add_to_partitions(group_key, metadata_json, [(ANSWER_TABLE, (), amounts)])

    def compute_changes(self) -> dict[CounterTable, RowChanges]:
        """Return the net change to each affected row."""
        changes: dict[CounterTable, RowChanges] = {
            table: {
                _build_row_key(self._project_id, *key): (
                    terms[0] if len(terms) == 1 else [*map(sum, zip(*terms, strict=True))]
                )
                for key, terms in terms_by_key.items()
            }
            for table, terms_by_key in self._terms.items()
        }
        changes[RATED_ANSWER_TABLE] = {
            (self._project_id, answer_id): [change]
            for answer_id, change in self.rating_changes.items()
        }
        return changes

    def write_changes(self, tx: Transaction) -> None:
        for table, changes in self.compute_changes().items():
            table.write_changes(tx, changes)

    def _add_to_partitions(
        self,
        group_key: tuple[Any, ...],
        metadata_json: str | None,
        increments: Sequence[tuple[AggregateTable, tuple[Any, ...], Sequence[int]]],
    ) -> None:
        """Add each (table, detail values, amounts) to every partition of `metadata_json`."""
        mask, partitions = self._dictionary.assign_partitions(metadata_json)
        for partition, metadata_key, metadata_value in partitions:
            for table, details, amounts in increments:
                key = (*group_key, mask, metadata_key, metadata_value, *details, None)
                self._add_terms(table, table.projections[partition], key, amounts)

    def _add_terms(
        self,
        table: AggregateTable,
        projections: Sequence[Projection],
        key: IncrementKey,
        amounts: Sequence[int],
    ) -> None:
        terms = self._terms[table]
        for set_id, apply_projection in projections:
            terms[set_id, apply_projection(key)].append(amounts)


def _build_row_key(project_id: int, set_id: int, key: tuple[Any, ...]) -> RowKey:
    group = key[1:_METADATA_KEY_INDEX]
    entry, details = key[_METADATA_KEY_INDEX:_DETAIL_INDEX], key[_DETAIL_INDEX:]
    return (*group, project_id, set_id, *entry, key[0] or 0, _hash_group(group), *details)


@lru_cache(maxsize=32768)
def _hash_group(group: tuple[Any, ...]) -> int:
    return hash_text(orjson.dumps(group).decode())
