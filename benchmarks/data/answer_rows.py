"""Deterministic table rows for recorded answers with metadata, and the votes on them.

The rows have no texts or partials, so that millions can be generated quickly.
"""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from functools import cache
from random import Random
from typing import Any

from benchmarks.data.data_shapes import DataShape
from benchmarks.data.generator import REASON_WEIGHTS, REASONS, compute_fingerprint
from benchmarks.data.text_generator import build_zipf_weights
from models.domain import timestamps
from models.domain.enums import CreatorType, CredentialType, Sentiment
from models.domain.metadata import serialize_metadata
from models.domain.reasons import pack_reasons
from models.services.feedback.derived_columns import set_derived_columns
from models.services.rollups.processor import compute_record_score
from models.storage.table_gateway import ANSWERS, FEEDBACK
from models.tables import Answer, Feedback

ANSWERS_PER_RECORD = 5
AGENT_SHARE = 0.05
# Each key's values, in descending frequency.
METADATA = {
    "plan": ["free", "pro", "enterprise"],
    "arm": ["control", "test"],
    "tenant": [f"tenant-{number}" for number in range(2000)],
}


@cache
def _serialize_values(*values: str) -> str | None:
    return serialize_metadata(dict(zip(METADATA, values, strict=True)))


def generate_days(
    shape: DataShape, project_id: int, record_count: int, end: date
) -> Iterator[tuple[list[Answer], list[Feedback]]]:
    """Yield the answers and the feedback of each of the shape's days before `end`."""
    rng = Random(f"{shape.name} answers")
    for day_index in range(shape.days):
        day = end - timedelta(days=shape.days - day_index)
        first, stop = (
            ANSWERS_PER_RECORD * (record_count * index // shape.days)
            for index in (day_index, day_index + 1)
        )
        answers = _generate_answers(rng, shape, project_id, day, range(first, stop))
        yield answers, [_generate_vote(rng, shape, x) for x in answers[::ANSWERS_PER_RECORD]]


def _generate_answers(
    rng: Random, shape: DataShape, project_id: int, day: date, numbers: range
) -> list[Answer]:
    def draw_values(values: list[str]) -> list[str]:
        return rng.choices(values, cum_weights=build_zipf_weights(len(values)), k=len(numbers))

    start = timestamps.from_datetime(datetime.combine(day, time(), UTC))
    capabilities = shape.dimensions["capability"]
    fingerprints = {name: compute_fingerprint(shape, name, day) for name in capabilities}
    contexts = zip(*map(draw_values, shape.dimensions.values()), strict=True)
    metadata = map(_serialize_values, *map(draw_values, METADATA.values()), strict=True)
    answers = []
    for number, values, metadata_json in zip(numbers, contexts, metadata, strict=True):
        context = dict(zip(shape.dimensions, values, strict=True))
        answers.append(
            ANSWERS.new(
                project_id=project_id,
                id=f"{number:032x}",
                turn_id=f"turn-{number:08d}",
                created_at=start + timestamps.DAY * (number - numbers.start) // len(numbers),
                prompt_fingerprint=fingerprints[context["capability"]],
                metadata_json=metadata_json,
                **context,
            )
        )
    return answers


def _generate_vote(rng: Random, shape: DataShape, answer: Answer) -> Feedback:
    is_helpful, is_agent = rng.random() < shape.up_share, rng.random() < AGENT_SHARE
    shared_columns = ("project_id", "id", "turn_id", "created_at", "prompt_fingerprint")
    values: dict[str, Any] = {
        name: getattr(answer, name)
        for name in (*shared_columns, "metadata_json", *shape.dimensions)
    }
    rater = "judge" if is_agent else f"rater-{int(shape.rater_count * rng.random() ** 2)}"
    record = FEEDBACK.new(
        **values,
        answer_id=answer.id,
        updated_at=answer.created_at,
        score_updated_at=answer.created_at,
        author=CredentialType.API_KEY,
        creator_unique_id=rater,
        creator_type=CreatorType.AGENT if is_agent else CreatorType.HUMAN,
        sentiment=Sentiment.LIKE if is_helpful else Sentiment.DISLIKE,
        reasons=None if is_helpful else pack_reasons(rng.choices(REASONS, REASON_WEIGHTS)),
    )
    set_derived_columns(record, None)
    record.score = compute_record_score(record)
    return record
