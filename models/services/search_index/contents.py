"""Reads the searchable texts of records, and folds them into a document's content."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping

from sqlalchemy import bindparam, func, select, union_all

from models.domain.text.search_folding import fold_for_search
from models.storage.feedback_texts import build_text_column
from models.storage.statements import Statement, in_json_array
from models.storage.table_gateway import FEEDBACK, PARTIALS
from models.storage.transaction import Transaction

_MAX_LOADED_CHARACTERS = 4_000_000

# Each searchable text, with the column that holds its record's id.
_SOURCES = [
    (FEEDBACK.c.explanation, FEEDBACK.c.id),
    (build_text_column("question"), FEEDBACK.c.id),
    (PARTIALS.c.explanation, PARTIALS.c.feedback_id),
    (PARTIALS.c.focus_section, PARTIALS.c.feedback_id),
]
_TEXTS = union_all(
    *(
        select(record_id.label("record_id"), text.label("text")).where(
            record_id.table.c.project_id == bindparam("project_id"),
            in_json_array(record_id, "ids"),
            text.is_not(None),
        )
        for text, record_id in _SOURCES
    )
).subquery()
_SELECT_TEXTS = Statement(select(_TEXTS))
_SELECT_LENGTHS = Statement(select(_TEXTS.c.record_id, func.length(_TEXTS.c.text)))


def measure_texts(tx: Transaction, project_id: int, record_ids: list[str]) -> dict[str, int]:
    """Return the number of searchable characters by record id, in the order of `record_ids`."""
    lengths = dict.fromkeys(record_ids, 0)
    parameters = {"project_id": project_id, "ids": json.dumps(record_ids)}
    for record_id, length in tx.fetch_prepared(_SELECT_LENGTHS, parameters):
        lengths[record_id] += length
    return lengths


def split_by_length(lengths: Mapping[str, int], max_length: int) -> Iterator[list[str]]:
    """Yield groups of record ids. A group ends with the record that reaches `max_length`."""
    record_ids, total_length = [], 0
    for record_id, length in lengths.items():
        record_ids.append(record_id)
        total_length += length
        if total_length >= max_length:
            yield record_ids
            record_ids, total_length = [], 0
    if record_ids:
        yield record_ids


def load_contents(tx: Transaction, project_id: int, record_ids: list[str]) -> dict[str, str]:
    """Return the content of each record that has text: its distinct folded texts, sorted.

    They are joined by line feeds, which no folded term contains, so no match spans two texts.
    """
    texts = defaultdict(set)
    parameters = {"project_id": project_id, "ids": json.dumps(record_ids)}
    for record_id, text in tx.fetch_prepared(_SELECT_TEXTS, parameters):
        texts[record_id].add(fold_for_search(text))
    return {record_id: "\n".join(sorted(lines)) for record_id, lines in texts.items()}


def iter_contents(
    tx: Transaction, project_id: int, record_ids: list[str]
) -> Iterator[tuple[str, str]]:
    """Yield (record id, content) for each record that has text, using bounded memory."""
    lengths = measure_texts(tx, project_id, record_ids)
    for group in split_by_length(lengths, _MAX_LOADED_CHARACTERS):
        yield from load_contents(tx, project_id, group).items()
