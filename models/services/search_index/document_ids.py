"""A document id packs the project, the hour of `created_at` and a sequence number, in that order.

A project's time range is therefore a range of ids, which a full-text index can seek and sort by.
"""

from models.domain.timestamps import EARLIEST, HOUR, LATEST, Timestamp

_SEQUENCE_BITS = 23
_HOUR_BITS = 21


def get_id_range(project_id: int, start: int = EARLIEST, end: int = LATEST + 1) -> range:
    """Return the ids of the hours that overlap the range from `start` to `end` (exclusive)."""
    first_hour = max(start, EARLIEST) // HOUR
    last_hour = min(end - 1, LATEST) // HOUR
    project_offset = project_id << _HOUR_BITS
    return range(
        (project_offset + first_hour) << _SEQUENCE_BITS,
        (project_offset + last_hour + 1) << _SEQUENCE_BITS,
    )


def round_down_to_hour(timestamp: int) -> Timestamp:
    return Timestamp(timestamp - timestamp % HOUR)


def round_up_to_hour(timestamp: int) -> Timestamp:
    return round_down_to_hour(timestamp + HOUR - 1)
