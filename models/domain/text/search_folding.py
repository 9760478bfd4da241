"""Folds text for the `search` filter, so that case, accents and quote style do not matter.

The search index stores folded text, so a change here needs a migration that rebuilds it.
"""

import re
from unicodedata import normalize

import regex

from models.domain.text.folding import decompose_text

_COMPATIBILITY_CHUNK_SIZE = 64  # Normalization is quadratic in the length of a run of marks.
_THAI_AND_LAO_AM = {"\u0e4d\u0e32": "\u0e33", "\u0ecd\u0eb2": "\u0eb3"}

_QUOTES = {
    **dict.fromkeys("`´‘’‚‛‹›′ʹʻʼʽ׳", "'"),
    **dict.fromkeys("“”„‟«»″ʺ״「」『』〝〞〟｢｣＂", '"'),
}
# Variants of a letter that Unicode does not decompose, or that are folded although other marks
# in their script are significant.
_LETTER_VARIANTS = {
    **dict(zip("ıøłđħŧ", "ioldht", strict=True)),
    "æ": "ae",
    "œ": "oe",
    **dict(zip("ёѐѝ", "ееи", strict=True)),
    **dict.fromkeys("آأإٱ", "ا"),
}
_REPLACEMENTS = _QUOTES | _LETTER_VARIANTS | dict.fromkeys("\ufffe\uffff", "\ufffd")
_REPLACED_PATTERN = re.compile(f"[{''.join(_REPLACEMENTS)}]")

_INVISIBLE_PATTERN = regex.compile(r"\p{Default_Ignorable_Code_Point}+")
_ACCENT_PATTERN = regex.compile(r"(?<=[\p{Latin}\p{Greek}])\p{Mn}+")
# Applied to composed text, so that the marks of й, ї, ѓ, ؤ and ئ remain.
_OPTIONAL_MARK_PATTERN = regex.compile(
    r"(?<=\p{Cyrillic})[\u0300\u0301]+"  # Stress marks.
    r"|[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7]+"  # Hebrew points.
    r"|[\u0640\u064b-\u0652\u0670]+"  # Arabic tatweel and short vowels.
)
_WHITE_SPACE_PATTERN = re.compile(r"\s{2,}|[^\S ]")


def fold_for_search(text: str) -> str:
    """Return `text` in the form in which searches compare it. Its only white space is U+0020.

    Marks that make a different letter remain: kana voicing, Indic and Thai vowels and tones.
    """
    text = text.lower().replace("`", "'") if text.isascii() else _fold_unicode(text)
    if text.isprintable() and "  " not in text:  # Much faster than the pattern.
        return text
    return _WHITE_SPACE_PATTERN.sub(" ", text)


def _fold_unicode(text: str) -> str:
    # Quotes are replaced first too, since NFKD splits some into a space and a mark.
    text = _replace_variants(_INVISIBLE_PATTERN.sub("", text))
    text = decompose_text(_decompose_compatibility_forms(text))
    text = normalize("NFC", _ACCENT_PATTERN.sub("", text).casefold())
    return _replace_variants(_OPTIONAL_MARK_PATTERN.sub("", text))


def _decompose_compatibility_forms(text: str) -> str:
    """Expand ligatures and width variants, but not the vowel AM, whose second half is a letter."""
    text = "".join(
        normalize("NFKD", text[start : start + _COMPATIBILITY_CHUNK_SIZE])
        for start in range(0, len(text), _COMPATIBILITY_CHUNK_SIZE)
    )
    for decomposed, composed in _THAI_AND_LAO_AM.items():
        text = text.replace(decomposed, composed)
    return text


def _replace_variants(text: str) -> str:
    return _REPLACED_PATTERN.sub(lambda match: _REPLACEMENTS[match[0]], text)
