"""Compares expected aggregate rows with stored ones, which may be too many to hold in memory."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import orjson

from models.services.rollups.aggregates import AggregateDelta, CounterTable, RowKey


class Mismatch(NamedTuple):
    key: RowKey
    stored: list[int] | None  # None if the row is missing.
    expected: list[int] | None  # None if the row should not exist.


class AggregateDiff:
    """Collects rows in a temporary database, which SQLite spills to disk as it grows."""

    def __init__(self) -> None:
        self._connection = sqlite3.connect("")
        self._connection.execute("CREATE TABLE entry (table_name, key, is_stored, counts)")

    def close(self) -> None:
        self._connection.close()

    def add_expected(self, delta: AggregateDelta) -> None:
        for table, changes in delta.compute_changes().items():
            self._insert_entries(table, changes.items(), is_stored=False)

    def add_stored(self, table: CounterTable, rows: Iterable[Sequence[int]]) -> None:
        counter_count = len(table.counters)
        entries = ((tuple(row[:-counter_count]), row[-counter_count:]) for row in rows)
        self._insert_entries(table, entries, is_stored=True)

    def iter_mismatches(self, table: CounterTable) -> Iterator[Mismatch]:
        query = "SELECT key, is_stored, counts FROM entry WHERE table_name = ? ORDER BY key"
        entries = self._connection.execute(query, [table.gateway.table.name])
        for key, group in groupby(entries, itemgetter(0)):
            stored, terms = None, []
            for _, is_stored, counts in group:
                if is_stored:
                    stored = orjson.loads(counts)
                else:
                    terms.append(orjson.loads(counts))
            expected = [*map(sum, zip(*terms, strict=False))] or None
            if stored != expected:
                yield Mismatch(tuple(orjson.loads(key)), stored, expected)

    def _insert_entries(
        self,
        table: CounterTable,
        entries: Iterable[tuple[RowKey, Sequence[int]]],
        *,
        is_stored: bool,
    ) -> None:
        table_name = table.gateway.table.name
        rows = (
            (table_name, orjson.dumps(key), is_stored, orjson.dumps(tuple(counts)))
            for key, counts in entries
        )
        self._connection.executemany("INSERT INTO entry VALUES (?, ?, ?, ?)", rows)
