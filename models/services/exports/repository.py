"""The queries of an export. `cursor` is the sort key of the previous page's last row, or empty."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import reduce
from operator import add
from typing import Any

from sqlalchemy import Select, func, literal, select, tuple_
from sqlmodel import SQLModel

from models.services.search.listing import Listing
from models.storage.statements import Conditions, Statement, in_json_array
from models.storage.table_gateway import (
    ANSWER_TEXTS,
    ANSWERS,
    FEEDBACK,
    LOGS,
    PARTIALS,
    TEMPLATES,
    TEXTS,
    TOMBSTONES,
    TableGateway,
)
from models.storage.transaction import Transaction
from models.tables import (
    Answer,
    AnswerText,
    Feedback,
    Partial,
    RequestLog,
    Template,
    VoteTombstone,
)

type Cursor = Sequence[Any]

TOMBSTONE_SORT_KEY = TOMBSTONES.primary_key_columns[1:]  # The primary key without project_id.


def _build_length_statement(gateway: TableGateway[Any], id_column: str, *columns: str) -> Statement:
    lengths = (func.coalesce(func.length(gateway.c[name]), 0) for name in columns)
    conditions = (
        *gateway.build_equalities("project_id"),
        in_json_array(gateway.c[id_column], "ids"),
    )
    return Statement(select(gateway.c[id_column], reduce(add, lengths)).where(*conditions))


_TEXT_LENGTHS = _build_length_statement(
    TEXTS, "feedback_id", "question", "original_output", "revised_output", "lookups"
)
_PARTIAL_LENGTHS = _build_length_statement(PARTIALS, "feedback_id", "focus_section", "explanation")
_ANSWER_LENGTHS = _build_length_statement(
    ANSWER_TEXTS, "answer_id", "question", "original_output", "lookups"
)


def list_logs(tx: Transaction, project_id: int, cursor: Cursor, limit: int) -> list[RequestLog]:
    return _read_page(tx, LOGS, LOGS.build_select(project_id), ("id",), cursor, limit)


def list_tombstones(
    tx: Transaction, project_id: int, cursor: Cursor, limit: int
) -> list[VoteTombstone]:
    query = TOMBSTONES.build_select(project_id)
    return _read_page(tx, TOMBSTONES, query, TOMBSTONE_SORT_KEY, cursor, limit)


def list_records(
    tx: Transaction, listing: Listing, extra_conditions: Conditions, cursor: Cursor, limit: int
) -> list[Feedback]:
    conditions = listing.build_conditions(cursor[0] if cursor else None)
    query = select(FEEDBACK.table).where(*conditions, *extra_conditions)
    return _read_page(tx, FEEDBACK, query, ("created_at", "id"), cursor, limit)


def list_answers(
    tx: Transaction, conditions: Conditions, cursor: Cursor, limit: int
) -> list[Answer]:
    query = select(ANSWERS.table).where(*conditions)
    return _read_page(tx, ANSWERS, query, ("id",), cursor, limit)


def find_answers(tx: Transaction, project_id: int, records: list[Feedback]) -> dict[str, Answer]:
    """Return the answers that the records rate, by id."""
    answer_ids = _list_answer_ids(records)
    answers = ANSWERS.find_in(tx, project_id, "id", answer_ids) if answer_ids else []
    return {answer.id: answer for answer in answers}


def load_answer_texts(
    tx: Transaction, project_id: int, answer_ids: list[str]
) -> dict[tuple[str | None, int | None], AnswerText]:
    """Return the answers' texts by answer id and text hash."""
    texts = ANSWER_TEXTS.find_in(tx, project_id, "answer_id", answer_ids) if answer_ids else []
    return {(text.answer_id, text.text_hash): text for text in texts}


def measure_answer_lengths(tx: Transaction, project_id: int, answer_ids: list[str]) -> Counter[str]:
    """Return the number of stored characters by answer id."""
    lengths: Counter[str] = Counter()
    parameters = {"project_id": project_id, "ids": json.dumps(answer_ids)}
    for answer_id, length in tx.fetch_prepared(_ANSWER_LENGTHS, parameters) if answer_ids else ():
        lengths[answer_id] += length
    return lengths


def list_templates(tx: Transaction, project_id: int) -> list[Template]:
    return TEMPLATES.find_all(tx, project_id=project_id)


def find_logs(tx: Transaction, project_id: int, log_ids: list[str]) -> list[RequestLog]:
    return LOGS.find_in(tx, project_id, "id", log_ids)


def find_answered_turn_ids(tx: Transaction, project_id: int, records: list[Feedback]) -> set[str]:
    """Return the turns that have recorded answers, among those of the records without one."""
    turn_ids = sorted({row.turn_id for row in records if row.turn_id and not row.answer_id})
    return {answer.turn_id for answer in ANSWERS.find_in(tx, project_id, "turn_id", turn_ids)}


def load_partials(
    tx: Transaction, project_id: int, records: list[Feedback]
) -> dict[str, list[Partial]]:
    """Return the partials by record id, oldest first."""
    parent_ids = [record.id for record in records if record.partial_count]
    partials = PARTIALS.find_in(tx, project_id, "feedback_id", parent_ids)
    partials_by_parent = defaultdict(list)
    for partial in sorted(partials, key=lambda partial: (partial.created_at, partial.id)):
        partials_by_parent[partial.feedback_id].append(partial)
    return partials_by_parent


def measure_text_lengths(
    tx: Transaction, project_id: int, records: list[Feedback], *, include_partials: bool
) -> Counter[str]:
    """Return the number of stored characters by record id, including inherited ones."""
    answer_lengths = measure_answer_lengths(tx, project_id, _list_answer_ids(records))
    lengths = Counter({record.id: answer_lengths[record.answer_id or ""] for record in records})
    ids_by_statement = {_TEXT_LENGTHS: [record.id for record in records]}
    if include_partials:
        ids_by_statement[_PARTIAL_LENGTHS] = [
            record.id for record in records if record.partial_count
        ]
    for statement, record_ids in ids_by_statement.items():
        parameters = {"project_id": project_id, "ids": json.dumps(record_ids)}
        for record_id, length in tx.fetch_prepared(statement, parameters):
            lengths[record_id] += length
    return lengths


def _list_answer_ids(records: list[Feedback]) -> list[str]:
    return sorted({record.answer_id for record in records if record.answer_id})


def _read_page[T: SQLModel](
    tx: Transaction,
    gateway: TableGateway[T],
    query: Select[*tuple[Any, ...]],
    sort_key: Sequence[str],
    cursor: Cursor,
    limit: int,
) -> list[T]:
    columns = [gateway.c[name] for name in sort_key]
    if cursor:
        bounds = (
            literal(value, column.type) for value, column in zip(cursor, columns, strict=True)
        )
        query = query.where(tuple_(*columns) > tuple_(*bounds))
    return gateway.build_rows(tx.query(query.order_by(*columns).limit(limit)))
