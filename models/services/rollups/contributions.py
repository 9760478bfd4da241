"""Computes a record's contribution to the aggregates, and converts it to and from JSON."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from operator import attrgetter
from zoneinfo import ZoneInfo

import orjson

from models.domain import timestamps
from models.domain.analytics.aggregates import (
    DIMENSIONS,
    GROUP_COLUMNS,
    Contribution,
    Counts,
    compute_counts,
)
from models.domain.analytics.vote_counts import compute_rater_bucket
from models.domain.enums import CreatorType
from models.domain.reasons import unpack_reasons
from models.services.rollups import repository
from models.storage.transaction import Transaction
from models.tables import Feedback, Project

get_dimension_values = attrgetter(*DIMENSIONS)


def compute_contributions(
    tx: Transaction, project: Project, records: Sequence[Feedback]
) -> list[Contribution]:
    """Return each record's contribution, using its currently stored partials."""
    passages = defaultdict(list)
    if parent_ids := [record.id for record in records if record.partial_count]:
        rows = repository.list_rated_passages(tx, project.id, parent_ids)
        for feedback_id, sentiment, passage_hash in rows:
            passages[feedback_id].append((sentiment, passage_hash))
    zone = ZoneInfo(project.time_zone)
    return [
        Contribution(
            (
                timestamps.to_day_ordinal(record.created_at, zone),
                *get_dimension_values(record),
                record.creator_type or CreatorType.UNKNOWN,
            ),
            compute_record_counts(record),
            unpack_reasons(record.reasons),
            passages.get(record.id, ()),
            compute_rater_bucket(record.rater_hash, record.id),
            record.metadata_json,
            get_rated_answer_id(record),
        )
        for record in records
    ]


def compute_record_counts(record: Feedback) -> Counts:
    return compute_counts(
        record.sentiment,
        record.score,
        record.partial_count,
        record.partial_positive,
        record.partial_negative,
        record.partial_neutral,
        record.request_log_id is not None,
    )


def get_rated_answer_id(record: Feedback) -> str | None:
    """Return the record's answer if a person gave a sentiment for it or for one of its passages."""
    if record.answer_id is None or record.creator_type == CreatorType.AGENT:
        return None
    partial_counts = record.partial_positive, record.partial_negative, record.partial_neutral
    return record.answer_id if record.sentiment or any(partial_counts) else None


def serialize_contribution(contribution: Contribution) -> str:
    """Return JSON with the counters by name, so that stored rows survive a change to Counts."""
    group_key, counts, *details = contribution
    return orjson.dumps((group_key, _get_nonzero_counters(counts), *details)).decode()


def deserialize_contribution(serialized: str) -> Contribution:
    """Parse a stored contribution. Raise ValueError or TypeError if it is malformed."""
    group_key, counters, *details = orjson.loads(serialized)
    return Contribution(
        parse_group_key(group_key), _build_counts(*dict(counters).items()), *details
    )


def parse_group_key(values: Sequence[int | str | None]) -> tuple[int | str | None, ...]:
    if len(values) != len(GROUP_COLUMNS):
        raise ValueError(f"Expected {len(GROUP_COLUMNS)} group key values, got {len(values)}.")
    return tuple(values)


@lru_cache(maxsize=4096)
def _get_nonzero_counters(counts: Counts) -> dict[str, int]:
    return {name: value for name, value in counts._asdict().items() if value}


@lru_cache(maxsize=4096)
def _build_counts(*counters: tuple[str, int]) -> Counts:
    return Counts(**dict(counters))
