"""Query optimizations for long lists are used, and do not change results."""

import pytest
from sqlalchemy import Engine, event, update

from models.domain import timestamps
from models.domain.commands import FeedbackFilter, SubmitVote
from models.domain.enums import Rating, Sentiment
from models.services.feedback.votes import submit_vote
from models.services.search.listing import Listing
from models.storage.table_gateway import FEEDBACK_AGGREGATES
from models.tables.feedback import UPDATE_INDEX_CONDITION

LIKES = FeedbackFilter(sentiments=[Sentiment.LIKE])


@pytest.fixture
def feedback_queries(offline_project):
    """Collect the SQL and parameters of each query that reads whole feedback rows."""
    queries = []

    def record_query(connection, cursor, sql, parameters, context, executemany):
        if sql.startswith("SELECT feedback."):
            queries.append((sql, parameters))

    event.listen(Engine, "before_cursor_execute", record_query)
    yield queries
    event.remove(Engine, "before_cursor_execute", record_query)


def vote_on_day(project, day, rating):
    timestamp = timestamps.from_iso(f"2026-06-{day}")
    project.write(submit_vote, SubmitVote(turn_id=day, rating=rating, created_at=timestamp))


def count_likes(tx, principal):
    return Listing(tx, principal, None, LIKES).total_count


def list_liked_turns(tx, principal):
    read_page = Listing(tx, principal, None, LIKES).prepare_page(None, 9)
    return [view.turn_id for view in read_page().views]


def test_count_combines_aggregates_with_rows_pending_rollup(offline_project):
    for day in ("10", "20", "30"):
        vote_on_day(offline_project, day, Rating.UP)
    offline_project.drain_rollup_queue()
    vote_on_day(offline_project, "25", Rating.UP)
    assert offline_project.read(count_likes) == 4
    vote_on_day(offline_project, "20", Rating.DOWN)
    assert offline_project.read(count_likes) == 3
    vote_on_day(offline_project, "10", None)
    assert offline_project.read(count_likes) == 2


def test_count_reads_aggregates_only_for_days_before_pending_rollups(offline_project, monkeypatch):
    for day in ("10", "20", "30"):
        vote_on_day(offline_project, day, Rating.UP)
    offline_project.drain_rollup_queue()
    # Each like now counts 100 if it is read from the aggregates, and 1 if from the records.
    columns = FEEDBACK_AGGREGATES.c
    with offline_project.database.write() as tx:
        tx.execute(
            update(FEEDBACK_AGGREGATES.table)
            .where(columns.project_id == offline_project.id)
            .values(helpful=columns.helpful * 100)
        )
    assert offline_project.read(count_likes) == 300
    vote_on_day(offline_project, "25", Rating.UP)
    assert offline_project.read(count_likes) == 202

    with monkeypatch.context() as patch:
        patch.setattr("models.services.search.aggregate_planner.MAX_PENDING_ROLLUPS", 1)
        assert offline_project.read(count_likes) == 4
    vote_on_day(offline_project, "30", None)
    assert offline_project.read(count_likes) == 3


def test_filtered_page_scans_only_days_with_matches(offline_project, feedback_queries):
    for day, rating in {"10": Rating.UP, "20": Rating.DOWN, "30": Rating.UP}.items():
        vote_on_day(offline_project, day, rating)
    offline_project.drain_rollup_queue()
    feedback_queries.clear()

    assert offline_project.read(list_liked_turns) == ["30", "10"]
    expected_ranges = [("2026-06-30", "2026-07-01"), ("2026-06-10", "2026-06-11")]
    for (_, parameters), bounds in zip(feedback_queries, expected_ranges, strict=True):
        assert set(map(timestamps.from_iso, bounds)) <= set(parameters)


def test_update_order_is_same_above_and_below_sort_threshold(
    offline_project, monkeypatch, feedback_queries
):
    for turn, day in zip("abca", (1, 2, 3, 4), strict=True):
        timestamp = timestamps.from_iso(f"2026-06-0{day}")
        rating = Rating.DOWN if day == 4 else Rating.UP
        offline_project.write(
            submit_vote, SubmitVote(turn_id=turn, rating=rating, created_at=timestamp)
        )

    def list_by_updated_at(tx, principal):
        views = Listing(tx, principal, None, None).read_at_offset(
            0, 9, "updated_at", ascending=False
        )
        return "".join(view.turn_id for view in views)

    assert offline_project.read(list_by_updated_at) == "acb"
    assert UPDATE_INDEX_CONDITION not in feedback_queries[-1][0]
    monkeypatch.setattr("models.services.search.listing.MAX_ROWS_TO_SORT", 2)
    assert offline_project.read(list_by_updated_at) == "acb"
    assert UPDATE_INDEX_CONDITION in feedback_queries[-1][0]
