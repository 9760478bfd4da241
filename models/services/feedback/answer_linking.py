"""Updates stored records after a change to the recorded answers of their turn."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import bindparam, select, tuple_

from models.domain.offloading import ComputationRequiredError
from models.domain.text.normalization import hash_text
from models.services.feedback.editor import FeedbackEditor
from models.services.feedback.recorded_answers import delete_unused_texts, list_answer_versions
from models.services.tasks.task import Task, iter_batch, start_task
from models.storage.statements import Statement
from models.storage.table_gateway import FEEDBACK
from models.storage.transaction import Transaction
from models.tables import Answer, Feedback, Project

RECORDS_PER_BATCH = 50
# Each record can load and rewrite the answer's texts.
_MAX_CHARACTERS_PER_BATCH = 2_000_000

_SORT_KEY = (FEEDBACK.c.rater_hash, FEEDBACK.c.id)
_ANY_RECORD_ON_TURN = Statement(
    select(FEEDBACK.c.id).where(*FEEDBACK.build_equalities("project_id", "turn_id")).limit(1)
)
_NEXT_RECORDS_ON_TURN = Statement(
    select(FEEDBACK.table)
    .where(
        *FEEDBACK.build_equalities("project_id", "turn_id"),
        FEEDBACK.c.rater_hash >= bindparam("rater_hash"),
        tuple_(*_SORT_KEY) > tuple_(bindparam("rater_hash"), bindparam("id")),
    )
    .order_by(*_SORT_KEY)
    .limit(bindparam("limit"))
)
_RECORDS_OF_ANSWER = Statement(
    select(FEEDBACK.table)
    .where(*FEEDBACK.build_equalities("project_id", "answer_id"))
    .limit(bindparam("limit"))
)


@dataclass
class LinkTurnTask(Task):
    """Links every record on a turn. A later change to the turn's answers restarts it."""

    kind = "link_turn"

    turn_id: str
    # The sort key of the last record that was linked.
    last_rater_hash: int = -(2**63)
    last_record_id: str = ""

    def get_id(self) -> str:
        return f"{self.kind}:{hash_text(self.turn_id)}"  # The id outlives an erasure of the turn.

    def run_batch(self, tx: Transaction, project: Project) -> bool:
        parameters = {
            "project_id": project.id,
            "turn_id": self.turn_id,
            "rater_hash": self.last_rater_hash,
            "id": self.last_record_id,
            "limit": RECORDS_PER_BATCH,
        }
        records = FEEDBACK.build_rows(tx.fetch_prepared(_NEXT_RECORDS_ON_TURN, parameters))
        if saved_count := _save_batch(tx, project, records, is_unlink=False):
            last = records[saved_count - 1]
            self.last_rater_hash, self.last_record_id = last.rater_hash, last.id
        if saved_count < len(records) or len(records) == RECORDS_PER_BATCH:
            return True
        for answer in list_answer_versions(tx, project.id, self.turn_id):
            delete_unused_texts(tx, answer)
        return False


@dataclass
class LinkRecordTask(Task):
    kind = "link_record"

    record_id: str

    def run_batch(self, tx: Transaction, project: Project) -> bool:
        records = FEEDBACK.find_all(tx, project_id=project.id, id=self.record_id)
        _save_batch(tx, project, records, is_unlink=False)
        return False


def link_turn_records(tx: Transaction, project: Project, turn_id: str) -> bool:
    """Start linking the turn's records. Return False if it has none."""
    parameters = {"project_id": project.id, "turn_id": turn_id}
    if not tx.fetch_prepared(_ANY_RECORD_ON_TURN, parameters, lookup_keys=[turn_id]):
        return False
    start_task(tx, project, LinkTurnTask(turn_id))
    return True


def unlink_answer_records(tx: Transaction, project: Project, answer: Answer) -> bool:
    """Restore a batch of the answer's records to their submitted form. Return True if all are."""
    records = list_answer_records(tx, answer, RECORDS_PER_BATCH)
    saved_count = _save_batch(tx, project, records, is_unlink=True)
    return saved_count == len(records) < RECORDS_PER_BATCH


def list_answer_records(tx: Transaction, answer: Answer, limit: int) -> list[Feedback]:
    parameters = {"project_id": answer.project_id, "answer_id": answer.id, "limit": limit}
    return FEEDBACK.build_rows(tx.fetch_prepared(_RECORDS_OF_ANSWER, parameters))


def _save_batch(
    tx: Transaction, project: Project, records: Sequence[Feedback], *, is_unlink: bool
) -> int:
    """Link or unlink the first records, and return their number. They keep their `updated_at`."""
    saved_count = character_count = 0
    for record in iter_batch(records):
        editor = FeedbackEditor(tx, project, record, record.updated_at)
        try:
            if is_unlink:
                editor.unlink_answer()
            else:
                editor.link_answer()
        except ComputationRequiredError:
            if saved_count:
                break  # The next batch raises it again, before any write.
            raise
        editor.save()
        saved_count += 1
        text = editor.text
        character_count += len(text.original_output or "") + len(text.question or "")
        if character_count >= _MAX_CHARACTERS_PER_BATCH:
            break
    return saved_count
