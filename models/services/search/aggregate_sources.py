"""Selects the aggregate partitions and grouping sets that answer a scope."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import or_

from sqlalchemy import BigInteger, literal, select

from models.domain.analytics.aggregates import (
    DAY,
    METADATA_MASK,
    OVERFLOW_VALUE,
    Partition,
    find_grouping_set,
)
from models.services.rollups.aggregates import AggregateTable
from models.services.rollups.metadata_dictionary import MetadataDictionary
from models.services.search.scopes import ALL_DAYS, ResolvedScope
from models.storage.statements import Conditions
from models.storage.transaction import Transaction


@dataclass(frozen=True, slots=True)
class AggregateSource:
    """The rows of some partitions that have every bit of `mask`, and their sign in a sum."""

    partition: Partition = Partition.PROJECT
    key: str = ""
    values: Sequence[str] | None = ("",)  # None selects every value of `key`.
    mask: int = 0
    sign: int = 1

    def build_conditions(
        self,
        table: AggregateTable,
        scope: ResolvedScope,
        days: range,
        group_columns: Collection[str] = (),
    ) -> Conditions:
        """Select the rows in `scope` and `days` of the coarsest set with `group_columns`."""
        columns = table.gateway.c
        required_columns = scope.dimension_columns.union(group_columns)
        conditions = [
            *scope.build_group_conditions(table.gateway),
            columns.metadata_key == self.key,
        ]
        if self.values is not None:
            conditions.append(columns.metadata_value.in_([*map(literal, self.values)]))
        if self.mask:
            required_columns.add(METADATA_MASK)
            mask = literal(self.mask, BigInteger)
            conditions.append(columns.metadata_mask.bitwise_and(mask) == mask)
        if days != ALL_DAYS:
            required_columns.add(DAY)
            conditions += [columns.day >= days.start, columns.day < days.stop]
        set_id = find_grouping_set(table.grouping_sets, self.partition, required_columns)
        return [*conditions, columns.grouping_set == set_id]


class SourcePlanner:
    """Plans sums over aggregate rows. A plan is None if only the records can give the sum."""

    def __init__(self, tx: Transaction, scope: ResolvedScope) -> None:
        self._tx = tx
        self._scope = scope
        dictionary = MetadataDictionary(tx, scope.project.id)
        self._masks: Mapping[str, int | None] = {
            key: dictionary.find_mask(key, value) for key, value in scope.metadata.items()
        }
        # The bits of the scope's entries, or None if an entry has no bit.
        bits = [mask for mask in self._masks.values() if mask]
        self._scope_mask = reduce(or_, bits, 0) if len(bits) == len(self._masks) else None

    def plan_superset(self) -> AggregateSource:
        """Return one source that covers at least the scope's metadata conditions."""
        if not self._masks:
            return AggregateSource()
        # An entry without a bit can be selected only as the partition. It is also the rarest.
        key = min(self._masks, key=lambda key: (self._masks[key] is not None, self._masks[key]))
        partition = Partition.OVERFLOW if self._masks[key] is None else Partition.ENTRY
        other_masks = (mask or 0 for other_key, mask in self._masks.items() if other_key != key)
        return AggregateSource(
            partition, key, [self._scope.metadata[key]], reduce(or_, other_masks, 0)
        )

    @property
    def is_superset_exact(self) -> bool:
        return self._can_select_entries and not self._scope.missing_metadata

    def plan_total(self, table: AggregateTable) -> list[AggregateSource] | None:
        """Return the sources whose signed sum is the scope."""
        if self.is_superset_exact:
            return [self.plan_superset()]
        if self._scope_mask is None or len(self._scope.missing_metadata) > 1:
            return None
        (key,) = self._scope.missing_metadata
        with_key = self._select_entries(key, self._list_entry_values(table, key))
        return [self.plan_superset(), *(replace(source, sign=-1) for source in with_key)]

    def plan_values(
        self, table: AggregateTable, key: str, values: Collection[str] | None
    ) -> list[AggregateSource] | None:
        """Return sources, with disjoint values, for the scope's records by their value of `key`.

        They cover at least `values`, or all values if that is None.
        """
        if self._scope_mask is None or self._scope.missing_metadata:
            return None
        stored_values = set(self._list_entry_values(table, key))
        entry_values = stored_values - {OVERFLOW_VALUE}
        sources = self._select_entries(key, sorted(entry_values))
        overflow_values = None if values is None else sorted(set(values) - entry_values)
        if OVERFLOW_VALUE in stored_values and overflow_values != []:
            sources.append(
                AggregateSource(Partition.OVERFLOW, key, overflow_values, self._scope_mask)
            )
        return sources

    @property
    def _can_select_entries(self) -> bool:
        return sum(not mask for mask in self._masks.values()) <= 1

    def _select_entries(self, key: str, values: Sequence[str]) -> list[AggregateSource]:
        mask = self._scope_mask or 0
        return [AggregateSource(Partition.ENTRY, key, values, mask)] if values else []

    def _list_entry_values(self, table: AggregateTable, key: str) -> list[str]:
        """Return the values of the key's ENTRY partitions. A query needs them to seek by day."""
        source = AggregateSource(Partition.ENTRY, key, None)
        conditions = source.build_conditions(table, ResolvedScope(self._scope.project), ALL_DAYS)
        query = select(table.gateway.c.metadata_value).where(*conditions).distinct()
        return [value for (value,) in self._tx.query(query)]
