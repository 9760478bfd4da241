"""Removes one rater's values from one record."""

from models.domain import timestamps
from models.domain.analytics.aggregates import DIMENSIONS
from models.domain.dimensions import Dimension
from models.domain.validation.submissions import ValidatedSubmission
from models.domain.validation.validator import InputValidator
from models.services.feedback.contributions import get_contributions, set_contributions
from models.services.feedback.deletion import PARTIALS_PER_BATCH
from models.services.feedback.editor import FeedbackEditor
from models.services.feedback.log_matching import link_request_log
from models.services.feedback.reanchoring import ReanchorTask
from models.services.search.raters import Rater
from models.services.tasks.task import start_task
from models.storage.table_gateway import FEEDBACK, TOMBSTONES
from models.storage.transaction import Transaction
from models.tables import Feedback, Project

# The columns that an erased record keeps if other raters' partials are under it.
# The turn id could identify the rater, and would make this the turn's anonymous record.
_RETAINED_COLUMNS = (
    *("project_id", "id", "created_at", "updated_at", "author", "has_consent"),
    *("request_log_id", "submitted_workload_id"),
    *(name for name in DIMENSIONS if name != Dimension.LOCALE),
    *("partial_count", "partial_positive", "partial_negative", "partial_neutral"),
    *("score", "score_updated_at", "score_pending"),
)


def erase_from_record(
    tx: Transaction, project: Project, rater: Rater, stored: Feedback
) -> tuple[Feedback | None, int]:
    """Return the edited record, which may now be deleted, and the number of deleted partials.

    The record is None if more of the rater's partials remain, and this must be called again.
    """
    editor = FeedbackEditor(tx, project, stored, timestamps.now())
    partials = editor.load_partial_headers()
    own_partials = [partial for partial in partials if rater.owns_partial(partial, stored)]
    for partial in own_partials[:PARTIALS_PER_BATCH]:
        editor.change_partial(partial, None)
    if len(own_partials) > PARTIALS_PER_BATCH:
        editor.save()
        return None, PARTIALS_PER_BATCH

    is_own = rater.owns_row(stored)
    contributed_columns = rater.list_contributed_columns(stored)
    if is_own:
        _delete_turn_tombstones(tx, stored)
        _anonymize_record(editor)
    else:
        _clear_contributions(editor, contributed_columns)

    is_output_removed = is_own or "original_output" in contributed_columns
    if is_output_removed:
        editor.text.original_output = None
    if is_own or own_partials:
        editor.save_or_delete()
    else:
        editor.save()
    if is_output_removed and editor.record.partial_count:
        other_ids = [partial.id for partial in partials if partial not in own_partials]
        start_task(tx, project, ReanchorTask(stored.id, other_ids))
    return editor.record, len(own_partials)


def _anonymize_record(editor: FeedbackEditor) -> None:
    contributions = get_contributions(editor.record).items()
    record = FEEDBACK.new(**{name: getattr(editor.record, name) for name in _RETAINED_COLUMNS})
    record.submitted_log_id = record.request_log_id  # A rematch has no other id to go by.
    set_contributions(
        record, {column: hashes for column, hashes in contributions if column in _RETAINED_COLUMNS}
    )
    editor.record = record
    editor.text.question = editor.text.revised_output = editor.text.lookups = None


def _clear_contributions(editor: FeedbackEditor, columns: list[str]) -> None:
    contributions = get_contributions(editor.record)
    for column in columns:
        del contributions[column]
        if column in FEEDBACK.columns:
            setattr(editor.record, column, None)
    set_contributions(editor.record, contributions)
    no_input = ValidatedSubmission(attributes={}, has_consent=False, created_at=editor.timestamp)
    link_request_log(editor, no_input, InputValidator(editor.tx.limits))


def _delete_turn_tombstones(tx: Transaction, record: Feedback) -> None:
    """Delete the turn's tombstones under both of the record's ids; the request may have one."""
    for rater_hash in Rater.from_row(record).hashes if record.turn_id else []:
        key = {"project_id": record.project_id, "rater_hash": rater_hash, "turn_id": record.turn_id}
        TOMBSTONES.delete(tx, *TOMBSTONES.find_all(tx, **key))
