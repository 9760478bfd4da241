"""Clears an erased rater's ids from request logs.

An id that a remaining record or answer holds is kept, because it may be matched through it.
Anyone can write a record with the public key, so such a record keeps only a public log's id.
"""

from collections.abc import Sequence
from functools import cache, partial

from sqlalchemy import or_, select

from models.domain.enums import CredentialType
from models.services.erasure.repository import find_rows
from models.services.feedback.log_lookup import find_answer_log
from models.services.feedback.recorded_answers import list_answer_versions
from models.services.request_logs import record_scans
from models.services.request_logs.rematching import start_rematch
from models.services.request_logs.service import get_match_parameters
from models.services.search.raters import Rater
from models.storage.statements import Statement
from models.storage.table_gateway import ANSWERS, FEEDBACK, LOGS
from models.storage.transaction import Transaction
from models.tables import Answer, Feedback, Project, RequestLog

type LogKey = Sequence[str]  # A request log column and a value.

LOG_BATCH_SIZE = 20

# The feedback column that each id of a log is matched to.
_FEEDBACK_COLUMNS = {
    "client_unique_id": "client_unique_id",
    "provider_unique_id": "provider_unique_id",
    "provider_request_id": "provider_unique_id",
}
_LINK_COLUMNS = (*_FEEDBACK_COLUMNS.items(), ("id", "request_log_id"))


def list_log_keys(before: Feedback, after: Feedback | None) -> list[LogKey]:
    """Return the keys of the logs that `before` references and `after` does not."""
    return [
        (log_column, value)
        for log_column, column in _LINK_COLUMNS
        if (value := getattr(before, column)) and (after is None or getattr(after, column) != value)
    ]


def list_answer_log_keys(tx: Transaction, answer: Answer) -> list[LogKey]:
    """Return the keys of the logs that match a recorded answer or have its provider id."""
    keys: list[LogKey] = [("id", log.id)] if (log := find_answer_log(tx, answer)) else []
    if provider_id := answer.provider_unique_id:
        keys += [("provider_unique_id", provider_id), ("provider_request_id", provider_id)]
    return keys


def list_turn_log_keys(tx: Transaction, project: Project, turn_id: str | None) -> list[LogKey]:
    """Return the keys of the logs of the turn's recorded answers that name nobody."""
    return [
        ("id", log.id)
        for answer in (list_answer_versions(tx, project.id, turn_id) if project.has_answers else [])
        if answer.creator_unique_id is None and (log := find_answer_log(tx, answer))
    ]


def clear_log_ids(tx: Transaction, project: Project, rater: Rater, key: LogKey) -> bool:
    """Clear the ids of one batch of the logs with `key`. Return True if more may remain."""
    list_authors = cache(partial(_list_clearable_authors, tx, project.id, rater))
    key_column, key_value = key
    authors = [*CredentialType] if key_column == "id" else list_authors(key_column, key_value)
    if not authors:
        return False
    author_filter = {"author": authors[0]} if len(authors) == 1 else {}
    logs = find_rows(tx, LOGS, project.id, key_column, key_value, LOG_BATCH_SIZE, **author_filter)
    logs_to_rematch = []
    for log in logs:
        cleared, is_referenced = LOGS.copy(log), False
        for column in _FEEDBACK_COLUMNS:
            if (value := getattr(log, column)) and log.author in list_authors(column, value):
                setattr(cleared, column, None)
                is_referenced |= CredentialType.PUBLIC_KEY not in list_authors(column, value)
        LOGS.save(tx, log, cleared)
        if is_referenced:
            logs_to_rematch.append(log)
    if logs_to_rematch:
        _rematch_records(tx, project, logs_to_rematch)
    return len(logs) == LOG_BATCH_SIZE


def _list_clearable_authors(
    tx: Transaction, project_id: int, rater: Rater, log_column: str, value: str
) -> list[CredentialType]:
    """Return the authors in whose logs no remaining record or answer needs this id."""
    column = _FEEDBACK_COLUMNS[log_column]
    if column in ANSWERS.columns and find_rows(tx, ANSWERS, project_id, column, value, 1):
        return []
    if not find_rows(tx, FEEDBACK, project_id, column, value, 1):
        return [*CredentialType]
    parameters = {
        "project_id": project_id,
        column: value,
        "creator_unique_id": rater.creator_unique_id,
        "fingerprint_id": rater.fingerprint_id,
    }
    is_needed = tx.fetch_prepared(_build_holder_query(column), parameters)
    return [] if is_needed else [CredentialType.API_KEY]


@cache
def _build_holder_query(column: str) -> Statement:
    """Select a stronger author's record with the id, or the rater's, which queues the id again."""
    is_holder = or_(
        FEEDBACK.c.author != CredentialType.PUBLIC_KEY.value,
        *FEEDBACK.build_equalities("creator_unique_id", "fingerprint_id"),
    )
    query = select(FEEDBACK.c.id).where(*FEEDBACK.build_equalities("project_id", column), is_holder)
    return Statement(query.limit(1))


def _rematch_records(tx: Transaction, project: Project, logs: Sequence[RequestLog]) -> None:
    """Rematch the records that hold an id which these logs had before they were cleared."""
    record_ids: list[str] = []
    scans = []
    for log in logs:
        parameters = get_match_parameters(log, is_output_changed=False)
        limit = record_scans.MAX_LISTED_RECORDS - len(record_ids)
        affected_ids = record_scans.list_affected_record_ids(tx, project.id, parameters, limit)
        if len(affected_ids) < limit:
            record_ids += affected_ids
        else:
            scans.append(record_scans.build_log_scan(parameters))
    if record_ids or scans:
        start_rematch(tx, project, CredentialType.API_KEY, record_ids, scans)
