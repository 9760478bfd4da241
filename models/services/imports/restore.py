"""Restores an archive's settings, workloads, templates, request logs and tombstones."""

import re
from collections.abc import Callable

from sqlalchemy import select

from models.domain.auth.permissions import Permission
from models.domain.auth.principal import Principal
from models.domain.commands import UpdateProject
from models.domain.enums import CredentialType
from models.domain.errors import ErrorCode, FieldRef, InputError
from models.domain.reasons import Reason, ReasonCatalog
from models.domain.text.normalization import sanitize_text
from models.domain.url_templates import LINK_SETTINGS
from models.domain.validation.submissions import clamp_cast_at
from models.domain.validation.validator import InputValidator
from models.services.auth.authorization import authorize, save_project
from models.services.feedback.tombstones import upsert_tombstone
from models.services.imports.archive_schema import (
    ArchivedKeyed,
    ArchivedLog,
    ArchivedProject,
    ArchivedTemplate,
    ArchivedTombstone,
    ArchivedWorkload,
)
from models.services.imports.idempotency_keys import IdempotencyKey, build_feedback_key
from models.services.projects.settings import update_project, validate_reasons
from models.services.request_logs.service import insert_request_log
from models.services.workloads.repository import DEFAULT_TEMPLATE_SUFFIX, WorkloadCache
from models.storage.table_gateway import (
    FEEDBACK,
    LOGS,
    PROJECTS,
    TEMPLATES,
    TOMBSTONES,
    WORKLOADS,
    TableGateway,
)
from models.storage.transaction import Transaction
from models.tables import Template, Workload
from models.tables.columns import TIME_INDEX_CONDITION
from models.tables.workloads import NO_TEMPLATE

_ID = re.compile(r"[0-9A-Za-z][0-9A-Za-z_-]*")


class Restorer:
    """Each restore method returns False if the project already has the row."""

    def __init__(
        self, principal: Principal, was_imported: Callable[[Transaction, IdempotencyKey], bool]
    ) -> None:
        self.was_imported = was_imported
        self.principal = principal
        self.project_id = principal.project_id
        self._local_ids: dict[str, str] = {}

    def get_local_id(self, archived_id: str | None) -> str | None:
        """Map an archived workload or template id to that of the existing row with its key."""
        return archived_id and self._local_ids.get(archived_id, sanitize_text(archived_id))

    def restore_project(
        self, tx: Transaction, validator: InputValidator, archived: ArchivedProject
    ) -> bool:
        """Restore the settings. A project with feedback only gains the unknown reasons, retired."""
        reasons = validate_reasons(validator, archived.reasons or [])

        any_record = select(FEEDBACK.c.id).where(
            FEEDBACK.c.project_id == self.project_id,
            FEEDBACK.build_index_condition(TIME_INDEX_CONDITION),
        )
        is_empty = not tx.query(any_record.order_by(FEEDBACK.c.created_at).limit(1))
        if is_empty:
            offered = [reason for reason in reasons if not reason.retired]
            update = UpdateProject(
                time_zone=archived.time_zone,
                reasons=None if archived.reasons is None else offered,
                **{name: getattr(archived, name) for name in LINK_SETTINGS},
            )
            if not archived.allow_public_writes:  # An import never lifts the restriction.
                update.allow_public_writes = False
            update_project(tx, self.principal, update)
        before = authorize(tx, self.principal, Permission.FEEDBACK_IMPORT)
        catalog = ReasonCatalog.from_json(before.reasons)
        merged = {
            reason.id: reason
            for reason in (catalog.active_reasons if is_empty else catalog.all_reasons)
        }
        for reason in (*reasons, *catalog.all_reasons):
            merged.setdefault(reason.id, Reason(reason.id, reason.label, retired=True))
        project = PROJECTS.copy(before)
        project.reasons = ReasonCatalog(merged.values()).to_json()
        save_project(tx, before, project)
        return is_empty or project != before

    def restore_workload(
        self, tx: Transaction, validator: InputValidator, archived: ArchivedWorkload
    ) -> bool:
        workload = self._build_keyed_row(tx, validator, WORKLOADS, archived)
        if workload and archived.merged_into_id:
            target = WorkloadCache.for_project(tx, self.project_id).resolve(
                self.get_local_id(archived.merged_into_id)
            )
            if target is None:
                raise build_unknown_reference_error("workload", "merged_into_id")
            workload.merged_into_id = target.id
        return self._insert_keyed_row(tx, WORKLOADS, workload)

    def restore_template(
        self, tx: Transaction, validator: InputValidator, archived: ArchivedTemplate
    ) -> bool:
        template = self._build_keyed_row(tx, validator, TEMPLATES, archived)
        if template and archived.workload_id:
            template.workload_id = self.get_local_id(archived.workload_id)
            if not WorkloadCache.for_project(tx, self.project_id).resolve(template.workload_id):
                raise build_unknown_reference_error("workload", "workload_id")
        return self._insert_keyed_row(tx, TEMPLATES, template)

    def restore_log(
        self, tx: Transaction, validator: InputValidator, archived: ArchivedLog
    ) -> bool:
        template_id = self.get_local_id(
            validator.clean_identifier(archived.template_id, "template_id")
        )
        log = LOGS.new(
            project_id=self.project_id,
            id=validate_archived_id(validator, archived.id, "id"),
            template_id=template_id or NO_TEMPLATE,
            provider_unique_id=validator.clean_identifier(
                archived.provider_unique_id, "provider_unique_id"
            ),
            provider_request_id=validator.clean_identifier(
                archived.provider_request_id, "provider_request_id"
            ),
            client_unique_id=validator.clean_identifier(
                archived.client_unique_id, "client_unique_id"
            ),
            output_hash=archived.output_hash,
            visible_hash=archived.visible_hash,
            created_at=validator.validate_timestamp(archived.created_at, "created_at"),
            author=_validate_key_author(archived.author),
        )
        if LOGS.find(tx, project_id=self.project_id, id=log.id):
            return False
        if template_id and not WorkloadCache.for_project(tx, self.project_id).get_template(
            template_id
        ):
            raise build_unknown_reference_error("template", "template_id")
        project = authorize(tx, self.principal, Permission.FEEDBACK_IMPORT)
        # A restored record has the match that its archive gave it.
        insert_request_log(
            tx,
            project,
            log,
            lambda record: not self.was_imported(tx, build_feedback_key(record.id)),
        )
        return True

    def restore_tombstone(
        self, tx: Transaction, validator: InputValidator, archived: ArchivedTombstone
    ) -> bool:
        tombstone = TOMBSTONES.new(
            project_id=self.project_id,
            rater_hash=archived.rater_hash,
            turn_id=validator.require_identifier(archived.turn_id, "turn_id"),
            author=archived.author,
            cast_at=clamp_cast_at(archived.cast_at),
        )
        return upsert_tombstone(tx, tombstone)

    def _build_keyed_row[K: (Workload, Template)](
        self,
        tx: Transaction,
        validator: InputValidator,
        table: TableGateway[K],
        archived: ArchivedKeyed,
    ) -> K | None:
        # The suffix is exempt from the length limit, or a maximum-length key could not be restored.
        base_key = archived.key.removesuffix(DEFAULT_TEMPLATE_SUFFIX)
        key = validator.require_identifier(base_key, "key") + archived.key[len(base_key) :]
        name = (
            key
            if archived.name == archived.key
            else validator.clean_identifier(archived.name, "name")
        )
        row = table.new(
            project_id=self.project_id,
            id=validate_archived_id(validator, archived.id, "id"),
            key=key,
            name=name or key,
            created_at=validator.validate_timestamp(archived.created_at, "created_at"),
            author=_validate_key_author(archived.author),
        )
        if existing := table.find(tx, project_id=self.project_id, key=key):
            self._local_ids[row.id] = existing.id
            return None
        if table.find(tx, project_id=self.project_id, id=row.id):
            raise InputError(ErrorCode.CONFLICT, "This id is in use under another key.", "id")
        return row

    def _insert_keyed_row[K: (Workload, Template)](
        self, tx: Transaction, table: TableGateway[K], row: K | None
    ) -> bool:
        if row is not None:
            table.insert(tx, row)
            WorkloadCache.invalidate(tx, self.project_id)
        return row is not None


def validate_archived_id(validator: InputValidator, value: str, path: str) -> str:
    if not _ID.fullmatch(validator.require_identifier(value, path)):
        message = t"{FieldRef(path)} must be letters and digits, which - and _ may follow."
        raise InputError(ErrorCode.INVALID, message, path)
    return value


def _validate_key_author(author: CredentialType) -> CredentialType:
    """Reject TOKEN, because a token cannot write request logs, templates or workloads."""
    if author == CredentialType.TOKEN:
        message = t"{FieldRef('author')} must be PUBLIC or PRIVATE, got {author}."
        raise InputError(ErrorCode.INVALID, message, "author")
    return author


def build_unknown_reference_error(entity_name: str, path: str) -> InputError:
    return InputError(
        ErrorCode.NOT_FOUND, t"{FieldRef(path)} names no {entity_name} of an earlier line.", path
    )
