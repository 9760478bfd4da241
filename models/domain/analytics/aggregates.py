"""The report counters, one record's contribution to them, and the grouping sets that sum them."""

from collections.abc import Collection, Mapping, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from models.domain.analytics.scoring import BAND_RANGES
from models.domain.dimensions import Dimension
from models.domain.enums import CreatorType, ScoreBand, Sentiment

DAY = "day"
CREATOR_TYPE = Dimension.CREATOR_TYPE.value
METADATA_MASK = "metadata_mask"  # See models.services.rollups.metadata_dictionary.
# The dimensions of an answer. The creator type is a property of the rater.
DIMENSIONS = tuple(dimension.value for dimension in Dimension if dimension != CREATOR_TYPE)
GROUP_COLUMNS = (DAY, *DIMENSIONS, CREATOR_TYPE)

# The creator types that statistics count unless the scope lists others.
PERSON_TYPES = (CreatorType.HUMAN, CreatorType.UNKNOWN)


class Partition(IntEnum):
    """The records that a grouping set covers. Each value is the partition's first set id."""

    PROJECT = 0  # All records.
    ENTRY = 100  # The records with one metadata entry that is in the dictionary.
    OVERFLOW = 200  # The records with one entry whose key had too many values to add it.


# The ENTRY partition with this value sums all OVERFLOW partitions of its key.
OVERFLOW_VALUE = ""

# The columns of each set by id, coarsest first. Rows store the id, so a change needs a rebuild.
type GroupingSets = Mapping[int, tuple[str, ...]]

_PROMPT_SET = ("capability", "prompt_fingerprint")
# Days and fingerprints accumulate without bound, so a grouping set without them stays small.
_BOUNDED_DIMENSIONS = tuple(name for name in DIMENSIONS if name != "prompt_fingerprint")

GROUPING_SETS: GroupingSets = {
    set_id: (*columns, CREATOR_TYPE)
    for set_id, columns in {
        0: ("model", "workload_id"),
        1: _PROMPT_SET,
        2: (DAY,),
        3: ("channel", "surface", "locale"),
        4: ("brand",),
        5: (DAY, *_PROMPT_SET),
        6: _BOUNDED_DIMENSIONS,
        7: (DAY, *_PROMPT_SET, "model"),
        8: DIMENSIONS,
        9: (DAY, *DIMENSIONS),
        100: (),
        101: (METADATA_MASK,),
        102: (DAY,),
        103: _PROMPT_SET,
        104: _BOUNDED_DIMENSIONS,
        105: (DAY, METADATA_MASK),
        106: (DAY, *_PROMPT_SET),
        107: (DAY, *DIMENSIONS, METADATA_MASK),
        # Each record may have a value of its own, so every set here can cost a row per record.
        200: (),
        201: (DAY,),
        202: (DAY, *DIMENSIONS, METADATA_MASK),
    }.items()
}
# Split by reason or rater bucket, the omitted sets would have nearly as many rows as the finest.
DETAIL_GROUPING_SETS: GroupingSets = {
    set_id: columns for set_id, columns in GROUPING_SETS.items() if set_id not in (8, 105, 106, 201)
}
# The first set ranks the passages that people highlight, so it omits AGENT feedback.
PASSAGE_GROUPING_SETS: GroupingSets = {0: (), 1: GROUP_COLUMNS}


class Counts(NamedTuple):
    """The counters. The aggregate table's columns, rollups, reports and checks derive from these.

    To add one, declare it here, set it in `compute_counts`, and add its column in a migration.
    """

    feedback_count: int = 0
    helpful: int = 0
    unhelpful: int = 0
    neutral: int = 0
    scored: int = 0  # Records with a score.
    scored_positive: int = 0
    scored_negative: int = 0
    score_sum: int = 0
    highlighted: int = 0  # Records with partials.
    partial_count: int = 0
    partial_positive: int = 0
    partial_negative: int = 0
    partial_neutral: int = 0
    matched: int = 0  # Records with a request log.


COUNTER_NAMES = Counts._fields


# Edits and rollups call this for every record, and few distinct argument tuples occur.
@lru_cache(maxsize=4096)
def compute_counts(
    sentiment: Sentiment | None,
    score: int | None,
    partial_count: int,
    partial_positive: int,
    partial_negative: int,
    partial_neutral: int,
    has_request_log: bool,
) -> Counts:
    """Return the counters of one feedback record."""
    return Counts(
        feedback_count=1,
        helpful=int(sentiment == Sentiment.LIKE),
        unhelpful=int(sentiment == Sentiment.DISLIKE),
        neutral=int(sentiment == Sentiment.NEUTRAL),
        scored=int(score is not None),
        scored_positive=int(score is not None and score in BAND_RANGES[ScoreBand.POSITIVE]),
        scored_negative=int(score is not None and score in BAND_RANGES[ScoreBand.NEGATIVE]),
        score_sum=score or 0,
        highlighted=int(partial_count > 0),
        partial_count=partial_count,
        partial_positive=partial_positive,
        partial_negative=partial_negative,
        partial_neutral=partial_neutral,
        matched=int(has_request_log),
    )


class Contribution(NamedTuple):
    """What one feedback record adds to the aggregates."""

    group_key: tuple[int | str | None, ...]  # A value for each of GROUP_COLUMNS.
    counts: Counts
    reasons: Sequence[str]
    passages: Sequence[tuple[str, int]]  # The sentiment and passage hash of each rated partial.
    rater_bucket: int = 0
    metadata_json: str | None = None
    rated_answer_id: str | None = None  # Set if the record is a person's rating of that answer.


class AnswerContribution(NamedTuple):
    """What one recorded answer adds to the aggregates."""

    group_key: tuple[int | str | None, ...]  # A value for each of GROUP_COLUMNS.
    metadata_json: str | None
    is_rated: bool


def get_partition(set_id: int) -> Partition:
    return max(partition for partition in Partition if partition <= set_id)


def find_grouping_set(
    grouping_sets: GroupingSets, partition: Partition, group_columns: Collection[str]
) -> int:
    """Return the id of the partition's first grouping set that contains `group_columns`."""
    return next(
        set_id
        for set_id, columns in grouping_sets.items()
        if set(group_columns) <= set(columns) and get_partition(set_id) == partition
    )
