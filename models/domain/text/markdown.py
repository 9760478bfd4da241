"""Compares two answers, each of which may be Markdown source or rendered text."""

import re
from bisect import bisect_left
from enum import Enum, auto

from models.domain.text.folding import OffsetMap, fold_text
from models.domain.text.markdown_hashing import build_visible_key
from models.domain.text.markdown_rendering import exceeds_parse_limits, render_markdown

# Chat pages show one of these at the end of an answer while it streams in.
_CURSORS = "▋▌▍▎█●"


class AnswerRelation(Enum):
    SAME = auto()
    FIRST_IS_PREFIX = auto()
    SECOND_IS_PREFIX = auto()
    DIFFERENT = auto()


_MAX_TAIL_LENGTH = 2_000  # Incomplete syntax is detected within this many final characters.
_OPEN_LINK_TARGET_PATTERN = re.compile(r"\]\([^()]*+\Z")
# Syntax that a stream was cut in, and that has no visible text once it is complete.
_INCOMPLETE_TAIL_PATTERN = re.compile(
    r"""(?: \]\( [^()\n]*+ (?: \([^()\n]*+\)? [^()\n]*+ )?  # link target
          | \]\[ [^\[\]\n]*+                                # link reference
          | !\[ [^\[\]\n]*+ (?: \] (?: \([^()\n]*+ )? )?    # image
          | (?<!\S) !
          | &\#?\w{0,31}                                    # entity
          | \\
          | </?[a-z]{0,6}                                   # tag
          | ^ [-+*>#=|:`~_ ]++ (?: (?<=```)\w++ )?          # block syntax
        ) \s*+ \Z""",
    re.VERBOSE | re.MULTILINE,
)
_INCOMPLETE_NUMBER_PATTERN = re.compile(r"\n[ >]*+[0-9]{1,2}[.)]? *+\Z")
_OPENING_DELIMITER_PATTERN = re.compile(
    r"[*~]++(?!\s)|(?<![^\W_])_++(?!\s)|[`\[]|<(?=[a-z]+:)|^\|", re.MULTILINE
)
_DELIMITER_PATTERN = re.compile(r"[*_~`\[\]|]|<(?=[a-z]+:)")


def compare_answers(first: str, second: str) -> AnswerRelation:
    """Return how two answers relate, ignoring white space, normal form and Markdown rendering.

    If a text exceeds the parse limits, all punctuation that Markdown uses is ignored instead.
    """
    bare_first, bare_second = first.rstrip(_CURSORS), second.rstrip(_CURSORS)
    relation = _compare_texts(bare_first, bare_second)
    has_first_cursor, has_second_cursor = bare_first != first, bare_second != second
    if relation is AnswerRelation.SAME and has_first_cursor != has_second_cursor:
        if has_first_cursor:
            return AnswerRelation.FIRST_IS_PREFIX
        return AnswerRelation.SECOND_IS_PREFIX
    return relation


def _compare_texts(first: str, second: str) -> AnswerRelation:
    if first == second:
        return AnswerRelation.SAME
    folded_first, folded_second = fold_text(first), fold_text(second)
    if folded_first == folded_second:
        return AnswerRelation.SAME
    if exceeds_parse_limits(first) or exceeds_parse_limits(second):
        return _compare_unparsed(first, second, folded_first, folded_second)

    shared_length = _get_common_prefix_length(folded_first, folded_second)
    diverges = shared_length < min(len(folded_first), len(folded_second))
    if diverges and _OPEN_LINK_TARGET_PATTERN.search(folded_first, 0, shared_length):
        return AnswerRelation.DIFFERENT  # Both are sources, and their link targets differ.

    # One side is always unrendered: two sources with equal renderings can still differ.
    first_forms, second_forms = _list_rendered_forms(first), _list_rendered_forms(second)
    pairs = [((first, folded_first), (second, folded_second))]
    pairs += [(form, (second, folded_second)) for form in first_forms]
    pairs += [((first, folded_first), form) for form in second_forms]
    if any(left[1] == right[1] for left, right in pairs):
        return AnswerRelation.SAME

    directions = [
        (AnswerRelation.FIRST_IS_PREFIX, pairs),
        (AnswerRelation.SECOND_IS_PREFIX, [(right, left) for left, right in pairs]),
    ]
    if (len(folded_first), folded_first) > (len(folded_second), folded_second):
        directions.reverse()  # If both directions match, argument order must not decide.
    for relation, ordered_pairs in directions:
        if any(whole.startswith(prefix) for (_, prefix), (_, whole) in ordered_pairs):
            return relation
    for relation, ordered_pairs in directions:
        if any(_is_truncated_prefix(*prefix, whole) for prefix, (_, whole) in ordered_pairs):
            return relation
    return AnswerRelation.DIFFERENT


def _list_rendered_forms(source: str) -> list[tuple[str, str]]:
    """Return the text and folded text of each non-blank rendering."""
    return [
        (rendering.text, rendering.folded_text)
        for rendering in render_markdown(source)
        if rendering.folded_text
    ]


def _compare_unparsed(
    first: str, second: str, folded_first: str, folded_second: str
) -> AnswerRelation:
    first_key, second_key = build_visible_key(first), build_visible_key(second)
    if first_key and first_key == second_key:
        return AnswerRelation.SAME
    if folded_second.startswith(folded_first) or (first_key and second_key.startswith(first_key)):
        return AnswerRelation.FIRST_IS_PREFIX
    if folded_first.startswith(folded_second) or (second_key and first_key.startswith(second_key)):
        return AnswerRelation.SECOND_IS_PREFIX
    return AnswerRelation.DIFFERENT


def _is_truncated_prefix(text: str, folded_text: str, folded_whole: str) -> bool:
    """Return whether `text` is a prefix of `folded_whole` except for incomplete syntax."""
    text = text.rstrip()
    shared_length = _get_common_prefix_length(folded_text, folded_whole)
    if len(folded_text) - shared_length > _MAX_TAIL_LENGTH:
        return False
    offset = OffsetMap(text).to_original_start(shared_length)
    remainder = folded_whole[shared_length : shared_length + 2 * _MAX_TAIL_LENGTH]
    tail_start = max(len(text) - _MAX_TAIL_LENGTH, 0)
    tail = _INCOMPLETE_TAIL_PATTERN.search(text, tail_start)
    if tail is None and not remainder[:1].isdigit():
        tail = _INCOMPLETE_NUMBER_PATTERN.search(text, tail_start)
    end = tail.start() if tail else len(text)
    if end <= offset:
        return bool(remainder)
    if not _OPENING_DELIMITER_PATTERN.match(text, offset) or "\n\n" in text[offset:end].rstrip():
        return False  # Inline syntax does not continue past the end of a paragraph.
    visible_tail = _DELIMITER_PATTERN.sub("", fold_text(text[offset:end]))
    return _DELIMITER_PATTERN.sub("", remainder).startswith(visible_tail)


def _get_common_prefix_length(first: str, second: str) -> int:
    return bisect_left(
        range(len(first)), True, key=lambda index: not second.startswith(first[: index + 1])
    )
