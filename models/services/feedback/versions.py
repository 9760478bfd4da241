"""Finds the version of a turn's answer that a text belongs to."""

from collections.abc import Callable, Sequence

from models.domain.errors import build_too_large_error
from models.domain.text.comparison import find_same_answer
from models.tables import Answer, Feedback

# The limit for a turn's recorded answers, and for one rater's records on a turn.
MAX_VERSIONS_PER_TURN = 100
# Older versions are found only by their hashes, which bounds the text that one write loads.
_MAX_COMPARED_VERSIONS = 8


def find_version_by_text[T: (Answer, Feedback)](
    versions: Sequence[T],
    output: str | None,
    output_hash: int,
    visible_hash: int | None,
    load_output: Callable[[T], str | None],
) -> T | None:
    """Return the first version whose text is `output`, a rendering of it or a prefix match.

    Where either text is not stored, only equal hashes match.
    """
    for version in versions:
        if version.output_hash == output_hash:
            return version
    hash_matches = [
        version
        for version in versions
        if visible_hash is not None and version.visible_hash == visible_hash
    ]
    if output is None:
        return next(iter(hash_matches), None)
    comparable, texts = [], []
    others = [version for version in versions if version not in hash_matches]
    for version in (hash_matches + others)[:_MAX_COMPARED_VERSIONS]:
        if version.output_hash is not None and (text := load_output(version)):
            comparable.append(version)
            texts.append(text)
        elif version in hash_matches:
            return version
    index = find_same_answer(texts, output)
    return None if index is None else comparable[index]


def validate_version_count(version_count: int) -> None:
    """Raise TOO_LARGE unless another version fits."""
    if version_count >= MAX_VERSIONS_PER_TURN:
        raise build_too_large_error("turn_id", MAX_VERSIONS_PER_TURN, "different answers")
