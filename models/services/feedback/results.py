"""The result of a feedback mutation."""

from dataclasses import dataclass

from models.domain.auth.permissions import Permission
from models.domain.auth.principal import Principal
from models.domain.errors import InputWarning
from models.domain.validation.submissions import ValidatedSubmission
from models.services.feedback.redaction import RedactedFeedbackLoader
from models.services.feedback.views import FeedbackLoader, FeedbackView
from models.tables import Feedback, Partial, Project


@dataclass(slots=True, repr=False)
class MutationResult:
    """`feedback` and `partial` hold only what the principal may see; None after a deletion."""

    _principal: Principal
    _project: Project
    _record: Feedback | None
    warnings: list[InputWarning]
    _submission: ValidatedSubmission | None = None
    partial: Partial | None = None
    is_new_record: bool = False

    @property
    def id(self) -> str | None:
        row = self.partial or self._record
        return row.id if row else None

    @property
    def feedback(self) -> FeedbackView | None:
        if self._record is None:
            return None
        if not self._principal.has_permission(Permission.FEEDBACK_READ):
            loader = RedactedFeedbackLoader(
                self._principal, self._project, self._record, self._submission, self.partial
            )
            return loader.views[0]
        return FeedbackLoader(self._principal, self._project, [self._record]).views[0]
