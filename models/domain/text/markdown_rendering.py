"""Renders Markdown to the text that a browser shows, and maps that text to source offsets."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import product
from typing import TYPE_CHECKING, Literal, NamedTuple

from models.domain.text.folding import WHITE_SPACE, fold_text
from models.domain.text.offsets import Span

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token

# A source that exceeds any of these limits is not parsed.
MAX_SOURCE_LENGTH = 32_000
MAX_SYNTAX_CHARACTERS = 4_000
MAX_OPENING_BRACKETS = 500  # Each one starts a recursive search for a link label.
MAX_TABLE_CELLS = 5_000  # The parser pads short rows, so a small source can have many cells.
_MAX_NESTING = 20

BULLETS = "•◦▪"  # A browser's default list markers, by depth.
# Depending on the renderer, these tags are applied or shown as text. Other HTML is text.
HTML_TAG_PATTERN = re.compile(r"</?(?:br|b|i|u|em|strong|code|kbd|mark|sub|sup) ?/?>")
_CHECKBOX_PATTERN = re.compile(r"\[[ xX]\](?= )")
_SYNTAX_PATTERN = re.compile(r"[\n\r*_~`\[<>&|\\#]|[-+.)][ \t]")
_LINE_PATTERN = re.compile(r"([^\r\n]*)(?:\r\n?|\n|\Z)")
_MARKUP_PATTERN = re.compile(r"[*_~`\[<>&|\\#]|^[ \t]*+(?:[-+=]|\d{1,9}[.)])", re.MULTILINE)

type _SegmentKind = Literal["text", "bullet", "number", "checkbox", "tag"]


class _Segment(NamedTuple):
    kind: _SegmentKind
    text: str
    starts: Sequence[int]  # The source range of each character of `text`.
    ends: Sequence[int]
    display_marker: str = ""  # For a list marker: the glyph or number that a browser shows.


@dataclass(frozen=True)
class Rendering:
    """The visible text of a Markdown source."""

    text: str
    _segments: Sequence[_Segment]

    @cached_property
    def folded_text(self) -> str:
        return fold_text(self.text)

    def to_source_span(self, span: Span) -> Span | None:
        """Return the source range of the visible characters in `span`, or None if it is blank."""
        span = self._strip_span(span)
        if span.start >= span.end:
            return None
        return Span(self._starts[span.start], self._ends[span.end - 1])

    def from_source_span(self, span: Span) -> Span | None:
        """Return the range that the source range `span` renders to, or None if it is blank."""
        span = self._strip_span(
            Span(bisect_right(self._ends, span.start), bisect_left(self._starts, span.end))
        )
        return span if span.start < span.end else None

    def _strip_span(self, span: Span) -> Span:
        stripped = self.text[span.start : span.end].lstrip(WHITE_SPACE)
        start = span.end - len(stripped)
        return Span(start, start + len(stripped.rstrip(WHITE_SPACE)))

    @cached_property
    def _starts(self) -> list[int]:
        return [start for segment in self._segments for start in segment.starts]

    @cached_property
    def _ends(self) -> list[int]:
        return [end for segment in self._segments for end in segment.ends]


def exceeds_parse_limits(source: str) -> bool:
    return (
        len(source) > MAX_SOURCE_LENGTH
        or source.count("[") > MAX_OPENING_BRACKETS
        or len(_SYNTAX_PATTERN.findall(source)) > MAX_SYNTAX_CHARACTERS
        or _estimate_table_cells(source) > MAX_TABLE_CELLS
    )


def render_markdown(source: str) -> Sequence[Rendering]:
    """Return the distinct renderings of `source`, starting with the one without list markers.

    The result is empty if `source` has no markup or exceeds the parse limits.
    """
    if len(source) > MAX_SOURCE_LENGTH or not _MARKUP_PATTERN.search(source):
        return ()
    return _render_cached(source)


# A batch anchors many passages in one answer: cache the parent, submitted text and passage.
@lru_cache(maxsize=4)
def _render_cached(source: str) -> Sequence[Rendering]:
    if exceeds_parse_limits(source):
        return ()
    segments = _SegmentBuilder(source).build_segments()
    kinds = {segment.kind for segment in segments}
    renderings: dict[str, Rendering] = {}
    for bullet_style, show_checkbox, show_tag in product(
        ("none", "", "depth", "source", "•", "-", "*") if kinds & {"bullet", "number"} else ("",),
        (True, False) if "checkbox" in kinds else (True,),
        (True, False) if "tag" in kinds else (True,),
    ):
        styled = [
            _style_marker(segment, bullet_style) if segment.display_marker else segment
            for segment in segments
            if (show_checkbox or segment.kind != "checkbox") and (show_tag or segment.kind != "tag")
        ]
        text = "".join([segment.text for segment in styled])
        renderings.setdefault(text, Rendering(text, styled))
    return tuple(renderings.values())


def _style_marker(segment: _Segment, style: str) -> _Segment:
    """Return the list marker for `style`: "none", "source", "depth" or the bullet to show."""
    if style == "none":
        marker = ""
    elif style == "source":
        marker = segment.text
    else:
        marker = segment.display_marker if style == "depth" or segment.kind == "number" else style
    return _build_atomic_segment(
        segment.kind, marker and f"{marker} ", segment.starts[0], segment.ends[-1]
    )


def _build_atomic_segment(kind: _SegmentKind, text: str, start: int, end: int) -> _Segment:
    return _Segment(kind, text, [start] * len(text), [end] * len(text))


def _estimate_table_cells(source: str) -> int:
    """Return an upper bound: a row has at most the cells of the widest row since a blank line."""
    if "|" not in source:
        return 0
    cell_count = column_count = 0
    for line in _LINE_PATTERN.findall(source):
        column_count = max(column_count, line.count("|")) if line.strip(" \t") else 0
        cell_count += column_count
    return cell_count


class _SegmentBuilder:
    """Recovers source offsets from tokens, which only have line numbers."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._lines = [Span(*match.span(1)) for match in _LINE_PATTERN.finditer(source)]
        self._segments: list[_Segment] = []
        self._cursor = 0  # The source before this offset is consumed.
        self._next_numbers: list[int | None] = []  # One per open list; None for a bullet list.

    def build_segments(self) -> list[_Segment]:
        tokens = _build_parser().parse(self._source)
        for index, token in enumerate(tokens):
            if token.map:
                self._cursor = max(self._cursor, self._lines[token.map[0]].start)
            match token.type:
                case "bullet_list_open":
                    self._next_numbers.append(None)
                case "ordered_list_open":
                    self._next_numbers.append(int(token.attrs.get("start", 1)))
                case "bullet_list_close" | "ordered_list_close":
                    self._next_numbers.pop()
                case "list_item_open":
                    self._add_list_marker(token)
                case "heading_open" if token.markup.startswith("#"):
                    self._consume_source(token.markup)
                case "fence" | "code_block":
                    if token.type == "fence" and token.map:
                        self._cursor = self._lines[token.map[0]].end
                    self._add_text("text", token.content, self._locate_content(token.content))
                case "inline":
                    in_cell = tokens[index - 1].type in ("th_open", "td_open")
                    starts_item = index > 1 and tokens[index - 2].type == "list_item_open"
                    self._add_inline(token, in_cell, starts_item)
                    self._add_line_break()
        return self._segments

    def _consume_source(self, text: str) -> int:
        """Move the cursor past the next occurrence of `text` and return its start."""
        start = self._source.find(text, self._cursor)
        if start < 0:
            return self._cursor
        self._cursor = start + len(text)
        return start

    def _locate_content(self, content: str, in_cell: bool = False) -> list[int]:
        """Return the source offset of each character of a block's content."""
        offsets: list[int] = []
        for line in content.split("\n"):
            stripped = line.strip()
            offsets += [self._cursor] * (len(line) - len(line.lstrip()))
            if in_cell:  # The table rule removes the backslash of an escaped pipe.
                start = self._consume_source(stripped.replace("|", "\\|"))
                for character in stripped:
                    start += character == "|"
                    offsets.append(start)
                    start += 1
            else:
                start = self._consume_source(stripped)
                offsets += range(start, start + len(stripped))
            offsets += [self._cursor] * (len(line.lstrip()) - len(stripped) + 1)
        return offsets[:-1]

    def _add_list_marker(self, token: Token) -> None:
        marker = token.info + token.markup
        start = self._consume_source(marker)
        number = self._next_numbers[-1]
        if number is None:
            display_marker = BULLETS[min(len(self._next_numbers), len(BULLETS)) - 1]
        else:
            display_marker = f"{number}."
            self._next_numbers[-1] = number + 1
        kind: _SegmentKind = "bullet" if number is None else "number"
        self._segments.append(_Segment(kind, marker, [start], [self._cursor], display_marker))

    def _add_inline(self, token: Token, in_cell: bool, starts_item: bool) -> None:
        content = token.content
        offsets = self._locate_content(content, in_cell)
        position = 0
        for child in token.children or ():
            text = child.content
            if child.type in ("text", "html_inline"):
                kind: _SegmentKind = "text" if child.type == "text" else "tag"
                if starts_item and not position and _CHECKBOX_PATTERN.match(text):
                    self._add_text("checkbox", text[:3], offsets[:3])
                    text, position = text[3:], 3
                start = max(content.find(text, position), position)
                position = start + len(text)
                self._add_text(kind, text, offsets[start:position])
            elif child.type == "code_inline":
                start = content.find(child.markup, position) + len(child.markup)
                position = child.meta["end"]
                start += (position - len(child.markup) - start - len(text)) // 2  # Padding.
                self._add_text("text", text, offsets[start : start + len(text)])
            elif child.type in ("softbreak", "hardbreak"):
                position = content.find("\n", position) + 1
                self._add_text("text", "\n", offsets[position - 1 : position])
            elif "end" in child.meta:  # An image, or the end of a link.
                position = child.meta["end"]
            elif child.type == "link_open":
                position += 1
            else:  # An emphasis delimiter, an escape or an entity.
                start = max(content.find(child.markup, position), position)
                position = start + len(child.markup)
                if text == child.markup:  # A backslash that escapes nothing.
                    self._add_text("text", text, offsets[start:position])
                elif text:
                    end = offsets[position - 1] + 1
                    self._segments.append(_build_atomic_segment("text", text, offsets[start], end))

    def _add_text(self, kind: _SegmentKind, text: str, starts: Sequence[int]) -> None:
        # White space may have no source offset of its own, so its range is empty.
        ends = [
            start + (not character.isspace()) for character, start in zip(text, starts, strict=True)
        ]
        self._segments.append(_Segment(kind, text, starts, ends))

    def _add_line_break(self) -> None:
        self._add_text("text", "\n", [self._cursor])


@cache
def _build_parser() -> MarkdownIt:
    # Imported here to keep it out of start-up time.
    from markdown_it import MarkdownIt, rules_inline

    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": _MAX_NESTING})
    # Without text_join, an escape or an entity stays a token that has its source text.
    parser.enable(["table", "strikethrough"]).disable("text_join")
    parser.normalizeLinkText = lambda link: link  # type: ignore[method-assign]
    for name, rule in (
        ("link", rules_inline.link),
        ("image", rules_inline.image),
        ("autolink", rules_inline.autolink),
        ("backticks", rules_inline.backtick),
    ):
        parser.inline.ruler.at(name, _record_end_offset(rule))
    parser.inline.ruler.at("html_inline", _parse_html_tag)
    parser.parse("*a*")  # Compiles the rule chains, which is not thread-safe.
    return parser


def _record_end_offset(
    rule: Callable[[StateInline, bool], bool],
) -> Callable[[StateInline, bool], bool]:
    """Wrap `rule` so that the last token it adds has the offset at which its source ends."""

    def apply_rule(state: StateInline, silent: bool) -> bool:
        token_count = len(state.tokens)
        matched = rule(state, silent)
        if matched and len(state.tokens) > token_count:
            state.tokens[-1].meta["end"] = state.pos
        return matched

    return apply_rule


def _parse_html_tag(state: StateInline, silent: bool) -> bool:
    match = HTML_TAG_PATTERN.match(state.src, state.pos, state.posMax)
    if match is None:
        return False
    if not silent:
        state.push("html_inline", "", 0).content = match[0]
    state.pos = match.end()
    return True
