"""Which spellings a search treats as equal."""

from unicodedata import normalize

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from models.domain.text.search_folding import fold_for_search


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("Clé erronée", "CLE ERRONEE"),
        ("Straße", "STRASSE"),
        ("Łódź, Søren, cœur", "lodz, soren, coeur"),
        ("Đơn hàng bị trễ", "don hang bi tre"),
        ("İADE ısı", "iade ISI"),
        ("Λάθος ᾳ", "ΛΑΘΟΣ Α"),
        ("Счёт за за́мок", "СЧЕТ ЗА ЗАМОК"),
        ("שָׁלוֹם", "שלום"),
        ("أَهْـلاً", "اهلا"),
        ("can’t can´t can`t canʼt", "can't can't can't can't"),
        ("„a“ «b» 「c」 ″d″", '"a" "b" "c" "d"'),
        ("ｶﾞｲﾄﾞ ＡＢ１ ﬁle", "ガイド ab1 file"),
        ("re\u00adfund ❤\ufe0f", "refund ❤"),
        ("10\u00a0km,\r\n  then", "10 km, then"),
    ],
)
def test_equivalent_spellings_fold_to_same_text(text, term):
    assert fold_for_search(text) == fold_for_search(term)


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("мой", "мои"),
        ("їх", "іх"),
        ("ѓ", "г"),
        ("が", "か"),
        ("パン", "バン"),
        ("ｶﾞ", "カ"),
        ("각", "가"),
        ("कुल", "कल"),
        ("ไม้", "ไม่"),
        ("ทำ", "า"),
        ("سؤال", "سوال"),
        ("a ≠ b", "="),
        ("it's", 'it"s'),
    ],
)
def test_different_letters_do_not_match(text, term):
    assert fold_for_search(term) not in fold_for_search(text)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text())
def test_folded_text_has_no_separator_and_ignores_normal_form(text):
    folded = fold_for_search(text)
    assert not {"\n", "\t"} & set(folded)
    assert fold_for_search(normalize("NFD", text)) == folded


def test_ascii_folds_alike_with_and_without_other_characters():
    text = "".join(map(chr, range(1, 128)))
    assert fold_for_search(f"{text}語") == f"{fold_for_search(text)}語"
