"""Merges a validated submission into the record that an editor holds."""

from models.domain.auth.principal import get_strongest_author
from models.domain.enums import CredentialType
from models.domain.identity import LOOKUP_COLUMNS
from models.domain.metadata import merge_metadata
from models.domain.text.comparison import is_fuller_text
from models.domain.validation.submissions import ValidatedSubmission
from models.services.feedback.contributions import (
    add_contributions,
    confirm_contributions,
    get_contributions,
)
from models.services.feedback.editor import FeedbackEditor
from models.storage.table_gateway import LOGS

_UNFILLED_COLUMNS = (
    *("creator_unique_id", "fingerprint_id", "creator_type", "collector"),
    "visible_hash",  # It follows output_hash.
)


def record_author(
    editor: FeedbackEditor, author: CredentialType, submission: ValidatedSubmission
) -> None:
    """Raise the record's author. Call this before checking consent.

    Anyone can write with the public key, so a takeover from it clears the values that could
    reject the new author's writes or be attributed to them. Ratings, notes and partials stay.
    """
    record = editor.record
    if editor.stored and record.author == CredentialType.PUBLIC_KEY != author:
        record.cast_at = editor.text.revised_output = None
        record.has_public_content, record.has_consent = record.has_consent, False
        record.has_explicit_consent = False
        record.surface = submission.attributes.get("surface", record.surface)
        if "metadata_json" in submission.attributes:  # Its keys could exhaust the entry limit.
            record.metadata_json = None
        if submission.attributes.keys() & LOOKUP_COLUMNS:  # Not an update by id.
            _drop_public_ids(editor, submission)
    record.author = get_strongest_author(record.author, author)


def apply_submission(
    editor: FeedbackEditor,
    submission: ValidatedSubmission,
    author: CredentialType,
    *,
    overwrite: bool,
) -> None:
    """Copy attributes and texts to the rater's own record.

    Without `overwrite`, only empty attributes are set.
    """
    record, attributes = editor.record, submission.attributes
    has_output = "output_hash" in attributes and editor.text.original_output is not None
    if has_output and author != CredentialType.PUBLIC_KEY:
        has_output = not _discard_public_output(editor, submission)
    has_output = has_output and not _has_fuller_output(editor, submission)
    for column, value in attributes.items():
        if column == "visible_hash" or (has_output and column == "output_hash"):
            continue  # The hashes are those of the text that the record keeps.
        if column == "metadata_json":
            _merge_metadata(editor, attributes["metadata_json"], overwrite=overwrite)
        elif overwrite or getattr(record, column) is None:
            setattr(record, column, value)
    for column, text in submission.texts.items():
        if column != "original_output":
            setattr(editor.text, column, text)
    if not has_output and (output := submission.texts.get("original_output")):
        editor.set_output(output, attributes["output_hash"])
    _copy_visible_hash(editor, submission)
    if record.contributed_fields is not None:
        confirm_contributions(record, attributes)
    _record_consent(editor, submission)


def fill_empty_fields(
    editor: FeedbackEditor, submission: ValidatedSubmission, rater_hashes: list[int]
) -> None:
    """Fill in what a parent given by id lacks, from a partial that may be another rater's.

    The filled columns are attributed to `rater_hashes`, so that erasure can clear them.
    """
    record, attributes = editor.record, submission.attributes
    filled_columns = []
    for column, value in attributes.items():
        if column not in _UNFILLED_COLUMNS and getattr(record, column) is None:
            setattr(record, column, value)
            filled_columns.append(column)
    output = submission.texts.get("original_output")
    if output and editor.text.original_output is None:
        editor.set_output(output, attributes["output_hash"])
        filled_columns.append("original_output")
    elif output and not rater_hashes and _has_fuller_output(editor, submission):
        editor.set_output(output, attributes["output_hash"])
    _copy_visible_hash(editor, submission)
    if rater_hashes and filled_columns:
        add_contributions(record, filled_columns, rater_hashes)
    _record_consent(editor, submission)


def _drop_public_ids(editor: FeedbackEditor, submission: ValidatedSubmission) -> None:
    """Drop the public key's values that could misattribute the new author's feedback."""
    record, attributes = editor.record, submission.attributes
    record.creator_type = None  # AGENT would hide the rating from reports.
    if "creator_unique_id" in attributes and record.creator_unique_id is not None:
        record.fingerprint_id = None  # It would give another device access and erasure rights.
    names_call = not attributes.keys().isdisjoint(("submitted_log_id", "provider_unique_id"))
    if names_call or record.workload_id is None:  # Either id would override the new log.
        record.submitted_workload_id = None
    if record.submitted_log_id and not LOGS.find(
        editor.tx,
        project_id=record.project_id,
        id=record.submitted_log_id,
        author=CredentialType.API_KEY,
    ):
        record.submitted_log_id = None


def _has_fuller_output(editor: FeedbackEditor, submission: ValidatedSubmission) -> bool:
    """Return whether the submitted answer continues the stored one, or is its source."""
    stored, submitted = editor.text.original_output, submission.texts.get("original_output")
    return (
        stored is not None
        and submitted is not None
        and submission.attributes["output_hash"] != editor.record.output_hash
        and is_fuller_text(stored, submitted)
    )


def _copy_visible_hash(editor: FeedbackEditor, submission: ValidatedSubmission) -> None:
    record, attributes = editor.record, submission.attributes
    if "visible_hash" in attributes and attributes["output_hash"] == record.output_hash:
        record.visible_hash = attributes["visible_hash"]


def _merge_metadata(editor: FeedbackEditor, submitted: str, *, overwrite: bool) -> None:
    record, stored = editor.record, editor.record.metadata_json
    if record.contributed_fields and "metadata_json" in get_contributions(record):
        stored = None  # Erasure clears a whole column, so two raters' entries must not mix.
    base, overrides = (stored, submitted) if overwrite else (submitted, stored)
    record.metadata_json = merge_metadata(base, overrides)


def _discard_public_output(editor: FeedbackEditor, submission: ValidatedSubmission) -> bool:
    """Return whether a stronger author's answer replaces one that the public key stored."""
    record = editor.record
    is_public = record.has_public_content or record.author == CredentialType.PUBLIC_KEY
    if not (is_public and "original_output" in submission.texts):
        return False
    record.has_public_content = False
    return submission.attributes["output_hash"] != record.output_hash


def _record_consent(editor: FeedbackEditor, submission: ValidatedSubmission) -> None:
    if submission.has_consent or submission.texts or submission.passage:
        editor.record.has_consent = True
    if submission.has_consent:
        editor.record.has_explicit_consent = True
