"""Page size validation and keyset pagination cursors."""

import base64

from models.domain.errors import ErrorCode, FieldRef, InputError, build_too_large_error
from models.domain.timestamps import Timestamp


def validate_page_size(first: int, limit: int | None = None) -> None:
    if first < 0:
        raise InputError(ErrorCode.INVALID, "first must not be negative.", "first")
    if limit is not None and first > limit:
        raise build_too_large_error("first", limit, "items a page")


def encode_cursor(created_at: Timestamp, record_id: str) -> str:
    return base64.urlsafe_b64encode(f"{created_at}:{record_id}".encode()).decode()


def decode_cursor(cursor: str) -> tuple[int, str]:
    try:
        created_at, record_id = base64.urlsafe_b64decode(cursor).decode().split(":", 1)
        if abs(int(created_at)) < 2**63 and record_id.isprintable():
            return int(created_at), record_id
    except ValueError:
        pass
    message = t"{FieldRef('after')} is not a cursor from this list."
    raise InputError(ErrorCode.INVALID, message, "after")
