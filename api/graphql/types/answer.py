"""A recorded answer."""

import strawberry
from strawberry import Parent
from strawberry.scalars import JSON

from api.graphql.context import Info
from api.graphql.execution.fields import define_field, define_resolver
from api.graphql.types.feedback import Context, Feedback
from api.graphql.types.text_fields import define_lookups_field, define_text_field
from models.domain.timestamps import Timestamp
from models.services.answers.views import AnswerView


@strawberry.type(
    description="What the model said on one turn, as the back end recorded it. A response to the"
    " role INGEST contains only the values that the request submitted."
)
class Answer:
    turn_id: str = define_field("Identifies the answer.")
    question: str | None = define_text_field("question", "What the user asked.")
    text: str | None = define_text_field("original_output", "What the model answered.")
    lookups: JSON | None = define_lookups_field()
    context: Context = define_field("Where the answer came from.")
    created_at: Timestamp = define_field("When it was given. Reports count it on this day.")

    @define_resolver(list[Feedback], "The feedback on this text, oldest first.")
    @staticmethod
    def feedbacks(view: Parent[AnswerView], info: Info) -> object:
        return info.context.run_read(view.load_feedbacks)
