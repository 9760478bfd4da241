"""URL templates that link a record to the product that produced the answer."""

import re
from collections.abc import Mapping
from urllib.parse import quote

from models.domain.errors import ErrorCode, FieldRef, InputError

PLACEHOLDER_NAMES = ("subjectId", "question", "capability", "turnId", "traceId", "conversationId")
# The names of the project's link settings.
TEMPLATE_SETTINGS = ("subject_url_template", "replay_url_template", "trace_url_template")
DEFAULT_LABELS = {
    "subject_url_label": "Open claim",
    "replay_url_label": "Replay in Try It",
    "trace_url_label": "Open trace",
}
LINK_SETTINGS = (*TEMPLATE_SETTINGS, *DEFAULT_LABELS)

_PLACEHOLDER_PATTERN = re.compile(r"\{([^{}]*)\}")
# A placeholder in the host would let a submitter redirect the link to any site.
_URL_PATTERN = re.compile(r"https?://[^\s/?#{}\\]+([/?#][^\x00-\x1f]*)?", re.IGNORECASE)


def validate_url_template(template: str, path: str) -> None:
    if not _URL_PATTERN.fullmatch(template):
        message = t"{FieldRef(path)} must be an http(s) URL with no placeholder in its host."
        raise InputError(ErrorCode.INVALID, message, path)
    if re.search("[{}]", _PLACEHOLDER_PATTERN.sub("", template)):
        message = t"{FieldRef(path)} has a brace outside a placeholder. Use %7B or %7D."
        raise InputError(ErrorCode.INVALID, message, path)
    for name in list_placeholders(template):
        if name not in PLACEHOLDER_NAMES:
            choices = ", ".join(PLACEHOLDER_NAMES)
            message = t"{FieldRef(path)} has the unknown placeholder {{{name}}}. Use {choices}."
            raise InputError(ErrorCode.INVALID, message, path)


def list_placeholders(template: str) -> list[str]:
    return _PLACEHOLDER_PATTERN.findall(template)


def render_url_template(template: str, values: Mapping[str, str | None]) -> str | None:
    """Return the URL, or None if a value forms a `.` or `..` path segment.

    Browsers resolve those segments even when they are percent-encoded.
    """
    url = _PLACEHOLDER_PATTERN.sub(lambda match: quote(values[match[1]] or "", safe=""), template)
    return url if _count_dot_segments(url) == _count_dot_segments(template) else None


def _count_dot_segments(url: str) -> int:
    path = re.split("[?#]", url, maxsplit=1)[0]
    return sum(segment in (".", "..") for segment in path.split("/"))
