"""Hashes and compares answers within a write, which offloads the work for long texts."""

from collections.abc import Sequence

from models.domain.offloading import offload_call
from models.domain.text.folding import fold_text
from models.domain.text.markdown import AnswerRelation, compare_answers
from models.domain.text.markdown_hashing import hash_visible_text

_PARSE_COST_PER_CHARACTER = 4


def hash_visible_content(text: str) -> int:
    """Return a hash that is equal for a Markdown source and its rendering."""
    return offload_call(len(text) // 4 if text.isascii() else len(text), hash_visible_text, text)


def compare_texts(stored: str, submitted: str) -> AnswerRelation:
    """Return how the texts relate. Markdown is parsed only if neither starts with the other."""
    if submitted.startswith(stored):
        return AnswerRelation.FIRST_IS_PREFIX if submitted != stored else AnswerRelation.SAME
    if stored.startswith(submitted):
        return AnswerRelation.SECOND_IS_PREFIX
    cost = (len(stored) + len(submitted)) * _PARSE_COST_PER_CHARACTER
    return offload_call(cost, compare_answers, stored, submitted)


def is_fuller_text(stored: str, submitted: str) -> bool:
    """Return whether `submitted` continues `stored`, or is the Markdown source of it."""
    if submitted.startswith(stored):
        return bool(submitted[len(stored) :].strip())
    relation = compare_texts(stored, submitted)
    if relation is AnswerRelation.SAME:
        return offload_call(len(stored) + len(submitted), _has_more_characters, submitted, stored)
    return relation is AnswerRelation.FIRST_IS_PREFIX


def _has_more_characters(first: str, second: str) -> bool:
    return len(fold_text(first)) > len(fold_text(second))


def find_same_answer(stored_texts: Sequence[str], submitted: str) -> int | None:
    """Return the index of the first text that is the same answer, or else is a prefix match."""
    relations = []
    for index, stored in enumerate(stored_texts):
        if (relation := compare_texts(stored, submitted)) is AnswerRelation.SAME:
            return index
        relations.append(relation)
    indexes = (
        i for i, relation in enumerate(relations) if relation is not AnswerRelation.DIFFERENT
    )
    return next(indexes, None)
