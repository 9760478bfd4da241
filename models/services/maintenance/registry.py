"""The registry of task types. Declare each one in its feature's package, and list it here."""

from models.services.erasure.raters import RaterErasureTask
from models.services.erasure.selections import SelectionDeletionTask
from models.services.feedback.answer_linking import LinkRecordTask, LinkTurnTask
from models.services.feedback.deletion import DeleteRecordTask
from models.services.feedback.reanchoring import ReanchorTask
from models.services.feedback.visible_hash_backfill import VisibleHashBackfillTask
from models.services.request_logs.rematching import RematchTask
from models.services.rollups.rebuild import RebuildTask
from models.services.tasks.task import Task

TASK_TYPES: list[type[Task]] = [
    DeleteRecordTask,
    LinkRecordTask,
    LinkTurnTask,
    RaterErasureTask,
    ReanchorTask,
    RebuildTask,
    RematchTask,
    SelectionDeletionTask,
    VisibleHashBackfillTask,
]
