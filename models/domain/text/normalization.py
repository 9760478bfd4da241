"""Sanitizes, normalizes and hashes user text."""

import hashlib
import re
import unicodedata
from functools import lru_cache

from models.domain.offloading import offload_call
from models.domain.text.folding import WHITE_SPACE, decompose_text

_UNSTORABLE_PATTERN = re.compile("[\0\ud800-\udfff]")
_OTHER_SPACES = [space for space in WHITE_SPACE if space.isspace() and space != " "]


def sanitize_text(text: str) -> str:
    """Replace NUL and lone surrogates one for one, so that offsets into the text still hold."""
    if text.isascii() and "\0" not in text:
        return text
    return offload_call(len(text) // 10, _replace_unstorable, text)


def _replace_unstorable(text: str) -> str:
    return _UNSTORABLE_PATTERN.sub("\ufffd", text)


def is_blank(text: str) -> bool:
    return not text or text.isspace()


def normalize_for_search(text: str) -> str:
    """Return `text` case-folded and in NFC, so that search is the same on every database."""
    return unicodedata.normalize("NFC", decompose_text(text).casefold())


def hash_text(text: str) -> int:
    """Return a signed 64-bit hash, which is small enough to index."""
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8], signed=True)


def hash_content(text: str) -> int:
    """Return a hash that ignores Unicode normal form and the amount of white space."""
    return offload_call(len(text) // 10 if text.isascii() else len(text), _hash_normalized, text)


def _hash_normalized(text: str) -> int:
    return hash_text(_collapse_white_space(decompose_text(text)))


def _collapse_white_space(text: str) -> str:
    """Return `" ".join(text.split())` without allocating a string per word."""
    for space in _OTHER_SPACES:
        if space in text:
            text = text.replace(space, " ")
    while "  " in text:
        text = text.replace("  ", " ")
    return text.strip()


@lru_cache(maxsize=256)
def normalize_locale(locale: str) -> str:
    """Return `locale` in BCP 47 casing: `en_us` is `en-US`, `ZH-hans` is `zh-Hans`."""
    language, *subtags = locale.strip().lower().replace("_", "-").split("-")
    for index, subtag in enumerate(subtags):
        if len(subtag) == 1:  # An extension follows, and those stay in lower case.
            break
        if len(subtag) == 2:
            subtags[index] = subtag.upper()
        elif len(subtag) == 4:
            subtags[index] = subtag.capitalize()
    return "-".join([language, *subtags])
