"""Reads and updates a project's settings."""

from functools import cache
from zoneinfo import available_timezones

from models.domain import url_templates
from models.domain.auth.permissions import Permission
from models.domain.auth.principal import Principal
from models.domain.commands import OMITTED, UpdateProject
from models.domain.errors import ErrorCode, InputError
from models.domain.reasons import DEFAULT_REASONS, Reason, ReasonCatalog
from models.domain.text.normalization import is_blank
from models.domain.validation.validator import InputValidator
from models.services.auth.authorization import authorize, save_project
from models.services.projects.provisioning import validate_project_name
from models.services.rollups.rebuild import start_full_rebuild
from models.storage.table_gateway import PROJECTS
from models.storage.transaction import Transaction
from models.tables import Project


def get_project(tx: Transaction, principal: Principal) -> Project:
    return authorize(tx, principal, Permission.PROJECT_READ)


def list_reasons(tx: Transaction, principal: Principal) -> list[Reason]:
    project = authorize(tx, principal, Permission.REASONS_READ)
    return ReasonCatalog.from_json(project.reasons).active_reasons


def update_project(tx: Transaction, principal: Principal, update: UpdateProject) -> Project:
    """Update the settings. An omitted field stays as it is, and None restores its default."""
    before = authorize(tx, principal, Permission.PROJECT_UPDATE)
    project = PROJECTS.copy(before)
    validator = InputValidator(tx.limits)
    if isinstance(update.name, str) and update.name.strip() not in ("", project.name):
        project.name = validate_project_name(tx, update.name)
    if update.time_zone is None:
        project.time_zone = "UTC"
    elif update.time_zone is not OMITTED and (
        zone := validator.clean_identifier(update.time_zone, "time_zone")
    ):
        project.time_zone = _validate_time_zone(zone)
    if update.reasons is not OMITTED:
        validator.validate_list_length(update.reasons or (), "reasons")
        offered = (
            DEFAULT_REASONS
            if update.reasons is None
            else validate_reasons(validator, update.reasons)
        )
        project.reasons = (
            ReasonCatalog.from_json(project.reasons).with_active_reasons(offered).to_json()
        )
    for name in url_templates.LINK_SETTINGS:
        value = getattr(update, name)
        if value is None or not (value is OMITTED or is_blank(value)):
            setattr(project, name, value and _validate_link_setting(validator, value, name))
    if update.allow_public_writes is not OMITTED:
        project.allow_public_writes = update.allow_public_writes in (True, None)
    save_project(tx, before, project)
    if project.time_zone != before.time_zone:
        start_full_rebuild(tx, project)
    return project


@cache
def _load_time_zones() -> dict[str, str]:
    # "localtime" is a link to the machine's own zone, which can differ between servers.
    # "Factory" stands for no zone, and browsers do not know it.
    return {name.lower(): name for name in available_timezones() - {"localtime", "Factory"}}


def _validate_time_zone(name: str) -> str:
    if zone := _load_time_zones().get(name.strip().lower()):
        return zone
    message = f"Unknown time zone {name!r}. Use an IANA name, such as Europe/Berlin."
    raise InputError(ErrorCode.INVALID, message, "time_zone")


def validate_reasons(validator: InputValidator, reasons: list[Reason]) -> list[Reason]:

    validated: dict[str, Reason] = {}
    for reason in reasons:
        reason_id = validator.require_identifier(reason.id, "reasons.id")
        if reason_id in validated or not reason_id.isprintable():
            message = f"The reason id {reason_id!r} must be printable and occur once."
            raise InputError(ErrorCode.INVALID, message, "reasons.id")
        label = validator.require_identifier(reason.label, "reasons.label")
        validated[reason_id] = Reason(reason_id, label, reason.retired)
    return list(validated.values())


def _validate_link_setting(validator: InputValidator, value: str, name: str) -> str:
    if name in url_templates.DEFAULT_LABELS:
        return validator.require_identifier(value, name).strip()
    template = (validator.clean_note(value, name) or "").strip()
    url_templates.validate_url_template(template, name)
    return template
