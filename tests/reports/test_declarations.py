"""Filters and stored counters follow from their declarations."""

from dataclasses import dataclass

import pytest

from models.domain.analytics.aggregates import GROUP_COLUMNS, Contribution, Counts
from models.domain.commands import FeedbackFilter, SubmitVote
from models.domain.enums import Rating
from models.domain.errors import InputError
from models.domain.fields import declare_field
from models.services.rollups.contributions import deserialize_contribution, serialize_contribution
from models.services.search.filters import has_dedicated_index
from models.services.search.listing import Listing


@dataclass(slots=True, kw_only=True)
class ExtendedFilter(FeedbackFilter):
    fingerprint_id: str | None = declare_field("A column that leads an index.")
    collector: str | None = declare_field("A column without an index.")


def test_id_filter_needs_only_its_declaration(offline_project):
    offline_project.submit_batch(
        *(SubmitVote(turn_id=name, fingerprint_id=name, rating=Rating.UP) for name in "ab")
    )

    def list_turns(tx, principal, fingerprint_id):
        listing = Listing(tx, principal, None, ExtendedFilter(fingerprint_id=fingerprint_id))
        return sorted(view.turn_id for view in listing.prepare_page(None, 9)().views)

    assert offline_project.read(list_turns, "a") == ["a"]
    assert offline_project.read(list_turns, " ") == ["a", "b"]
    with pytest.raises(InputError) as raised:
        offline_project.read(list_turns, "x" * 10_000)
    assert (raised.value.code, raised.value.path) == ("TOO_LARGE", "filter.fingerprint_id")


def test_dedicated_index_is_detected_from_the_table():
    for name in ("turn_id", "subject_id", "creator_unique_id", "fingerprint_id"):
        assert has_dedicated_index(ExtendedFilter(**{name: "a"}))
    for name in ("reason", "search", "collector"):
        assert not has_dedicated_index(ExtendedFilter(**{name: "a"}))


def test_contribution_is_stored_with_named_counters():
    counts = Counts(feedback_count=1, score_sum=-5000)
    contribution = Contribution((None,) * len(GROUP_COLUMNS), counts, ["other"], [["LIKE", 7]])
    serialized = serialize_contribution(contribution)
    assert '{"feedback_count":1,"score_sum":-5000}' in serialized
    assert deserialize_contribution(serialized) == contribution
