"""Opens the editor for a submission's record, which may be a new one for a regenerated answer."""

from models.domain.auth.permissions import Permission
from models.domain.auth.principal import Principal
from models.domain.enums import Surface
from models.domain.errors import WarningCode
from models.domain.timestamps import Timestamp
from models.domain.validation.submissions import ValidatedSubmission
from models.domain.validation.validator import InputValidator
from models.services.feedback.answer_linking import LinkRecordTask
from models.services.feedback.editor import FeedbackEditor
from models.services.feedback.inheritance import to_submitted_record
from models.services.feedback.regeneration import RecordMatch
from models.services.tasks.task import start_task
from models.storage.transaction import Transaction
from models.tables import Feedback, Project


class _RegeneratedAnswerEditor(FeedbackEditor):
    """Creates a rater's further record on a turn."""

    def __init__(
        self, tx: Transaction, project: Project, previous: Feedback, timestamp: Timestamp
    ) -> None:
        super().__init__(tx, project, None, timestamp)
        self._previous = previous

    def save(self) -> Feedback:
        record, previous = super().save(), self._previous
        # The previous record may inherit a text that only this one matches.
        if previous.answer_id is not None and previous.output_hash is not None:
            start_task(self.tx, self.project, LinkRecordTask(previous.id))
        return record


def open_editor(
    tx: Transaction,
    project: Project,
    principal: Principal,
    match: RecordMatch,
    submission: ValidatedSubmission,
    validator: InputValidator,
) -> FeedbackEditor:
    if (previous := match.previous) is None:
        return FeedbackEditor(tx, project, match.record, submission.created_at)
    if to_submitted_record(previous).surface == Surface.EMBED:  # The content rule still applies.
        submission.attributes.setdefault("surface", Surface.EMBED)
    has_both_texts = previous.output_hash is not None and "output_hash" in submission.attributes
    if has_both_texts or principal.has_permission(Permission.FEEDBACK_READ_ALL):
        message = "The rater's earlier feedback on this turn is about another text, and was kept."
        validator.add_warning(WarningCode.ANSWER_CHANGED, message)
    return _RegeneratedAnswerEditor(tx, project, previous, _get_created_at(previous, submission))


def _get_created_at(previous: Feedback, submission: ValidatedSubmission) -> Timestamp:
    """Return a time that sorts the new record and `previous` in the order of their votes."""
    cast_at, created_at = submission.cast_at, submission.created_at
    if cast_at is not None and previous.cast_at is not None and cast_at < previous.cast_at:
        return Timestamp(max(min(created_at, previous.created_at - 1), 0))
    return Timestamp(created_at + (created_at == previous.created_at))
