"""The columns and hashes that identify a rater and an answer."""

from models.domain.text.normalization import hash_text

# If two records both have one of these ids, they share an answer if and only if it is equal.
ANSWER_ID_COLUMNS = ("turn_id", "submitted_log_id", "provider_unique_id")
# Records about the same answer have one of these in common.
LOOKUP_COLUMNS = (*ANSWER_ID_COLUMNS, "output_hash")

# Records with equal outputs are different answers if both set one of these and it differs.
DISCRIMINATOR_COLUMNS = (
    "client_unique_id",
    "subject_id",
    "question_hash",
    "submitted_workload_id",
    "capability",
    "model",
    "prompt_fingerprint",
)

ANONYMOUS_RATER_HASH = 0


def compute_answer_id_mask(turn_id: object, log_id: object, provider_id: object) -> int:
    """Return a bit mask with one bit for each of ANSWER_ID_COLUMNS that is set."""
    return bool(turn_id) << 2 | bool(log_id) << 1 | bool(provider_id)


def hash_rater(creator_id: str | None, fingerprint_id: str | None) -> int:
    """Return the hash of the creator id, or of the device fingerprint if there is no creator."""
    if creator_id is not None:
        return hash_text(f"creator:{creator_id}")
    return ANONYMOUS_RATER_HASH if fingerprint_id is None else hash_text(f"device:{fingerprint_id}")
