"""Decides what one person wrote. Erasure removes it, and an export by rater returns it."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, or_, select, union

from models.domain.identity import ANONYMOUS_RATER_HASH, hash_rater
from models.domain.validation.validator import drop_none_values
from models.services.feedback.contributions import get_contributions
from models.storage.statements import contains
from models.storage.table_gateway import FEEDBACK, PARTIALS
from models.tables import Feedback, Partial
from models.tables.feedback import HAS_CONTRIBUTIONS


@dataclass(frozen=True, slots=True)
class Rater:
    """The author of everything that has either id."""

    creator_unique_id: str | None
    fingerprint_id: str | None

    @classmethod
    def from_row(cls, row: Feedback | Partial) -> Rater:
        return cls(row.creator_unique_id, row.fingerprint_id)

    @property
    def ids_by_column(self) -> dict[str, str]:
        return drop_none_values(
            {"creator_unique_id": self.creator_unique_id, "fingerprint_id": self.fingerprint_id}
        )

    @property
    def hashes(self) -> list[int]:
        """The hash of each id that is set, the creator id's first."""
        hashes = hash_rater(self.creator_unique_id, None), hash_rater(None, self.fingerprint_id)
        return [rater_hash for rater_hash in hashes if rater_hash != ANONYMOUS_RATER_HASH]

    def owns_row(self, row: Feedback | Partial) -> bool:
        return any(getattr(row, column) == value for column, value in self.ids_by_column.items())

    def owns_partial(self, partial: Partial, parent: Feedback) -> bool:
        return self._is_author(Rater.from_row(partial).hashes, parent)

    def list_contributed_columns(self, record: Feedback) -> list[str]:
        """Return the columns of `record` that this rater's partials filled in."""
        contributions = get_contributions(record).items()
        return [column for column, hashes in contributions if self._is_author(hashes, record)]

    def build_contribution_condition(self) -> ColumnElement[bool]:
        """Return a condition that holds for at least the records with contributed columns."""
        return or_(*(contains(FEEDBACK.c.contributed_fields, str(value)) for value in self.hashes))

    def build_record_condition(
        self, project_id: int, *, include_parents: bool
    ) -> ColumnElement[bool]:
        """Select the rater's records, and optionally the parents of their partials."""
        queries = [
            select(FEEDBACK.c.id).filter_by(project_id=project_id, **{column: value})
            for column, value in self.ids_by_column.items()
        ]
        if include_parents:
            queries += [
                select(PARTIALS.c.feedback_id).filter_by(project_id=project_id, **{column: value})
                for column, value in self.ids_by_column.items()
            ]
            queries.append(
                select(FEEDBACK.c.id).where(
                    FEEDBACK.c.project_id == project_id,
                    FEEDBACK.build_index_condition(HAS_CONTRIBUTIONS),
                    self.build_contribution_condition(),
                )
            )
        record_id: ColumnElement[str] = FEEDBACK.c.id
        return record_id.in_(union(*(query.correlate(None) for query in queries)))

    def _is_author(self, author_hashes: Sequence[int], parent: Feedback) -> bool:
        if not set(author_hashes).isdisjoint(self.hashes):
            return True
        # The rater's own record links their ids, such as a device from before they signed in.
        return (
            bool(author_hashes)
            and self.owns_row(parent)
            and author_hashes[0] in Rater.from_row(parent).hashes
        )
