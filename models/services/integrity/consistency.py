"""Recomputes counts, scores, aggregates and the search index from the rows, and repairs them."""

import json
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from datetime import date
from operator import attrgetter

from models.domain.analytics.aggregates import DAY
from models.domain.analytics.scoring import unscale_score
from models.domain.auth.permissions import Permission
from models.domain.auth.principal import Principal
from models.services.auth.authorization import authorize
from models.services.feedback.derived_columns import adjust_partial_counts
from models.services.feedback.editor import FeedbackEditor
from models.services.integrity.aggregate_diff import AggregateDiff, Mismatch
from models.services.integrity.repository import list_partial_sentiments
from models.services.integrity.search_index import (
    find_stale_documents,
    find_stale_fts_tables,
    repair_search_index,
)
from models.services.maintenance.drain import drain_pending_work, drain_search_queue
from models.services.rollups.aggregates import COUNTER_TABLES, AggregateDelta, CounterTable
from models.services.rollups.answers import (
    compute_answer_contributions,
    deserialize_answer_contribution,
)
from models.services.rollups.contributions import compute_contributions, deserialize_contribution
from models.services.rollups.drain import write_and_pause
from models.services.rollups.metadata_dictionary import MetadataDictionary
from models.services.rollups.processor import compute_record_score
from models.services.rollups.rebuild import find_open_rebuild, start_full_rebuild
from models.services.tasks.task import iter_batch
from models.storage.database import Database
from models.storage.table_gateway import ANSWERS, FEEDBACK, PENDING_ANSWER_ROLLUPS, PENDING_ROLLUPS
from models.storage.table_scan import scan_table
from models.storage.transaction import Transaction
from models.tables import Feedback, PendingRollup, Project

ROWS_PER_CHUNK = 2000
_MAX_EXAMPLES = 5

_PARTIAL_COUNT_COLUMNS = (
    "partial_count",
    "partial_positive",
    "partial_negative",
    "partial_neutral",
)
_get_partial_counts = attrgetter(*_PARTIAL_COUNT_COLUMNS)


@dataclass(slots=True)
class Differences:
    """The number of differences of one kind, and descriptions of the first few."""

    count: int = 0
    examples: list[str] = field(default_factory=list)


@dataclass(slots=True)
class ConsistencyReport:
    records: int = 0
    pending: int = 0
    differences: dict[str, Differences] = field(default_factory=dict)
    miscounted_ids: list[str] = field(default_factory=list)  # Records with wrong partial counts.
    misindexed_ids: list[str] = field(default_factory=list)  # Records with wrong documents.
    has_stale_fts_tables: bool = False

    def add_difference(self, kind: str, description: str) -> None:
        differences = self.differences.setdefault(kind, Differences())
        differences.count += 1
        if differences.count <= _MAX_EXAMPLES:
            differences.examples.append(description)


def check_consistency(tx: Transaction, principal: Principal) -> ConsistencyReport:
    """Return the differences between stored and recomputed values.

    For a record with a pending rollup, the aggregates should hold its previous contribution.
    """
    project = authorize(tx, principal, Permission.INTEGRITY_CHECK)
    report = ConsistencyReport()
    for description in find_stale_fts_tables(tx, project.id):
        report.has_stale_fts_tables = True
        report.add_difference("search index", description)
    with closing(AggregateDiff()) as diff:
        for rows in scan_table(tx, FEEDBACK, project.id, ROWS_PER_CHUNK):
            records = FEEDBACK.build_rows(rows)
            diff.add_expected(_check_records(tx, project, records, report))
            for record_id, description in find_stale_documents(tx, project.id, records):
                report.misindexed_ids.append(record_id)
                report.add_difference("search index", f"feedback {record_id}: {description}")
        if find_open_rebuild(tx, project.id):  # It replaces the aggregates, so none is compared.
            report.pending = report.records
            return report
        for rows in scan_table(tx, PENDING_ROLLUPS, project.id, ROWS_PER_CHUNK):
            diff.add_expected(
                _check_pending_rollups(tx, project, PENDING_ROLLUPS.build_rows(rows), report)
            )
        for delta in _iter_answer_deltas(tx, project, report):
            diff.add_expected(delta)
        for table in COUNTER_TABLES:
            for rows in scan_table(tx, table.gateway, project.id, ROWS_PER_CHUNK):
                diff.add_stored(table, rows)
            kind = table.gateway.table.name.replace("_", " ") + "s"
            for mismatch in diff.iter_mismatches(table):
                report.add_difference(kind, _describe_mismatch(table, mismatch))
    return report


def repair_consistency(database: Database, principal: Principal, report: ConsistencyReport) -> None:
    """Rebuild the scores and aggregates, and correct the other differences that `report` lists."""
    # The rebuild comes first: an edit subtracts the record's stored contribution, which is only
    # valid for aggregates that were computed from the stored record.
    with database.write() as tx:
        start_full_rebuild(tx, authorize(tx, principal, Permission.INTEGRITY_CHECK))
    record_ids = deque(report.miscounted_ids)

    def recount_batch(tx: Transaction) -> bool:
        project = authorize(tx, principal, Permission.INTEGRITY_CHECK)
        for _ in iter_batch(range(len(record_ids))):
            if record := FEEDBACK.find(tx, project_id=project.id, id=record_ids.popleft()):
                editor = FeedbackEditor(tx, project, record, record.updated_at)
                editor.recount_partials()
                editor.save()
        return bool(record_ids)

    while write_and_pause(database, recount_batch):
        pass
    drain_pending_work(database, principal.project_id)  # Documents depend on the scores.
    repair_search_index(
        database,
        principal.project_id,
        report.misindexed_ids,
        rebuild_fts=report.has_stale_fts_tables,
    )
    drain_search_queue(database, principal.project_id)


def _check_records(
    tx: Transaction, project: Project, records: list[Feedback], report: ConsistencyReport
) -> AggregateDelta:
    """Check partial counts and scores. Return the contributions of the rolled-up records."""
    report.records += len(records)
    record_ids = [record.id for record in records]
    pending_rollups = PENDING_ROLLUPS.find_in(tx, project.id, "feedback_id", record_ids)
    pending_ids = {rollup.feedback_id for rollup in pending_rollups}
    rolled_up_records = []
    for stored, expected in zip(
        records, _copy_with_recounted_partials(tx, project, records), strict=True
    ):
        label = f"feedback {stored.id}"
        stored_counts, expected_counts = _get_partial_counts(stored), _get_partial_counts(expected)
        if stored_counts != expected_counts:
            report.miscounted_ids.append(stored.id)
            details = _describe_values(_PARTIAL_COUNT_COLUMNS, stored_counts, expected_counts)
            report.add_difference("partial counts", f"{label}: {details}")
        if stored.id in pending_ids:
            continue
        expected.score = compute_record_score(expected)
        if stored.score != expected.score:
            report.misindexed_ids.append(stored.id)  # Its document has the stored score's band.
            details = _describe_values(
                ["score"], [unscale_score(stored.score)], [unscale_score(expected.score)]
            )
            report.add_difference("scores", f"{label}: {details}")
        elif stored.score_pending:
            details = "score_pending is true, but no rollup is pending"
            report.add_difference("scores", f"{label}: {details}")
        rolled_up_records.append(expected)
    delta = AggregateDelta(project.id, MetadataDictionary(tx, project.id))
    for contribution in compute_contributions(tx, project, rolled_up_records):
        delta.add_contribution(contribution)
    return delta


def _check_pending_rollups(
    tx: Transaction,
    project: Project,
    pending_rollups: list[PendingRollup],
    report: ConsistencyReport,
) -> AggregateDelta:
    """Check that each previous contribution can be parsed, and return their sum."""
    report.pending += len(pending_rollups)
    delta = AggregateDelta(project.id, MetadataDictionary(tx, project.id))
    for rollup in pending_rollups:
        if rollup.previous_contribution is not None:
            with _report_malformed_contribution(report, f"feedback {rollup.feedback_id}"):
                delta.add_contribution(deserialize_contribution(rollup.previous_contribution))
    return delta


def _iter_answer_deltas(
    tx: Transaction, project: Project, report: ConsistencyReport
) -> Iterator[AggregateDelta]:
    """Yield what the aggregates should hold for the recorded answers, in chunks."""
    for rows in scan_table(tx, ANSWERS, project.id, ROWS_PER_CHUNK):
        contributions = compute_answer_contributions(tx, project, ANSWERS.build_rows(rows))
        for rollup in PENDING_ANSWER_ROLLUPS.find_in(tx, project.id, "answer_id", [*contributions]):
            del contributions[rollup.answer_id]
        delta = AggregateDelta(project.id, MetadataDictionary(tx, project.id))
        for contribution in contributions.values():
            delta.add_answer(contribution)
        yield delta
    for rows in scan_table(tx, PENDING_ANSWER_ROLLUPS, project.id, ROWS_PER_CHUNK):
        report.pending += len(rows)
        delta = AggregateDelta(project.id, MetadataDictionary(tx, project.id))
        for rollup in PENDING_ANSWER_ROLLUPS.build_rows(rows):
            if rollup.previous_contribution is not None:
                with _report_malformed_contribution(report, f"answer {rollup.answer_id}"):
                    delta.add_answer(deserialize_answer_contribution(rollup.previous_contribution))
        yield delta


@contextmanager
def _report_malformed_contribution(report: ConsistencyReport, label: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError) as error:
        description = f"{label}: previous_contribution is malformed: {error}"
        report.add_difference("pending rollups", description)


def _copy_with_recounted_partials(
    tx: Transaction, project: Project, records: list[Feedback]
) -> list[Feedback]:
    """Return copies of the records, with partial counts recomputed from their stored partials."""
    copies = {record.id: FEEDBACK.copy(record) for record in records}
    for copy in copies.values():
        copy.partial_count = copy.partial_neutral = 0
        copy.partial_positive = copy.partial_negative = 0
    for record_id, sentiment in list_partial_sentiments(tx, project.id, [*copies]):
        adjust_partial_counts(copies[record_id], sentiment, 1)
    return [*copies.values()]


def _describe_mismatch(table: CounterTable, mismatch: Mismatch) -> str:
    key_values = dict(zip(table.gateway.columns, mismatch.key, strict=False))
    day = key_values.get(DAY)
    if isinstance(day, int) and 0 < day <= date.max.toordinal():
        key_values[DAY] = date.fromordinal(day)
    del key_values["project_id"]
    key_values.pop("group_hash", None)
    label = ", ".join(
        f"{name} {value}" for name, value in key_values.items() if value or name == "grouping_set"
    )
    if mismatch.stored is None:
        return f"{label}: the row is missing"
    if mismatch.expected is None:
        return f"{label}: the row matches no feedback or answer"
    return f"{label}: {_describe_values(table.counters, mismatch.stored, mismatch.expected)}"


def _describe_values(
    names: Sequence[str], stored_values: Sequence[object], expected_values: Sequence[object]
) -> str:
    return "; ".join(
        f"{name} is {json.dumps(stored)}, should be {json.dumps(expected)}"
        for name, stored, expected in zip(names, stored_values, expected_values, strict=True)
        if stored != expected
    )
