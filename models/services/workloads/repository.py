"""Workloads, and the templates that belong to them."""

from collections.abc import Sequence
from dataclasses import dataclass

from models.domain import timestamps
from models.domain.auth.permissions import Permission
from models.domain.auth.principal import Principal
from models.domain.enums import CredentialType
from models.domain.errors import build_not_found_error
from models.domain.ids import generate_id
from models.domain.text.normalization import sanitize_text
from models.domain.validation.validator import InputValidator
from models.services.auth.authorization import authorize
from models.storage.table_gateway import TEMPLATES, WORKLOADS, TableGateway
from models.storage.transaction import Transaction
from models.tables import Template, Workload

# A log with a workload and no template gets the template `<workload key>/default`.
DEFAULT_TEMPLATE_SUFFIX = "/default"


class WorkloadCache:
    """Caches a project's workloads and templates for one transaction.

    Feedback keeps its original workload id and readers follow merges, so a merge updates no
    feedback rows.
    """

    def __init__(self, tx: Transaction, project_id: int) -> None:
        self._tx = tx
        self._project_id = project_id
        self._all: dict[str, Workload] | None = None
        self._loaded: dict[str, Workload | None] = {}
        self._templates: dict[str, Template | None] = {}

    @staticmethod
    def for_project(tx: Transaction, project_id: int) -> WorkloadCache:
        key = (WorkloadCache, project_id)
        if key not in tx.cache:
            tx.cache[key] = WorkloadCache(tx, project_id)
        cache: WorkloadCache = tx.cache[key]
        return cache

    @staticmethod
    def invalidate(tx: Transaction, project_id: int) -> None:
        tx.cache.pop((WorkloadCache, project_id), None)

    @property
    def by_id(self) -> dict[str, Workload]:
        if self._all is None:
            stored = WORKLOADS.find_all(self._tx, project_id=self._project_id)
            self._all = {workload.id: workload for workload in stored}
        return self._all

    def get(self, workload_id: str) -> Workload | None:
        """Return the workload. A write loads only this row, so its cost is constant."""
        if self._all is not None or not self._tx.writable:
            return self.by_id.get(workload_id)
        if workload_id not in self._loaded:
            key = {"project_id": self._project_id, "id": workload_id}
            self._loaded[workload_id] = WORKLOADS.find(self._tx, **key)
        return self._loaded[workload_id]

    def resolve(self, workload_id: str | None) -> Workload | None:
        """Return the workload, or the one that it was merged into."""
        workload = self.get(workload_id) if workload_id else None
        return workload and self.get(workload.merged_into_id or workload.id)

    def list_merged_ids(self, destination: Workload) -> list[str]:
        """Return the ids of the workload and of those merged into it."""
        return [
            workload.id
            for workload in self.by_id.values()
            if destination.id in (workload.id, workload.merged_into_id)
        ]

    def load_templates(self, template_ids: set[str]) -> None:
        """Load the templates that are not cached yet, in one query."""
        if ids := [*template_ids.difference(self._templates)]:
            templates = {
                template.id: template
                for template in TEMPLATES.find_in(self._tx, self._project_id, "id", ids)
            }
            self._templates |= {template_id: templates.get(template_id) for template_id in ids}

    def get_template(self, template_id: str) -> Template | None:
        if template_id not in self._templates:
            key = {"project_id": self._project_id, "id": template_id}
            self._templates[template_id] = TEMPLATES.find(self._tx, **key)
        return self._templates[template_id]

    def get_template_workload(self, template_id: str) -> Workload | None:
        template = self.get_template(template_id)
        return self.resolve(template.workload_id) if template else None


@dataclass(frozen=True, slots=True)
class UpsertResult[K: (Workload, Template)]:
    row: K
    before: K | None

    @property
    def created(self) -> bool:
        return self.before is None


def list_workloads(tx: Transaction, principal: Principal) -> Sequence[Workload]:
    project = authorize(tx, principal, Permission.WORKLOAD_READ)
    return sorted(
        WorkloadCache.for_project(tx, project.id).by_id.values(), key=lambda workload: workload.key
    )


def upsert_workload(
    tx: Transaction, principal: Principal, key: str, name: str | None
) -> UpsertResult[Workload]:
    project = authorize(tx, principal, Permission.WORKLOAD_MANAGE)
    validator = InputValidator(tx.limits)
    key, name = validator.require_identifier(key, "key"), validator.clean_identifier(name, "name")
    return upsert_by_key(tx, WORKLOADS, project.id, key, name, overwrite=True)


def get_workload(tx: Transaction, project_id: int, workload_id: str, path: str) -> Workload:
    if workload := WorkloadCache.for_project(tx, project_id).get(sanitize_text(workload_id)):
        return workload
    raise build_not_found_error("workload", path)


def upsert_by_key[K: (Workload, Template)](
    tx: Transaction,
    table: TableGateway[K],
    project_id: int,
    key: str,
    name: str | None,
    *,
    overwrite: bool,
    author: CredentialType = CredentialType.API_KEY,
    **column_values: str | None,
) -> UpsertResult[K]:
    """Insert or update the row with this key; without `overwrite`, set only null columns.

    An API key's values always replace the public key's, which anyone could have sent first.
    """
    before = table.find(tx, project_id=project_id, key=key)
    row = (
        table.copy(before)
        if before
        else table.new(project_id, generate_id(), key, None, timestamps.now())
    )
    if before is None:
        row.author = author
    elif before.author == CredentialType.PUBLIC_KEY != author:
        overwrite = True
        # The row stays replaceable until an API key has chosen its workload, or else its name.
        if column_values.get("workload_id", name) is not None:
            row.author = author
    for column, value in {"name": name, **column_values}.items():
        if value is not None and (overwrite or getattr(row, column) is None):
            setattr(row, column, value)
    row.name = row.name or key
    if row != before:
        table.save(tx, before, row)
        WorkloadCache.invalidate(tx, project_id)
    return UpsertResult(row, before)
