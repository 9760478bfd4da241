import sys
from unicodedata import decomposition, normalize

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from models.domain.enums import Anchor, OffsetUnit
from models.domain.text.anchoring import (
    AnchorResult,
    SubmittedRange,
    anchor_passage,
    normalize_passage,
    trim_span,
)
from models.domain.text.folding import WHITE_SPACE, fold_text
from models.domain.text.offsets import Span, to_utf16_offsets, to_utf16_span
from models.domain.text.search import SearchableText

UTF16, CODE_POINT = OffsetUnit.UTF16, OffsetUnit.CODE_POINT
NOT_FOUND = AnchorResult(Anchor.NOT_FOUND, None)
AMBIGUOUS = AnchorResult(Anchor.AMBIGUOUS, None)
EMOJI_TEXT = "Ship it 🚀 today"
REPEATED_TEXT = "Pay 5. Pay 5."


def make_exact_result(start, end):
    return AnchorResult(Anchor.EXACT, Span(start, end))


def make_relocated_result(start, end):
    return AnchorResult(Anchor.RELOCATED, Span(start, end))


def make_range(start, end, unit=UTF16):
    return SubmittedRange(start, end, unit)


@pytest.mark.parametrize(
    ("text", "passage", "submitted_range", "expected"),
    [
        (EMOJI_TEXT, "today", make_range(11, 16), make_exact_result(10, 15)),
        (EMOJI_TEXT, "today", make_range(10, 15, CODE_POINT), make_exact_result(10, 15)),
        (EMOJI_TEXT, "today", make_range(11, 16, None), make_exact_result(10, 15)),
        (EMOJI_TEXT, "today", make_range(10, 15, None), make_exact_result(10, 15)),
        (EMOJI_TEXT, "today", make_range(11, 16, CODE_POINT), make_relocated_result(10, 15)),
        (EMOJI_TEXT, "today", make_range(10, 15), make_relocated_result(10, 15)),
        ("🚀aaa", "a", make_range(2, 3, None), make_exact_result(1, 2)),
        (REPEATED_TEXT, "Pay 5", None, AMBIGUOUS),
        (REPEATED_TEXT, "Pay 5", make_range(7, 12), make_exact_result(7, 12)),
        (REPEATED_TEXT, "Pay 6", None, NOT_FOUND),
        (REPEATED_TEXT, "Pay 6", make_range(7, 12), NOT_FOUND),
        (REPEATED_TEXT, "pay 5", make_range(7, 12), NOT_FOUND),
        ("aaa", "aa", None, AMBIGUOUS),
        ("a a a", "aa", None, AMBIGUOUS),
        (None, "Pay", make_range(0, 3), NOT_FOUND),
        ("", "Pay", None, NOT_FOUND),
        (
            "The full AI response text here with multiple sections and content.",
            "multiple sections",
            make_range(40, 57, None),
            make_relocated_result(36, 53),
        ),
        # Incorrect ranges
        (REPEATED_TEXT, "Pay 5", make_range(5, 10), make_relocated_result(7, 12)),
        (REPEATED_TEXT, "Pay 5", make_range(2, 7), make_relocated_result(0, 5)),
        (REPEATED_TEXT, "Pay 5", make_range(12, 7), make_relocated_result(7, 12)),
        (REPEATED_TEXT, "Pay 5", make_range(7, 7), make_relocated_result(7, 12)),
        (REPEATED_TEXT, "Pay 5", make_range(-6, -1), make_relocated_result(0, 5)),
        (REPEATED_TEXT, "Pay 5.", make_range(7, 14), make_relocated_result(7, 13)),
        (EMOJI_TEXT, "today", make_range(11, 17), make_relocated_result(10, 15)),
        (EMOJI_TEXT, "today", make_range(10**30, 10**31), make_relocated_result(10, 15)),
        ("🚀🚀🚀", "🚀", make_range(3, 5), make_relocated_result(1, 2)),
        ("🚀🚀🚀", "🚀", make_range(2, 5), make_relocated_result(1, 2)),
        ("🚀🚀🚀🚀a🚀🚀a", "a", make_range(7, 8), make_relocated_result(4, 5)),
        ("a b, a b", "ab", make_range(4, 6), make_relocated_result(5, 8)),
        # White space
        ("One.Two.", "One.\n\nTwo.", make_range(0, 8), make_exact_result(0, 8)),
        ("One.\n\nTwo.", "One.Two.", None, make_exact_result(0, 10)),
        ("Pay\u00a05\u202f€ now", "Pay 5 €", None, make_exact_result(0, 7)),
        ("a long\u200bword", "longword", None, make_exact_result(2, 11)),
        ("one two three", "two", make_range(3, 8), make_exact_result(3, 8)),
        ("one two three", "\ntwo\n", None, make_exact_result(4, 7)),
        ("one two", "\u200b", make_range(3, 4), NOT_FOUND),
        # Literal matches take precedence
        ("a part, apart", "apart", None, make_exact_result(8, 13)),
        ("a part, apart", "apart\n", None, make_exact_result(8, 13)),
        ("a part, apart", "apart", make_range(1, 3), make_relocated_result(8, 13)),
        ("a part, apart", "apart", make_range(0, 6), make_exact_result(0, 6)),
        # Normal forms
        ("un cafe\u0301 noir", "caf\u00e9", make_range(3, 8), make_exact_result(3, 8)),
        ("un caf\u00e9 noir", "cafe\u0301", None, make_exact_result(3, 7)),
        ("q\u0307\u0323!", "q\u0323\u0307", None, make_exact_result(0, 3)),
        (normalize("NFD", "한국 사람"), "사람", None, make_exact_result(7, 12)),
        ("cafe\u0301 or cafe", "cafe", None, make_exact_result(9, 13)),
        ("\u26a0\ufe0f hot", "\u26a0", None, make_exact_result(0, 1)),
        ("\ufb01ne", "fine", None, NOT_FOUND),
    ],
)
def test_passage_anchoring(text, passage, submitted_range, expected):
    assert anchor_passage(passage, submitted_range, None, text) == expected
    assert anchor_passage(passage, submitted_range, text, text) == expected


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize("submitted_range", [None, make_range(1, 2)])
@pytest.mark.parametrize(
    ("text", "passage"), [("café", "cafe"), ("각", "가"), ("ế", "ê"), ("xxés", "\u0301s")]
)
def test_partial_character_does_not_match(text, passage, submitted_range, form):
    assert (
        anchor_passage(normalize(form, passage), submitted_range, None, normalize(form, text))
        == NOT_FOUND
    )


def test_decomposition_prefix_does_not_match_character():
    characters = filter(decomposition, map(chr, range(sys.maxunicode + 1)))
    decomposed = [parts for c in characters if len(parts := normalize("NFD", c)) > 1]
    assert len(decomposed) > 900
    assert [
        parts for parts in decomposed if anchor_passage(parts[:-1], None, None, parts).span
    ] == []


@pytest.mark.parametrize(
    ("submitted_text", "parent_text", "passage", "submitted_range", "expected"),
    [
        ("  a a a", "a a a", "a", make_range(2, 3), make_exact_result(0, 1)),
        (
            "\n" * 7 + REPEATED_TEXT,
            REPEATED_TEXT,
            "Pay 5",
            make_range(7, 12),
            make_exact_result(0, 5),
        ),
        (
            REPEATED_TEXT,
            "Pay  5.\r\n\r\nPay  5.",
            "Pay 5",
            make_range(7, 12),
            make_exact_result(11, 17),
        ),
        (
            "🚀 e\u0301 e\u0301",
            "🚀 \u00e9 \u00e9",
            "e\u0301",
            make_range(6, 8),
            make_exact_result(4, 5),
        ),
        (
            "\n" * 7 + REPEATED_TEXT,
            REPEATED_TEXT,
            "Pay 5",
            make_range(8, 13),
            make_relocated_result(0, 5),
        ),
        ("Pay 5.", REPEATED_TEXT, "Pay 5", make_range(0, 5), make_exact_result(0, 5)),
        ("We go, now", "We goo now", "now", make_range(7, 10), make_exact_result(7, 10)),
        ("a b now", "abc now", "now", make_range(4, 7), make_exact_result(4, 7)),
        ("Pay 5.", "You must Pay 5.", "Pay 5", make_range(0, 5), make_relocated_result(9, 14)),
        ("You must Pay 5.", "Pay 5", "Pay 5", make_range(9, 14), make_relocated_result(0, 5)),
        ("Pay 6.", REPEATED_TEXT, "Pay 6", make_range(0, 5), NOT_FOUND),
        ("Pay 5.", REPEATED_TEXT, "Pay 5", None, AMBIGUOUS),
        (REPEATED_TEXT, None, "Pay 5", make_range(0, 5), NOT_FOUND),
    ],
)
def test_offsets_are_mapped_to_parent_text(
    submitted_text, parent_text, passage, submitted_range, expected
):
    assert anchor_passage(passage, submitted_range, submitted_text, parent_text) == expected


def test_span_trimming_removes_white_space():
    assert trim_span("a \u00a0b c\n d", Span(1, 8)) == Span(3, 6)
    assert trim_span("abc", Span(0, 3)) == Span(0, 3)
    assert trim_span("a  b", Span(1, 3)) == Span(1, 3)


def test_passage_key_ignores_case_white_space_and_normal_form():
    assert normalize_passage("Große  CAF\u00c9\n") == normalize_passage("grosse\u00a0cafe\u0301")
    assert normalize_passage("One.\n\nTwo.") == normalize_passage("one.two.")
    assert normalize_passage("café") != normalize_passage("cafe")


N, HALF = 1_000_000, 500_000
LARGE_CASES = {
    "one character": lambda: ("a" * N, "a" * HALF, None, AMBIGUOUS),
    "one character, inverted": lambda: (
        "a" * N,
        "a" * HALF,
        make_range(N, 7),
        make_relocated_result(7, HALF + 7),
    ),
    "near match": lambda: (
        "a" * N,
        "a" * 250_000 + "b" + "a" * 250_000,
        make_range(N, N),
        NOT_FOUND,
    ),
    "near match of the whole text": lambda: (
        "a" * N,
        "a" * (N - 1999) + "ba",
        make_range(0, 1),
        NOT_FOUND,
    ),
    "letter and space": lambda: (
        "a " * HALF,
        "aaa",
        make_range(HALF, N),
        make_relocated_result(HALF, HALF + 5),
    ),
    "emoji": lambda: (
        "🚀" * N,
        "🚀",
        make_range(N + 1, N + 3),
        make_relocated_result(HALF, HALF + 1),
    ),
    "every match splits a character": lambda: (
        "é" * N,
        "é" * HALF + "e",
        make_range(9, 3),
        NOT_FOUND,
    ),
    "all characters distinct": lambda: (
        (run := "".join(map(chr, range(0x20000, 0x110000)))) + "e\u0301",
        run + "e",
        make_range(3, 4),
        NOT_FOUND,
    ),
    "combining marks out of order": lambda: (
        "a" + "\u0301\u0323" * (HALF - 1) + "b",
        "a" + "\u0301" * (HALF - 1) + "\u0323" * (HALF - 1),
        None,
        make_exact_result(0, N - 1),
    ),
}


@pytest.mark.parametrize("name", LARGE_CASES)
def test_anchoring_in_million_character_text(name):
    text, passage, submitted_range, expected = LARGE_CASES[name]()
    assert anchor_passage(passage, submitted_range, None, text) == expected


deterministic = settings(derandomize=True, database=None, deadline=None, max_examples=150)
EDGE_CASE_CHARACTERS = "ae \n\u00a0\u200b\x01🚀\u00e9\u0301\u0323\u0f73가\u11a8\u212b"
texts = st.one_of(
    st.text(st.characters(codec="utf-8", exclude_characters="\0"), min_size=1),
    st.text(EDGE_CASE_CHARACTERS, min_size=1, max_size=200),
)
units = st.sampled_from([UTF16, CODE_POINT, None])


@st.composite
def selections(draw):
    text = draw(texts)
    start = draw(st.integers(0, len(text) - 1))
    span = Span(start, draw(st.integers(start + 1, len(text))))
    passage = text[span.start : span.end]
    assume(passage.strip(WHITE_SPACE))
    return text, span, passage


def fold_reference(text):
    return normalize("NFD", "".join(c for c in text if c not in WHITE_SPACE))


def slice_utf16(text, span):
    return text.encode("utf-16-le")[2 * span.start : 2 * span.end].decode("utf-16-le")


@deterministic
@given(selections())
def test_selection_is_exact_in_both_offset_units(selection):
    text, span, passage = selection
    in_utf16 = to_utf16_span(text, span)
    assert slice_utf16(text, in_utf16) == passage
    assert to_utf16_offsets(text, reversed(span)) == dict(zip(span, in_utf16, strict=True))
    for submitted_range in (
        make_range(*span, CODE_POINT),
        make_range(*in_utf16),
        make_range(*in_utf16, None),
    ):
        assert anchor_passage(passage, submitted_range, None, text) == make_exact_result(*span)


@deterministic
@given(
    selections(),
    st.none() | st.builds(SubmittedRange, st.integers(-3, 60), st.integers(-3, 60), units),
    st.sampled_from(["NFC", "NFD"]),
    texts,
)
def test_anchored_range_contains_passage(selection, submitted_range, form, other):
    text, _, passage = selection
    for parent in (text, normalize(form, text), other + text):
        span = anchor_passage(passage, submitted_range, text, parent).span
        if span is not None:
            substring = parent[span.start : span.end]
            assert 0 <= span.start < span.end <= len(parent)
            assert fold_reference(substring) == fold_reference(passage)
            assert slice_utf16(parent, to_utf16_span(parent, span)) == substring


WORDS = st.lists(st.sampled_from(["a", "é", "🚀", "각", "ệ"]), min_size=1, max_size=90)


@deterministic
@given(WORDS, st.data())
def test_offset_mapping_preserves_occurrence(words, data):
    first = data.draw(st.integers(0, len(words) - 1))
    last = data.draw(st.integers(first, len(words) - 1))

    def draw_text_variant():
        form = data.draw(st.sampled_from(["NFC", "NFD"]))
        gap = data.draw(st.sampled_from(["", " ", "\r\n", "\u00a0"]))
        parts = [gap + normalize(form, word) for word in words]
        start, end = len("".join(parts[:first]) + gap), len("".join(parts[: last + 1]))
        return "".join(parts), Span(start, end)

    (submitted, span), (parent, expected) = draw_text_variant(), draw_text_variant()
    passage = submitted[span.start : span.end]
    assert anchor_passage(
        passage, make_range(*to_utf16_span(submitted, span)), submitted, parent
    ) == make_exact_result(*expected)


@deterministic
@given(st.text("abé", max_size=30), st.text("abé", min_size=1, max_size=3), st.integers(0, 35))
def test_incorrect_range_relocates_to_nearest_occurrence(text, passage, start):
    starts = [i for i in range(len(text)) if text.startswith(passage, i)]
    nearest = min(starts, key=lambda i: abs(i - start), default=None)
    expected = (
        NOT_FOUND if nearest is None else make_relocated_result(nearest, nearest + len(passage))
    )
    assert anchor_passage(passage, make_range(start, start), None, text) == expected


@deterministic
@given(st.text("ab\u0301", max_size=30), st.text("ab\u0301", min_size=1, max_size=3), st.data())
def test_search_skips_matches_that_split_combining_sequence(text, needle, data):
    offset = data.draw(st.integers(0, len(text)))
    boundaries = {0, len(text)} | {i for i, character in enumerate(text) if character != "\u0301"}
    starts = [
        i
        for i in sorted(boundaries)
        if text.startswith(needle, i) and i + len(needle) in boundaries
    ]
    before, after = [i for i in starts if i < offset], [i for i in starts if i >= offset]
    assert SearchableText(text).find_first_two(needle) == starts[:2]
    assert SearchableText(text).find_around(needle, offset) == before[-1:] + after[:1]


@deterministic
@given(texts | st.text("a\u0301\u0323\u0f73\u0344 ", min_size=70, max_size=300), st.integers(1, 40))
def test_chunked_folding_equals_single_pass_folding(text, repeats):
    text = text + text[-3:] * repeats
    assert fold_text(text) == fold_reference(text)
