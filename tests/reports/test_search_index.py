"""The search index, in a database with no server, so that tests control when indexing runs."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date
from random import Random

import pytest
from sqlalchemy import text, update

from models.domain.commands import (
    Content,
    Context,
    FeedbackFilter,
    Scope,
    SubmitPartial,
    SubmitVote,
)
from models.domain.dimensions import Dimension
from models.domain.enums import CreatorType, CredentialType, Rating, ScoreBand, Sentiment
from models.domain.metadata import MetadataEntry
from models.domain.pagination import encode_cursor
from models.domain.text.search_folding import fold_for_search
from models.domain.timestamps import HOUR, from_iso
from models.services.integrity.consistency import check_consistency, repair_consistency
from models.services.maintenance.drain import drain_search_queue
from models.services.search import document_queries, text_search
from models.services.search.listing import Listing
from models.services.search_index import indexer
from models.storage.table_gateway import FEEDBACK, PENDING_DOCUMENTS, SEARCH_DOCUMENTS
from tests.support.processes import wait_until

START = from_iso("2026-03-01")
WORDS = ["refund", "Refusé", "it’s", "退款", "款", "a", "aaaa", '"x"', "\\", "мой", "📦"]
TERMS = [
    "refu",
    "E",
    "'s",
    "退款",
    "款",
    "款 a",
    "aaa",
    "a a",
    '"',
    "\\ ",
    "ой",
    "refund refuse",
    "zz",
]


def build_vote(turn_id, note, **fields):
    return SubmitVote(turn_id=turn_id, rating=Rating.DOWN, note=note, **fields)


def index_all_records(project):
    drain_search_queue(project.database, project.id)


def list_rows(project, gateway):
    with project.database.read() as tx:
        return gateway.build_rows(tx.query(gateway.build_select(project.id)))


def list_matching_ids(tx, principal, scope, feedback_filter):
    """Return the ids from all pages, after checking them against the total count."""
    record_ids, cursor = [], None
    while True:
        listing = Listing(tx, principal, scope, feedback_filter)
        page = listing.prepare_page(cursor, 7)()
        record_ids += [view.record.id for view in page.views]
        if not page.has_more:
            assert listing.total_count == len(record_ids)
            return record_ids
        cursor = encode_cursor(page.views[-1].record.created_at, record_ids[-1])


def count_matches(project, term):
    return len(project.read(list_matching_ids, None, FeedbackFilter(search=term)))


@pytest.mark.parametrize("min_common_matches", [4, 1000], ids=["scan", "index"])
def test_search_equals_reference_with_any_scope_filter_and_backlog(
    offline_project, monkeypatch, min_common_matches
):
    monkeypatch.setattr(document_queries, "MIN_COMMON_MATCHES", min_common_matches)
    monkeypatch.setattr(document_queries, "MAX_LOOKUP_LENGTH", 8)
    monkeypatch.setattr(text_search, "MAX_LISTED_MATCHES", 5)
    monkeypatch.setattr(text_search, "PENDING_BATCH_SIZE", 12)
    monkeypatch.setattr(indexer, "BATCH_RECORDS", 9)
    monkeypatch.setattr(indexer, "BATCH_CHARACTERS", 200)
    monkeypatch.setattr(indexer, "MAX_DOCUMENT_LENGTH", 30)
    project, rng = offline_project, Random(min_common_matches)
    texts_by_id = {}

    def generate_text():
        return " ".join(rng.choices(WORDS, k=3))

    def submit_random_feedback():
        fields = {
            "turn_id": f"turn-{rng.randrange(40)}",
            "created_at": START + rng.randrange(24) * HOUR // 4,
            "context": Context(
                model=rng.choice("xy"),
                locale=rng.choice(["de", "de-DE", "en"]),
                subject_id="s",
                metadata=[MetadataEntry("plan", rng.choice(["free", "pro"]))],
            ),
        }
        if rng.random() < 0.2:
            command = SubmitPartial(
                focus_section=generate_text(), sentiment=Sentiment.LIKE, **fields
            )
        else:
            command = SubmitVote(
                rating=rng.choice([*Rating]),
                reasons=rng.choice([[], ["other"]]),
                note=rng.choice([None, generate_text()]),
                content=Content(question=rng.choice([None, generate_text()])),
                **fields,
            )
        project.submit_batch(command)

    def load_texts(tx, principal):
        for view in Listing(tx, principal, None, None).prepare_page(None, 100)().views:
            texts = [view.record.explanation, view.load_text(tx, "question")]
            texts += [partial.focus_section for partial in view.load_partials(tx)]
            texts_by_id[view.record.id] = [fold_for_search(item) for item in texts if item]

    scopes = [
        None,
        None,
        Scope(model="x"),
        Scope(locale="de"),
        Scope(model="y", locale="de-DE"),
        Scope(metadata=[MetadataEntry("plan", "pro")]),
        Scope(creator_types=[CreatorType.UNKNOWN, CreatorType.HUMAN]),
        Scope(creator_types=[CreatorType.AGENT]),
        Scope(creator_types=[*CreatorType], missing=[Dimension.MODEL]),
        Scope(since=START + HOUR // 4, until=START + 5 * HOUR),
    ]
    filters = [
        FeedbackFilter(),
        FeedbackFilter(sentiments=[Sentiment.DISLIKE, Sentiment.NEUTRAL], reason="other"),
        FeedbackFilter(credential_types=[CredentialType.API_KEY], has_partials=False),
        FeedbackFilter(has_partials=True),
        FeedbackFilter(band=ScoreBand.NEGATIVE),
        FeedbackFilter(subject_id="s"),
        FeedbackFilter(has_request_log=False),
        FeedbackFilter(created_from=START + HOUR // 2, created_to=START + 9 * HOUR // 2),
    ]
    match_count = 0
    for round_number in range(4):
        for _ in range(25):
            submit_random_feedback()
        if round_number % 2:
            index_all_records(project)
        project.read(load_texts)
        for term in TERMS * 3:
            scope, feedback_filter = rng.choice(scopes), rng.choice(filters)
            expected_ids = [
                record_id
                for record_id in project.read(list_matching_ids, scope, feedback_filter)
                if any(fold_for_search(term) in item for item in texts_by_id[record_id])
            ]
            search_filter = replace(feedback_filter, search=term)
            assert project.read(list_matching_ids, scope, search_filter) == expected_ids
            match_count += len(expected_ids)
        assert not project.read(check_consistency).differences
    assert match_count > 200
    assert len(list_rows(project, SEARCH_DOCUMENTS)) > 20
    assert {row.is_oversized for row in list_rows(project, PENDING_DOCUMENTS)} == {True}


def test_search_finds_records_across_years_and_in_a_short_range(offline_project):
    dates = ["1970-01-01", "2025-12-01", "2026-01-01", "2026-01-31", "2026-02-01"]
    offline_project.submit_batch(
        *(build_vote(day, "note", created_at=from_iso(day)) for day in dates)
    )
    index_all_records(offline_project)
    january = Scope(from_=date(2026, 1, 1), to=date(2026, 1, 31))
    assert count_matches(offline_project, "note") == 5
    assert len(offline_project.read(list_matching_ids, january, FeedbackFilter(search="note"))) == 2


def test_indexed_records_are_found_without_reading_their_texts(offline_project):
    offline_project.submit_batch(build_vote("a", "indexed"))
    index_all_records(offline_project)
    with offline_project.database.write() as tx:
        tx.execute(
            update(FEEDBACK.table).filter_by(project_id=offline_project.id).values(explanation=None)
        )
    assert count_matches(offline_project, "indexed") == 1


def test_longest_document_is_indexed_and_longer_one_is_still_found(offline_project):
    # Four-byte characters without repetition give the largest PostgreSQL tsvector.
    rng = Random(1)
    question = "".join(
        map(chr, rng.choices(range(0x20000, 0x2A6D0), k=indexer.MAX_DOCUMENT_LENGTH))
    )
    offline_project.submit_batch(
        build_vote("a", None, content=Content(question=question)),
        build_vote("b", None, content=Content(question=f"{question}!")),
        build_vote("c", "ﷺ" * 5000),  # Folding expands each to 18 characters.
    )
    index_all_records(offline_project)
    assert len(list_rows(offline_project, SEARCH_DOCUMENTS)) == 1
    assert [count_matches(offline_project, term) for term in (question[-9000:], "ﷺ")] == [2, 1]


def test_check_reports_and_repairs_wrong_documents(offline_project):
    project = offline_project
    project.submit_batch(*(build_vote(turn_id, "note") for turn_id in "abcd"))
    index_all_records(project)
    missing, changed, queued, _ = list_rows(project, SEARCH_DOCUMENTS)
    with project.database.write() as tx:
        SEARCH_DOCUMENTS.delete(tx, missing)
        tx.execute(
            update(FEEDBACK.table).filter_by(id=changed.feedback_id).values(explanation="new")
        )
        PENDING_DOCUMENTS.insert(tx, PENDING_DOCUMENTS.new(project.id, queued.feedback_id))
    report = project.read(check_consistency)
    assert report.differences["search index"].count == 3
    repair_consistency(project.database, project.principal, report)
    assert not project.read(check_consistency).differences
    assert (count_matches(project, "note"), count_matches(project, "new")) == (3, 1)


@pytest.mark.parametrize("backend", ["sqlite"])
def test_check_reports_and_repairs_fts_table(offline_project):
    project = offline_project
    project.submit_batch(build_vote("a", "note"))
    index_all_records(project)
    with project.database.write() as tx:
        tx.execute(text("INSERT INTO search_ngram_long (search_ngram_long) VALUES ('delete-all')"))
    report = project.read(check_consistency)
    assert report.differences["search index"].examples == [
        "search_ngram_long: 1 rows are missing, 0 have no document"
    ]
    repair_consistency(project.database, project.principal, report)
    assert not project.read(check_consistency).differences
    assert count_matches(project, "note") == 1


@pytest.mark.parametrize("backend", ["postgresql"])
def test_open_index_batch_blocks_only_writes_to_its_records(offline_project):
    project = offline_project
    project.submit_batch(build_vote("a", "before"))
    project.drain_rollup_queue()

    def is_writer_waiting():
        with project.database.read() as tx:
            return bool(tx.query(text("SELECT 1 FROM pg_locks WHERE NOT granted")))

    with ThreadPoolExecutor() as executor:
        with project.database.write() as tx:
            indexer.process_index_batch(tx, project.id)
            executor.submit(project.submit_batch, build_vote("b", "other")).result(timeout=20)
            edit = executor.submit(project.submit_batch, build_vote("a", "after"))
            wait_until(is_writer_waiting, "the blocked write")
        edit.result()
    assert [count_matches(project, term) for term in ("before", "after", "other")] == [0, 1, 1]
    assert not project.read(check_consistency).differences
