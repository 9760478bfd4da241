"""Orders one rater's votes on a turn by `cast_at`, whichever request arrives first.

A tombstone keeps the last `cast_at` of a record that was deleted or changed owner.
"""

from models.domain.auth.principal import Principal
from models.domain.enums import CredentialType
from models.domain.identity import hash_rater
from models.domain.timestamps import Timestamp
from models.domain.validation.submissions import ValidatedSubmission
from models.services.feedback.lookup import get_rater_hashes
from models.storage.table_gateway import TOMBSTONES
from models.storage.transaction import Transaction
from models.tables import Feedback, VoteTombstone


def is_stale_vote(
    tx: Transaction, principal: Principal, vote: ValidatedSubmission, stored: Feedback | None
) -> bool:
    """Return whether the vote was cast before the stored record or one of its tombstones."""
    if vote.cast_at is None:
        return False
    rows: list[Feedback | VoteTombstone] = [stored] if stored else []
    key = {"project_id": principal.project_id, "turn_id": vote.attributes["turn_id"]}
    for rater_hash in get_rater_hashes(principal, vote.attributes):
        rows += TOMBSTONES.find_all(tx, rater_hash=rater_hash, **key)
    if not principal.is_public:  # Anyone could have sent those times to make this vote stale.
        rows = [row for row in rows if row.author != CredentialType.PUBLIC_KEY]
    cast_times = [row.cast_at for row in rows if row.cast_at is not None]
    if vote.is_withdrawal and stored and stored.cast_at not in (None, vote.cast_at):
        # A redelivered withdrawal must not reach the record on the turn's previous text.
        return any(vote.cast_at <= cast_at for cast_at in cast_times)
    return any(vote.cast_at < cast_at for cast_at in cast_times)


def advance_cast_at(record: Feedback, cast_at: Timestamp | None) -> None:
    """Set `cast_at`, or advance it by a microsecond so that a redelivered vote is stale."""
    if cast_at is not None:
        record.cast_at = cast_at
    elif record.cast_at is not None:
        record.cast_at = Timestamp(record.cast_at + 1)


def write_tombstone(tx: Transaction, record: Feedback) -> None:
    if record.cast_at is not None:
        _upsert_record_tombstone(tx, record, record.cast_at)


def write_ownership_tombstone(tx: Transaction, before: Feedback, after: Feedback) -> None:
    """Keep the previous owner's `cast_at` if the record gains a creator or a stronger author."""
    if before.cast_at is None or after.turn_id is None:  # An erased rater leaves no tombstone.
        return
    is_takeover = before.author == CredentialType.PUBLIC_KEY != after.author
    if is_takeover or before.rater_hash != after.rater_hash:
        # The new rater's time would make other people's votes on a shared device stale.
        is_superseded = after.cast_at != before.cast_at
        _upsert_record_tombstone(tx, before, Timestamp(before.cast_at + is_superseded))


def upsert_tombstone(tx: Transaction, tombstone: VoteTombstone) -> bool:
    """Store the tombstone and return True, unless an equal or later one exists."""
    existing = TOMBSTONES.find(
        tx, **{name: getattr(tombstone, name) for name in TOMBSTONES.primary_key_columns}
    )
    if existing and existing.cast_at >= tombstone.cast_at:
        return False
    TOMBSTONES.save(tx, existing, tombstone)
    return True


def _upsert_record_tombstone(tx: Transaction, record: Feedback, cast_at: Timestamp) -> None:
    if record.turn_id is not None:
        tombstone = TOMBSTONES.new(
            project_id=record.project_id,
            rater_hash=hash_rater(record.creator_unique_id, record.fingerprint_id),
            turn_id=record.turn_id,
            author=record.author,
            cast_at=cast_at,
        )
        upsert_tombstone(tx, tombstone)
