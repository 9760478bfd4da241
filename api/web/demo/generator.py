"""Generates six weeks of the demo's answers, and feedback on them, from a fixed seed."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random

from api.web.demo import assistant
from api.web.demo.assistant import PromptSet
from api.web.demo.claims import CLAIMS, Claim
from models.domain.commands import (
    Context,
    RecordAnswer,
    Submission,
    SubmitFeedback,
    SubmitPartial,
    SubmitVote,
)
from models.domain.enums import Channel, CreatorType, Rating, Sentiment, Surface
from models.domain.timestamps import DAY, Timestamp

SEED = 1
DAY_COUNT = 42
CONVERSATION_COUNT = 1500
RATER_COUNT = 600
RATED_SHARE = 0.55
# How many days ago each capability's newest prompts went live.
CHANGED_DAYS_AGO = {"coverage": 18, "status": 15, "payout": 0}
TRAFFIC_WEIGHTS = {"coverage": 5, "status": 3, "payout": 2}
# Voice answers are rated worse, and their share rose with the new status prompt: a confounder.
VOICE_SHARE_BEFORE, VOICE_SHARE_AFTER = 0.08, 0.4
VOICE_RATE_CHANGE = -0.2
RATE_CHANGE_BY_ARM = {"keyword": -0.07, "semantic": 0.07}
JUDGE_ID = "generated-judge"
JUDGED_SHARE = 0.08
JUDGE_AGREEMENT_RATE = 0.85
_JUDGE_NOTES = {
    Sentiment.LIKE: "The answer addresses the question and matches the lookups.",
    Sentiment.DISLIKE: "The answer is incomplete, or the lookups do not support it.",
}
_MINUTE_IN_DAYS = 1 / (24 * 60)


@dataclass(frozen=True, slots=True)
class Turn:
    claim: Claim
    prompt_set: PromptSet
    answer: RecordAnswer
    helpful_rate: float

    @property
    def vote(self) -> SubmitVote:
        """Return a vote without content or context, which it inherits from the answer."""
        return SubmitVote(
            turn_id=self.answer.turn_id,
            creator_unique_id=self.answer.creator_unique_id,
            created_at=self.answer.created_at,
        )


def generate_submissions(now: Timestamp) -> Iterator[Submission]:
    """Yield the submissions, oldest conversation first."""
    random = Random(SEED)
    ages = [random.uniform(10 * _MINUTE_IN_DAYS, DAY_COUNT) for _ in range(CONVERSATION_COUNT)]
    for index, age in enumerate(sorted(ages, reverse=True)):
        for turn in _generate_conversation(random, index, age, now):
            yield turn.answer
            is_helpful = random.random() < turn.helpful_rate
            if random.random() < RATED_SHARE:
                generate = (
                    _generate_positive_feedback if is_helpful else _generate_negative_feedback
                )
                yield from generate(random, turn)
            if turn.answer.content and random.random() < JUDGED_SHARE:
                yield _generate_judge_feedback(random, turn, is_helpful)


def _generate_conversation(
    random: Random, index: int, age_in_days: float, now: Timestamp
) -> Iterator[Turn]:
    claim = random.choice(list(CLAIMS.values()))
    rater_id = f"generated-rater-{random.randrange(RATER_COUNT)}"
    arm = random.choice(list(RATE_CHANGE_BY_ARM))
    is_embedded = random.random() < 0.08
    is_recent = age_in_days < CHANGED_DAYS_AGO["status"]
    is_voice = random.random() < (VOICE_SHARE_AFTER if is_recent else VOICE_SHARE_BEFORE)
    context = Context(
        subject_id=None if is_embedded else claim.id,
        channel=Channel.VOICE if is_voice else Channel.TEXT,
        surface=Surface.EMBED if is_embedded else Surface.APP,
        locale=random.choice(["en-US", "en-US", "en-CA"]),
        brand="partner" if is_embedded else "direct",
        conversation_id=f"generated-conversation-{index}",
    )
    rate_change = RATE_CHANGE_BY_ARM[arm] + is_voice * VOICE_RATE_CHANGE
    for turn_index in range(random.randint(1, 3)):
        [capability] = random.choices(list(TRAFFIC_WEIGHTS), list(TRAFFIC_WEIGHTS.values()))
        is_changed = age_in_days < CHANGED_DAYS_AGO[capability]
        prompt_set = assistant.get_prompt_sets(capability)[-1 if is_changed else 0]
        question = random.choice(assistant.QUESTIONS[capability])
        turn_context = replace(context, trace_id=random.randbytes(8).hex())
        answer = RecordAnswer(
            turn_id=f"generated-turn-{index}-{turn_index}",
            creator_unique_id=rater_id,
            created_at=Timestamp(now - int((age_in_days - turn_index * _MINUTE_IN_DAYS) * DAY)),
            content=None if is_embedded else assistant.build_content(claim, prompt_set, question),
            context=assistant.extend_context(turn_context, claim, prompt_set, arm),
        )
        yield Turn(claim, prompt_set, answer, prompt_set.helpful_rate + rate_change)


def _generate_judge_feedback(random: Random, turn: Turn, is_helpful: bool) -> SubmitFeedback:
    is_agreeing = random.random() < JUDGE_AGREEMENT_RATE
    sentiment = Sentiment.LIKE if is_helpful == is_agreeing else Sentiment.DISLIKE
    return SubmitFeedback(
        turn_id=turn.answer.turn_id,
        creator_unique_id=JUDGE_ID,
        creator_type=CreatorType.AGENT,
        created_at=turn.answer.created_at,
        sentiment=sentiment,
        explanation=_JUDGE_NOTES[sentiment],
    )


def _generate_positive_feedback(random: Random, turn: Turn) -> Iterator[Submission]:
    yield replace(turn.vote, rating=Rating.UP)
    if turn.answer.content and random.random() < 0.06:
        yield _build_partial(turn, turn.prompt_set.praised_sentence, Sentiment.LIKE)


def _generate_negative_feedback(random: Random, turn: Turn) -> Iterator[Submission]:
    if random.random() < 0.1:  # The rater skipped the reasons form.
        yield replace(turn.vote, rating=Rating.DOWN)
        return
    candidates = turn.prompt_set.complaints
    complaints = random.choices(
        candidates, [complaint.weight for complaint in candidates], k=random.choice([1, 1, 2])
    )
    main_complaint = complaints[0]
    yield replace(
        turn.vote,
        rating=Rating.DOWN,
        reasons=sorted({complaint.reason for complaint in complaints}),
        note=random.choice(main_complaint.notes) if random.random() < 0.65 else None,
    )
    if not (turn.answer.content and main_complaint.passage and random.random() < 0.6):
        return
    yield _build_partial(turn, main_complaint.passage, Sentiment.DISLIKE)
    if random.random() < 0.25:
        yield _build_partial(turn, turn.prompt_set.praised_sentence, Sentiment.LIKE)
    if random.random() < 0.15:
        remaining_sentences = tuple(
            sentence for sentence in turn.prompt_set.sentences if sentence != main_complaint.passage
        )
        yield SubmitFeedback(
            turn_id=turn.vote.turn_id,
            creator_unique_id=turn.vote.creator_unique_id,
            created_at=turn.vote.created_at,
            revised_output=replace(turn.prompt_set, sentences=remaining_sentences).render_answer(
                turn.claim
            ),
        )


def _build_partial(turn: Turn, sentence: str, sentiment: Sentiment) -> SubmitPartial:
    return SubmitPartial(
        turn_id=turn.vote.turn_id,
        creator_unique_id=turn.vote.creator_unique_id,
        created_at=turn.vote.created_at,
        focus_section=replace(turn.prompt_set, sentences=(sentence,)).render_answer(turn.claim),
        sentiment=sentiment,
    )
