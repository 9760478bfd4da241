"""The type of every rate and difference that has an interval."""

import strawberry

from api.graphql.execution.fields import define_field


@strawberry.type(description="A measured value with its 95% confidence interval.")
class Estimate:
    value: float = define_field("The observed value.")
    low: float = define_field("The lower bound of the interval.")
    high: float = define_field("The upper bound of the interval.")
