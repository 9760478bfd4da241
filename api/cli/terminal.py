"""Escapes control characters, so that user text cannot inject terminal escape sequences."""

# Every control character except the line feed. These escapes are also valid in JSON.
_CONTROL_ESCAPES = {code: f"\\u{code:04x}" for code in (*range(32), *range(127, 160)) if code != 10}


def escape_control_characters(text: str) -> str:
    """Escape every non-printable character, including line breaks."""
    return "".join(
        char if char.isprintable() else char.encode("unicode_escape").decode() for char in text
    )


def escape_export_chunk(chunk: bytes) -> bytes:
    """Escape the control characters in a chunk of an export, except line breaks."""
    return chunk.decode().replace("\r\n", "\n").translate(_CONTROL_ESCAPES).encode()
