"""Redacts a mutation result for a principal that may not read feedback."""

from models.domain.auth.principal import Principal
from models.domain.enums import CredentialType
from models.domain.reasons import pack_reasons
from models.domain.validation.submissions import ValidatedSubmission
from models.services.feedback.inheritance import to_submitted_record
from models.services.feedback.views import FeedbackLoader
from models.storage.table_gateway import FEEDBACK, LOGS, PARTIALS, WORKLOADS
from models.storage.transaction import Transaction
from models.tables import Feedback, Partial, Project, RequestLog, Workload

_VISIBLE_COLUMNS = ("project_id", "id", "created_at", "updated_at", "sentiment")
_ROLLUP_COLUMNS = (
    *("partial_count", "partial_positive", "partial_negative", "partial_neutral"),
    *("score", "score_updated_at", "score_pending", "is_placeholder"),
)


class RedactedFeedbackLoader(FeedbackLoader):
    """Shows one record's ids, sentiment, rollup and times, and what this request submitted."""

    def __init__(
        self,
        principal: Principal,
        project: Project,
        stored: Feedback,
        submission: ValidatedSubmission | None,
        submitted_partial: Partial | None,
    ) -> None:
        stored = to_submitted_record(stored)
        # Other credentials can address any rater's record, so they see none of its stored ratings.
        columns = _VISIBLE_COLUMNS + (_ROLLUP_COLUMNS if principal.is_public else ())
        record = FEEDBACK.new(**{name: getattr(stored, name) for name in columns})
        if not principal.is_public:
            record.sentiment = (
                submission.sentiment if submission and not submitted_partial else None
            )
            record.is_placeholder = stored.is_placeholder
        elif stored.author != CredentialType.PUBLIC_KEY:  # Reached by `parent_id`.
            record.sentiment = record.score = None
        if submission is not None:
            for column, value in submission.attributes.items():
                setattr(record, column, value)
            record.explanation = submission.explanation
            record.reasons = pack_reasons(submission.reasons)
            if record.submitted_workload_id == stored.workload_id:
                record.workload_id = stored.workload_id
            if record.submitted_log_id == stored.request_log_id:
                record.request_log_id = stored.request_log_id
        super().__init__(principal, project, [record])
        self._record = record
        self._submitted_texts = submission.texts if submission else {}
        self._submitted_partial = submitted_partial

    def load_texts(self, tx: Transaction, column: str) -> dict[str, str | None]:
        return {self._record.id: self._submitted_texts.get(column)}

    def load_request_logs(self, tx: Transaction) -> dict[str, RequestLog]:
        log_id = self._record.request_log_id
        return {log_id: LOGS.new(self.project.id, log_id)} if log_id else {}

    def load_workload(self, tx: Transaction, record: Feedback) -> Workload | None:
        workload = super().load_workload(tx, record)
        return workload and WORKLOADS.new(self.project.id, workload.id, key="", name="")

    def _filter_partials(self, partials: list[Partial]) -> list[Partial]:
        submitted = self._submitted_partial
        return [
            submitted if submitted and submitted.id == partial.id else redact_partial(partial)
            for partial in partials
            if partial.author == self.principal.credential_type
        ]


def redact_partial(partial: Partial) -> Partial:
    return PARTIALS.new(
        **{name: getattr(partial, name) for name in (*_VISIBLE_COLUMNS, "feedback_id")}
    )
