"""Deterministic feedback, as `Submission` inputs of the GraphQL API."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from hashlib import sha256
from random import Random
from typing import Any
from uuid import UUID

from benchmarks.data.data_shapes import DataShape
from benchmarks.data.text_generator import build_zipf_weights

Json = dict[str, Any]

REASONS = ["incorrect", "missed", "off_target", "unclear", "other", "unsafe"]
REASON_WEIGHTS = [40, 25, 18, 12, 4.9, 0.1]
RARE_WORD = "xylophone"
CANNED_ANSWER_COUNT = 200
SUBJECT_COUNT = 200_000
SECOND_RATER_SHARE = 0.05


def get_utc_today() -> date:
    return datetime.now(UTC).date()


@dataclass(frozen=True)
class Answer:
    turn_id: str
    context: Json
    question: str
    sentences: list[str]
    # False for an embedded answer whose host has not agreed to share its text.
    is_content_shared: bool

    @property
    def text(self) -> str:
        return " ".join(self.sentences)


class FeedbackGenerator:
    """Generates the same data for the same shape and seed. Turn ids differ between seeds."""

    def __init__(self, shape: DataShape, seed: str) -> None:
        self.shape = shape
        self._seed = seed
        self._rng = Random(f"{shape.name} {seed}")
        self._turn_count = 0
        self._weights = {
            name: build_zipf_weights(len(values)) for name, values in shape.dimensions.items()
        }
        canned_rng = Random("canned")
        self._canned_answers = [
            self._generate_sentences(canned_rng, shape.max_partials)
            for _ in range(CANNED_ANSWER_COUNT)
        ]
        self._canned_weights = build_zipf_weights(CANNED_ANSWER_COUNT)

    def generate_history(self, record_count: int, end: date) -> Iterator[Json]:
        """Yield `record_count` records with their partials and logs, oldest first, before `end`."""
        rng, shape = self._rng, self.shape
        span = timedelta(days=shape.days)
        start = datetime.combine(end, time(), UTC) - span
        answer: Answer | None = None
        for index in range(record_count):
            timestamp = start + span * (index / record_count)
            created_at = {"createdAt": timestamp.isoformat()}
            has_partials = rng.random() < shape.highlighted_share
            partial_count = rng.randint(1, shape.max_partials) if has_partials else 0
            if answer and not partial_count and rng.random() < SECOND_RATER_SHARE:
                rater = f"colleague-{index}"
            else:
                answer = self.generate_answer(timestamp.date(), partial_count)
                rater = self.generate_rater()
                if rng.random() < shape.logged_share:
                    yield {"requestLog": self.generate_request_log(answer) | created_at}
            if answer.is_content_shared and rng.random() < shape.free_form_share:
                yield {"feedback": self.generate_feedback(answer, rater) | created_at}
            else:
                yield {"vote": self.generate_vote(answer, rater) | created_at}
            for partial in self.generate_partials(answer, rater, partial_count):
                yield {"partial": partial | created_at}

    def generate_votes(self, count: int) -> list[Json]:
        """Return `count` `VoteInput`s, each for a new turn and without a timestamp."""
        day = get_utc_today()
        return [
            self.generate_vote(self.generate_answer(day), self.generate_rater())
            for _ in range(count)
        ]

    def generate_vote_with_partials(self, partial_count: int) -> list[Json]:
        """Return the submissions for one new vote and `partial_count` partials."""
        answer, rater = self.generate_answer(get_utc_today(), partial_count), self.generate_rater()
        children = self.generate_partials(answer, rater, partial_count)
        return [
            {"vote": self.generate_vote(answer, rater)},
            *({"partial": child} for child in children),
        ]

    def generate_answer(self, day: date, passage_count: int = 0) -> Answer:
        """Return a new answer with at least `passage_count` sentences."""
        rng, shape = self._rng, self.shape
        self._turn_count += 1
        context = {
            name: rng.choices(values, cum_weights=self._weights[name])[0]
            for name, values in shape.dimensions.items()
        }
        context["promptFingerprint"] = compute_fingerprint(shape, context["capability"], day)
        context["subjectId"] = f"subject-{self._draw_skewed_index(SUBJECT_COUNT)}"
        if passage_count <= shape.max_partials and rng.random() < shape.canned_share:
            sentences = rng.choices(self._canned_answers, cum_weights=self._canned_weights)[0]
        else:
            sentences = self._generate_sentences(rng, passage_count)
        if shape.uuid_turns:
            turn_id = str(UUID(int=rng.getrandbits(128), version=4))
        else:
            turn_id = f"turn-{self._seed}-{self._turn_count:08d}"
        is_content_shared = context["surface"] == "APP" or passage_count > 0 or rng.random() < 0.5
        return Answer(
            turn_id,
            context,
            shape.text_generator.generate_sentence(rng),
            sentences,
            is_content_shared,
        )

    def generate_rater(self) -> str:
        return sha256(b"%d" % self._draw_skewed_index(self.shape.rater_count)).hexdigest()[:20]

    def generate_vote(self, answer: Answer, rater: str) -> Json:
        rng = self._rng
        vote = self._build_identity_fields(answer, rater) | {
            "context": answer.context,
            "rating": "UP",
        }
        if answer.is_content_shared:
            vote["content"] = {"question": answer.question, "answer": answer.text}
            vote["includeContent"] = answer.context["surface"] == "EMBED"
        if rng.random() >= self.shape.up_share:
            reasons = rng.choices(REASONS, REASON_WEIGHTS, k=rng.randint(0, 2))
            vote |= {"rating": "DOWN", "reasons": sorted(set(reasons))}
            if rng.random() < 0.4:
                vote["note"] = self._generate_comment()
        return vote

    def generate_feedback(self, answer: Answer, rater: str) -> Json:
        return self._build_identity_fields(answer, rater) | {
            "sentiment": self._rng.choice(["LIKE", "NEUTRAL", "DISLIKE"]),
            "explanation": self._generate_comment(),
            "originalOutput": answer.text,
            "context": answer.context,
            "includeContent": True,
        }

    def generate_partials(self, answer: Answer, rater: str, count: int) -> Iterator[Json]:
        rng = self._rng
        for index in rng.sample(range(len(answer.sentences)), count):
            passage = answer.sentences[index]
            start = _count_utf16_units("".join(answer.sentences[:index])) + index
            end = start + _count_utf16_units(passage)
            partial = self._build_identity_fields(answer, rater) | {
                "focusSection": passage,
                "focusRange": {"start": start, "end": end, "unit": "UTF16"},
                "sentiment": rng.choices(["DISLIKE", "LIKE", "NEUTRAL"], [55, 35, 10])[0],
            }
            if rng.random() < 0.3:
                partial["explanation"] = self._generate_comment()
            yield partial

    def generate_request_log(self, answer: Answer) -> Json:
        return {
            "output": answer.text,
            "providerUniqueId": f"completion-{answer.turn_id}",
            "workloadKey": answer.context["capability"],
        }

    def _build_identity_fields(self, answer: Answer, rater: str) -> Json:
        return {"turnId": answer.turn_id, self.shape.rater_field: rater}

    def _generate_sentences(self, rng: Random, min_sentences: int) -> list[str]:
        return self.shape.text_generator.generate_answer(
            rng, *self.shape.answer_lengths, min_sentences
        )

    def _generate_comment(self) -> str:
        comment = self.shape.text_generator.generate_sentence(self._rng)
        return f"{comment} {RARE_WORD}" if self._rng.random() < 0.0005 else comment

    def _draw_skewed_index(self, count: int) -> int:
        return int(count * self._rng.random() ** 2)


def compute_fingerprint(shape: DataShape, capability: str, day: date) -> str:
    # The offset staggers the prompt changes of different capabilities.
    offset = sum(capability.encode())
    version = (day.toordinal() + offset) // shape.prompt_lifetime_days
    return sha256(f"{capability} {version}".encode()).hexdigest()[:16]


def _count_utf16_units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2
