"""Expected errors and warnings. They hold codes, paths and values; each transport formats them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from string.templatelib import Interpolation, Template, convert

from models.domain.fields import to_api_name
from models.domain.timestamps import Timestamp, now


class ErrorCode(StrEnum):
    INVALID = "INVALID"
    REQUIRED = "REQUIRED"
    TOO_LARGE = "TOO_LARGE"
    NOT_FOUND = "NOT_FOUND"
    UNKNOWN_REASON = "UNKNOWN_REASON"
    CONTENT_NOT_ALLOWED = "CONTENT_NOT_ALLOWED"
    CONFLICT = "CONFLICT"


class WarningCode(StrEnum):
    SECTION_NOT_FOUND = "SECTION_NOT_FOUND"
    SECTION_AMBIGUOUS = "SECTION_AMBIGUOUS"
    RANGE_CORRECTED = "RANGE_CORRECTED"
    INVALID_PARENT = "INVALID_PARENT"
    PLACEHOLDER_CREATED = "PLACEHOLDER_CREATED"
    INVALID_WORKLOAD = "INVALID_WORKLOAD"
    INVALID_REQUEST_LOG = "INVALID_REQUEST_LOG"
    CONTENT_DROPPED = "CONTENT_DROPPED"
    TEXT_REPAIRED = "TEXT_REPAIRED"
    STALE_VOTE = "STALE_VOTE"
    ANSWER_CHANGED = "ANSWER_CHANGED"


@dataclass(frozen=True, slots=True)
class FieldRef:
    """A message parameter that names an input field by its dotted path: `context.subject_id`."""

    path: str


# A template keeps its parameters apart from its text, so a transport can rename each FieldRef
# without touching a quoted value.
type Message = str | Template
type PathFormatter = Callable[[str], str]


def to_api_path(path: str) -> str:
    """Return the dotted path in camel case, as in GraphQL and imports: `context.subjectId`."""
    return ".".join(map(to_api_name, path.split(".")))


def format_message(message: Message, format_path: PathFormatter = to_api_path) -> str:
    """Return the message as text, with each FieldRef formatted by `format_path`."""

    def format_part(part: str | Interpolation[object]) -> str:
        if isinstance(part, str):
            return part
        if isinstance(part.value, FieldRef):
            return format_path(part.value.path)
        return format(convert(part.value, part.conversion), part.format_spec)

    return message if isinstance(message, str) else "".join(map(format_part, message))


@dataclass(frozen=True, slots=True)
class InputWarning:
    """A warning about an input that was accepted."""

    code: WarningCode
    template: Message
    timestamp: Timestamp = field(default_factory=now)

    @property
    def message(self) -> str:
        return format_message(self.template)


class ApplicationError(Exception):
    """An expected failure, whose message is safe to show to the client."""

    code: str

    def __init__(self, template: Message) -> None:
        super().__init__(format_message(template))
        self.template = template

    @property
    def message(self) -> str:
        return str(self)


class InputError(ApplicationError):
    """Invalid input; nothing was saved. `path` is the dotted path of the offending field."""

    code: ErrorCode

    def __init__(self, code: ErrorCode, template: Message, path: str | None = None) -> None:
        super().__init__(template)
        self.code = code
        self.path = path


class UnauthenticatedError(ApplicationError):
    code = "UNAUTHENTICATED"


class ForbiddenError(ApplicationError):
    code = "FORBIDDEN"


class RateLimitedError(ApplicationError):
    code = "RATE_LIMITED"


class UnavailableError(ApplicationError):
    """The database cannot be reached or written. The same request may succeed later."""

    code = "UNAVAILABLE"


class UnsupportedError(ApplicationError):
    """The operation is impossible with these settings, this file or this installation."""

    code = "UNSUPPORTED"


def build_not_found_error(entity_name: str, path: str) -> InputError:
    return InputError(ErrorCode.NOT_FOUND, t"No {entity_name} has this id.", path)


def build_too_large_error(path: str, limit: int, unit: str) -> InputError:
    message = t"{FieldRef(path)} is over the limit of {limit:,} {unit}."
    return InputError(ErrorCode.TOO_LARGE, message, path)
