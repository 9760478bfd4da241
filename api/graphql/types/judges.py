"""The agreement between judges and people."""

import strawberry

from api.graphql.execution.fields import define_field
from api.graphql.types.estimate import Estimate


@strawberry.type(
    description="An AGENT rater against the majority of people, over the turns that both rated."
)
class JudgeAgreement:
    creator_unique_id: str | None = define_field(
        "The judge. AGENT votes without this id are counted together under null."
    )
    turn_count: int = define_field(
        "Turns that the judge rated up or down, and on which people's votes have a majority."
    )
    disagreement_count: int = define_field(
        "Those on which they differ. The filter `disagreesWithJudge` lists them."
    )
    agreement_rate: Estimate | None = define_field(
        "The share of those turns on which they agree. Null without turns."
    )
    kappa: float | None = define_field(
        "Cohen's kappa: 1 is full agreement, 0 that of chance. Null without turns, or if the"
        " judge and people gave every turn the same rating."
    )
