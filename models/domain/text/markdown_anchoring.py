"""Anchors a rendered passage in Markdown source, and a source passage in rendered text."""

import re
from collections.abc import Callable, Iterator

from models.domain.enums import Anchor
from models.domain.text.folding import OffsetMap, fold_text
from models.domain.text.markdown_rendering import MAX_SOURCE_LENGTH, Rendering, render_markdown
from models.domain.text.offsets import Span

type Location = tuple[Anchor, Span | None]
# Takes the passage, the text that the submitted range refers to, and the text to search.
type Locator = Callable[[str, str | None, str], Location]

_UNPAIRED_DELIMITER_PATTERN = re.compile(r"\*\*|~~|`")


def anchor_across_rendering(
    passage: str,
    submitted_text: str | None,
    parent_text: str,
    locate_in_range: Locator,
    locate_anywhere: Locator,
) -> Location:
    """Locate `passage` in `parent_text`, either of which may be Markdown source.

    The locators match text literally, with and without the submitted range.
    """
    if len(parent_text) > MAX_SOURCE_LENGTH or len(passage) > MAX_SOURCE_LENGTH:
        return locate_in_range(passage, submitted_text, parent_text)
    if submitted_text and submitted_text != parent_text:
        location = _translate_location(passage, submitted_text, parent_text, locate_in_range)
        if location is not None:
            return location

    literal_location = locate_in_range(passage, submitted_text, parent_text)
    if literal_location[0] in (Anchor.EXACT, Anchor.AMBIGUOUS):
        return literal_location
    best_location = literal_location
    is_missing = literal_location[0] is Anchor.NOT_FOUND
    for needle, rendering in _iter_candidates(passage, parent_text, is_missing):
        text = rendering.text if rendering else parent_text
        anchor, span = locate_in_range(needle, submitted_text, text)
        # Without the submitted text, the range cannot be verified and only selects among repeats.
        if anchor is Anchor.RELOCATED and is_missing and not submitted_text:
            is_unique = locate_anywhere(needle, None, text)[0] is Anchor.EXACT
            anchor = Anchor.EXACT if is_unique else anchor
        if span and rendering and not (span := rendering.to_source_span(span)):
            continue
        if anchor is Anchor.EXACT:
            return anchor, span
        if best_location[0] is Anchor.NOT_FOUND:
            best_location = anchor, span
        if anchor is Anchor.AMBIGUOUS:
            break
    return best_location


def _translate_location(
    passage: str, submitted_text: str, parent_text: str, locate: Locator
) -> Location | None:
    """Return the location if one text is a rendering of the other, in whole or in part."""
    if len(submitted_text) > 2 * MAX_SOURCE_LENGTH:
        return None
    folded_submitted, folded_parent = fold_text(submitted_text), fold_text(parent_text)
    if _has_prefix_relation(folded_submitted, folded_parent):
        return None

    for rendering in render_markdown(parent_text):
        if _has_prefix_relation(rendering.folded_text, folded_submitted):
            anchor, span = locate(passage, submitted_text, rendering.text)
            if span and (source_span := rendering.to_source_span(span)):
                return anchor, source_span

    for rendering in render_markdown(submitted_text):
        if _has_prefix_relation(rendering.folded_text, folded_parent):
            anchor, span = locate(passage, None, submitted_text)
            if span and (rendered_span := rendering.from_source_span(span)):
                start, end = map(OffsetMap(rendering.text).to_folded_offset, rendered_span)
                if end <= len(folded_parent):
                    return anchor, OffsetMap(parent_text).to_original_span(start, end)
    return None


def _iter_candidates(
    passage: str, parent_text: str, render_passage: bool
) -> Iterator[tuple[str, Rendering | None]]:
    """Yield each needle with the rendering to search, or with None to search `parent_text`."""
    for rendering in render_markdown(parent_text):
        yield passage, rendering
    if render_passage:
        needles = [rendering.text.strip() for rendering in render_markdown(passage)]
        # A passage can start or end inside emphasis or code.
        needles += [_UNPAIRED_DELIMITER_PATTERN.sub("", needle) for needle in needles]
        yield from ((needle, None) for needle in dict.fromkeys(needles) if needle.strip())


def _has_prefix_relation(first: str, second: str) -> bool:
    return first.startswith(second) or second.startswith(first)
