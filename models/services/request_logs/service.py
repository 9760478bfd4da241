"""Records a call to a model, and matches the feedback that arrived before it."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, bindparam, select

from models.domain import timestamps
from models.domain.auth.permissions import Permission
from models.domain.auth.principal import Principal
from models.domain.commands import RecordRequestLog
from models.domain.enums import CredentialType
from models.domain.errors import InputWarning, WarningCode, build_not_found_error
from models.domain.ids import generate_id
from models.domain.text.comparison import hash_visible_content
from models.domain.text.normalization import hash_content
from models.domain.validation.submissions import resolve_created_at
from models.domain.validation.validator import InputValidator
from models.services.auth.authorization import authorize
from models.services.feedback.log_lookup import cache_project_has_logs, changes_output_matches
from models.services.feedback.log_matching import rematch_record
from models.services.request_logs import record_scans
from models.services.request_logs.rematching import (
    list_blocking_tasks,
    start_rematch,
    wait_for_rematch,
)
from models.services.request_logs.templates import save_template
from models.services.workloads.repository import (
    DEFAULT_TEMPLATE_SUFFIX,
    WorkloadCache,
    get_workload,
    upsert_by_key,
)
from models.storage.statements import Statement
from models.storage.table_gateway import FEEDBACK, LOGS, TEMPLATES, WORKLOADS
from models.storage.transaction import Transaction
from models.tables import Feedback, Project, RequestLog, Workload
from models.tables.workloads import NO_TEMPLATE

# A retry is among the newest logs with its provider id and output, even if there are millions.
_MAX_DUPLICATE_CANDIDATES = 1000


def _build_duplicate_query(output_condition: ColumnElement[bool]) -> Statement:
    candidates = (
        select(LOGS.table)
        .where(
            *LOGS.build_equalities("project_id", "provider_unique_id", "author"), output_condition
        )
        .order_by(LOGS.c.output_hash.desc(), LOGS.c.created_at.desc(), LOGS.c.id.desc())
        .limit(_MAX_DUPLICATE_CANDIDATES)
        .subquery()
    )
    conditions = (
        candidates.c[name].is_not_distinct_from(bindparam(name))
        for name in ("template_id", "provider_request_id", "client_unique_id")
    )
    return Statement(select(candidates).where(*conditions).limit(1))


_DUPLICATES_WITH_OUTPUT = _build_duplicate_query(*LOGS.build_equalities("output_hash"))
_DUPLICATES_WITHOUT_OUTPUT = _build_duplicate_query(LOGS.c.output_hash.is_(None))


@dataclass(frozen=True, slots=True)
class RequestLogView:
    id: str
    provider_unique_id: str | None
    template_key: str | None
    workload: Workload | None
    created_at: timestamps.Timestamp


@dataclass(frozen=True, slots=True)
class RequestLogResult:
    request_log: RequestLogView
    warnings: list[InputWarning]

    @property
    def id(self) -> str:
        return self.request_log.id


def record_request_log(
    tx: Transaction, principal: Principal, command: RecordRequestLog
) -> RequestLogResult:
    project = authorize(tx, principal, Permission.REQUEST_LOG_RECORD)
    validator = InputValidator(tx.limits)
    output = validator.clean_text(command.output, "output")
    log = LOGS.new(
        project_id=project.id,
        id=generate_id(),
        author=principal.credential_type,
        provider_unique_id=validator.clean_identifier(
            command.provider_unique_id, "provider_unique_id"
        ),
        provider_request_id=validator.clean_identifier(
            command.provider_request_id, "provider_request_id"
        ),
        client_unique_id=validator.clean_identifier(command.client_unique_id, "client_unique_id"),
        output_hash=output and hash_content(output),
        visible_hash=output and hash_visible_content(output),
        created_at=resolve_created_at(validator, principal, command.created_at),
    )
    _wait_for_earlier_changes(tx, principal, log)
    log.template_id = _resolve_template_id(tx, project, principal, validator, command)
    if existing := _find_duplicate_log(tx, log):
        log.id, log.created_at = existing.id, existing.created_at
    else:
        insert_request_log(tx, project, log)
    view = build_request_log_view(tx, log)
    if not principal.has_permission(Permission.WORKLOAD_READ):
        template_key = validator.clean_identifier(command.template_key, "template_key")
        view = RequestLogView(log.id, log.provider_unique_id, template_key, None, log.created_at)
    return RequestLogResult(view, validator.warnings)


def insert_request_log(
    tx: Transaction,
    project: Project,
    log: RequestLog,
    should_rematch: Callable[[Feedback], bool] | None = None,
) -> None:
    """Insert the log, and rematch the feedback whose request log it could become.

    A task cannot store `should_rematch`, so with it all records are rematched in this transaction.
    """
    is_output_changed = log.output_hash is not None and changes_output_matches(tx, log)
    parameters = get_match_parameters(log, is_output_changed=is_output_changed)
    LOGS.insert(tx, log)
    cache_project_has_logs(tx, project.id)
    limit = sys.maxsize if should_rematch else record_scans.MAX_LISTED_RECORDS
    record_ids = record_scans.list_affected_record_ids(tx, project.id, parameters, limit)
    if not record_ids:
        return
    if should_rematch:
        for record in filter(should_rematch, FEEDBACK.find_in(tx, project.id, "id", record_ids)):
            rematch_record(tx, project, record)
    elif len(record_ids) < limit:
        start_rematch(tx, project, log.author, record_ids)
    else:
        start_rematch(tx, project, log.author, scans=[record_scans.build_log_scan(parameters)])


def build_request_log_view(tx: Transaction, log: RequestLog) -> RequestLogView:
    workloads = WorkloadCache.for_project(tx, log.project_id)
    template = workloads.get_template(log.template_id)
    return RequestLogView(
        log.id,
        log.provider_unique_id,
        template.key if template else None,
        workloads.get_template_workload(log.template_id),
        log.created_at,
    )


def _resolve_template_id(
    tx: Transaction,
    project: Project,
    principal: Principal,
    validator: InputValidator,
    command: RecordRequestLog,
) -> str:
    """Return the log's template id, creating its template and workload on first use."""
    template_id = validator.clean_identifier(command.template_id, "template_id")
    template_key = validator.clean_identifier(command.template_key, "template_key")
    template_name = validator.clean_identifier(command.template_name, "template_name")
    workload_id = validator.clean_identifier(command.workload_id, "workload_id")
    workload_key = validator.clean_identifier(command.workload_key, "workload_key")
    workload_name = validator.clean_identifier(command.workload_name, "workload_name")
    if template_id is not None:
        template = WorkloadCache.for_project(tx, project.id).get_template(template_id)
        if template is None:
            raise build_not_found_error("template", "template_id")
        template_key = template.key

    workload = None
    if workload_id is not None:
        workload = get_workload(tx, project.id, workload_id, "workload_id")
    elif workload_key is not None:
        workload = upsert_by_key(
            tx,
            WORKLOADS,
            project.id,
            workload_key,
            workload_name,
            overwrite=False,
            author=principal.credential_type,
        ).row
    if template_key is None:
        if workload is None:
            return NO_TEMPLATE
        template_key = workload.key + DEFAULT_TEMPLATE_SUFFIX
    workload_id = workload.id if workload else None
    template = TEMPLATES.find(tx, project_id=project.id, key=template_key)
    # An API key's log may move a template that has no workload, or that the public key created.
    if template is None or (
        not principal.is_public
        and (template.workload_id is None or template.author == CredentialType.PUBLIC_KEY)
    ):
        template = save_template(
            tx,
            project,
            template_key,
            template_name,
            workload_id,
            overwrite=False,
            author=principal.credential_type,
        ).row
    workloads = WorkloadCache.for_project(tx, project.id)
    if workload and workloads.resolve(workload.id) != workloads.resolve(template.workload_id):
        message = (
            "The template does not belong to this workload, and the log follows its template."
            " An ADMIN key can move it."
        )
        validator.add_warning(WarningCode.INVALID_WORKLOAD, message)
    return template.id


def _find_duplicate_log(tx: Transaction, log: RequestLog) -> RequestLog | None:
    """Return the stored log that has the same provider id and values."""
    if log.provider_unique_id is None:
        return None
    query = _DUPLICATES_WITHOUT_OUTPUT if log.output_hash is None else _DUPLICATES_WITH_OUTPUT
    rows = tx.fetch_prepared(query, dict(zip(LOGS.columns, LOGS.values(log), strict=True)))
    return next(iter(LOGS.build_rows(rows)), None)


def get_match_parameters(log: RequestLog, *, is_output_changed: bool) -> dict[str, Any]:
    return {
        "provider_unique_id": log.provider_unique_id,
        "provider_request_id": log.provider_request_id,
        "client_unique_id": log.client_unique_id,
        "output_hash": log.output_hash,
        "changed_output_hash": log.output_hash if is_output_changed else None,
        "visible_hash": log.visible_hash,
        "changed_visible_hash": log.visible_hash if is_output_changed else None,
    }


def _wait_for_earlier_changes(tx: Transaction, principal: Principal, log: RequestLog) -> None:
    """Wait for an open rematch, unless the log precedes its feedback, as most do."""
    if list_blocking_tasks(tx, log.project_id, log.author):
        parameters = get_match_parameters(log, is_output_changed=True)
        if record_scans.list_affected_record_ids(tx, log.project_id, parameters, limit=1):
            wait_for_rematch(tx, principal)
