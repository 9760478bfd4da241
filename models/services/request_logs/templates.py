"""Creates and moves templates, and rematches the feedback that inherits their workload."""

from models.domain.auth.permissions import Permission
from models.domain.auth.principal import Principal
from models.domain.enums import CredentialType
from models.domain.validation.validator import InputValidator
from models.services.auth.authorization import authorize
from models.services.request_logs.record_scans import build_output_scan, build_template_scan
from models.services.request_logs.rematching import start_rematch, wait_for_rematch
from models.services.workloads.repository import (
    UpsertResult,
    WorkloadCache,
    get_workload,
    upsert_by_key,
)
from models.storage.table_gateway import TEMPLATES, WORKLOADS
from models.storage.transaction import Transaction
from models.tables import Project, Template


def upsert_template(
    tx: Transaction,
    principal: Principal,
    key: str,
    name: str | None,
    workload_id: str | None,
    workload_key: str | None,
) -> UpsertResult[Template]:
    project = authorize(tx, principal, Permission.WORKLOAD_MANAGE)
    validator = InputValidator(tx.limits)
    key, name = validator.require_identifier(key, "key"), validator.clean_identifier(name, "name")
    workload_id = validator.clean_identifier(workload_id, "workload_id")
    workload_key = validator.clean_identifier(workload_key, "workload_key")
    wait_for_rematch(tx, principal)
    if workload_id is not None:
        get_workload(tx, project.id, workload_id, "workload_id")
    elif workload_key is not None:
        workload_id = upsert_by_key(
            tx, WORKLOADS, project.id, workload_key, None, overwrite=False
        ).row.id
    return save_template(tx, project, key, name, workload_id, overwrite=True)


def save_template(
    tx: Transaction,
    project: Project,
    key: str,
    name: str | None,
    workload_id: str | None,
    *,
    overwrite: bool,
    author: CredentialType = CredentialType.API_KEY,
) -> UpsertResult[Template]:
    """Upsert a template, and rematch feedback as if it had always been in its workload."""
    upserted = upsert_by_key(
        tx,
        TEMPLATES,
        project.id,
        key,
        name,
        overwrite=overwrite,
        author=author,
        workload_id=workload_id,
    )
    before, template = upserted.before, upserted.row
    resolve = WorkloadCache.for_project(tx, project.id).resolve
    if before and resolve(before.workload_id) != resolve(template.workload_id):
        scans = [build_template_scan(template.id), build_output_scan([template.id])]
        start_rematch(tx, project, author, scans=scans)
    return upserted
