import random
import re
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from models.domain.enums import Anchor, OffsetUnit
from models.domain.text import markdown_rendering
from models.domain.text.anchoring import AnchorResult, SubmittedRange, anchor_passage
from models.domain.text.folding import fold_text
from models.domain.text.markdown import AnswerRelation, compare_answers
from models.domain.text.markdown_hashing import hash_visible_text
from models.domain.text.markdown_rendering import exceeds_parse_limits, render_markdown
from models.domain.text.offsets import Span, to_utf16_span

RENDERER = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
WORDS = ["pay", "claim", "café", "退款", "🚀", "3.5", "-5", "a_b", "5 < 3", "ok.", "R&D"]
INLINE_TEMPLATES = [
    *["{}"] * 6,
    *["**{}**", "*{}*", "_{}_", "~~{}~~", "`{}`", "**very *{}* so**", "{} &amp; &#233;", r"\*{}"],
    *["[{}](https://example.com/word_(a))", '[{}](/b "word")', "![word](/c.png) {}"],
    "<https://example.com/d> {}",
]
BLOCK_TEMPLATES = [
    *["{}", "{}\n{}", "{}  \n{}", "## {}", "### 2. {}", "{}\n===", "> {}\n> {}", "---\n{}"],
    *["- {}\n- {}", "1. {}\n1. {}", "7. {}\n   * {}\n8. {}", "> 1. {}"],
    "```python\nx = a[0](b) * 2\n  word\n```\n{}",
    "| {} | {} |\n|:--|--:|\n| {} | a \\| word |",
]


class TextExtractor(HTMLParser):
    def __init__(self):
        super().__init__()
        self.text = ""

    def handle_data(self, data):
        self.text += data


def render_text_content(source):
    extractor = TextExtractor()
    extractor.feed(RENDERER.render(source))
    extractor.close()
    return extractor.text


def generate_source(seed):
    generator = random.Random(seed)

    def generate_inline():
        templates = generator.choices(INLINE_TEMPLATES, k=generator.randint(1, 3))
        return " ".join(template.format(generator.choice(WORDS)) for template in templates)

    return "\n\n".join(
        template.format(*(generate_inline() for _ in range(3)))
        for template in generator.choices(BLOCK_TEMPLATES, k=generator.randint(1, 4))
    )


def make_range(text, start, end):
    return SubmittedRange(*to_utf16_span(text, Span(start, end)), OffsetUnit.UTF16)


@pytest.mark.parametrize(
    ("source", "rendered"),
    [
        ("Your **claim** was paid.", "Your claim was paid."),
        ("caf\u00e9  au\nlait", "cafe\u0301\u00a0au lait"),
        ("1. a\n1. b", "1. a\n2. b"),
        ("1) a\n2) b", "a\nb"),
        ("* a\n  * b", "• a\n◦ b"),
        ("* a\n* b", "- a\n- b"),
        ("- -5", "-5"),
        ("- [x] a\n- [ ] b", "a\nb"),
        ("a<br>b and List<T>", "a\nb and List<T>"),
        ("See [docs][1].\r\n\r\n[1]: https://example.com\r\n", "See docs."),
        ("| a | b |\n|---|---|\n| 1. c | 2 |", "a\tb\n1. c\t2"),
        ("`&lt;` or &amp;lt;", "&lt; or &lt;"),
    ],
)
def test_source_and_rendering_are_same(source, rendered):
    assert compare_answers(source, rendered) is AnswerRelation.SAME
    assert compare_answers(rendered, source) is AnswerRelation.SAME
    assert hash_visible_text(source) == hash_visible_text(rendered)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("It is Sydney.", "It is Canberra."),
        ("5 < 3", "5 > 3"),
        ("-5", "5"),
        ("**-5**", "5 apples"),
        ("5 * 3", "53 apples"),
        ("x_1", "x1 is free"),
        ("42.", "No idea"),
        ("Total:\n42", "Total:\n43"),
        ("[a](/one)", "[a](/two)"),
        ("See ![a](/one)", "See ![a](/two)"),
        ("![a](/one)", "No image"),
        ("Your **cla", "Your refund"),
    ],
)
def test_different_answers_are_different(first, second):
    assert compare_answers(first, second) is AnswerRelation.DIFFERENT
    assert compare_answers(second, first) is AnswerRelation.DIFFERENT


def test_hash_distinguishes_words_numbers_and_symbols():
    texts = ["It is 42.", "It is 43.", "42.", "43.", "1.5", "15", "👍", "👎", "€5", "$5", "+", "-"]
    assert len(set(map(hash_visible_text, texts))) == len(texts)


@pytest.mark.parametrize(
    ("prefix", "whole"),
    [
        ("Refunds take", "Refunds take ten days."),
        ("Your claim", "Your **claim** was paid."),
        ("Your **cla", "Your claim was paid."),
        ("See [the docs](https://exa", "See the docs now."),
        ("Steps:\n\n1. Open\n2", "Steps:\nOpen\nClose"),
        ("| a | b |\n|--", "a\tb\n1\t2"),
    ],
)
def test_prefix_is_detected_in_either_argument(prefix, whole):
    assert compare_answers(prefix, whole) is AnswerRelation.FIRST_IS_PREFIX
    assert compare_answers(whole, prefix) is AnswerRelation.SECOND_IS_PREFIX


def test_generated_source_matches_its_text_content():
    for seed in range(150):
        source = generate_source(seed)
        rendered = render_text_content(source)
        assert compare_answers(source, rendered) is AnswerRelation.SAME, source
        assert hash_visible_text(source) == hash_visible_text(rendered), source
        assert compare_answers(f"{source}\n\nyes", f"{rendered}no") is AnswerRelation.DIFFERENT


def test_truncated_stream_is_prefix_across_rendering():
    for seed in range(100):
        source = f"Answer\n\n{generate_source(seed)}\n\nThe end of the answer."
        fragment = source[: random.Random(seed).randrange(1, len(source) - 5)]
        for prefix in (fragment, render_text_content(fragment)):
            for whole in (source, render_text_content(source)):
                assert compare_answers(prefix, whole) is AnswerRelation.FIRST_IS_PREFIX, fragment


def test_repeated_word_is_anchored_at_same_occurrence_in_both_directions():
    for seed in range(100):
        # Link targets and image descriptions also contain the word, but are not rendered.
        numbered_source = generate_source(seed)
        source = re.sub("pay|claim", "word", numbered_source)
        numbered_source = re.sub("pay|claim", "WORD", numbered_source)
        rendered = render_text_content(source)
        for source_match, rendered_match in zip(
            re.finditer("WORD", numbered_source),
            re.finditer("WORD", render_text_content(numbered_source)),
            strict=True,
        ):
            source_span, rendered_span = Span(*source_match.span()), Span(*rendered_match.span())
            result = anchor_passage("word", make_range(rendered, *rendered_span), rendered, source)
            assert result == AnchorResult(Anchor.EXACT, source_span), source
            result = anchor_passage("word", make_range(source, *source_span), source, rendered)
            assert result == AnchorResult(Anchor.EXACT, rendered_span), source


@pytest.mark.parametrize("has_text", [True, False])
@pytest.mark.parametrize("has_range", [True, False])
def test_passage_across_emphasis_is_exact(has_text, has_range):
    source, rendered = "Your **claim** was paid on Monday.", "Your claim was paid on Monday."
    for passage, text, span, parent_text, expected_span in (
        ("claim was paid", rendered, (5, 19), source, Span(7, 23)),
        ("**claim** was paid", source, (5, 23), rendered, Span(5, 19)),
        ("claim** was paid", source, (7, 23), rendered, Span(5, 19)),
    ):
        submitted_range = make_range(text, *span) if has_range else None
        result = anchor_passage(passage, submitted_range, text if has_text else None, parent_text)
        assert result == AnchorResult(Anchor.EXACT, expected_span)


def test_repeated_rendered_passage_needs_a_range():
    source = "**a** b, **a** b"
    assert anchor_passage("a b", None, None, source).anchor is Anchor.AMBIGUOUS
    result = anchor_passage("a b", SubmittedRange(5, 8, None), None, source)
    assert result == AnchorResult(Anchor.EXACT, Span(11, 16))
    assert anchor_passage("a c", None, None, source).anchor is Anchor.NOT_FOUND


def test_random_syntax_renders_like_reference_and_maps_inside_source():
    generator = random.Random(0)
    tokens = [*"*_`[]()!\\|#>-\n\n\t  xyz\u00a0", "\r\n", "1. ", "```", "~~", "&lt;", "\n-|-\n"]
    for _ in range(1000):
        source = "".join(generator.choices(tokens, k=generator.randint(1, 25)))
        for rendering in render_markdown(source)[:1]:
            assert rendering.folded_text == fold_text(render_text_content(source)), source
            for match in re.finditer("[xyz]", rendering.text):
                start, end = rendering.to_source_span(Span(*match.span()))
                assert source[start:end] == match[0], source


@pytest.mark.parametrize(
    "source",
    [
        "**a** " + "b" * markdown_rendering.MAX_SOURCE_LENGTH,
        "*a " * (markdown_rendering.MAX_SYNTAX_CHARACTERS + 1),
        "[a" * (markdown_rendering.MAX_OPENING_BRACKETS + 1),
        "a|" * 100 + "\n" + "-|" * 100 + "\n" + "b\n" * 100,
    ],
    ids=["length", "syntax", "brackets", "cells"],
)
def test_source_over_a_limit_is_compared_without_parsing(source):
    assert exceeds_parse_limits(source)
    assert not render_markdown(source)
    rendered = render_text_content(source)
    assert compare_answers(source, rendered) is AnswerRelation.SAME
    assert compare_answers(source, f"{rendered} more") is AnswerRelation.FIRST_IS_PREFIX
    assert compare_answers(source, f"other {rendered}") is AnswerRelation.DIFFERENT


@pytest.mark.parametrize("fragment", ["Refunds take▍", "Refunds take ●", "Refunds take ten days.█"])
def test_text_with_a_streaming_cursor_is_a_prefix(fragment):
    answer = "Refunds take **ten** days."
    assert compare_answers(fragment, answer) is AnswerRelation.FIRST_IS_PREFIX
    assert compare_answers(answer, fragment) is AnswerRelation.SECOND_IS_PREFIX
