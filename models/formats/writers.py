"""The registry of export formats. Each writer encodes pages of records as bytes."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import replace
from enum import StrEnum
from typing import Any

import orjson

from models.domain.analytics.aggregates import PERSON_TYPES
from models.domain.auth.principal import Principal
from models.domain.commands import FeedbackFilter, Scope
from models.domain.enums import Sentiment
from models.formats import archive_writer, csv_writer
from models.services.exports.exporter import Exporter, ExportPage
from models.services.exports.records import ExportPurpose, ExportRecord
from models.storage.transaction import Transaction


class ExportFormat(StrEnum):
    JSONL = "jsonl"
    CSV = "csv"
    DPO = "dpo"
    KTO = "kto"


class ExportWriter(ABC):
    """Call `read_next_chunk`, each time in a new transaction, until it is `is_finished`."""

    media_type = "application/x-ndjson"
    file_name: str
    purpose: ExportPurpose

    def __init__(self, scope: Scope, feedback_filter: FeedbackFilter) -> None:
        self._exporter = Exporter(scope, feedback_filter, self.purpose)
        self.has_started = False
        self.record_count = 0

    @property
    def is_finished(self) -> bool:
        return self._exporter.is_finished

    def read_next_chunk(self, tx: Transaction, principal: Principal) -> bytes:
        page = self._exporter.read_next_page(tx, principal)
        self.record_count += len(page.records)
        chunk = self.encode_page(page)
        self.has_started = True
        return chunk

    @abstractmethod
    def encode_page(self, page: ExportPage) -> bytes: ...

    def format_summary(self) -> str:
        return f"Records exported: {self.record_count:,}."


class _ArchiveWriter(ExportWriter):
    file_name = "thumbnote.jsonl"
    purpose = ExportPurpose.ARCHIVE

    def encode_page(self, page: ExportPage) -> bytes:
        return _encode_json_lines(
            archive_writer.serialize_page(
                page, is_first=not self.has_started, is_last=self.is_finished
            )
        )


class _CsvWriter(ExportWriter):
    media_type = "text/csv; charset=utf-8"
    file_name = "thumbnote.csv"
    purpose = ExportPurpose.SPREADSHEET

    def encode_page(self, page: ExportPage) -> bytes:
        return csv_writer.write_rows(page.records, include_header=not self.has_started)


class _TrainingDataWriter(ExportWriter):
    """Writes training data with the columns that Hugging Face TRL reads."""

    purpose = ExportPurpose.TRAINING
    ineligible_reason: str
    _example_count = _incomplete_count = 0

    def __init__(self, scope: Scope, feedback_filter: FeedbackFilter) -> None:
        if not scope.creator_types:
            scope = replace(scope, creator_types=[*PERSON_TYPES])
        super().__init__(scope, feedback_filter)

    @abstractmethod
    def build_example(self, record: ExportRecord) -> dict[str, Any] | None:
        """Return the training example, or None if the record is ineligible for the format."""

    def encode_page(self, page: ExportPage) -> bytes:
        examples = [example for record in page.records if (example := self.build_example(record))]
        complete = [example for example in examples if None not in example.values()]
        self._example_count += len(complete)
        self._incomplete_count += len(examples) - len(complete)
        return _encode_json_lines(complete)

    def format_summary(self) -> str:
        ineligible_count = self.record_count - self._example_count - self._incomplete_count
        return (
            f"Examples exported: {self._example_count:,}."
            f" Left out: {self._incomplete_count:,} for lack of text (no question or no answer),"
            f" {ineligible_count:,} {self.ineligible_reason}."
        )


class _DpoWriter(_TrainingDataWriter):
    file_name = "thumbnote-dpo.jsonl"
    ineligible_reason = "without a correction"

    def build_example(self, record: ExportRecord) -> dict[str, Any] | None:
        text = record.text
        if text.revised_output in (None, text.original_output):
            return None
        return {
            "prompt": text.question,
            "chosen": text.revised_output,
            "rejected": text.original_output,
        }


class _KtoWriter(_TrainingDataWriter):
    file_name = "thumbnote-kto.jsonl"
    ineligible_reason = "without a thumb"

    def build_example(self, record: ExportRecord) -> dict[str, Any] | None:
        sentiment = record.feedback.sentiment
        if sentiment not in (Sentiment.LIKE, Sentiment.DISLIKE):
            return None
        return {
            "prompt": record.text.question,
            "completion": record.text.original_output,
            "label": sentiment == Sentiment.LIKE,
        }


WRITERS: dict[ExportFormat, type[ExportWriter]] = {
    ExportFormat.JSONL: _ArchiveWriter,
    ExportFormat.CSV: _CsvWriter,
    ExportFormat.DPO: _DpoWriter,
    ExportFormat.KTO: _KtoWriter,
}


def _encode_json_lines(objects: Iterable[dict[str, Any]]) -> bytes:
    return b"".join([orjson.dumps(item, option=orjson.OPT_APPEND_NEWLINE) for item in objects])
