"""SQL that compares a judge's vote, one of type AGENT, with people's votes on the same answer."""

from sqlalchemy import ColumnElement, and_, case, func, or_, select

from models.domain.enums import CreatorType, Sentiment
from models.storage.table_gateway import FEEDBACK

_VOTE_SIGNS = {Sentiment.LIKE.value: 1, Sentiment.DISLIKE.value: -1}
_judge_record = FEEDBACK.c
_person_record = FEEDBACK.table.alias("person_feedback").c

# 1 for a like, -1 for a dislike, and null otherwise.
VOTE_SIGN = case(_VOTE_SIGNS, value=_judge_record.sentiment)
# People's likes minus their dislikes on the record's answer: 0 for a tie, null without votes.
PEOPLE_VOTE_MARGIN = (
    select(func.sum(case(_VOTE_SIGNS, value=_person_record.sentiment)))
    .where(
        _person_record.turn_id == _judge_record.turn_id,
        _person_record.project_id == _judge_record.project_id,
        _person_record.creator_type.is_distinct_from(CreatorType.AGENT),
        # A regenerated answer keeps its turn id, so votes on another text are left out.
        or_(
            _person_record.output_hash.is_(None),
            _judge_record.output_hash.is_(None),
            _person_record.output_hash == _judge_record.output_hash,
            _person_record.visible_hash == _judge_record.visible_hash,
        ),
        or_(
            _person_record.answer_id.is_(None),
            _judge_record.answer_id.is_(None),
            _person_record.answer_id == _judge_record.answer_id,
        ),
    )
    .correlate(FEEDBACK.table)
    .scalar_subquery()
)


def build_disagreement_condition(creator_unique_id: str) -> ColumnElement[bool]:
    """Select the judge's votes that are opposite to the majority of people."""
    return and_(
        _judge_record.creator_unique_id == creator_unique_id,
        _judge_record.creator_type == CreatorType.AGENT,
        VOTE_SIGN * PEOPLE_VOTE_MARGIN < 0,
    )
