"""Applies many submissions, in one transaction or in several short ones."""

from collections.abc import Callable, Sequence
from time import monotonic
from typing import Any

from models.domain.auth.permissions import Permission
from models.domain.auth.principal import Principal
from models.domain.commands import (
    RecordAnswer,
    RecordRequestLog,
    Submission,
    SubmitFeedback,
    SubmitPartial,
    SubmitVote,
)
from models.domain.errors import ApplicationError, InputError, build_too_large_error
from models.domain.limits import Limits
from models.domain.offloading import ComputationRequiredError
from models.services.answers.service import AnswerResult, record_answer
from models.services.auth.authorization import authorize
from models.services.feedback.partials import submit_partial
from models.services.feedback.results import MutationResult
from models.services.feedback.service import submit_feedback
from models.services.feedback.votes import submit_vote
from models.services.request_logs.service import RequestLogResult, record_request_log
from models.services.tasks.task import TaskPendingError
from models.storage.transaction import Transaction

STEP_SECONDS = 0.025
# New rows are inserted at the commit, so the time limit does not cover their size.
_MAX_CHARACTERS_PER_STEP = 1_000_000
_TEXT_FIELDS = ("question", "answer", "original_output", "revised_output", "focus_section")

type SubmissionResult = MutationResult | RequestLogResult | AnswerResult

_HANDLERS: dict[type, Callable[[Transaction, Principal, Any], SubmissionResult]] = {
    SubmitVote: submit_vote,
    SubmitFeedback: submit_feedback,
    SubmitPartial: submit_partial,
    RecordRequestLog: record_request_log,
    RecordAnswer: record_answer,
}


def submit_batch(
    tx: Transaction, principal: Principal, items: Sequence[Submission]
) -> list[SubmissionResult | InputError]:
    """Return one result for each item, in order. A rejected item does not stop the others."""
    authorize(tx, principal, Permission.FEEDBACK_SUBMIT_BATCH)
    validate_batch_size(len(items), tx.limits)
    return [
        tx.call_catching_error(InputError, _HANDLERS[type(item)], principal, item) for item in items
    ]


def submit_batch_step(
    tx: Transaction, principal: Principal, items: Sequence[Submission], start_index: int
) -> list[SubmissionResult | InputError]:
    """Submit items from `start_index` until the step's budget is spent. Return their results."""
    authorize(tx, principal, Permission.FEEDBACK_SUBMIT_BATCH)
    validate_batch_size(len(items), tx.limits)
    deadline = monotonic() + STEP_SECONDS
    results: list[SubmissionResult | InputError] = []
    character_count = 0
    for item in items[start_index:]:
        result = tx.call_catching_error(ApplicationError, _HANDLERS[type(item)], principal, item)
        if isinstance(result, ApplicationError) and not isinstance(result, InputError):
            if results and isinstance(result, ComputationRequiredError | TaskPendingError):
                break  # The next step raises it again, before any write.
            raise result
        results.append(result)
        character_count += _count_text_characters(item)
        if monotonic() >= deadline or character_count >= _MAX_CHARACTERS_PER_STEP:
            break
    return results


def _count_text_characters(item: Submission) -> int:
    source = getattr(item, "content", None) or item
    return sum(len(getattr(source, name, None) or "") for name in _TEXT_FIELDS)


def validate_batch_size(size: int, limits: Limits) -> None:
    if size > limits.max_batch_items:
        raise build_too_large_error("items", limits.max_batch_items, "items in a batch")
