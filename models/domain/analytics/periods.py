"""Days, weeks and months. Weeks start on Monday."""

from collections.abc import Iterator
from datetime import date, timedelta

from models.domain.enums import Interval

# Adding this many days to the start of a period always gives a date in the next period.
_STEP_DAYS = {Interval.DAY: 1, Interval.WEEK: 7, Interval.MONTH: 31}


def get_period_start(day: date, interval: Interval) -> date:
    if interval == Interval.WEEK:
        return day - timedelta(days=day.weekday())
    return day.replace(day=1) if interval == Interval.MONTH else day


def iter_period_starts(first: date, last: date, interval: Interval) -> Iterator[date]:
    """Yield the start of each period from `first` to `last`, which must be period starts."""
    step = timedelta(days=_STEP_DAYS[interval])
    while first <= last:
        yield first
        first = get_period_start(first + step, interval)
