"""Restores an archived answer."""

from models.domain.auth.permissions import Permission
from models.domain.commands import RecordAnswer
from models.domain.errors import ErrorCode, FieldRef, InputError
from models.domain.validation.answers import validate_answer
from models.domain.validation.validator import InputValidator
from models.services.answers.service import restore_answer
from models.services.auth.authorization import authorize
from models.services.feedback.recorded_answers import list_answer_versions
from models.services.feedback.versions import validate_version_count
from models.services.imports.archive_schema import ArchivedAnswer
from models.services.imports.idempotency_keys import build_answer_key
from models.services.imports.restore import (
    Restorer,
    build_unknown_reference_error,
    validate_archived_id,
)
from models.services.workloads.repository import WorkloadCache
from models.storage.table_gateway import ANSWER_TEXTS, ANSWERS
from models.storage.transaction import Transaction


def restore_archived_answer(
    restorer: Restorer, tx: Transaction, validator: InputValidator, archived: ArchivedAnswer
) -> bool:
    """Insert the answer. Return False if the project has its id."""
    project = authorize(tx, restorer.principal, Permission.FEEDBACK_IMPORT)
    answer_id = validate_archived_id(validator, archived.id, "id")
    command = RecordAnswer(
        turn_id=archived.turn_id,
        content=archived.content,
        context=archived.context,
        creator_unique_id=archived.creator_unique_id,
        provider_unique_id=archived.provider_unique_id,
        include_content=archived.include_content,
        created_at=archived.created_at,
    )
    # The content rule is not applied: an answer keeps the texts from before it became an EMBED.
    submission = validate_answer(validator, restorer.principal, command)
    if not 0 < archived.version < 2**30:
        message = t"{FieldRef('version')} must be from 1 to {2**30 - 1:,}, got {archived.version}."
        raise InputError(ErrorCode.INVALID, message, "version")
    hashes = {"output_hash": archived.output_hash, "visible_hash": archived.visible_hash}
    answer = ANSWERS.new(
        **hashes | dict(submission.attributes),
        project_id=project.id,
        id=answer_id,
        version=archived.version,
        created_at=submission.created_at,
        workload_id=restorer.get_local_id(archived.workload_id),
        has_consent=archived.include_content,
    )
    if ANSWERS.find(tx, project_id=project.id, id=answer_id):
        return False
    workloads = WorkloadCache.for_project(tx, project.id)
    if answer.workload_id and not workloads.resolve(answer.workload_id):
        raise build_unknown_reference_error("workload", "workload_id")
    versions = list_answer_versions(tx, project.id, answer.turn_id)
    # Imported answers are ignored, because an archive is consistent with itself.
    if not all(restorer.was_imported(tx, build_answer_key(other.id)) for other in versions):
        message = t"The turn {answer.turn_id!r} has a recorded answer already, which is kept."
        raise InputError(ErrorCode.CONFLICT, message, "turn_id")
    validate_version_count(len(versions))
    restore_answer(tx, project, answer, ANSWER_TEXTS.new(**submission.texts))
    return True
