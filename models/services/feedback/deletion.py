"""Deletes a record. Its partials go first, in batches, because each can hold megabytes."""

from dataclasses import dataclass

from models.domain import timestamps
from models.domain.auth.permissions import Permission
from models.domain.auth.principal import Principal
from models.domain.enums import CredentialType
from models.services.auth.authorization import authorize, get_editable_record, require_can_modify
from models.services.feedback.editor import FeedbackEditor
from models.services.feedback.tombstones import advance_cast_at
from models.services.tasks.task import Task, TaskHandle, start_task
from models.storage.table_gateway import FEEDBACK
from models.storage.transaction import Transaction
from models.tables import Project

PARTIALS_PER_BATCH = 2


@dataclass
class DeleteRecordTask(Task):
    kind = "delete_record"

    record_id: str
    can_delete_protected: bool

    def run_batch(self, tx: Transaction, project: Project) -> bool:
        record = FEEDBACK.find(tx, project_id=project.id, id=self.record_id)
        if record is None:
            return False
        editor = FeedbackEditor(tx, project, record, timestamps.now())
        partials = editor.load_partial_headers()
        authors = {record.author, *(partial.author for partial in partials)}
        if not self.can_delete_protected and authors != {CredentialType.PUBLIC_KEY}:
            return False  # A stronger author has written since the task started.
        if len(partials) <= PARTIALS_PER_BATCH:
            advance_cast_at(editor.record, None)
            editor.delete_record()
            return False
        for partial in partials[:PARTIALS_PER_BATCH]:
            editor.change_partial(partial, None)
        editor.save()
        return True


def delete_feedback(tx: Transaction, principal: Principal, record_id: str) -> TaskHandle:
    project = authorize(tx, principal, Permission.FEEDBACK_EDIT)
    record = get_editable_record(tx, principal, record_id)
    can_delete_protected = principal.has_permission(Permission.FEEDBACK_OVERWRITE_PROTECTED)
    if not can_delete_protected:
        editor = FeedbackEditor(tx, project, record, timestamps.now())
        for partial in editor.load_partial_headers():
            require_can_modify(principal, partial, "id")
    return start_task(tx, project, DeleteRecordTask(record.id, can_delete_protected))
