"""Reduces an export by rater to what that rater wrote."""

from models.services.feedback.anchoring import reanchor_partial
from models.services.feedback.contributions import get_contributions
from models.services.feedback.derived_columns import adjust_partial_counts
from models.services.rollups.processor import compute_record_score
from models.services.search.raters import Rater
from models.storage.table_gateway import FEEDBACK, TEXTS
from models.tables import Feedback, FeedbackText, Partial, RequestLog

# The answer that the rater rated is theirs to see, whoever submitted it.
_ANSWER_COLUMNS = frozenset({"original_output", "output_hash", "visible_hash"})


def redact_record(
    rater: Rater, record: Feedback, text: FeedbackText, partials: list[Partial]
) -> tuple[Feedback, FeedbackText, list[Partial]]:
    """Return a copy without other raters' values. Another rater's record becomes a placeholder."""
    partials = [partial for partial in partials if rater.owns_partial(partial, record)]
    own_columns = rater.list_contributed_columns(record)
    if rater.owns_row(record):
        redacted = FEEDBACK.copy(record)
        for column in get_contributions(record).keys() - own_columns - _ANSWER_COLUMNS:
            setattr(redacted, column, None)
        redacted.contributed_fields = None
        redacted.partial_count = redacted.partial_neutral = 0
        redacted.partial_positive = redacted.partial_negative = 0
    else:
        created_at = partials[0].created_at if partials else record.created_at
        redacted = FEEDBACK.new(
            id=record.id,
            author=record.author,
            created_at=created_at,
            updated_at=created_at,
            **{name: getattr(record, name) for name in own_columns if name in FEEDBACK.columns},
        )
        if "original_output" in own_columns:
            text = TEXTS.new(original_output=text.original_output)
            redacted.has_consent = record.has_consent
        else:
            text = TEXTS.new()
            partials = [reanchor_partial(partial, None) for partial in partials]
    for partial in partials:
        adjust_partial_counts(redacted, partial.sentiment, 1)
    redacted.score = compute_record_score(redacted)
    return redacted, text, partials


def redact_logs(logs: list[RequestLog], records: list[Feedback]) -> None:
    """Clear the ids that no record holds: a log that matched by text can be another person's."""
    client_ids = {record.client_unique_id for record in records}
    provider_ids = {record.provider_unique_id for record in records}
    for log in logs:
        if log.client_unique_id not in client_ids:
            log.client_unique_id = None
        if log.provider_unique_id not in provider_ids:
            log.provider_unique_id = None
        if log.provider_request_id not in provider_ids:
            log.provider_request_id = None
