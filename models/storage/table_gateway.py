"""Reads and writes the rows of the SQLModel tables without an ORM session.

A session and its tracked instances cost several times what the SQL does. So rows are plain
dataclasses with the table's fields, which type checkers see as the table's own class.
"""

import dataclasses
import json
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import Any, cast

from sqlalchemy import (
    ColumnElement,
    Select,
    Table,
    and_,
    bindparam,
    delete,
    insert,
    select,
    text,
    update,
)
from sqlmodel import SQLModel

from models import tables
from models.storage.statements import Statement, in_json_array
from models.storage.transaction import Transaction


class TableGateway[T: SQLModel]:
    def __init__(self, model: type[T]) -> None:
        self.table: Table = cast(Any, model).__table__
        self.c = self.table.c
        self.columns = tuple(self.c.keys())
        self.primary_key_columns = tuple(column.name for column in self.c if column.primary_key)
        self.new: Callable[..., T] = _build_row_class(model, self.columns)
        self.values: Callable[[T], tuple[Any, ...]] = attrgetter(*self.columns)
        self.primary_key_conditions = self.build_equalities(*self.primary_key_columns)
        self._insert = Statement(insert(self.table).inline())
        self._delete = Statement(delete(self.table).where(*self.primary_key_conditions))
        self._update = lru_cache(maxsize=512)(self._build_update)
        self._select = lru_cache(maxsize=None)(self._build_select)

    def build_equalities(self, *columns: str) -> list[ColumnElement[bool]]:
        """Return a `column = :column` condition for each name in `columns`."""
        return [self.c[name] == bindparam(name) for name in columns]

    def build_index_condition(self, condition: str) -> ColumnElement[bool]:
        """Return a partial index's predicate as literal SQL, which query planners require."""
        return and_(*(text(f"{self.table.name}.{term}") for term in condition.split(" AND ")))

    def build_select(self, project_id: int) -> Select[*tuple[Any, ...]]:
        return select(self.table).where(self.c.project_id == project_id)

    def build_rows(self, rows: Iterable[Sequence[Any]]) -> list[T]:
        return [self.new(*row) for row in rows]

    def copy(self, row: T) -> T:
        return self.new(*self.values(row))

    def find_all(self, tx: Transaction, **filters: Any) -> list[T]:
        return self.build_rows(tx.fetch_prepared(self._select(tuple(filters), None), filters))

    def find(self, tx: Transaction, **filters: Any) -> T | None:
        """Return the row that matches the values of a unique key, or None."""
        return next(iter(self.find_all(tx, **filters)), None)

    def find_in(self, tx: Transaction, project_id: int, column: str, ids: list[str]) -> list[T]:
        values = {"project_id": project_id, "ids": json.dumps(ids)}
        return self.build_rows(tx.fetch_prepared(self._select(("project_id",), column), values))

    def insert(self, tx: Transaction, *rows: T) -> None:
        tx.execute_prepared_many(self._insert, [self.values(row) for row in rows])

    def insert_deferred(self, tx: Transaction, row: T, lookup_keys: Iterable[object] = ()) -> None:
        tx.defer_insert(self._insert, self.values(row), lookup_keys)

    def delete(self, tx: Transaction, *rows: T) -> None:
        tx.execute_prepared_many(
            self._delete,
            [[getattr(row, name) for name in self.primary_key_columns] for row in rows],
        )

    def save(self, tx: Transaction, before: T | None, after: T | None) -> None:
        """Insert, delete or update a row. Unchanged columns are omitted to avoid index writes."""
        if before is None:
            if after is not None:
                self.insert(tx, after)
        elif after is None:
            self.delete(tx, before)
        elif before != after:
            values = dict(zip(self.columns, self.values(after), strict=True))
            old_values = zip(self.columns, self.values(before), strict=True)
            changed_columns = tuple(name for name, value in old_values if values[name] != value)
            tx.execute_prepared(self._update(changed_columns), values)

    def _build_update(self, columns: tuple[str, ...]) -> Statement:
        assignments: dict[str, Any] = {name: bindparam(name) for name in columns}
        return Statement(update(self.table).values(assignments).where(*self.primary_key_conditions))

    def _build_select(self, filter_columns: tuple[str, ...], in_column: str | None) -> Statement:
        query = select(self.table).where(*self.build_equalities(*filter_columns))
        if in_column:
            query = query.where(in_json_array(self.c[in_column], "ids"))
        return Statement(query)


def _build_row_class(model: type[SQLModel], columns: Sequence[str]) -> Any:
    fields = model.model_fields
    return dataclasses.make_dataclass(
        f"{model.__name__}Row",
        [
            (name, Any, None if fields[name].is_required() else fields[name].default)
            for name in columns
        ],
        slots=True,
        repr=False,  # Rows hold keys and users' text, which must not reach a log.
    )


PROJECTS = TableGateway(tables.Project)
API_KEYS = TableGateway(tables.ApiKey)
ANSWERS = TableGateway(tables.Answer)
ANSWER_TEXTS = TableGateway(tables.AnswerText)
FEEDBACK = TableGateway(tables.Feedback)
TEXTS = TableGateway(tables.FeedbackText)
PARTIALS = TableGateway(tables.Partial)
TOMBSTONES = TableGateway(tables.VoteTombstone)
WORKLOADS = TableGateway(tables.Workload)
TEMPLATES = TableGateway(tables.Template)
LOGS = TableGateway(tables.RequestLog)
TASKS = TableGateway(tables.MaintenanceTask)
SEARCH_DOCUMENTS = TableGateway(tables.SearchDocument)
PENDING_DOCUMENTS = TableGateway(tables.PendingDocument)
PENDING_ROLLUPS = TableGateway(tables.PendingRollup)
FEEDBACK_AGGREGATES = TableGateway(tables.FeedbackAggregate)
REASON_AGGREGATES = TableGateway(tables.ReasonAggregate)
PENDING_ANSWER_ROLLUPS = TableGateway(tables.PendingAnswerRollup)
RATED_ANSWERS = TableGateway(tables.RatedAnswer)
ANSWER_AGGREGATES = TableGateway(tables.AnswerAggregate)
RATER_AGGREGATES = TableGateway(tables.RaterAggregate)
METADATA_DICTIONARY = TableGateway(tables.MetadataDictionaryEntry)
PASSAGE_AGGREGATES = TableGateway(tables.PassageAggregate)
