"""Deletes the records that match a scope and a filter, and optionally their answers."""

from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, override

from pydantic import TypeAdapter

from models.domain import timestamps
from models.domain.auth.permissions import Permission
from models.domain.auth.principal import Principal
from models.domain.commands import FeedbackFilter, Scope
from models.domain.enums import CredentialType
from models.domain.errors import ErrorCode, FieldRef, InputError
from models.domain.fields import get_field_specs
from models.domain.ids import generate_id
from models.domain.metadata import MetadataEntry
from models.domain.text.normalization import normalize_for_search
from models.domain.validation.validator import InputValidator
from models.services.answers.service import delete_answer
from models.services.auth.authorization import authorize, build_admin_principal
from models.services.erasure.answers import count_selected_answers, has_match_on_turn
from models.services.erasure.partials import (
    Authors,
    build_author_condition,
    count_selected_partials,
    list_deleted_authors,
)
from models.services.erasure.repository import SortKey, find_window_end, list_matches
from models.services.feedback.deletion import PARTIALS_PER_BATCH
from models.services.feedback.editor import FeedbackEditor
from models.services.feedback.recorded_answers import list_answer_versions
from models.services.feedback.tombstones import advance_cast_at
from models.services.search.answers import build_answer_conditions
from models.services.search.filters import validate_filter
from models.services.search.listing import Listing
from models.services.search.scopes import resolve_scope
from models.services.tasks.task import Task, TaskHandle, TaskResult, start_task
from models.storage.statements import Conditions
from models.storage.table_gateway import ANSWERS, FEEDBACK
from models.storage.transaction import Transaction
from models.tables import Feedback, Partial, Project
from models.tables.columns import TIME_INDEX_CONDITION

WINDOW_SIZE = 1000  # The rows that one batch examines, however few of them match.
DELETE_BATCH_SIZE = 8  # Each deletion takes several round trips on PostgreSQL.

type Selection = tuple[Scope, FeedbackFilter]

_SELECTION_ADAPTER: TypeAdapter[Selection] = TypeAdapter(Selection)


def count_deletion(
    tx: Transaction,
    principal: Principal,
    scope: Scope,
    feedback_filter: FeedbackFilter,
    include_answers: bool = False,
) -> TaskResult:
    """Validate the selection as `delete_feedbacks` does, and return its expected result."""
    project = authorize(tx, principal, Permission.FEEDBACK_DELETE_MANY)
    selection = _validate_selection(tx, project, scope, feedback_filter)
    listing, answer_count = Listing(tx, principal, *selection), 0
    if include_answers:
        conditions = build_answer_conditions(tx, project, *selection)
        answer_count = count_selected_answers(tx, project.id, listing, conditions)
    partial_count = 0
    if authors := feedback_filter.credential_types:
        parents = _list_for_any_author(tx, project, *selection)
        partial_count = count_selected_partials(tx, parents.build_conditions(), authors)
    return {
        "feedback_count": listing.total_count,
        "partial_count": partial_count,
        "answer_count": answer_count,
    }


def delete_feedbacks(
    tx: Transaction,
    principal: Principal,
    scope: Scope,
    feedback_filter: FeedbackFilter,
    include_answers: bool = False,
) -> TaskHandle:
    """Start the deletion. Its result has `feedback_count`, `partial_count` and `answer_count`."""
    project = authorize(tx, principal, Permission.FEEDBACK_DELETE_MANY)
    scope, feedback_filter = _validate_selection(tx, project, scope, feedback_filter)
    start, end = resolve_scope(tx, project, scope).time_range
    include_answers = include_answers and bool(project.has_answers)
    task = SelectionDeletionTask(
        selection=_SELECTION_ADAPTER.dump_python((scope, feedback_filter), mode="json"),
        started_at=timestamps.now(),
        start_id=generate_id(),
        cursor=(start, ""),
        end=end,
        include_answers=include_answers,
        answer_cursor=(start, "") if include_answers else None,
    )
    return start_task(tx, project, task)


@dataclass(repr=False)
class SelectionDeletionTask(Task):
    kind: ClassVar[str] = "delete_feedbacks"

    selection: Any  # The scope and the filter as JSON values.
    started_at: int
    start_id: str
    cursor: SortKey | None  # None after the scan of the records.
    end: int  # Of the scope's time range.
    include_answers: bool = False
    answer_cursor: SortKey | None = None
    turn_ids: list[str] = field(default_factory=list)  # Whose answers remain to be deleted.
    record_id: str | None = None  # The record whose partials take more than one batch.
    feedback_count: int = 0
    partial_count: int = 0  # Only those under records that are not selected themselves.
    answer_count: int = 0

    @override
    def run_batch(self, tx: Transaction, project: Project) -> bool:
        selection = _SELECTION_ADAPTER.validate_python(self.selection)
        if self.turn_ids:
            self._delete_next_answer(tx, project)
        elif self.record_id:
            record = FEEDBACK.find(tx, project_id=project.id, id=self.record_id)
            self.record_id = None
            if record:
                self._delete_from_record(tx, project, selection, record)
        elif self.cursor:
            self.cursor = self._delete_next_records(tx, project, selection, self.cursor)
        elif self.answer_cursor:
            conditions = build_answer_conditions(tx, project, *selection)
            self.answer_cursor = (
                self._find_next_turns(tx, project, conditions, self.answer_cursor)
                if conditions
                else None
            )
        return bool(self.turn_ids or self.record_id or self.cursor or self.answer_cursor)

    @override
    def get_result(self) -> TaskResult:
        return {
            "feedback_count": self.feedback_count,
            "partial_count": self.partial_count,
            "answer_count": self.answer_count,
        }

    def _delete_next_records(
        self, tx: Transaction, project: Project, selection: Selection, cursor: SortKey
    ) -> SortKey | None:
        """Delete one batch of records, and return the next cursor."""
        window_end = find_window_end(tx, FEEDBACK, project.id, cursor, WINDOW_SIZE)
        listing = _list_for_any_author(tx, project, *selection)
        conditions = listing.build_conditions(cursor[0], window_end[0] + 1 if window_end else None)
        if authors := selection[1].credential_types:
            conditions.append(build_author_condition(authors))
        records = list_matches(tx, FEEDBACK, conditions, cursor, window_end, DELETE_BATCH_SIZE)
        partial_count = 0
        for record in records:
            cursor = (record.created_at, record.id)
            self._delete_from_record(tx, project, selection, record)
            partial_count += record.partial_count
            if self.record_id or partial_count >= PARTIALS_PER_BATCH:
                return cursor
        return cursor if len(records) == DELETE_BATCH_SIZE else self._skip_window(window_end)

    def _delete_from_record(
        self, tx: Transaction, project: Project, selection: Selection, record: Feedback
    ) -> None:
        """Delete a batch of the record's selected partials, and after the last one the record."""
        authors: Authors = selection[1].credential_types or [*CredentialType]
        is_selected = record.author in authors
        if is_selected and self._was_written_since_start(record):
            return
        # A selected record keeps its `updated_at`, or the next batch would skip it.
        timestamp = record.updated_at if is_selected else timestamps.now()
        editor = FeedbackEditor(tx, project, record, timestamp)
        deleted_authors = list_deleted_authors(authors, record.author)
        partials = [
            partial
            for partial in editor.load_partial_headers()
            if partial.author in deleted_authors
            and (is_selected or not self._was_written_since_start(partial))
        ]
        for partial in partials[:PARTIALS_PER_BATCH]:
            editor.change_partial(partial, None)
            self.partial_count += not is_selected
        if len(partials) > PARTIALS_PER_BATCH:
            editor.save()
            self.record_id = record.id
        elif is_selected:
            self._delete_record(editor, selection)
        elif partials:
            editor.save_or_delete()

    def _delete_record(self, editor: FeedbackEditor, selection: Selection) -> None:
        """Delete the record, or make it a placeholder if a stronger author's partials remain."""
        tx, record = editor.tx, editor.record
        advance_cast_at(record, None)
        if record.partial_count:
            record.sentiment = record.explanation = editor.text.revised_output = None
            editor.timestamp = timestamps.now()
            editor.save()
        else:
            editor.delete_record()
        self.feedback_count += 1
        # The answers go with the turn's last match: the others may match by inherited values.
        if self.include_answers and record.turn_id:
            listing = Listing(tx, build_admin_principal(editor.project), *selection)
            if not has_match_on_turn(tx, listing, record):
                self.turn_ids.append(record.turn_id)

    def _find_next_turns(
        self, tx: Transaction, project: Project, conditions: Conditions, cursor: SortKey
    ) -> SortKey | None:
        """Queue the turns of one batch of matching answers, and return the next cursor."""
        window_end = find_window_end(tx, ANSWERS, project.id, cursor, WINDOW_SIZE)
        conditions = [*conditions, ANSWERS.build_index_condition(TIME_INDEX_CONDITION)]
        answers = list_matches(tx, ANSWERS, conditions, cursor, window_end, DELETE_BATCH_SIZE)
        self.turn_ids += [row.turn_id for row in answers if not self._is_new_id(row.id)]
        if len(answers) == DELETE_BATCH_SIZE:
            return answers[-1].created_at, answers[-1].id
        return self._skip_window(window_end)

    def _delete_next_answer(self, tx: Transaction, project: Project) -> None:
        versions = list_answer_versions(tx, project.id, self.turn_ids[-1])
        if answer := next((row for row in versions if not self._is_new_id(row.id)), None):
            self.answer_count += delete_answer(tx, project, answer)
        else:
            self.turn_ids.pop()

    def _skip_window(self, window_end: SortKey | None) -> SortKey | None:
        """Return the cursor after a window without further matches, or None if it was the last."""
        return window_end if window_end and window_end[0] < self.end else None

    def _was_written_since_start(self, row: Feedback | Partial) -> bool:
        return self.started_at < row.updated_at <= timestamps.now() or self._is_new_id(row.id)

    def _is_new_id(self, row_id: str) -> bool:
        """Return whether the row was inserted since the start. `createdAt` is an input."""
        return self.start_id < row_id <= generate_id()


def _list_for_any_author(
    tx: Transaction, project: Project, scope: Scope, feedback_filter: FeedbackFilter
) -> Listing:
    feedback_filter = replace(feedback_filter, credential_types=None)
    return Listing(tx, build_admin_principal(project), scope, feedback_filter)


def _validate_selection(
    tx: Transaction, project: Project, scope: Scope, feedback_filter: FeedbackFilter
) -> tuple[Scope, FeedbackFilter]:
    """Return the normalized selection. A blank value is an error: ignoring it would delete more."""
    validator = InputValidator(tx.limits)
    resolved_scope = resolve_scope(tx, project, scope)
    cleaned_filter = validate_filter(validator, feedback_filter)
    if cleaned_filter.search and not normalize_for_search(cleaned_filter.search):
        cleaned_filter.search = None
    scope_values: dict[str, Any] = {
        spec.name: validator.clean_identifier(value, f"scope.{spec.name}")
        for spec in get_field_specs(Scope)
        if spec.value_type is str and (value := getattr(scope, spec.name)) is not None
    }
    scope_values |= {
        spec.name: None for spec in get_field_specs(Scope) if getattr(scope, spec.name) == []
    }
    if len(resolved_scope.metadata) < len(scope.metadata or ()):  # An entry has a blank value.
        scope_values["metadata"] = None
    cleaned_scope = replace(scope, **scope_values)
    if scope.metadata is not None:
        metadata = validator.clean_metadata(scope.metadata, "scope.metadata")
        entries = [MetadataEntry(key, value) for key, value in metadata.items()]
        cleaned_scope.metadata = entries if len(entries) == len(scope.metadata) else None
    for name, submitted, cleaned in (
        ("scope", scope, cleaned_scope),
        ("filter", feedback_filter, cleaned_filter),
    ):
        input_class: type = type(submitted)
        for spec in get_field_specs(input_class):
            if getattr(submitted, spec.name) is not None and getattr(cleaned, spec.name) in (
                None,
                [],
            ):
                path = f"{name}.{spec.name}"
                message = t"{FieldRef(path)} is empty. Give it a value, or leave it out."
                raise InputError(ErrorCode.REQUIRED, message, path)

    is_scoped = resolved_scope.has_conditions or (
        resolved_scope.time_range != resolved_scope.get_time_range(None, None)
    )
    unfiltered = FeedbackFilter(), FeedbackFilter(credential_types=sorted(CredentialType))
    if not is_scoped and cleaned_filter in unfiltered:
        message = t"The selection matches all feedback. Narrow it with a scope or a filter."
        raise InputError(ErrorCode.REQUIRED, message, "filter")
    return cleaned_scope, cleaned_filter
