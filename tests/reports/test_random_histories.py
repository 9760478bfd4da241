"""Reports and lists match the reference implementation after random operation sequences."""

import random
from collections import Counter
from datetime import date, timedelta
from itertools import combinations

import pytest

from models.domain import commands, timestamps
from models.domain.analytics import scoring
from models.domain.dimensions import Dimension
from models.domain.enums import (
    Channel,
    CreatorType,
    Interval,
    Rating,
    ScoreBand,
    Sentiment,
    Surface,
)
from models.domain.errors import InputError
from models.domain.metadata import MetadataEntry
from models.domain.pagination import encode_cursor
from models.services.answers.service import record_answer
from models.services.auth.authorization import load_project
from models.services.erasure.raters import erase_rater
from models.services.feedback.deletion import delete_feedback
from models.services.feedback.partials import delete_partial, submit_partial, update_partial
from models.services.feedback.service import submit_feedback, update_feedback
from models.services.feedback.votes import submit_vote
from models.services.integrity.consistency import check_consistency
from models.services.projects.settings import update_project
from models.services.reports.service import Report
from models.services.reports.vote_source import ScopeVoteSource
from models.services.request_logs.service import record_request_log
from models.services.request_logs.workload_merge import merge_workload
from models.services.rollups import metadata_dictionary
from models.services.rollups.processor import process_rollup_batch
from models.services.search.listing import Listing
from models.services.search.scopes import resolve_scope
from models.services.workloads.repository import upsert_workload
from tests.reports import reference

# The following days span a week boundary, a month boundary and a DST transition.
FIRST_DAY = date(2026, 2, 26)
ZONES = ["UTC", "America/Los_Angeles", "Pacific/Kiritimati", "Asia/Kathmandu"]
PASSAGES = ["Pay five.", "PAY  five.", "Sign here.", "Wait.", "Not in the answer"]
CONTEXTS = {
    "capability": ["ask", "summary"],
    "prompt_fingerprint": ["f1", "f2"],
    "model": ["large", "small"],
    "channel": list(Channel),
    "surface": list(Surface),
    "locale": ["en-US", "de", "de-DE", "den"],
    "brand": ["acme", "zenith"],
}
METADATA = {"plan": ["free", "pro"], "arm": ["a", 'b"'], "user": [f"u{n}" for n in range(6)]}
ANSWER_DIMENSIONS = [dimension for dimension in Dimension if dimension != Dimension.CREATOR_TYPE]
EVERY_GROUPING = [by for size in range(9) for by in combinations(ANSWER_DIMENSIONS, size)]
SCOPES_PER_ROUND = 4
PEOPLE = [CreatorType.HUMAN, CreatorType.UNKNOWN]


@pytest.fixture(autouse=True)
def use_small_dictionary(monkeypatch):
    """Give the key `user` values with a bit, values without one, and overflow values."""
    monkeypatch.setattr(metadata_dictionary, "MAX_BITS_PER_KEY", 2)
    monkeypatch.setattr(metadata_dictionary, "MAX_VALUES_PER_KEY", 3)


class RandomHistory:
    def __init__(self, project, seed):
        self.project = project
        self.random = random.Random(seed)
        self.choose = self.random.choice
        self.records, self.partials = ["unknown"], ["unknown"]
        self.workloads = [project.write(upsert_workload, f"w{n}", None).row.id for n in range(5)]
        self.rejected_count = 0

    def run_steps(self, step_count):
        weights = {
            self.submit_vote: 12,
            self.submit_feedback: 5,
            self.submit_partial: 12,
            self.record_request_log: 4,
            self.record_answer: 5,
            self.process_rollups: 5,
            self.update_feedback: 4,
            self.update_partial: 3,
            self.delete_feedback: 1.5,
            self.delete_partial: 2,
            self.erase_rater: 0.7,
            self.merge_workload: 0.5,
            self.change_time_zone: 0.5,
        }
        with self.project.database.write() as tx:
            for step in self.random.choices([*weights], [*weights.values()], k=step_count):
                result = tx.call_catching_error(InputError, step, self.project.principal)
                self.rejected_count += isinstance(result, InputError)

    def choose_optional(self, values, absent=None):
        return self.choose([*values, absent])

    def make_answer(self, turn):
        return f"Answer {turn}. Pay five. Sign here. Wait."

    def make_common_fields(self):
        turn = self.random.randrange(14)
        timestamp = (
            timestamps.from_iso(str(FIRST_DAY)) + self.random.randrange(14 * 24) * timestamps.HOUR
        )
        context = {name: self.choose_optional(values) for name, values in CONTEXTS.items()}
        context["metadata"] = [
            MetadataEntry(key, self.choose(values))
            for key, values in METADATA.items()
            if self.random.random() < 0.7
        ]
        return turn, {
            "turn_id": f"t{turn}",
            "creator_unique_id": self.choose_optional("abc"),
            "fingerprint_id": self.choose([None, None, "device"]),
            "context": self.choose([None, *[commands.Context(**context)] * 3]),
            "include_content": self.random.random() < 0.9,
            "created_at": timestamp - self.choose([0, 1]),
        }

    def make_feedback_fields(self):
        turn, common_fields = self.make_common_fields()
        return common_fields | {
            "sentiment": self.choose_optional(Sentiment),
            "creator_type": self.choose_optional(CreatorType),
            "explanation": self.choose_optional(["why"]),
            "original_output": self.choose_optional([self.make_answer(turn)]),
            "provider_unique_id": self.choose_optional([f"p{turn}"]),
            "workload_id": self.choose_optional([self.choose(self.workloads)]),
        }

    def make_update_fields(self, ids):
        return {
            "id": self.choose(ids),
            "sentiment": self.choose_optional([*Sentiment, None], commands.OMITTED),
            "explanation": self.choose_optional(["why", None], commands.OMITTED),
        }

    def submit_vote(self, tx, principal):
        turn, common_fields = self.make_common_fields()
        vote = commands.SubmitVote(
            rating=self.choose_optional([Rating.UP, Rating.DOWN, Rating.DOWN]),
            reasons=self.random.choices(
                ["incorrect", "unclear", "other"], k=self.choose([0, 1, 3])
            ),
            content=self.choose_optional([commands.Content(answer=self.make_answer(turn))]),
            **common_fields,
        )
        self.records.append(submit_vote(tx, principal, vote).id or "erased")

    def submit_feedback(self, tx, principal):
        command = commands.SubmitFeedback(**self.make_feedback_fields())
        self.records.append(submit_feedback(tx, principal, command).id)

    def submit_partial(self, tx, principal):
        parent = self.choose([None, None, self.choose(self.records)])
        command = commands.SubmitPartial(
            focus_section=self.choose(PASSAGES), parent_id=parent, **self.make_feedback_fields()
        )
        self.partials.append(submit_partial(tx, principal, command).id)

    def update_feedback(self, tx, principal):
        workload = self.choose_optional([None, self.choose(self.workloads)], commands.OMITTED)
        update = commands.UpdateFeedback(
            workload_id=workload, **self.make_update_fields(self.records)
        )
        update_feedback(tx, principal, update)

    def update_partial(self, tx, principal):
        update_partial(
            tx, principal, commands.UpdatePartial(**self.make_update_fields(self.partials))
        )

    def delete_feedback(self, tx, principal):
        delete_feedback(tx, principal, self.choose(self.records))

    def delete_partial(self, tx, principal):
        delete_partial(tx, principal, self.choose(self.partials))

    def erase_rater(self, tx, principal):
        erase_rater(tx, principal, *self.choose([(self.choose("abc"), None), (None, "device")]))

    def record_request_log(self, tx, principal):
        turn = self.random.randrange(14)
        log = commands.RecordRequestLog(
            output=self.choose_optional([self.make_answer(turn)]),
            provider_unique_id=self.choose_optional([f"p{turn}"]),
            workload_key=self.choose_optional(["w0", "w1", "w2"]),
        )
        record_request_log(tx, principal, log)

    def record_answer(self, tx, principal):
        turn, fields = self.make_common_fields()
        del fields["fingerprint_id"]
        text = self.choose([self.make_answer(turn)] * 4 + ["Another text.", None])
        answer = commands.RecordAnswer(
            content=commands.Content(answer=text),
            workload_key=self.choose_optional(["w0", "w1"]),
            **fields | {"turn_id": f"t{turn + 7}"},  # Half of these turns get no feedback.
        )
        record_answer(tx, principal, answer)

    def merge_workload(self, tx, principal):
        merge_workload(tx, principal, self.choose(self.workloads), self.choose(self.workloads))

    def change_time_zone(self, tx, principal):
        update_project(tx, principal, commands.UpdateProject(time_zone=self.choose(ZONES)))

    def process_rollups(self, tx, principal):
        process_rollup_batch(tx, principal.project_id)

    def make_scope(self, records):
        first, last = sorted(FIRST_DAY + timedelta(self.random.randrange(15)) for _ in "ab")
        example = self.choose(records)
        since, until = sorted(self.choose(records).created_at + self.choose([0, 1]) for _ in "ab")
        entries = [MetadataEntry(*item) for item in example.metadata.items()]
        dimension_choices = {d.value: getattr(example, d) for d in ANSWER_DIMENSIONS}
        other_choices = {
            "from_": first,
            "to": last,
            "since": since,
            "until": until,
            "creator_types": self.random.sample(list(CreatorType), self.choose([1, 2, 3])),
            "missing": self.random.sample(ANSWER_DIMENSIONS, self.choose([1, 1, 2])),
            "missing_metadata": self.random.sample(sorted(METADATA), self.choose([1, 1, 2])),
        }
        scope = dict(self.random.sample([*dimension_choices.items()], self.choose([0, 0, 1, 2])))
        scope.update(self.random.sample([*other_choices.items()], self.choose([0, 1, 1, 2])))
        scope["metadata"] = self.random.sample(
            entries, min(self.choose([0, 0, 1, 2, 3]), len(entries))
        )
        return {name: value for name, value in scope.items() if value}

    def make_filter(self):
        choices = {
            "sentiments": self.random.sample(list(Sentiment), self.choose([1, 2])),
            "reason": "incorrect",
            "has_request_log": self.choose([True, False]),
            "has_partials": self.choose([True, False]),
            "band": self.choose(list(ScoreBand)),
        }
        chosen = self.random.sample(sorted(choices), self.choose([0, 1, 1, 1, 2]))
        return commands.FeedbackFilter(**{name: choices[name] for name in chosen})


def get_group_key(group, by):
    workload_id = group.workload and group.workload.id
    return tuple(workload_id if d == Dimension.WORKLOAD else getattr(group, d) for d in by)


def assert_metadata_groups_match_reference(report, records, answers, scope):
    for key in METADATA:
        statistics = reference.compute_keyed_statistics(
            records, answers, lambda row, key=key: row.metadata.get(key)
        )

        def get_sort_key(item):
            value, group = item
            feedback_count = group["counts"][0]
            return -feedback_count, 0 if feedback_count else -group["answers"], value or ""

        expected = sorted(statistics.items(), key=get_sort_key)
        for first in (2, 100):
            actual = [
                (group.value, reference.convert_statistics(group.stats))
                for group in report.list_metadata_groups(key, first)
            ]
            assert actual == expected[:first], (scope, key, first)


def assert_vote_source_matches_reference(tx, principal, records, scopes, by):
    project = load_project(tx, principal.project_id)
    source = ScopeVoteSource(
        tx, *(resolve_scope(tx, project, commands.Scope(**scope)) for scope in scopes)
    )
    segments, buckets, side_raters = Counter(), Counter(), [Counter(), Counter()]
    for side, scope in enumerate(scopes):
        for record in reference.filter_by_scope(records, **{"creator_types": PEOPLE} | scope):
            for rater, bucket, is_helpful in reference.list_votes([record]):
                segment, index = tuple(getattr(record, d) for d in by), 2 * side + (not is_helpful)
                segments[segment, index] += 1
                buckets[(bucket, segment), index] += 1
                side_raters[side][rater] += 1

    def flatten_counts(counts_by_key):
        return {
            (key, index): count
            for key, counts in counts_by_key.items()
            for index, count in enumerate(counts)
            if count
        }

    assert flatten_counts(source.count_by_segment(by)) == segments, (scopes, by)
    assert flatten_counts(source.count_by_bucket(by)) == buckets, (scopes, by)
    assert source.count_raters() == len(side_raters[0] | side_raters[1]), scopes
    assert source.count_top_rater_votes() == [max(r.values(), default=0) for r in side_raters]


def assert_report_matches_reference(tx, principal, records, scope, groupings):
    report = Report(tx, principal, commands.Scope(**scope))
    all_types = reference.filter_by_scope(records, **scope)
    records = reference.filter_by_scope(records, **{"creator_types": PEOPLE} | scope)
    answers = reference.filter_by_scope(reference.load_answers(tx, principal.project_id), **scope)
    expected_totals = reference.compute_statistics(records, answers)
    assert reference.convert_statistics(report.totals) == expected_totals, scope
    assert_metadata_groups_match_reference(report, records, answers, scope)
    for by in [*filter(None, groupings), (Dimension.CREATOR_TYPE, *groupings[-1][:2])]:
        groups = report.list_groups(by)
        actual = {
            get_group_key(group, by): reference.convert_statistics(group.stats) for group in groups
        }
        members = all_types if Dimension.CREATOR_TYPE in by else records
        assert actual == reference.compute_groups(members, by, answers), (scope, by)
        sizes = [group.stats.feedback_count for group in groups]
        assert (sizes, len(groups)) == (sorted(sizes, reverse=True), len(actual))
    for interval in Interval:
        actual = [
            (point.date, reference.convert_statistics(point.stats))
            for point in report.build_series(interval)
        ]
        assert actual == reference.compute_series(records, interval, answers), (scope, interval)
    for sentiment in Sentiment:
        counts = reference.count_passages(records, sentiment)
        hotspots = report.find_hotspots(sentiment, 3)
        reference.assert_top_passages(hotspots, counts, 3)
        reference.assert_examples(hotspots[:1], records, sentiment)


def matches_filter(record, feedback_filter):
    return (
        record.sentiment in (feedback_filter.sentiments or [record.sentiment])
        and feedback_filter.reason in [None, *(record.reasons or "").split()]
        and feedback_filter.has_request_log in (None, record.request_log_id is not None)
        and feedback_filter.has_partials in (None, record.partial_count > 0)
        and feedback_filter.band
        in (None, record.score is not None and scoring.get_score_band(record.score))
    )


def assert_listing_matches_reference(tx, principal, history):
    """Assert that listings, which use aggregates to skip days, are correct with pending rollups."""
    records = reference.load_records(tx, principal.project_id)
    records.sort(key=lambda record: (record.created_at, record.id), reverse=True)
    for _ in range(8):
        scope = history.choose([{}, history.make_scope(records)])
        feedback_filter = history.make_filter()
        expected = [
            r.id
            for r in reference.filter_by_scope(records, **scope)
            if matches_filter(r, feedback_filter)
        ]
        listing = Listing(tx, principal, commands.Scope(**scope), feedback_filter)
        page = listing.prepare_page(None, 3)()
        listed = page.views
        while page.has_more:
            cursor = encode_cursor(listed[-1].created_at, listed[-1].id)
            page = listing.prepare_page(cursor, 3)()
            listed += page.views
        assert [view.id for view in listed] == expected, (scope, feedback_filter)
        assert listing.total_count == len(expected)


@pytest.mark.parametrize("seed", range(4))
def test_statistics_match_reference_after_random_operations(offline_project, seed):
    history = RandomHistory(offline_project, seed)
    # Together, all seeds and rounds cover every combination of dimensions.
    groupings = EVERY_GROUPING[seed::4]
    for round_index in range(3):
        for _ in range(6):
            history.run_steps(20)
            assert offline_project.read(check_consistency).differences == {}
            offline_project.read(assert_listing_matches_reference, history)
        offline_project.drain_rollup_queue()
        offline_project.read(assert_listing_matches_reference, history)
        with offline_project.database.read() as tx:
            records = reference.load_records(tx, offline_project.id)
            assert [r.score for r in records] == [reference.compute_score(r) for r in records]
            assert_report_matches_reference(
                tx, offline_project.principal, records, {}, groupings[round_index::3]
            )
            scopes = [history.make_scope(records) for _ in range(SCOPES_PER_ROUND)]
            for scope, other_scope in zip(scopes, [{}, *scopes], strict=False):
                sampled_groupings = history.random.sample(EVERY_GROUPING[:40], 2)
                principal = offline_project.principal
                assert_report_matches_reference(tx, principal, records, scope, sampled_groupings)
                assert_vote_source_matches_reference(
                    tx, principal, records, (scope, other_scope), sampled_groupings[0]
                )
    assert len(records) > 15 and history.rejected_count < 100, (
        "too few records or too many rejected operations"
    )
