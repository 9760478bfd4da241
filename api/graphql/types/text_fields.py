"""The lazily loaded text fields that feedback and recorded answers share."""

from typing import Any

import orjson
from strawberry import Parent
from strawberry.scalars import JSON

from api.graphql.context import Info, MaybeAwaitable
from api.graphql.execution.fields import define_field
from models.services.answers.views import AnswerView
from models.services.feedback.views import FeedbackView
from models.storage.transaction import Transaction


def define_text_field(column: str, description: str) -> Any:
    def resolve_text(
        view: Parent[FeedbackView | AnswerView], info: Info
    ) -> MaybeAwaitable[str | None]:
        return info.context.run_read(lambda tx: view.load_text(tx, column))

    return define_field(description, graphql_type=str | None, resolver=resolve_text)


def define_lookups_field() -> Any:
    def resolve_lookups(view: Parent[FeedbackView | AnswerView], info: Info) -> object:
        def load_lookups(tx: Transaction) -> object:
            lookups_json = view.load_text(tx, "lookups")
            return lookups_json and orjson.Fragment(lookups_json)

        return info.context.run_read(load_lookups)

    description = "The data that the model retrieved for the answer."
    return define_field(description, graphql_type=JSON | None, resolver=resolve_lookups)
