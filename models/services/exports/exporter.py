"""Reads a project in pages, each in its own transaction.

No transaction stays open between pages, so a slow client blocks nothing.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import Any, NamedTuple

from sqlalchemy import and_

from models.domain.auth.permissions import Permission
from models.domain.auth.principal import Principal
from models.domain.commands import FeedbackFilter, Scope
from models.domain.validation.validator import InputValidator
from models.services.auth.authorization import authorize
from models.services.exports import repository
from models.services.exports.records import (
    ExportPurpose,
    ExportRecord,
    load_export_records,
    needs_partials,
)
from models.services.exports.redaction import redact_logs
from models.services.exports.validation import reject_blank_ids
from models.services.search.answers import build_answer_conditions, build_recipient_condition
from models.services.search.filters import validate_filter
from models.services.search.listing import Listing
from models.services.search.raters import Rater
from models.services.workloads.repository import WorkloadCache
from models.storage.statements import Conditions
from models.storage.table_gateway import ANSWER_TEXTS, ANSWERS
from models.storage.transaction import Transaction
from models.tables import (
    Answer,
    AnswerText,
    Feedback,
    Project,
    RequestLog,
    Template,
    VoteTombstone,
    Workload,
)

PAGE_ROWS = 500
PAGE_CHARACTERS = 2_000_000


_get_id = attrgetter("id")


class ExportAnswer(NamedTuple):
    answer: Answer
    text: AnswerText


@dataclass(slots=True, repr=False)
class ExportPage:
    """A row references only rows of the same page or an earlier one."""

    project: Project
    workloads: list[Workload] = field(default_factory=list)
    templates: list[Template] = field(default_factory=list)
    logs: list[RequestLog] = field(default_factory=list)
    answers: list[ExportAnswer] = field(default_factory=list)
    tombstones: list[VoteTombstone] = field(default_factory=list)
    records: list[ExportRecord] = field(default_factory=list)


class Exporter:
    """Reads the selected records, oldest first; for an archive, also the rows they reference."""

    def __init__(
        self, scope: Scope, feedback_filter: FeedbackFilter, purpose: ExportPurpose
    ) -> None:
        self._scope = scope
        self._filter = feedback_filter
        self._purpose = purpose
        self._is_archive = is_archive = purpose is ExportPurpose.ARCHIVE
        # Each step fills a page, and returns whether it has more.
        self._steps: list[Callable[[Transaction, Principal, ExportPage], bool]] = [
            self._read_records
        ]
        if is_archive:
            self._steps.insert(0, self._read_answers)
        if is_archive and (scope, feedback_filter) == (Scope(), FeedbackFilter()):
            self._steps[:0] = [self._read_logs, self._read_tombstones]
        self._cursor: list[Any] = []  # The sort key of the last row of the current step.
        self._rater: Rater | None = None  # Set once the filter is validated, if it has a rater id.
        self._last_log_id = ""
        self._last_answer_id = ""
        self._answer_conditions: Conditions | None = None  # None if only feedback is selected.
        self._exported_ids: set[str] = set()  # Of workloads and templates.

    @property
    def is_finished(self) -> bool:
        return not self._steps

    def read_next_page(self, tx: Transaction, principal: Principal) -> ExportPage:
        page = ExportPage(authorize(tx, principal, Permission.FEEDBACK_EXPORT))
        reject_blank_ids(InputValidator(tx.limits), self._scope, self._filter)
        if not self._steps[0](tx, principal, page):
            del self._steps[0]
            self._cursor = []
        if self._is_archive:
            self._add_rated_answers(tx, page)
            self._add_references(tx, page)
        return page

    def _read_logs(self, tx: Transaction, _: Principal, page: ExportPage) -> bool:
        page.logs = repository.list_logs(tx, page.project.id, self._cursor, PAGE_ROWS)
        if page.logs:
            self._last_log_id = page.logs[-1].id
            self._cursor = [self._last_log_id]
        return len(page.logs) == PAGE_ROWS

    def _read_tombstones(self, tx: Transaction, _: Principal, page: ExportPage) -> bool:
        page.tombstones = repository.list_tombstones(tx, page.project.id, self._cursor, PAGE_ROWS)
        if page.tombstones:
            last_row = page.tombstones[-1]
            self._cursor = [getattr(last_row, name) for name in repository.TOMBSTONE_SORT_KEY]
        return len(page.tombstones) == PAGE_ROWS

    def _read_answers(self, tx: Transaction, _: Principal, page: ExportPage) -> bool:
        """Read the answers that the selection itself matches, whether or not they are rated."""
        project = page.project
        self._answer_conditions = self._build_answer_conditions(tx, project)
        if self._answer_conditions is None or not project.has_answers:
            return False
        candidates = repository.list_answers(tx, self._answer_conditions, self._cursor, PAGE_ROWS)
        lengths = repository.measure_answer_lengths(tx, project.id, [*map(_get_id, candidates)])
        answers = _truncate_to_page_size(candidates, lengths)
        page.answers = _attach_answer_texts(tx, project.id, answers)
        if answers:
            self._last_answer_id = answers[-1].id
            self._cursor = [self._last_answer_id]
        return len(candidates) == PAGE_ROWS or len(answers) < len(candidates)

    def _build_answer_conditions(self, tx: Transaction, project: Project) -> Conditions | None:
        feedback_filter = validate_filter(InputValidator(tx.limits), self._filter)
        if (creator := feedback_filter.creator_unique_id) is None:
            return build_answer_conditions(tx, project, self._scope, feedback_filter)
        feedback_filter = replace(feedback_filter, creator_unique_id=None, fingerprint_id=None)
        conditions = build_answer_conditions(tx, project, self._scope, feedback_filter)
        return conditions and [*conditions, build_recipient_condition(project.id, creator)]

    def _add_rated_answers(self, tx: Transaction, page: ExportPage) -> None:
        """Add the answers that the page's records rate, and `_read_answers` did not read."""
        project_id = page.project.id
        answer_ids = {record.feedback.answer_id for record in page.records} - {None}
        if not answer_ids:
            return
        conditions = [ANSWERS.c.project_id == project_id, ANSWERS.c.id.in_(answer_ids)]
        if self._answer_conditions is not None:
            was_read = and_(*self._answer_conditions, ANSWERS.c.id <= self._last_answer_id)
            conditions.append(was_read.is_not(True))
        answers = repository.list_answers(tx, conditions, [], len(answer_ids))
        page.answers = _attach_answer_texts(tx, project_id, answers)

    def _read_records(self, tx: Transaction, principal: Principal, page: ExportPage) -> bool:
        project_id = page.project.id
        feedback_filter = validate_filter(InputValidator(tx.limits), self._filter)
        rater = Rater(feedback_filter.creator_unique_id, feedback_filter.fingerprint_id)
        conditions = []
        if rater.ids_by_column:
            self._rater = rater
            feedback_filter.creator_unique_id = feedback_filter.fingerprint_id = None
            conditions = [
                rater.build_record_condition(project_id, include_parents=self._is_archive)
            ]
        listing = Listing(tx, principal, self._scope, feedback_filter)
        candidates = repository.list_records(tx, listing, conditions, self._cursor, PAGE_ROWS)
        if not candidates:
            return False
        lengths = repository.measure_text_lengths(
            tx, project_id, candidates, include_partials=needs_partials(self._purpose, self._rater)
        )
        records = _truncate_to_page_size(candidates, lengths)
        self._cursor = [records[-1].created_at, records[-1].id]

        page.records = load_export_records(tx, page.project, records, self._purpose, self._rater)
        return len(candidates) == PAGE_ROWS or len(records) < len(candidates)

    def _add_references(self, tx: Transaction, page: ExportPage) -> None:
        """Add the logs, workloads and templates that the archive does not hold yet."""
        project_id = page.project.id
        matched_log_ids = {
            log_id or ""
            for record in page.records
            for log_id in (record.feedback.request_log_id, record.inherited_log_id)
        }
        if missing_log_ids := sorted(
            log_id for log_id in matched_log_ids if log_id > self._last_log_id
        ):
            page.logs += sorted(repository.find_logs(tx, project_id, missing_log_ids), key=_get_id)
        if self._rater:
            redact_logs(page.logs, [record.feedback for record in page.records])
        workloads = WorkloadCache.for_project(tx, project_id).by_id.values()
        page.workloads = sorted(
            (workload for workload in workloads if workload.id not in self._exported_ids),
            key=lambda workload: (workload.merged_into_id is not None, workload.id),
        )
        if not self._exported_ids or any(
            log.template_id not in self._exported_ids for log in page.logs
        ):
            templates = sorted(repository.list_templates(tx, project_id), key=_get_id)
            page.templates = [
                template for template in templates if template.id not in self._exported_ids
            ]
        self._exported_ids.update(row.id for row in (*page.workloads, *page.templates))


def _truncate_to_page_size[T: (Answer, Feedback)](rows: list[T], lengths: Counter[str]) -> list[T]:
    """Apply PAGE_CHARACTERS: an answer can be megabytes long, so PAGE_ROWS is not enough."""
    character_count = 0
    for index, row in enumerate(rows):
        if character_count > PAGE_CHARACTERS:
            return rows[:index]
        character_count += lengths[row.id]
    return rows


def _attach_answer_texts(
    tx: Transaction, project_id: int, answers: list[Answer]
) -> list[ExportAnswer]:
    texts = repository.load_answer_texts(tx, project_id, [answer.id for answer in answers])
    return [
        ExportAnswer(answer, texts.get((answer.id, answer.text_hash)) or ANSWER_TEXTS.new())
        for answer in answers
    ]
