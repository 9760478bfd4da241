"""Records, restores and deletes answers."""

from dataclasses import dataclass
from functools import partial

from models.domain.auth.permissions import Permission
from models.domain.auth.principal import Principal
from models.domain.commands import RecordAnswer
from models.domain.enums import Surface
from models.domain.errors import InputWarning, WarningCode
from models.domain.ids import generate_id
from models.domain.metadata import merge_metadata
from models.domain.text.comparison import hash_visible_content, is_fuller_text
from models.domain.text.normalization import hash_content
from models.domain.validation.answers import ValidatedAnswer, validate_answer
from models.domain.validation.consent import enforce_content_consent
from models.domain.validation.validator import InputValidator
from models.services.answers import repository
from models.services.answers.views import AnswerView, RedactedAnswerView
from models.services.auth.authorization import authorize
from models.services.feedback.answer_linking import link_turn_records, unlink_answer_records
from models.services.feedback.recorded_answers import (
    delete_unused_texts,
    list_answer_versions,
    load_current_text,
)
from models.services.feedback.versions import find_version_by_text, validate_version_count
from models.services.workloads.repository import upsert_by_key
from models.storage.table_gateway import ANSWERS, WORKLOADS
from models.storage.transaction import Transaction
from models.tables import Answer, AnswerText, Project


@dataclass(slots=True, repr=False)
class AnswerResult:
    answer: AnswerView  # Only what the principal may see.
    warnings: list[InputWarning]
    is_new_record: bool

    @property
    def id(self) -> str:
        """The turn id. A row id would reveal whether a guessed text matches the stored one."""
        return self.answer.row.turn_id


def record_answer(tx: Transaction, principal: Principal, command: RecordAnswer) -> AnswerResult:
    """Insert or update the version of the turn's answer that has the submitted text."""
    project = authorize(tx, principal, Permission.ANSWER_RECORD)
    validator = InputValidator(tx.limits)
    submission = validate_answer(validator, principal, command)
    versions = list_answer_versions(tx, project.id, submission.attributes["turn_id"])
    stored = _find_version(tx, versions, submission)
    answer = ANSWERS.copy(stored) if stored else _build_version(project, versions, submission)
    text = load_current_text(tx, answer)
    has_consent = answer.has_consent or answer.text_hash is not None
    enforce_content_consent(validator, submission, answer.surface, has_consent)
    _apply_submission(answer, text, submission)

    if submission.workload_key is not None:
        answer.workload_id = upsert_by_key(
            tx, WORKLOADS, project.id, submission.workload_key, None, overwrite=False
        ).row.id
    _save_answer(tx, project, stored, answer, text)

    if not principal.has_permission(Permission.FEEDBACK_READ_ALL):
        view = RedactedAnswerView(principal, project, submission)
        return AnswerResult(view, validator.warnings, stored is None)
    if versions and stored is None:
        message = (
            "The turn has another recorded text. Earlier feedback keeps the one that it rated."
        )
        validator.add_warning(WarningCode.ANSWER_CHANGED, message)
    return AnswerResult(AnswerView(principal, project, answer), validator.warnings, stored is None)


def restore_answer(tx: Transaction, project: Project, answer: Answer, text: AnswerText) -> None:
    """Insert an archived answer under its own id, version and time, and link its feedback.

    The hashes are recomputed from `text`. Without a text, those of `answer` are kept.
    """
    if text.original_output is not None:
        answer.output_hash = hash_content(text.original_output)
        answer.visible_hash = hash_visible_content(text.original_output)
    _save_answer(tx, project, None, answer, text)


def delete_answer(tx: Transaction, project: Project, answer: Answer) -> bool:
    """Delete the answer and its texts. Return False if it must be called again, in a later batch.

    The answer's feedback stays, with only the values that its raters submitted.
    """
    if not unlink_answer_records(tx, project, answer):
        return False
    repository.save_answer_row(tx, project, answer, None)
    return True


def _find_version(
    tx: Transaction, versions: list[Answer], submission: ValidatedAnswer
) -> Answer | None:
    attributes = submission.attributes
    if not versions or "output_hash" not in attributes:
        return next(iter(versions), None)
    match = find_version_by_text(
        versions,
        submission.texts["original_output"],
        attributes["output_hash"],
        attributes["visible_hash"],
        partial(_load_output, tx),
    )
    # Unequal hashes do not show that texts differ: one may be a prefix of the other.
    return match or (None if _load_output(tx, versions[0]) else versions[0])


def _load_output(tx: Transaction, answer: Answer) -> str | None:
    return load_current_text(tx, answer).original_output


def _build_version(project: Project, versions: list[Answer], submission: ValidatedAnswer) -> Answer:
    validate_version_count(len(versions))
    answer = ANSWERS.new(
        project_id=project.id,
        id=generate_id(),
        version=max((answer.version for answer in versions), default=0) + 1,
        created_at=submission.created_at,
    )
    if versions:  # Erasure and the content rule must cover every version.
        answer.creator_unique_id = versions[0].creator_unique_id
        answer.surface = Surface.EMBED if versions[0].surface == Surface.EMBED else None
    return answer


def _apply_submission(answer: Answer, text: AnswerText, submission: ValidatedAnswer) -> None:
    values, texts = dict(submission.attributes), dict(submission.texts)
    stored, submitted = text.original_output, texts.get("original_output")
    if stored is not None and (submitted is None or not is_fuller_text(stored, submitted)):
        texts.pop("original_output", None)
        values |= {"output_hash": answer.output_hash, "visible_hash": answer.visible_hash}
    values["metadata_json"] = merge_metadata(
        answer.metadata_json, submission.attributes.get("metadata_json")
    )
    for column, value in values.items():
        setattr(answer, column, value)
    for column, value in texts.items():
        setattr(text, column, value)
    answer.has_consent = answer.has_consent or submission.has_consent


def _save_answer(
    tx: Transaction, project: Project, stored: Answer | None, answer: Answer, text: AnswerText
) -> None:
    answer.text_hash = repository.compute_text_hash(text)
    if answer == stored:
        return
    repository.save_answer_row(tx, project, stored, answer)
    has_new_text = stored is None or stored.text_hash != answer.text_hash
    if has_new_text:
        repository.insert_answer_text(tx, answer, text, is_new=stored is None)
    if not link_turn_records(tx, project, answer.turn_id) and stored and has_new_text:
        delete_unused_texts(tx, answer)
