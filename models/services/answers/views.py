"""Read views of recorded answers."""

from operator import attrgetter

from sqlalchemy import select

from models.domain.auth.permissions import Permission
from models.domain.auth.principal import Principal
from models.domain.commands import Context
from models.domain.stored_context import build_context
from models.domain.validation.answers import ValidatedAnswer
from models.domain.validation.validator import InputValidator
from models.services.auth.authorization import authorize
from models.services.feedback.answer_linking import list_answer_records
from models.services.feedback.load_budget import ROW_BYTES, LoadBudget
from models.services.feedback.recorded_answers import list_answer_versions
from models.services.feedback.views import FeedbackLoader, FeedbackView
from models.storage.statements import Statement
from models.storage.table_gateway import ANSWER_TEXTS, ANSWERS
from models.storage.transaction import Transaction
from models.tables import Answer, Project

_CURRENT_TEXT_QUERIES = {
    column: Statement(
        select(ANSWER_TEXTS.c[column])
        .join(
            ANSWERS.table,
            (ANSWERS.c.id == ANSWER_TEXTS.c.answer_id)
            & (ANSWERS.c.project_id == ANSWER_TEXTS.c.project_id)
            & (ANSWERS.c.text_hash == ANSWER_TEXTS.c.text_hash),
        )
        .where(*ANSWERS.primary_key_conditions)
    )
    for column in ("question", "original_output", "lookups")
}


class AnswerView:
    """One recorded answer. A method that needs a query takes a transaction."""

    turn_id = property(attrgetter("row.turn_id"))
    created_at = property(attrgetter("row.created_at"))

    def __init__(self, principal: Principal, project: Project, row: Answer) -> None:
        self.principal = principal
        self.project = project
        self.row = row

    @property
    def context(self) -> Context:
        return build_context(self.row)

    def load_text(self, tx: Transaction, column: str) -> str | None:
        """Return an AnswerText column of this answer."""
        key = {"project_id": self.project.id, "id": self.row.id}
        rows = tx.fetch_prepared(_CURRENT_TEXT_QUERIES[column], key)
        text: str | None = rows[0][0] if rows else None
        LoadBudget.for_transaction(tx, self.principal).consume_bytes(len(text or ""))
        return text

    def load_feedbacks(self, tx: Transaction) -> list[FeedbackView]:
        """Return the records that rate this answer, oldest first."""
        budget = LoadBudget.for_transaction(tx, self.principal)
        # Notes are loaded with their rows, so each row counts with the size of a long note.
        row_bytes = ROW_BYTES + tx.limits.max_note_length // 4
        limit = budget.get_remaining_bytes() // row_bytes + 1
        records = list_answer_records(tx, self.row, limit)
        budget.consume_bytes(row_bytes * len(records))
        records.sort(key=attrgetter("created_at", "id"))
        return FeedbackLoader(self.principal, self.project, records).views


class RedactedAnswerView(AnswerView):
    """Shows only the values that the request submitted."""

    def __init__(self, principal: Principal, project: Project, submission: ValidatedAnswer) -> None:
        row = ANSWERS.new(created_at=submission.created_at, **submission.attributes)
        super().__init__(principal, project, row)
        self._submitted_texts = submission.texts

    def load_text(self, tx: Transaction, column: str) -> str | None:
        return self._submitted_texts.get(column)

    def load_feedbacks(self, tx: Transaction) -> list[FeedbackView]:
        return []


def get_answer(tx: Transaction, principal: Principal, turn_id: str) -> AnswerView | None:
    """Return the turn's newest answer, or None."""
    project = authorize(tx, principal, Permission.FEEDBACK_READ_ALL)
    cleaned_turn_id = InputValidator(tx.limits).clean_identifier(turn_id, "turn_id")
    versions = list_answer_versions(tx, project.id, cleaned_turn_id)
    return AnswerView(principal, project, versions[0]) if versions else None
