"""Hashes an answer so that its Markdown source and its rendering agree, without a parser.

The text may be either form, and code keeps its syntax when rendered. Every rule therefore removes
its pattern wherever it occurs. All patterns run in linear time.
"""

import hashlib
import re
from html.entities import html5

from models.domain.text.folding import WHITE_SPACE, decompose_text
from models.domain.text.markdown_rendering import BULLETS, HTML_TAG_PATTERN

_IGNORED_NON_ASCII = [character for character in WHITE_SPACE + BULLETS if not character.isascii()]
_IGNORED_BYTES = b"*_~`#<>-+=|[]()!:" + WHITE_SPACE.encode("ascii", "ignore")

_ENTITY_PATTERN = re.compile(r"&(?:amp;)*(#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|\w{2,31};)")
_LINK_TARGET = r"\((?:[^()\n]++|\([^()\n]*+\))*+\)"
# Each pattern has a substring that every match contains, which is much cheaper to search for.
_HIDDEN_PATTERNS = (
    ("`", re.compile(r"```(?<!````)`*+[^`\n]*+(?=\n)")),
    ("~", re.compile(r"~~~[^\n]*+")),
    ("<", HTML_TAG_PATTERN),
    ("[", re.compile(r"""\n {0,3}\[[^\[\]\n]++\]: *+\S++(?: ++["'(][^\n]*+)? *+(?=\r?\n)""")),
    ("[", re.compile(rf"!\[[^\[\]\n]*+\](?:{_LINK_TARGET}|\[[^\[\]\n]*+\])")),
    ("[", re.compile(rf"\](?:{_LINK_TARGET}|(?:\[[^\[\]\n]*+\])++)")),
    ("[", re.compile(r"\[[xX]\]")),
)
# A numbered heading or table cell starts a line once it is rendered, so it counts as an item.
_LIST_NUMBER_PATTERN = re.compile(
    rb"\n(?:[- >*+#_~`\[\]]*+[0-9]{1,3}[.)][*_~`]*+(?= |\n(?!\Z)))++",
)
_CELL_SEPARATORS = bytes.maketrans(b"|\t", b"\n\n")


def hash_visible_text(text: str) -> int:
    """Return a signed 64-bit hash that is equal for a Markdown source and its rendering.

    Texts that differ only in link targets or in punctuation that Markdown uses, such as "-5" and
    "5", also have equal hashes. `compare_answers` distinguishes them.
    """
    key = build_visible_key(text) or text.strip().encode()
    return int.from_bytes(hashlib.sha256(key).digest()[:8], signed=True)


def build_visible_key(text: str) -> bytes:
    """Return `text` in NFD and UTF-8, without white space and possible Markdown syntax."""
    text = f"\n{text.rstrip()}\n".replace("\\", "")
    if "&" in text:
        text = _ENTITY_PATTERN.sub(_decode_entity, text)
    for substring, pattern in _HIDDEN_PATTERNS:
        if substring in text:
            text = pattern.sub("", text)
    if not text.isascii():
        for character in _IGNORED_NON_ASCII:
            if character in text:
                text = text.replace(character, " ")
        text = decompose_text(text)
    encoded = _LIST_NUMBER_PATTERN.sub(b"", text.encode().translate(_CELL_SEPARATORS))
    return encoded.translate(None, _IGNORED_BYTES)


def _decode_entity(match: re.Match[str]) -> str:
    name = match[1]
    if not name.startswith("#"):
        return html5.get(name, f"&{name}")
    code_point = int(name[2:-1], 16) if name[1] in "xX" else int(name[1:-1])
    is_valid = 0 < code_point <= 0x10FFFF and not 0xD800 <= code_point <= 0xDFFF
    return chr(code_point) if is_valid else "\ufffd"
