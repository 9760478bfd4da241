"""Chooses among one rater's records on a turn whose answer was regenerated.

A choice never depends on how a text compares with part of a recorded answer. Otherwise a principal
that may not read the answer could extract it by submitting ever longer prefixes.
"""

from functools import partial
from typing import NamedTuple

from models.domain.auth.principal import Principal
from models.domain.enums import CredentialType
from models.domain.validation.submissions import ValidatedSubmission
from models.services.feedback.recorded_answers import find_version_at, list_answer_versions
from models.services.feedback.repository import load_submitted_output
from models.services.feedback.versions import find_version_by_text, validate_version_count
from models.storage.transaction import Transaction
from models.tables import Answer, Feedback


class RecordMatch(NamedTuple):
    record: Feedback | None = None
    # If there is no record: the rater's newest record on another text of the turn.
    previous: Feedback | None = None


def select_record(
    tx: Transaction, principal: Principal, submission: ValidatedSubmission, records: list[Feedback]
) -> RecordMatch:
    """Return the match among `records`, which are the rater's and are sorted by preference."""
    best, attributes = records[0], submission.attributes
    is_protected = best.author != CredentialType.PUBLIC_KEY
    log_id = attributes.get("submitted_log_id")
    if (
        best.turn_id is None
        or best.turn_id != attributes.get("turn_id")
        or (log_id is not None and log_id == best.submitted_log_id)
        or (is_protected and principal.is_public)
    ):
        return RecordMatch(best)
    peers = [row for row in records if (row.author != CredentialType.PUBLIC_KEY) == is_protected]
    is_takeover = not (is_protected or principal.is_public)
    if "original_output" in submission.texts:
        record = (
            _find_by_text(tx, submission, peers)
            or next((row for row in peers if _accepts_text(tx, principal, submission, row)), None)
            or _find_by_text(tx, submission, [row for row in records if row not in peers])
        )
    else:
        record = _find_on_current_version(tx, submission, peers, is_takeover=is_takeover)
    if record or submission.is_withdrawal:
        return RecordMatch(record)
    if not is_takeover:
        validate_version_count(len(peers))
    return RecordMatch(None, best)


def _find_by_text(
    tx: Transaction, submission: ValidatedSubmission, records: list[Feedback]
) -> Feedback | None:
    return find_version_by_text(
        records,
        submission.texts["original_output"],
        submission.attributes["output_hash"],
        submission.attributes["visible_hash"],
        partial(load_submitted_output, tx),
    )


def _accepts_text(
    tx: Transaction, principal: Principal, submission: ValidatedSubmission, record: Feedback
) -> bool:
    """Return whether the record takes the submitted text, although it has no matching one."""
    if record.output_hash is None:
        versions = list_answer_versions(tx, record.project_id, record.turn_id)
        attributes = submission.attributes
        version = _find_by_hashes(versions, attributes["output_hash"], attributes["visible_hash"])
        return version is None or record.answer_id in (None, version.id)
    is_public_text = record.has_public_content or record.author == CredentialType.PUBLIC_KEY
    if is_public_text and not principal.is_public:
        return True
    return load_submitted_output(tx, record) is None  # A hash alone could be that of a prefix.


def _find_on_current_version(
    tx: Transaction, submission: ValidatedSubmission, records: list[Feedback], *, is_takeover: bool
) -> Feedback | None:
    """Return the newest record, unless the back end has since recorded another text.

    The public key's texts and times must not move a stronger author's vote to an earlier text.
    """
    newest, cast_at = records[0], None if is_takeover else submission.cast_at
    is_redelivery = cast_at is not None and newest.cast_at is not None and cast_at <= newest.cast_at
    if submission.is_withdrawal or is_redelivery:
        return newest
    versions = list_answer_versions(tx, newest.project_id, newest.turn_id)
    if len(versions) < 2:
        return newest
    current = find_version_at(versions, submission.created_at)
    if _could_be_prefix_guess(newest, versions, current):
        return None if is_takeover else newest
    if newest.answer_id is None:
        return newest
    for row in records:
        if row.answer_id == current.id and not _could_be_prefix_guess(row, versions, current):
            return row
    has_named_older_text = newest.output_hash is not None and newest.updated_at > current.created_at
    return newest if has_named_older_text and not is_takeover else None


def _could_be_prefix_guess(record: Feedback, versions: list[Answer], current: Answer) -> bool:
    """Return whether `record.answer_id` could reveal that its text starts a recorded answer."""
    if record.output_hash is None or record.updated_at <= current.created_at:
        return False
    return _find_by_hashes(versions, record.output_hash, record.visible_hash) is None


def _find_by_hashes(
    versions: list[Answer], output_hash: int, visible_hash: int | None
) -> Answer | None:
    return find_version_by_text(versions, None, output_hash, visible_hash, lambda _: None)
