"""Finds the existing record that a submission belongs to."""

from collections.abc import Iterator, Mapping
from enum import Enum, auto
from functools import lru_cache
from typing import Any

from sqlalchemy import (
    ColumnElement,
    and_,
    bindparam,
    literal,
    literal_column,
    or_,
    select,
    union_all,
)

from models.domain import timestamps
from models.domain.auth.principal import Principal
from models.domain.enums import CredentialType
from models.domain.identity import (
    ANSWER_ID_COLUMNS,
    DISCRIMINATOR_COLUMNS,
    LOOKUP_COLUMNS,
    compute_answer_id_mask,
    hash_rater,
)
from models.domain.text.comparison import compare_texts
from models.domain.text.markdown import AnswerRelation
from models.domain.validation.submissions import RecordAttributes, ValidatedSubmission
from models.services.feedback.inheritance import to_submitted_record
from models.services.feedback.regeneration import RecordMatch, select_record
from models.services.feedback.repository import load_submitted_output
from models.storage.statements import Conditions, Statement
from models.storage.table_gateway import FEEDBACK
from models.storage.transaction import Transaction
from models.tables import Feedback

ANSWER_COLUMNS = frozenset([*LOOKUP_COLUMNS, *DISCRIMINATOR_COLUMNS])
MATCHED_COLUMNS = ANSWER_COLUMNS | {"visible_hash"}
_NO_MATCH = RecordMatch()


class _RaterMatch(Enum):
    SAME_RATER = auto()
    SAME_DEVICE = auto()
    ANONYMOUS = auto()


def find_record_to_overwrite(
    tx: Transaction, principal: Principal, submission: ValidatedSubmission
) -> Feedback | None:
    """Return the record that the submission would update, in submitted form."""
    record = match_record_to_overwrite(tx, principal, submission).record
    return record and to_submitted_record(record)


def match_record_to_overwrite(
    tx: Transaction, principal: Principal, submission: ValidatedSubmission
) -> RecordMatch:
    return _match_record(tx, principal, submission, is_overwrite=True)


def match_parent(
    tx: Transaction,
    principal: Principal,
    submission: ValidatedSubmission,
    *,
    is_public_only: bool = False,
) -> RecordMatch:
    return _match_record(
        tx, principal, submission, is_overwrite=False, is_public_only=is_public_only
    )


def get_rater_hashes(principal: Principal, attributes: RecordAttributes) -> list[int]:
    """Return the rater's hash, and then the device's, under which they rated before signing in."""
    creator, fingerprint = attributes.get("creator_unique_id"), attributes.get("fingerprint_id")
    if creator and fingerprint and not principal.claims:
        return [hash_rater(creator, None), hash_rater(None, fingerprint)]
    return [hash_rater(creator, fingerprint)]


def build_same_answer_conditions(
    submitted_columns: frozenset[str], hash_column: str = "output_hash", *, is_lookup: bool = False
) -> dict[str, Conditions]:
    """Return alternative conditions under which a record is about the submitted answer.

    Each is one index range on the column that is its key, and binds the values by column name.
    Texts are compared by `hash_column`. With `is_lookup`, inherited values exclude no record.
    """

    def build_null_or_equal(*columns: str) -> Conditions:
        return [
            or_(FEEDBACK.c[name].is_(None), FEEDBACK.c[name] == bindparam(name))
            for name in columns
            if name in submitted_columns
        ]

    alternatives = {}
    for column in ANSWER_ID_COLUMNS:
        if column in submitted_columns:
            others = [name for name in ANSWER_ID_COLUMNS if name != column]
            if column == "provider_unique_id":  # Some providers use one id for a conversation.
                others.append(hash_column)
            alternatives[column] = [
                *FEEDBACK.build_equalities("project_id", column),
                *build_null_or_equal(*others),
            ]
    if hash_column in submitted_columns:
        discriminators = build_null_or_equal(*DISCRIMINATOR_COLUMNS)
        if discriminators and is_lookup:
            discriminators = [FEEDBACK.c.submitted_values.is_not(None) | and_(*discriminators)]
        alternatives[hash_column] = [
            *FEEDBACK.build_equalities("project_id", hash_column),
            # An id that both sides have decides the match, so such records are excluded here.
            _build_no_shared_id_condition(submitted_columns),
            *discriminators,
        ]
    return alternatives


def _build_no_shared_id_condition(submitted_columns: frozenset[str]) -> ColumnElement[bool]:
    submitted = compute_answer_id_mask(*(name in submitted_columns for name in ANSWER_ID_COLUMNS))
    masks = [mask for mask in range(2 ** len(ANSWER_ID_COLUMNS)) if not mask & submitted]
    column: ColumnElement[int] = FEEDBACK.c.answer_id_mask
    if masks[-1] == len(masks) - 1:  # True for every vote. A range costs less than a list.
        return column <= masks[-1]
    return column.in_([literal(mask) for mask in masks])


def _match_record(
    tx: Transaction,
    principal: Principal,
    submission: ValidatedSubmission,
    *,
    is_overwrite: bool,
    is_public_only: bool = False,
) -> RecordMatch:
    attributes = submission.attributes
    if "creator_unique_id" in attributes:
        rater_match = _RaterMatch.SAME_RATER
    elif "fingerprint_id" in attributes:
        rater_match = _RaterMatch.SAME_RATER if is_overwrite else _RaterMatch.SAME_DEVICE
    else:
        rater_match = _RaterMatch.ANONYMOUS
    statement = _build_candidate_query(
        MATCHED_COLUMNS.intersection(attributes),
        rater_match,
        is_overwrite,
        is_turn_token=not principal.covers_turn(None),
        is_public_key=principal.is_public,
    )
    if statement is None:
        return _NO_MATCH
    parameters = {
        **attributes,
        "project_id": principal.project_id,
        "hour_before": submission.created_at - timestamps.HOUR,
        "hour_after": submission.created_at + timestamps.HOUR,
    }
    lookup_keys = [*map(attributes.get, LOOKUP_COLUMNS), attributes.get("visible_hash")]
    ranked_candidates: list[tuple[Any, ...]] = []
    for step, rater_hash in enumerate(get_rater_hashes(principal, attributes)):
        parameters["rater_hash"] = rater_hash
        for is_protected, *preference in tx.fetch_prepared(statement, parameters, lookup_keys):
            if not (is_public_only and is_protected):
                # A public-key record must not hide a stronger author's own record on the device.
                ranked_candidates.append((is_protected, -step, *preference))
        if ranked_candidates and principal.is_public:
            break
    if not ranked_candidates:
        return _NO_MATCH
    records: dict[str, Feedback] = {}
    for _, _, is_by_id, _, record_id, is_by_rendering in sorted(ranked_candidates, reverse=True):
        if (
            record_id not in records
            and (record := FEEDBACK.find(tx, project_id=principal.project_id, id=record_id))
            and (is_by_id or not _has_other_discriminator(record, attributes))
            and (not is_by_rendering or _is_same_rendered_text(tx, record, submission))
        ):
            records[record_id] = record
            if "turn_id" not in attributes:  # Only a turn has a record for each of its texts.
                break
    return select_record(tx, principal, submission, [*records.values()]) if records else _NO_MATCH


def _has_other_discriminator(stored: Feedback, attributes: Mapping[str, object]) -> bool:
    """Compare the submitted values, which the query cannot do if the record inherits others."""
    record = to_submitted_record(stored)
    return any(
        name in attributes and getattr(record, name) not in (None, attributes[name])
        for name in DISCRIMINATOR_COLUMNS
    )


def _is_same_rendered_text(
    tx: Transaction, record: Feedback, submission: ValidatedSubmission
) -> bool:
    """Confirm equal visible hashes, which texts such as "-5" and "5" have too."""
    stored, submitted = load_submitted_output(tx, record), submission.texts["original_output"]
    return stored is None or compare_texts(stored, submitted) is AnswerRelation.SAME


@lru_cache(maxsize=512)
def _build_candidate_query(
    submitted_columns: frozenset[str],
    rater_match: _RaterMatch,
    is_overwrite: bool,
    is_turn_token: bool,
    is_public_key: bool,
) -> Statement | None:
    """Select the candidates as rows that sort by preference.

    A token's or API key's record comes first, then a match by id, then the newest.
    """
    # A literal: SQLite would plan the query again for each value bound to a column that a partial
    # index's condition uses, which costs more than the rest of a vote.
    is_protected = FEEDBACK.c.author != literal_column(f"'{CredentialType.PUBLIC_KEY}'")
    queries = []
    for column, conditions, is_by_rendering in _iter_alternatives(submitted_columns):
        is_by_text = column not in ANSWER_ID_COLUMNS
        if is_turn_token and column != "turn_id":
            continue
        if rater_match is _RaterMatch.ANONYMOUS and column != "turn_id":
            if "client_unique_id" not in submitted_columns:
                continue
            conditions += FEEDBACK.build_equalities("client_unique_id")
        is_by_device = rater_match is _RaterMatch.SAME_DEVICE
        conditions += FEEDBACK.build_equalities("fingerprint_id" if is_by_device else "rater_hash")
        if is_overwrite and is_by_text:  # The same canned answer next week is new feedback.
            is_recent = (FEEDBACK.c.updated_at > bindparam("hour_before")) & (
                FEEDBACK.c.created_at < bindparam("hour_after")
            )
            conditions.append(FEEDBACK.c.is_placeholder | is_recent)
        if is_public_key and is_by_text:  # Anyone may know an answer's text, but not its turn id.
            conditions += [FEEDBACK.c.turn_id.is_(None), ~is_protected]
        elif is_by_text and "turn_id" in submitted_columns:
            # Whoever created the public record holds its id, which would then lead to the turn.
            conditions.append(is_protected)
        columns = (_build_flag(not is_by_text), FEEDBACK.c.created_at, FEEDBACK.c.id)
        queries.append(
            select(is_protected, *columns, _build_flag(is_by_rendering)).where(*conditions)
        )
    return Statement(union_all(*queries)) if queries else None


def _iter_alternatives(submitted_columns: frozenset[str]) -> Iterator[tuple[str, Conditions, bool]]:
    """Yield (index column, conditions, whether only the visible texts are equal)."""
    alternatives = build_same_answer_conditions(submitted_columns, is_lookup=True)
    for column, conditions in alternatives.items():
        yield column, conditions, False
    if "visible_hash" in submitted_columns:
        alternatives = build_same_answer_conditions(
            submitted_columns, "visible_hash", is_lookup=True
        )
        has_other_output = FEEDBACK.c.output_hash != bindparam("output_hash")
        for column in ("provider_unique_id", "visible_hash"):
            if column in alternatives:
                is_same_visible_text = FEEDBACK.build_equalities("visible_hash")
                yield column, [*alternatives[column], *is_same_visible_text, has_other_output], True


def _build_flag(value: bool) -> ColumnElement[int]:
    return literal_column(str(int(value)))
