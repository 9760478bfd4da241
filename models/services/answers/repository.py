"""Writes answer rows and their texts."""

from models.domain.text.normalization import hash_text
from models.services.auth.authorization import load_project, save_project
from models.services.rollups.answers import enqueue_answer_rollup
from models.storage.table_gateway import ANSWER_TEXTS, ANSWERS, PROJECTS
from models.storage.transaction import Transaction
from models.tables import Answer, AnswerText, Project


def save_answer_row(
    tx: Transaction, project: Project, before: Answer | None, after: Answer | None
) -> None:
    """Insert, update or delete an answer row. Every change to the table goes through this."""
    enqueue_answer_rollup(tx, project, before, after)
    if before is None and after is not None:
        _mark_project_has_answers(tx, project.id)
        ANSWERS.insert_deferred(tx, after, lookup_keys=[(Answer, after.turn_id)])
    else:
        ANSWERS.save(tx, before, after)


def compute_text_hash(text: AnswerText) -> int | None:
    """Return the key of these texts within their answer, or None if all are null."""
    values = (text.question, text.original_output, text.lookups)
    # Stored texts contain no NUL.
    return hash_text("\0".join(value or "" for value in values)) if any(values) else None


def insert_answer_text(tx: Transaction, answer: Answer, text: AnswerText, *, is_new: bool) -> None:
    """Store `text` as the answer's current texts, unless an earlier update left that row."""
    if answer.text_hash is None:
        return
    key = {"project_id": answer.project_id, "answer_id": answer.id, "text_hash": answer.text_hash}
    if is_new or not ANSWER_TEXTS.find(tx, **key):
        row = ANSWER_TEXTS.new(
            **key,
            question=text.question,
            original_output=text.original_output,
            lookups=text.lookups,
        )
        ANSWER_TEXTS.insert_deferred(tx, row, lookup_keys=[answer.id])


def _mark_project_has_answers(tx: Transaction, project_id: int) -> None:
    stored = load_project(tx, project_id)
    if not stored.has_answers:
        project = PROJECTS.copy(stored)
        project.has_answers = True
        save_project(tx, stored, project)
