"""Tracks which columns of a record another rater filled in, so that erasure can clear them."""

import json
from collections.abc import Iterable, Mapping

from models.tables import Feedback

# By Feedback column, or `original_output`: the hashes of the contributor's creator id and device.
type Contributions = dict[str, list[int]]


def get_contributions(record: Feedback) -> Contributions:
    contributions: Contributions = json.loads(record.contributed_fields or "{}")
    return contributions


def set_contributions(record: Feedback, contributions: Contributions) -> None:
    record.contributed_fields = json.dumps(contributions) if contributions else None


def add_contributions(record: Feedback, columns: Iterable[str], rater_hashes: list[int]) -> None:
    set_contributions(record, get_contributions(record) | dict.fromkeys(columns, rater_hashes))


def confirm_contributions(record: Feedback, attributes: Mapping[str, object]) -> None:
    """Stop tracking the values that the record's own rater has now submitted too."""
    confirmed = {column for column, value in attributes.items() if getattr(record, column) == value}
    if "output_hash" in confirmed:
        confirmed.add("original_output")
    contributions = get_contributions(record).items()
    set_contributions(
        record, {column: hashes for column, hashes in contributions if column not in confirmed}
    )
