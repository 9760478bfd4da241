"""Merges one workload into another."""

from models.domain.auth.permissions import Permission
from models.domain.auth.principal import Principal
from models.domain.errors import ErrorCode, InputError
from models.services.auth.authorization import authorize
from models.services.request_logs.record_scans import build_output_scan
from models.services.request_logs.rematching import start_rematch, wait_for_rematch
from models.services.workloads.repository import WorkloadCache, get_workload
from models.storage.table_gateway import TEMPLATES, WORKLOADS
from models.storage.transaction import Transaction
from models.tables import Workload


def merge_workload(tx: Transaction, principal: Principal, workload_id: str, into: str) -> Workload:
    project = authorize(tx, principal, Permission.WORKLOAD_MANAGE)
    source = get_workload(tx, project.id, workload_id, "id")
    target = get_workload(tx, project.id, into, "into")
    destination_id = target.merged_into_id or target.id
    if source.id in (target.id, destination_id):
        raise InputError(ErrorCode.CONFLICT, "That would merge the workload into itself.", "into")
    if source.merged_into_id not in (None, destination_id):
        message = "The workload is merged into another one already. Merge that one instead."
        raise InputError(ErrorCode.CONFLICT, message, "id")
    wait_for_rematch(tx, principal)
    workloads = WorkloadCache.for_project(tx, project.id)
    members = workloads.list_merged_ids(source)
    for member_id in members:
        member = workloads.by_id[member_id]
        before = WORKLOADS.copy(member)
        member.merged_into_id = destination_id
        WORKLOADS.save(tx, before, member)
    templates = TEMPLATES.find_in(tx, project.id, "workload_id", members)
    if templates:
        scan = build_output_scan([template.id for template in templates])
        start_rematch(tx, project, principal.credential_type, scans=[scan])
    return workloads.by_id[source.id]
