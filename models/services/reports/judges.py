"""Measures how well each judge, a rater of type AGENT, agrees with the majority of people."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace

from sqlalchemy import func, select

from models.domain.analytics.agreement import compute_agreement
from models.domain.analytics.confidence_intervals import Estimate
from models.domain.commands import Scope
from models.domain.enums import CreatorType, Sentiment
from models.domain.pagination import validate_page_size
from models.services.search.judges import PEOPLE_VOTE_MARGIN, VOTE_SIGN
from models.services.search.scopes import resolve_scope
from models.storage.table_gateway import FEEDBACK
from models.storage.transaction import Transaction
from models.tables import Project
from models.tables.feedback import IS_AGENT

# Counts by whether the judge, and whether the majority of people, found the answer helpful.
type ConfusionMatrix = Counter[tuple[bool, bool]]


@dataclass(frozen=True, slots=True)
class JudgeAgreement:
    creator_unique_id: str | None
    turn_count: int
    disagreement_count: int
    agreement_rate: Estimate | None
    kappa: float | None


def list_judge_agreements(
    tx: Transaction, project: Project, scope: Scope | None, first: int | None = None
) -> list[JudgeAgreement]:
    """Return up to `first` judges with votes in `scope`, most compared turns first.

    `scope` selects the judges' votes, whatever its `creator_types`. Each costs one index lookup.
    """
    validate_page_size(first or 0)
    agent_scope = replace(scope or Scope(), creator_types=[CreatorType.AGENT])
    votes = (
        select(
            FEEDBACK.c.creator_unique_id,
            VOTE_SIGN.label("sign"),
            PEOPLE_VOTE_MARGIN.label("margin"),
        )
        .where(
            *resolve_scope(tx, project, agent_scope).build_record_conditions(),
            FEEDBACK.build_index_condition(IS_AGENT),
            FEEDBACK.c.sentiment.in_([Sentiment.LIKE, Sentiment.DISLIKE]),
        )
        .subquery()
    )
    matrices = defaultdict[str | None, ConfusionMatrix](Counter)
    for judge_id, sign, margin, count in tx.query(
        select(*votes.c, func.count()).group_by(*votes.c)
    ):
        matrix = matrices[judge_id]  # A judge without a comparable turn is still listed.
        if margin:
            matrix[sign > 0, margin > 0] += count
    agreements = [_summarize_matrix(judge_id, matrix) for judge_id, matrix in matrices.items()]
    agreements.sort(key=lambda item: (-item.turn_count, item.creator_unique_id or ""))
    return agreements[:first]


def _summarize_matrix(judge_id: str | None, matrix: ConfusionMatrix) -> JudgeAgreement:
    agreement = compute_agreement(matrix)
    disagreement_count = matrix[True, False] + matrix[False, True]
    return JudgeAgreement(
        judge_id, agreement.item_count, disagreement_count, agreement.rate, agreement.kappa
    )
