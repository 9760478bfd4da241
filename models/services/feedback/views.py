"""Read views of feedback records. Texts and partials load lazily, in one query for a page."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from operator import attrgetter
from typing import Any

from sqlalchemy import bindparam, null

from models.domain.analytics import scoring
from models.domain.auth.permissions import Permission
from models.domain.auth.principal import Principal
from models.domain.commands import Context
from models.domain.enums import CreatorType, ScoreBand
from models.domain.reasons import Reason, ReasonCatalog, unpack_reasons
from models.domain.stored_context import build_context
from models.domain.timestamps import Timestamp
from models.services.feedback.anchoring import to_submitted_partial
from models.services.feedback.inheritance import to_submitted_record
from models.services.feedback.load_budget import ROW_BYTES, LoadBudget, build_bounded_query
from models.services.projects.links import LinkBuilder
from models.services.workloads.repository import WorkloadCache
from models.storage.feedback_texts import build_text_column
from models.storage.statements import Statement, in_json_array
from models.storage.table_gateway import FEEDBACK, LOGS, PARTIALS
from models.storage.transaction import Transaction
from models.tables import Feedback, Partial, Project, RequestLog, Workload


@dataclass(frozen=True, slots=True)
class SentimentSummary:
    total: int
    positive: int
    negative: int
    neutral: int


@dataclass(frozen=True, slots=True)
class Rollup:
    partials: SentimentSummary
    score: float | None
    band: ScoreBand | None
    score_updated_at: Timestamp | None
    pending: bool


class FeedbackView:
    """One record. A method that needs a query takes a transaction."""

    __slots__ = ("page", "record")

    id = property(attrgetter("record.id"))
    turn_id = property(attrgetter("record.turn_id"))
    sentiment = property(attrgetter("record.sentiment"))
    explanation = property(attrgetter("record.explanation"))
    creator_unique_id = property(attrgetter("record.creator_unique_id"))
    fingerprint_id = property(attrgetter("record.fingerprint_id"))
    provider_unique_id = property(attrgetter("record.provider_unique_id"))
    client_unique_id = property(attrgetter("record.client_unique_id"))
    is_placeholder = property(attrgetter("record.is_placeholder"))
    created_at = property(attrgetter("record.created_at"))
    updated_at = property(attrgetter("record.updated_at"))

    def __init__(self, page: FeedbackLoader, record: Feedback) -> None:
        self.page = page
        self.record = record

    @property
    def creator_type(self) -> CreatorType:
        return self.record.creator_type or CreatorType.UNKNOWN

    @property
    def reasons(self) -> list[Reason]:
        catalog = ReasonCatalog.from_json(self.page.project.reasons)
        return [catalog[reason_id] for reason_id in unpack_reasons(self.record.reasons)]

    @property
    def context(self) -> Context:
        return build_context(self.record)

    @property
    def rollup(self) -> Rollup:
        record, score = self.record, self.record.score
        return Rollup(
            SentimentSummary(
                record.partial_count,
                record.partial_positive,
                record.partial_negative,
                record.partial_neutral,
            ),
            score=scoring.unscale_score(score),
            band=None if score is None else scoring.get_score_band(score),
            score_updated_at=record.score_updated_at,
            pending=bool(record.score_pending),
        )

    def load_text(self, tx: Transaction, column: str) -> str | None:
        """Return a FeedbackText column of this record."""
        return self.page.load_texts(tx, column).get(self.record.id)

    def load_partials(self, tx: Transaction) -> list[Partial]:
        partials = self.page.load_partials(tx).get(self.record.id, [])
        # Each alias builds its own result objects from the same rows.
        budget = LoadBudget.for_transaction(tx, self.page.principal)
        budget.consume_bytes(len(partials) * ROW_BYTES)
        return partials

    def load_workload(self, tx: Transaction) -> Workload | None:
        return self.page.load_workload(tx, self.record)

    def load_request_log(self, tx: Transaction) -> RequestLog | None:
        return self.page.load_request_logs(tx).get(self.record.request_log_id or "")

    def create_link_builder(self, tx: Transaction) -> LinkBuilder:
        return LinkBuilder(
            self.page.principal,
            self.page.project,
            self.record,
            lambda: self.load_text(tx, "question"),
        )


class FeedbackLoader:
    """Batches the queries for the texts, partials and request logs of a page of records."""

    def __init__(self, principal: Principal, project: Project, records: Sequence[Feedback]) -> None:
        self.principal = principal
        self.project = project
        # A token can name a stranger's turn, so it must not see what its records inherit.
        self._is_submitted_form = not principal.has_permission(Permission.FEEDBACK_READ_ALL)
        self._records = [
            to_submitted_record(record) if record.answer_id and self._is_submitted_form else record
            for record in records
        ]
        self._texts: dict[str, dict[str, str | None]] = {}
        self._partials: dict[str, list[Partial]] | None = None
        self._logs: dict[str, RequestLog] | None = None

    @property
    def views(self) -> list[FeedbackView]:
        return [FeedbackView(self, record) for record in self._records]

    def load_texts(self, tx: Transaction, column: str) -> dict[str, str | None]:
        if column not in self._texts:
            record_ids = [record.id for record in self._records]
            query = _build_text_query(tx.dialect.name, column, is_submitted=self._is_submitted_form)
            rows = self._read_within_budget(tx, query, record_ids)
            self._texts[column] = {row[0]: row[1] for row in rows}
        return self._texts[column]

    def load_partials(self, tx: Transaction) -> dict[str, list[Partial]]:
        if self._partials is None:
            parent_ids = [record.id for record in self._records if record.partial_count]
            query = _build_partials_query(
                tx.dialect.name,
                has_texts=self.principal.has_permission(Permission.FEEDBACK_READ),
                is_one_rater=self.principal.claims is not None,
            )
            stored = PARTIALS.build_rows(self._read_within_budget(tx, query, parent_ids))
            if self._is_submitted_form:
                stored = [*map(to_submitted_partial, stored)]
            by_parent = defaultdict(list)
            for partial in self._filter_partials(
                sorted(stored, key=attrgetter("created_at", "id"))
            ):
                by_parent[partial.feedback_id].append(partial)
            self._partials = by_parent
        return self._partials

    def load_request_logs(self, tx: Transaction) -> dict[str, RequestLog]:
        if self._logs is None:
            log_ids = [record.request_log_id for record in self._records if record.request_log_id]
            self._logs = {log.id: log for log in LOGS.find_in(tx, self.project.id, "id", log_ids)}
            template_ids = {log.template_id for log in self._logs.values()}
            WorkloadCache.for_project(tx, self.project.id).load_templates(template_ids)
        return self._logs

    def load_workload(self, tx: Transaction, record: Feedback) -> Workload | None:
        return WorkloadCache.for_project(tx, self.project.id).resolve(record.workload_id)

    def _read_within_budget(
        self, tx: Transaction, query: Statement, record_ids: list[str]
    ) -> list[Sequence[Any]]:
        budget, claims = LoadBudget.for_transaction(tx, self.principal), self.principal.claims
        parameters = {
            "project_id": self.project.id,
            "ids": json.dumps(record_ids),
            "creator_id": claims.creator_id if claims else None,
            "max_bytes": budget.get_remaining_bytes(),
        }
        return budget.consume_rows(tx.fetch_prepared(query, parameters))

    def _filter_partials(self, partials: list[Partial]) -> list[Partial]:
        is_rater = self.principal.is_rater
        return [
            partial
            for partial in partials
            if is_rater(partial.creator_unique_id, partial.fingerprint_id)
        ]


@cache
def _build_text_query(dialect_name: str, column: str, *, is_submitted: bool) -> Statement:
    conditions = [*FEEDBACK.build_equalities("project_id"), in_json_array(FEEDBACK.c.id, "ids")]
    text = build_text_column(column, is_submitted=is_submitted)
    return Statement(
        build_bounded_query(dialect_name, FEEDBACK.table, [FEEDBACK.c.id, text], conditions, [text])
    )


@cache
def _build_partials_query(dialect_name: str, *, has_texts: bool, is_one_rater: bool) -> Statement:
    """Omit the rows and texts that the principal may not see, so that they use no budget."""
    conditions = [
        *PARTIALS.build_equalities("project_id"),
        in_json_array(PARTIALS.c.feedback_id, "ids"),
    ]
    if is_one_rater:
        conditions.append(
            PARTIALS.c.creator_unique_id.is_not_distinct_from(bindparam("creator_id"))
        )
    text_columns = ["explanation", "focus_section"]
    columns = [
        column if has_texts or column.name not in text_columns else null().label(column.name)
        for column in PARTIALS.c
    ]
    return Statement(
        build_bounded_query(
            dialect_name, PARTIALS.table, columns, conditions, text_columns if has_texts else []
        )
    )
