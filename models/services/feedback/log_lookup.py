"""Finds the request log of an answer, and through it the workload."""

from operator import attrgetter
from typing import Any

from sqlalchemy import ColumnElement, bindparam, select, union_all

from models.domain.enums import CredentialType
from models.services.workloads.repository import WorkloadCache
from models.storage.statements import Statement
from models.storage.table_gateway import FEEDBACK, LOGS
from models.storage.transaction import Transaction
from models.tables import Answer, Feedback, RequestLog
from models.tables.columns import TIME_INDEX_CONDITION
from models.tables.workloads import NEWEST_LOG_INDEX_CONDITION

# A visible text with more Markdown sources than this matches none of them.
_MAX_SOURCES = 8
# An output with logs in more templates than this is ambiguous. Each template costs a query.
MAX_TEMPLATES_PER_OUTPUT = 20


def _build_next_template_query(*conditions: ColumnElement[bool]) -> Statement:
    after = LOGS.c.template_id > bindparam("after")
    query = select(LOGS.table).where(
        *LOGS.build_equalities("project_id", "output_hash", "author"), *conditions
    )
    # PostgreSQL reads an index in order only if ORDER BY names its IS NULL column too.
    order = [LOGS.c.client_unique_id] if conditions else []
    return Statement(query.where(after).order_by(*order, LOGS.c.template_id).limit(1))


def _build_provider_query(condition: ColumnElement[bool], *order_columns: str) -> Statement:
    """Select the two newest logs with the provider id, for each of the two id columns."""
    order = [LOGS.c[name].desc() for name in (*order_columns, "created_at", "id")]
    queries = (
        select(LOGS.table)
        .where(
            *LOGS.build_equalities("project_id", "author"),
            column == bindparam("provider_id"),
            condition,
        )
        .order_by(*order)
        .limit(2)
        for column in (LOGS.c.provider_unique_id, LOGS.c.provider_request_id)
    )
    return Statement(union_all(*(select(query.subquery()) for query in queries)))


_ANY_LOG = Statement(
    select(LOGS.c.id)
    .where(*LOGS.build_equalities("project_id"), LOGS.build_index_condition(TIME_INDEX_CONDITION))
    .order_by(LOGS.c.created_at)
    .limit(1)
)
_NEWEST_BY_PROVIDER = _build_provider_query(LOGS.build_index_condition(NEWEST_LOG_INDEX_CONDITION))
_BY_PROVIDER_AND_OUTPUT = _build_provider_query(
    LOGS.c.output_hash == bindparam("output_hash"), "output_hash"
)
_BY_PROVIDER_WITHOUT_OUTPUT = _build_provider_query(LOGS.c.output_hash.is_(None), "output_hash")
_TWO_BY_CLIENT = Statement(
    select(LOGS.table)
    .where(*LOGS.build_equalities("project_id", "client_unique_id", "author"))
    .limit(2)
)
_NEXT_OUTPUT_HASH = Statement(
    select(LOGS.c.output_hash)
    .where(
        *LOGS.build_equalities("project_id", "visible_hash", "author"),
        LOGS.c.output_hash > bindparam("after"),
    )
    .order_by(LOGS.c.output_hash)
    .limit(1)
)
_OF_ANY_CLIENT = _build_next_template_query()
_OF_NO_CLIENT = _build_next_template_query(LOGS.c.client_unique_id.is_(None))
_OF_THIS_CLIENT = _build_next_template_query(*LOGS.build_equalities("client_unique_id"))


def has_log_outside_templates(tx: Transaction, record: Feedback, template_ids: set[str]) -> bool:
    """Return whether the record's output has a log whose template is not in `template_ids`."""
    values = {"project_id": record.project_id}
    return any(
        log.template_id not in template_ids
        for author in (CredentialType.API_KEY, CredentialType.PUBLIC_KEY)
        for output_hash in (record.output_hash, *_list_source_hashes(tx, record, author))
        for log in _list_template_logs(
            tx, _OF_ANY_CLIENT, values | {"author": author, "output_hash": output_hash}
        )
    )


def find_answer_log(tx: Transaction, answer: Answer) -> RequestLog | None:
    """Return the API key's log that matches a recorded answer."""
    if not _has_logs(tx, answer.project_id):
        return None
    keys = FEEDBACK.new(
        project_id=answer.project_id,
        provider_unique_id=answer.provider_unique_id,
        output_hash=answer.output_hash,
        visible_hash=answer.visible_hash,
    )
    candidates = _find_candidate_logs(tx, keys, CredentialType.API_KEY)
    return candidates[0] if len(candidates) == 1 else None


def _list_source_hashes(tx: Transaction, record: Feedback, author: CredentialType) -> list[int]:
    """Return the other output hashes of the logs that have the record's visible text."""
    if record.visible_hash is None:
        return []
    values = {
        "project_id": record.project_id,
        "author": author,
        "visible_hash": record.visible_hash,
    }
    hashes: list[int] = []
    while rows := tx.fetch_prepared(
        _NEXT_OUTPUT_HASH, values | {"after": hashes[-1] if hashes else -(2**63)}
    ):
        if len(hashes) == _MAX_SOURCES:
            return []
        hashes.append(rows[0][0])
    return [output_hash for output_hash in hashes if output_hash != record.output_hash]


def _find_log_by_provider_id(
    tx: Transaction, record: Feedback, author: CredentialType
) -> RequestLog | None:
    values = {
        "project_id": record.project_id,
        "author": author,
        "provider_id": record.provider_unique_id,
        "output_hash": record.output_hash,
    }
    logs = LOGS.build_rows(tx.fetch_prepared(_NEWEST_BY_PROVIDER, values))
    if len(logs) > 1:  # If a provider uses one id for a conversation, the output selects the turn.
        has_output = record.output_hash is not None
        query = _BY_PROVIDER_AND_OUTPUT if has_output else _BY_PROVIDER_WITHOUT_OUTPUT
        rows = tx.fetch_prepared(query, values) or [
            row
            for output_hash in _list_source_hashes(tx, record, author)
            for row in tx.fetch_prepared(query, values | {"output_hash": output_hash})
        ]
        logs = LOGS.build_rows(rows) or logs
    return max(logs, key=attrgetter("created_at", "id"), default=None)


def set_request_log(tx: Transaction, record: Feedback, log: RequestLog | None) -> None:
    record.request_log_id = log.id if log else None
    workload = None
    if record.submitted_workload_id is not None:  # It takes precedence even if it is unknown.
        workload = WorkloadCache.for_project(tx, record.project_id).get(
            record.submitted_workload_id
        )
    elif log is not None:
        workload = WorkloadCache.for_project(tx, record.project_id).get_template_workload(
            log.template_id
        )
    record.workload_id = workload.id if workload else None


def cache_project_has_logs(tx: Transaction, project_id: int) -> None:
    tx.cache[RequestLog, project_id] = True


def _has_logs(tx: Transaction, project_id: int) -> bool:
    if (RequestLog, project_id) not in tx.cache:
        tx.cache[RequestLog, project_id] = bool(
            tx.fetch_prepared(_ANY_LOG, {"project_id": project_id})
        )
    return bool(tx.cache[RequestLog, project_id])


def find_request_log(tx: Transaction, record: Feedback) -> RequestLog | None:
    project_id = record.project_id
    if not _has_logs(tx, project_id):
        return None
    if record.submitted_log_id and (
        log := LOGS.find(tx, project_id=project_id, id=record.submitted_log_id)
    ):
        return log
    # Anyone can record a public log, so those count only where no API key's log is a candidate.
    for author in (CredentialType.API_KEY, CredentialType.PUBLIC_KEY):
        if candidates := _find_candidate_logs(tx, record, author):
            return candidates[0] if len(candidates) == 1 else None
    return None


def _find_candidate_logs(
    tx: Transaction, record: Feedback, author: CredentialType
) -> list[RequestLog]:
    """Return the author's matching log, or two logs if the match is ambiguous."""
    if record.provider_unique_id and (log := _find_log_by_provider_id(tx, record, author)):
        return [log]
    values = {
        "project_id": record.project_id,
        "author": author,
        "output_hash": record.output_hash,
        "client_unique_id": record.client_unique_id,
    }
    if record.output_hash is None:
        return (
            LOGS.build_rows(tx.fetch_prepared(_TWO_BY_CLIENT, values))
            if record.client_unique_id
            else []
        )
    if logs := _find_logs_by_output(tx, values):
        return logs
    for output_hash in _list_source_hashes(tx, record, author):
        source_logs = _find_logs_by_output(tx, values | {"output_hash": output_hash})
        if len(source_logs) > 1:
            return source_logs
        logs += source_logs
    return _select_candidates(tx, logs)


def _find_logs_by_output(tx: Transaction, values: dict[str, Any]) -> list[RequestLog]:
    if values["client_unique_id"] is None:
        return _select_candidates(tx, _list_template_logs(tx, _OF_ANY_CLIENT, values))
    logs = _list_template_logs(tx, _OF_THIS_CLIENT, values)
    return _select_candidates(tx, logs or _list_template_logs(tx, _OF_NO_CLIENT, values))


def changes_output_matches(tx: Transaction, log: RequestLog) -> bool:
    """Return whether the log is its output's first, or the first that makes it ambiguous."""
    values = {"project_id": log.project_id, "author": log.author, "output_hash": log.output_hash}
    for statement in [_OF_ANY_CLIENT] if log.client_unique_id else [_OF_NO_CLIENT, _OF_ANY_CLIENT]:
        logs = _list_template_logs(tx, statement, values)
        candidate_count = len(_select_candidates(tx, logs))
        if candidate_count > 1 or any(other.template_id == log.template_id for other in logs):
            return False
        if len(_select_candidates(tx, [*logs, log])) != candidate_count:
            return True
    return False


def _select_candidates(tx: Transaction, logs: list[RequestLog]) -> list[RequestLog]:
    """Return the first log, and a second one if there are too many or their workloads differ."""
    if len(logs) > MAX_TEMPLATES_PER_OUTPUT:
        return logs[:2]
    other = next((log for log in logs[1:] if not _has_same_workload(tx, logs[0], log)), None)
    return [logs[0], other] if other else logs[:1]


def _list_template_logs(
    tx: Transaction, statement: Statement, values: dict[str, Any]
) -> list[RequestLog]:
    """Return one log for each template, up to MAX_TEMPLATES_PER_OUTPUT + 1 of them."""
    logs: list[RequestLog] = []
    while len(logs) <= MAX_TEMPLATES_PER_OUTPUT and (
        rows := tx.fetch_prepared(
            statement, values | {"after": logs[-1].template_id if logs else ""}
        )
    ):
        logs += LOGS.build_rows(rows)
    return logs


def _has_same_workload(tx: Transaction, one: RequestLog, other: RequestLog) -> bool:
    workloads = WorkloadCache.for_project(tx, one.project_id)
    return workloads.get_template_workload(one.template_id) == workloads.get_template_workload(
        other.template_id
    )
