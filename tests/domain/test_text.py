"""Text hashes. They are stored in databases and archives, so their values must never change."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from models.domain.text.folding import WHITE_SPACE, decompose_text
from models.domain.text.normalization import hash_content, hash_text


# The expected values were computed by release 0.1.0.
@pytest.mark.parametrize(
    ("text", "expected_hash", "expected_content_hash"),
    [
        ("", -2039914840885289964, -2039914840885289964),
        ("Refunds take five days.", 8662808236686210692, 8662808236686210692),
        ("refunds take five days.", -1189975211868872567, -1189975211868872567),
        (" Refunds\ttake\xa0five \r\n\u3000days.\n", -8110704240903776655, 8662808236686210692),
        ("Caf\xe9 \U0001f6b2", -5958909913912214081, -7954482115778079477),
        ("Cafe\u0301 \U0001f6b2", -7954482115778079477, -7954482115778079477),
        ("\ufb01ve", -2096033546770715574, -2096033546770715574),
        ("zero\u200bwidth", -3838324252312745605, -3838324252312745605),
        ("\ud55c\uae00 \u307e\u3067", -5630541199495583926, 4452298903863722486),
    ],
)
def test_hashes_equal_the_released_values(text, expected_hash, expected_content_hash):
    assert hash_text(text) == expected_hash
    assert hash_content(text) == expected_content_hash


@settings(derandomize=True, database=None, deadline=None)
@given(st.text(WHITE_SPACE + "a\u00e9" * 4 + " " * 20) | st.text())
def test_any_run_of_white_space_counts_as_one_space(text):
    assert hash_content(text) == hash_text(" ".join(decompose_text(text).split()))
