"""Finds the records whose match a new log, a template move or a merge can change."""

import json
from collections.abc import Sequence
from typing import Any, Literal, TypedDict

from sqlalchemy import ColumnElement, bindparam, or_, select, tuple_

from models.domain.enums import CredentialType
from models.services.auth.authorization import load_project
from models.storage.statements import Statement, in_json_array
from models.storage.table_gateway import ANSWERS, FEEDBACK, LOGS
from models.storage.transaction import Transaction
from models.tables.columns import TIME_INDEX_CONDITION

# Up to this many records are listed through an index. More are found by scanning the project,
# because an index that could page through them would slow down every vote.
MAX_LISTED_RECORDS = 2000
RECORDS_PER_WINDOW = 250


class RecordScan(TypedDict):
    """A resumable scan of a project's records, in the order of their creation."""

    filter: Literal["log", "template", "outputs"]
    parameters: dict[str, Any]
    after: tuple[int, str]  # The created_at and id of the last record that was examined.


def _build_id_query(*conditions: ColumnElement[bool]) -> Statement:
    query = select(FEEDBACK.c.id).where(*FEEDBACK.build_equalities("project_id"), *conditions)
    return Statement(query.limit(bindparam("limit")))


def _build_window_query(is_selected: ColumnElement[bool]) -> Statement:
    key = (FEEDBACK.c.created_at, FEEDBACK.c.id)
    return Statement(
        select(*key, is_selected)
        .where(
            *FEEDBACK.build_equalities("project_id"),
            FEEDBACK.build_index_condition(TIME_INDEX_CONDITION),
            tuple_(*key) > tuple_(bindparam("created_at"), bindparam("id")),
        )
        .order_by(*key)
        .limit(bindparam("limit"))
    )


def _build_answer_column(column: ColumnElement[Any]) -> ColumnElement[Any]:
    """Return the value of `column` for the record's answer, or null."""
    query = select(column).select_from(ANSWERS.table).where(_IS_ANSWER_OF_RECORD)
    return query.correlate(FEEDBACK.table).scalar_subquery()


def _build_has_template_log(column: str, value: ColumnElement[Any]) -> ColumnElement[bool]:
    query = select(LOGS.c.id).where(
        LOGS.c[column] == value,
        LOGS.c.project_id == FEEDBACK.c.project_id,
        in_json_array(LOGS.c.author, "authors"),
        in_json_array(LOGS.c.template_id, "template_ids"),
    )
    return query.correlate(FEEDBACK.table).limit(1).scalar_subquery().is_not(None)


# Each is one index range, keyed by the parameter without which it matches nothing.
_HAS_CLIENT_ID = FEEDBACK.c.client_unique_id == bindparam("client_unique_id")
_LOG_CONDITIONS = [
    ("provider_unique_id", FEEDBACK.c.provider_unique_id == bindparam("provider_unique_id")),
    ("provider_request_id", FEEDBACK.c.provider_unique_id == bindparam("provider_request_id")),
    ("client_unique_id", _HAS_CLIENT_ID & FEEDBACK.c.output_hash.is_(None)),
    ("client_unique_id", _HAS_CLIENT_ID & (FEEDBACK.c.output_hash == bindparam("output_hash"))),
    ("changed_output_hash", FEEDBACK.c.output_hash == bindparam("changed_output_hash")),
    ("client_unique_id", _HAS_CLIENT_ID & (FEEDBACK.c.visible_hash == bindparam("visible_hash"))),
    ("changed_visible_hash", FEEDBACK.c.visible_hash == bindparam("changed_visible_hash")),
]
# The same for the recorded answers, whose records inherit their log.
_ANSWER_CONDITIONS = [
    (name, ANSWERS.c[column] == bindparam(name))
    for column, name in (
        ("provider_unique_id", "provider_unique_id"),
        ("provider_unique_id", "provider_request_id"),
        ("visible_hash", "changed_visible_hash"),
    )
]
_IS_ANSWER_OF_RECORD = (ANSWERS.c.id == FEEDBACK.c.answer_id) & (
    ANSWERS.c.project_id == FEEDBACK.c.project_id
)
_ID_QUERIES_BY_ANSWER = [
    (name, _build_id_query(_IS_ANSWER_OF_RECORD, condition))
    for name, condition in _ANSWER_CONDITIONS
]
_ID_QUERIES = [(name, _build_id_query(condition)) for name, condition in _LOG_CONDITIONS]

_TEMPLATE_OF_LOG = select(LOGS.c.template_id).where(
    LOGS.c.id == FEEDBACK.c.request_log_id, LOGS.c.project_id == FEEDBACK.c.project_id
)
_WINDOW_QUERIES = {
    "log": _build_window_query(
        or_(
            *(condition for _, condition in _LOG_CONDITIONS),
            _build_answer_column(or_(*(condition for _, condition in _ANSWER_CONDITIONS))),
        )
    ),
    # The records that inherit the template's workload.
    "template": _build_window_query(
        FEEDBACK.c.submitted_workload_id.is_(None)
        & (_TEMPLATE_OF_LOG.scalar_subquery() == bindparam("template_id"))
    ),
    # The records whose output has a log in one of the templates.
    "outputs": _build_window_query(
        _build_has_template_log("output_hash", FEEDBACK.c.output_hash)
        | _build_has_template_log("visible_hash", FEEDBACK.c.visible_hash)
        | _build_has_template_log("visible_hash", _build_answer_column(ANSWERS.c.visible_hash))
    ),
}


def list_affected_record_ids(
    tx: Transaction, project_id: int, parameters: dict[str, Any], limit: int
) -> list[str]:
    """Return the ids of the records that a log can affect, up to `limit` for each of its keys."""
    values = parameters | {"project_id": project_id, "limit": limit}
    has_answers = load_project(tx, project_id).has_answers
    return list(
        dict.fromkeys(
            record_id
            for name, query in _ID_QUERIES + (_ID_QUERIES_BY_ANSWER if has_answers else [])
            if parameters[name] is not None
            for (record_id,) in tx.fetch_prepared(query, values)
        )
    )


def build_log_scan(parameters: dict[str, Any]) -> RecordScan:
    return RecordScan(filter="log", parameters=parameters, after=(-1, ""))


def build_template_scan(template_id: str) -> RecordScan:
    return RecordScan(filter="template", parameters={"template_id": template_id}, after=(-1, ""))


def build_output_scan(template_ids: list[str]) -> RecordScan:
    """Return a scan for the outputs that these templates share with other templates.

    An output matches only while all its logs have one workload, which a move or merge can change.
    """
    parameters = {
        "template_ids": json.dumps(template_ids),
        "authors": json.dumps([CredentialType.API_KEY, CredentialType.PUBLIC_KEY]),
    }
    return RecordScan(filter="outputs", parameters=parameters, after=(-1, ""))


def read_scan_window(
    tx: Transaction, project_id: int, scan: RecordScan
) -> Sequence[tuple[int, str, bool | None]]:
    """Return (created_at, id, whether the filter selects it) for the scan's next records."""
    created_at, record_id = scan["after"]
    window = {"created_at": created_at, "id": record_id, "limit": RECORDS_PER_WINDOW}
    values = scan["parameters"] | window | {"project_id": project_id}
    return tx.fetch_prepared(_WINDOW_QUERIES[scan["filter"]], values)
