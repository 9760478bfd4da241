"""The queries for the answers that feedback inherits. `models.services.answers` records them."""

from collections.abc import Sequence
from operator import attrgetter

from sqlalchemy import bindparam, delete, exists, select

from models.domain.timestamps import Timestamp
from models.services.auth.authorization import load_project
from models.storage.statements import Statement
from models.storage.table_gateway import ANSWER_TEXTS, ANSWERS, FEEDBACK
from models.storage.transaction import Transaction
from models.tables import Answer, AnswerText

_ANSWERS_ON_TURN = Statement(
    select(ANSWERS.table).where(*ANSWERS.build_equalities("project_id", "turn_id"))
)
_TEXT_BY_KEY = Statement(select(ANSWER_TEXTS.table).where(*ANSWER_TEXTS.primary_key_conditions))
_DELETE_UNUSED_TEXTS = Statement(
    delete(ANSWER_TEXTS.table).where(
        *ANSWER_TEXTS.build_equalities("project_id", "answer_id"),
        ANSWER_TEXTS.c.text_hash != bindparam("text_hash"),
        ~exists().where(
            *FEEDBACK.build_equalities("project_id", "answer_id"),
            FEEDBACK.c.answer_text_hash == ANSWER_TEXTS.c.text_hash,
        ),
    )
)


def list_answer_versions(tx: Transaction, project_id: int, turn_id: str | None) -> list[Answer]:
    """Return the turn's answers, newest first. A project without answers needs no query."""
    if turn_id is None or not load_project(tx, project_id).has_answers:
        return []
    parameters = {"project_id": project_id, "turn_id": turn_id}
    rows = tx.fetch_prepared(_ANSWERS_ON_TURN, parameters, lookup_keys=[(Answer, turn_id)])
    return sorted(ANSWERS.build_rows(rows), key=attrgetter("created_at", "version"), reverse=True)


def load_answer_text(
    tx: Transaction, project_id: int, answer_id: str | None, text_hash: int | None
) -> AnswerText:
    """Return the texts with this key, or an empty row if `text_hash` is None."""
    if text_hash is None:
        return ANSWER_TEXTS.new(project_id, answer_id)
    parameters = {"project_id": project_id, "answer_id": answer_id, "text_hash": text_hash}
    (text,) = ANSWER_TEXTS.build_rows(
        tx.fetch_prepared(_TEXT_BY_KEY, parameters, lookup_keys=[answer_id])
    )
    return text


def load_current_text(tx: Transaction, answer: Answer) -> AnswerText:
    return load_answer_text(tx, answer.project_id, answer.id, answer.text_hash)


def delete_unused_texts(tx: Transaction, answer: Answer) -> None:
    """Delete the answer's previous texts that no record inherits."""
    key = {"project_id": answer.project_id, "answer_id": answer.id, "text_hash": answer.text_hash}
    tx.execute_prepared(_DELETE_UNUSED_TEXTS, key)


def find_version_at(versions: Sequence[Answer], timestamp: Timestamp) -> Answer:
    """Return the newest of `versions` that existed at `timestamp`, or else the oldest."""
    return next((answer for answer in versions if answer.created_at <= timestamp), versions[-1])


def find_version_by_id(versions: Sequence[Answer], answer_id: str | None) -> Answer | None:
    return next((answer for answer in versions if answer.id == answer_id), None)
