"""The reasons for a thumbs down, and their storage formats."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from models.domain.errors import ErrorCode, InputError


@dataclass(frozen=True, slots=True)
class Reason:
    id: str
    label: str
    retired: bool = False  # No longer offered, but old feedback still shows its label.


DEFAULT_REASONS = (
    Reason("incorrect", "Wrong or made up"),
    Reason("missed", "Missed something on the claim"),
    Reason("off_target", "Didn’t answer my question"),
    Reason("unclear", "Too long or unclear"),
    Reason("unsafe", "Inappropriate or unsafe"),
    Reason("other", "Other"),
)


class ReasonCatalog:
    """A project's active and retired reasons."""

    def __init__(self, reasons: Iterable[Reason]) -> None:
        self._by_id = {reason.id: reason for reason in reasons}
        self.all_reasons = list(self._by_id.values())
        self.active_reasons = [reason for reason in self._by_id.values() if not reason.retired]

    def __getitem__(self, reason_id: str) -> Reason:
        return self._by_id.get(reason_id) or Reason(reason_id, reason_id, retired=True)

    def require_active(self, reason_ids: Iterable[str], previous_ids: Sequence[str] = ()) -> None:
        for reason_id in reason_ids:
            if self[reason_id].retired and reason_id not in previous_ids:
                choices = ", ".join(reason.id for reason in self.active_reasons) or "none"
                message = f"Unknown reason {reason_id!r}. This project's reasons are: {choices}."
                raise InputError(ErrorCode.UNKNOWN_REASON, message, "reasons")

    def with_active_reasons(self, offered: Sequence[Reason]) -> ReasonCatalog:
        offered_ids = {reason.id for reason in offered}
        removed_reasons = (
            reason for reason in self._by_id.values() if reason.id not in offered_ids
        )
        return ReasonCatalog(
            [
                *offered,
                *(Reason(reason.id, reason.label, retired=True) for reason in removed_reasons),
            ]
        )

    def to_json(self) -> str:
        rows = [[reason.id, reason.label, reason.retired] for reason in self._by_id.values()]
        return json.dumps(rows, ensure_ascii=False)

    @staticmethod
    @lru_cache(maxsize=256)
    def from_json(stored_json: str) -> ReasonCatalog:
        return ReasonCatalog(Reason(*row) for row in json.loads(stored_json))


def pack_reasons(reason_ids: Sequence[str]) -> str | None:
    """Join the ids with a line feed on each side, so a substring search matches a whole id."""
    return "\n".join(["", *reason_ids, ""]) if reason_ids else None


def unpack_reasons(packed: str | None) -> list[str]:
    return packed.split("\n")[1:-1] if packed else []
