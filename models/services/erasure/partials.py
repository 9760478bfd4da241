"""Selects partials by the credential that wrote them, for a deletion with `credential_types`."""

from collections.abc import Collection

from sqlalchemy import ColumnElement, Select, and_, false, func, or_, select

from models.domain.auth.principal import get_strongest_author
from models.domain.enums import CredentialType
from models.storage.statements import Conditions
from models.storage.table_gateway import FEEDBACK, PARTIALS
from models.storage.transaction import Transaction

type Authors = Collection[CredentialType]


def list_deleted_authors(selected: Authors, parent_author: CredentialType) -> list[CredentialType]:
    """Return the authors whose partials are deleted under a record of `parent_author`."""
    weaker_authors = [
        author
        for author in CredentialType
        if get_strongest_author(author, parent_author) == parent_author
    ]
    if parent_author in selected:
        return sorted({*weaker_authors, *selected})
    return [author for author in weaker_authors if author in selected]


def build_author_condition(selected: Authors) -> ColumnElement[bool]:
    """Select the records of these authors, and the stronger records with their partials."""
    # PostgreSQL can answer EXISTS under OR by hashing the whole table, but not a scalar subquery.
    partial_id = _select_from_partials(PARTIALS.c.id, selected).limit(1).scalar_subquery()
    return or_(
        FEEDBACK.c.author.in_(selected), and_(FEEDBACK.c.partial_count > 0, partial_id.is_not(None))
    )


def count_selected_partials(tx: Transaction, conditions: Conditions, selected: Authors) -> int:
    """Count these authors' partials under the stronger records that match `conditions`."""
    count_per_record = _select_from_partials(func.count(), selected).scalar_subquery()
    query = select(func.sum(count_per_record)).select_from(FEEDBACK.table)
    return int(tx.query(query.where(*conditions, FEEDBACK.c.partial_count > 0))[0][0] or 0)


def _select_from_partials[T](column: ColumnElement[T], selected: Authors) -> Select[T]:
    author_conditions = [
        and_(FEEDBACK.c.author == author, PARTIALS.c.author.in_(deleted_authors))
        for author in CredentialType
        if author not in selected and (deleted_authors := list_deleted_authors(selected, author))
    ]
    query = select(column).where(
        PARTIALS.c.feedback_id == FEEDBACK.c.id,
        PARTIALS.c.project_id == FEEDBACK.c.project_id,
        or_(false(), *author_conditions),
    )
    return query.correlate(FEEDBACK.table)
