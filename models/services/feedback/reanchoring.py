"""Anchors a record's stored partials again, after its answer has arrived or changed."""

from dataclasses import dataclass, field

from models.services.feedback.anchoring import anchor_in_recorded_text, reanchor_partials
from models.services.feedback.repository import load_output
from models.services.tasks.task import Task, find_open_task
from models.storage.table_gateway import PARTIALS
from models.storage.transaction import Transaction
from models.tables import Partial, Project

MAX_PARTIALS_PER_BATCH = 20
_MAX_PASSAGE_CHARACTERS_PER_BATCH = 200_000


@dataclass
class ReanchorTask(Task):
    kind = "reanchor_partials"

    record_id: str
    partial_ids: list[str]  # Those that are not yet anchored in the record's submitted text.
    # Those that are anchored in the submitted text, but not yet in the recorded answer.
    untranslated_ids: list[str] = field(default_factory=list)

    def get_id(self) -> str:
        return f"{self.kind}:{self.record_id}"

    def run_batch(self, tx: Transaction, project: Project) -> bool:
        # The batch must not depend on timing, or a retry would miss the offloaded result.
        partials: list[Partial] = []
        id_count = character_count = 0
        pending_ids = self.partial_ids or self.untranslated_ids
        for partial_id in pending_ids[:MAX_PARTIALS_PER_BATCH]:
            id_count += 1
            if partial := PARTIALS.find(tx, project_id=project.id, id=partial_id):
                partials.append(partial)
                character_count += len(partial.focus_section or "")
            if character_count >= _MAX_PASSAGE_CHARACTERS_PER_BATCH:
                break
        own_text = load_output(tx, project.id, self.record_id, is_submitted=True)
        effective_text = load_output(tx, project.id, self.record_id, is_submitted=False)
        anchored_partials = anchor_in_recorded_text(
            reanchor_partials(partials, own_text) if self.partial_ids else partials,
            own_text,
            effective_text,
        )
        for stored, anchored in zip(partials, anchored_partials, strict=True):
            PARTIALS.save(tx, stored, anchored)
        del pending_ids[:id_count]
        return bool(self.partial_ids or self.untranslated_ids)


def find_reanchor_task(tx: Transaction, project_id: int, record_id: str) -> ReanchorTask | None:
    return find_open_task(tx, project_id, ReanchorTask, ReanchorTask(record_id, []).get_id())
