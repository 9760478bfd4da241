"""The single write path for a feedback record, its texts and its partials."""

from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter

from models.domain.enums import CredentialType, Surface
from models.domain.identity import LOOKUP_COLUMNS
from models.domain.ids import generate_id
from models.domain.timestamps import Timestamp
from models.services.auth.authorization import load_project
from models.services.feedback.anchoring import reanchor_partials
from models.services.feedback.derived_columns import (
    adjust_partial_counts,
    has_opinion,
    set_derived_columns,
)
from models.services.feedback.inheritance import (
    can_inherit_content,
    find_rated_version,
    inherit_answer,
    must_drop_content,
    remove_shared_texts,
    to_submitted_record,
    to_submitted_text,
)
from models.services.feedback.reanchoring import ReanchorTask, find_reanchor_task
from models.services.feedback.recorded_answers import (
    find_version_by_id,
    list_answer_versions,
    load_current_text,
)
from models.services.feedback.repository import has_pending_rollup, load_partial_headers
from models.services.feedback.tombstones import write_ownership_tombstone, write_tombstone
from models.services.rollups.processor import compute_record_score
from models.services.rollups.queue import affects_aggregates, enqueue_rollup
from models.services.search_index.queue import enqueue_new_record, invalidate_document
from models.services.tasks.task import start_task
from models.storage.table_gateway import FEEDBACK, PARTIALS, TEXTS
from models.storage.transaction import Transaction
from models.tables import Answer, Feedback, FeedbackText, Partial, Project

_get_score_inputs = attrgetter(
    "sentiment", "partial_count", "partial_positive", "partial_negative", "partial_neutral"
)
_UNRATED_SCORE_INPUTS = (None, 0, 0, 0, 0)
_get_lookup_values = attrgetter(*LOOKUP_COLUMNS, "visible_hash")
_get_texts = attrgetter("original_output", "question", "revised_output", "lookups")
_get_link_inputs = attrgetter(
    "turn_id", "output_hash", "creator_unique_id", "fingerprint_id", "author"
)


class FeedbackEditor:
    """Buffers changes until they are saved, so that a rejected input writes nothing.

    `stored` is the row in the database, or None for a new record. `record` and `text` are the
    edited copies, in submitted form: `save` adds what they inherit from a recorded answer.
    """

    def __init__(
        self, tx: Transaction, project: Project, stored: Feedback | None, timestamp: Timestamp
    ) -> None:
        self.tx = tx
        self.project = project
        self.stored = stored
        self.timestamp = timestamp
        if stored is None:
            self.record = FEEDBACK.new(
                project_id=project.id,
                id=generate_id(),
                created_at=timestamp,
                updated_at=timestamp,
                author=CredentialType.PUBLIC_KEY,
            )
        else:
            self.record = to_submitted_record(stored)
        self._stored_text: FeedbackText | None = None
        self._text: FeedbackText | None = None
        self._partial_changes: list[tuple[Partial | None, Partial | None]] = []
        self._reanchor_task: ReanchorTask | None = None
        self._answer: Answer | None = None
        self._is_answer_resolved = False

    @property
    def text(self) -> FeedbackText:
        """The editable texts, loaded on first use."""
        if self._text is None:
            key = {"project_id": self.project.id, "feedback_id": self.record.id}
            if self.stored is None:
                self._text = TEXTS.new(**key)
            else:
                self._stored_text = TEXTS.find(self.tx, **key)
                self._text = to_submitted_text(self.tx, self.stored, self._stored_text)
        return self._text

    def load_partials(self, **column_values: int) -> list[Partial]:
        """Return the stored partials that have these values, without buffered changes."""
        if not (self.stored and self.stored.partial_count):
            return []
        key = {"project_id": self.project.id, "feedback_id": self.record.id}
        return PARTIALS.find_all(self.tx, **key, **column_values)

    def load_partial_headers(self, **column_values: int) -> list[Partial]:
        """Return the same as `load_partials`, without the notes and passages, which can be huge."""
        if not (self.stored and self.stored.partial_count):
            return []
        return load_partial_headers(self.tx, self.stored, **column_values)

    def find_partial_at(
        self, submitted: Partial, is_same_rater: Callable[[Partial], bool]
    ) -> Partial | None:
        """Return the rater's partial on the span of `submitted`, anchored in the current answer."""
        # Partials on one span have the same passage hash, whether or not they are anchored yet.
        headers = self.load_partial_headers(passage_hash=submitted.passage_hash)
        if not (headers := [*filter(is_same_rater, headers)]):
            return None
        task = self._reanchor_task or find_reanchor_task(self.tx, self.project.id, self.record.id)
        stale_ids = set(task.partial_ids if task else ())
        candidate_ids = [
            header.id
            for header in headers
            if header.id in stale_ids or header.span_hash == submitted.span_hash
        ]
        candidates = PARTIALS.find_in(self.tx, self.project.id, "id", candidate_ids)
        stale = [partial for partial in candidates if partial.id in stale_ids]
        anchored = {
            partial.id: partial for partial in reanchor_partials(stale, self.text.original_output)
        }
        for stored in candidates:
            partial = anchored.get(stored.id, stored)
            if partial.span_hash == submitted.span_hash:
                if task and partial.id in stale_ids:
                    task.partial_ids.remove(partial.id)
                    self._reanchor_task = task
                    self.change_partial(stored, partial)
                return partial
        return None

    def change_partial(self, before: Partial | None, after: Partial | None) -> None:
        """Insert, update or delete a partial: None stands for a row that does not exist."""
        if before != after:
            self._partial_changes.append((before, after))
            for partial, delta in ((before, -1), (after, 1)):
                if partial is not None:
                    adjust_partial_counts(self.record, partial.sentiment, delta)

    def recount_partials(self) -> None:
        """Set the record's partial counts from its stored partials."""
        record = self.record
        record.partial_count = record.partial_neutral = 0
        record.partial_positive = record.partial_negative = 0
        for partial in load_partial_headers(self.tx, record):
            adjust_partial_counts(record, partial.sentiment, 1)

    def link_answer(self) -> None:
        """Choose the recorded answer again. Call this before any write, since it can offload."""
        record = self.record
        versions = list_answer_versions(self.tx, self.project.id, record.turn_id)
        self._set_answer(
            find_rated_version(self.tx, record, self.text, versions) if versions else None
        )

    def unlink_answer(self) -> None:
        self._set_answer(None)

    def load_recorded_output(self) -> str | None:
        """Return the answer text that the record inherits. Call this after the record's edits."""
        answer = self._resolve_answer()
        if answer is None or not can_inherit_content(self.record, answer):
            return None
        return load_current_text(self.tx, answer).original_output

    def save(self) -> Feedback:
        """Write the changes, and enqueue a rollup if they affect the score or the reports."""
        stored = self.stored
        if self.record.has_public_content:
            self._drop_content_without_consent()
        record, text = self._build_stored_form()
        stored_text = self._stored_text if _has_texts(self._stored_text) else None
        if record == stored and text == stored_text and not self._partial_changes:
            return record
        record.updated_at = max(record.updated_at, self.timestamp)
        previous_inputs = _get_score_inputs(stored) if stored else _UNRATED_SCORE_INPUTS
        if _get_score_inputs(record) != previous_inputs:
            record.score_pending = True
        if stored is None:
            self._insert_rows(record, text)
        else:
            self._update_rows(stored, record, text)
        return record

    def restore(
        self,
        record: Feedback,
        text: FeedbackText,
        partials: Sequence[Partial],
        *,
        keep_answer: bool = False,
    ) -> None:
        """Insert an archived record under its own ids and times. Derived values are recomputed.

        The arguments are in submitted form. With `keep_answer`, `record.answer_id` is final.
        """
        self.record, self._text = record, text
        if keep_answer:
            versions = list_answer_versions(self.tx, self.project.id, record.turn_id)
            self._set_answer(find_version_by_id(versions, record.answer_id))
        for partial in partials:
            self.change_partial(None, partial)
        record.score = compute_record_score(record)
        if record.score is not None and record.score_updated_at is None:
            record.score_pending = True
        self._insert_rows(*self._build_stored_form(), is_reused_id=True)

    def save_or_delete(self) -> Feedback | None:
        """Save the record, or delete it if it has no opinion and no partials left."""
        set_derived_columns(self.record, self._text)
        if has_opinion(self.record) or self.record.partial_count:
            return self.save()
        self.delete_record()
        return None

    def delete_record(self) -> None:
        write_tombstone(self.tx, self.record)
        if self.stored is not None:
            write_ownership_tombstone(self.tx, self.stored, self.record)
            enqueue_rollup(self.tx, self.project, self.stored.id, self.stored)
            FEEDBACK.delete(self.tx, self.stored)  # Cascades to its text and partials.

    def _resolve_answer(self) -> Answer | None:
        """Return the record's answer. It is chosen again for a new turn, text, rater or author."""
        if self._is_answer_resolved:
            return self._answer
        record, stored = self.record, self.stored
        if stored is None or _get_link_inputs(stored) != _get_link_inputs(record):
            self.link_answer()
        else:
            turn_id = record.turn_id if record.answer_id else None
            versions = list_answer_versions(self.tx, self.project.id, turn_id)
            self._set_answer(find_version_by_id(versions, record.answer_id))
        return self._answer

    def _set_answer(self, answer: Answer | None) -> None:
        self._answer, self._is_answer_resolved = answer, True
        self.record.answer_id = answer.id if answer else None
        if answer and must_drop_content(self.record, answer):
            self._drop_content()

    def _build_stored_form(self) -> tuple[Feedback, FeedbackText | None]:
        """Return the rows to store. The text is None if it is empty, or unloaded and unchanged."""
        if not load_project(self.tx, self.project.id).has_answers:
            set_derived_columns(self.record, self._text)
            return self.record, self._text if _has_texts(self._text) else None
        answer = self._resolve_answer()
        set_derived_columns(self.record, self._text)
        record = inherit_answer(self.tx, self.record, answer) if answer else self.record
        previous_key = _get_inherited_text_key(self.stored) if self.stored else None
        is_relinked = previous_key != _get_inherited_text_key(record)
        if self._text is None and not is_relinked:
            record.shared_text_mask = self.stored.shared_text_mask if self.stored else None
            text = None
        else:
            text = self.text
            if answer and record.answer_text_hash is not None and _has_texts(text):
                recorded = load_current_text(self.tx, answer)
                text, record.shared_text_mask = remove_shared_texts(text, recorded)
        if record.partial_count and (answer or is_relinked):
            self._schedule_translation(is_relinked=is_relinked)
        return record, text if _has_texts(text) else None

    def _schedule_translation(self, *, is_relinked: bool) -> None:
        """Add the partials that are not anchored in the inherited text to the reanchor task."""
        partial_ids = [header.id for header in self.load_partial_headers()] if is_relinked else []
        changed_ids = [
            partial.id
            for _, partial in self._partial_changes
            if partial and partial.submitted_anchor is None
        ]
        if changed_ids and self.load_recorded_output() not in (None, self.text.original_output):
            partial_ids += changed_ids
        if partial_ids:
            task = (
                self._reanchor_task
                or find_reanchor_task(self.tx, self.project.id, self.record.id)
                or ReanchorTask(self.record.id, [])
            )
            task.untranslated_ids = [*dict.fromkeys([*task.untranslated_ids, *partial_ids])]
            self._reanchor_task = task

    def set_output(self, output: str | None, output_hash: int | None) -> None:
        """Replace the answer text, and schedule the stored partials to be anchored in it."""
        self.text.original_output, self.record.output_hash = output, output_hash
        if partial_ids := [header.id for header in self.load_partial_headers()]:
            self._reanchor_task = ReanchorTask(self.record.id, partial_ids)

    def _drop_content_without_consent(self) -> None:
        """Drop an EMBED's texts if only the public key consented to storing them."""
        record = self.record
        if record.surface == Surface.EMBED and not record.has_consent:
            self._drop_content()

    def _drop_content(self) -> None:
        self.text.question = self.text.lookups = None
        if self.text.original_output is not None:
            self.set_output(None, self.record.output_hash)

    def _insert_rows(
        self, record: Feedback, text: FeedbackText | None, *, is_reused_id: bool = False
    ) -> None:
        # A deleted record with this id may still be queued, and that rollup covers both.
        if not (is_reused_id and has_pending_rollup(self.tx, record)):
            enqueue_rollup(self.tx, self.project, record.id, None)
        FEEDBACK.insert_deferred(self.tx, record, lookup_keys=get_lookup_keys(record))
        if text is not None:
            TEXTS.insert_deferred(self.tx, text)
        for _, partial in self._partial_changes:
            if partial is not None:
                PARTIALS.insert_deferred(self.tx, partial, lookup_keys=[partial.id])
        has_question = (text and text.question) or record.answer_text_hash is not None
        if record.explanation or record.partial_count or has_question:
            enqueue_new_record(self.tx, self.project.id, record.id)
        if self._reanchor_task:
            start_task(self.tx, self.project, self._reanchor_task)

    def _update_rows(self, stored: Feedback, record: Feedback, text: FeedbackText | None) -> None:
        if affects_aggregates(stored, record):
            enqueue_rollup(self.tx, self.project, stored.id, stored)
        invalidate_document(self.tx, self.project.id, stored.id)
        write_ownership_tombstone(self.tx, stored, record)
        FEEDBACK.save(self.tx, stored, record)
        TEXTS.save(self.tx, self._stored_text, text)
        for before, after in self._partial_changes:
            PARTIALS.save(self.tx, before, after)
        if self._reanchor_task:
            start_task(self.tx, self.project, self._reanchor_task)


def get_lookup_keys(record: Feedback) -> Iterable[object]:
    """Return the values by which a later submission could look the record up."""
    return filter(None, _get_lookup_values(record))


def _get_inherited_text_key(record: Feedback) -> tuple[str | None, int] | None:
    return None if record.answer_text_hash is None else (record.answer_id, record.answer_text_hash)


def _has_texts(text: FeedbackText | None) -> bool:
    return text is not None and any(_get_texts(text))
