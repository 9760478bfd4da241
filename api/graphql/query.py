"""The Query root type."""

from typing import Annotated

import strawberry
from strawberry import ID

from api.graphql.context import Info
from api.graphql.execution.fields import define_argument, define_resolver
from api.graphql.inputs import admin as inputs
from api.graphql.types.answer import Answer
from api.graphql.types.api_key import ApiKey
from api.graphql.types.comparison import Comparison
from api.graphql.types.connection import Connection, FeedbackConnection
from api.graphql.types.feedback import Feedback
from api.graphql.types.project import Project, Reason, Workload
from api.graphql.types.report import Report
from models.domain.commands import FeedbackFilter, Scope
from models.services.answers.views import get_answer
from models.services.auth.api_keys import get_current_api_key, list_api_keys
from models.services.projects.settings import get_project
from models.services.reports import comparison, service
from models.services.search.listing import Listing, get_feedback, list_own_feedback
from models.services.workloads.repository import list_workloads

ScopeArgument = Annotated[
    Scope | None, define_argument("The answers to include; all if omitted.", inputs.Scope | None)
]


@strawberry.type(
    description="Read operations. Unless stated otherwise, they require an API key with the role"
    " ADMIN, REVIEWER or VIEWER."
)
class Query:
    @define_resolver(Project, "The project that the key belongs to.")
    def project(self, info: Info) -> object:
        return info.context.run_query(get_project)

    @define_resolver(list[ApiKey], "Role ADMIN. The keys that are not revoked, oldest first.")
    def api_keys(self, info: Info) -> object:
        return info.context.run_query(list_api_keys)

    @define_resolver(
        ApiKey | None, "The request's API key, of any role. Null for the public key and tokens."
    )
    def current_api_key(self, info: Info) -> object:
        return info.context.run_query(get_current_api_key)

    @define_resolver(
        list[Reason], "The reasons to offer for a thumbs down. Any credential may read them."
    )
    def reasons(self, info: Info) -> object:
        request = info.context.request_context
        return request.backend.list_reasons(request.principal, info.context.get_snapshot)

    @define_resolver(Feedback | None, "One record, or null. A token finds only its own rater's.")
    def feedback(
        self, info: Info, id: Annotated[ID, define_argument("The record's id.")]
    ) -> object:
        return info.context.run_query(get_feedback, id)

    @define_resolver(FeedbackConnection, "Feedback with its partials, newest first.")
    def feedbacks(
        self,
        info: Info,
        scope: ScopeArgument = strawberry.UNSET,
        filter: Annotated[
            FeedbackFilter | None,
            define_argument("The records to include.", inputs.FeedbackFilter | None),
        ] = strawberry.UNSET,
        first: Annotated[int, define_argument("The page size. The default maximum is 100.")] = 25,
        after: Annotated[
            str | None, define_argument("The `endCursor` of the previous page.")
        ] = strawberry.UNSET,
    ) -> Connection:
        listing = info.context.run_query(Listing, scope or None, filter or None)
        return Connection(listing, first, (after or "").strip() or None)

    @define_resolver(
        list[Feedback],
        "A token's own feedback, to redraw thumbs and highlights after a reload."
        " An API key gets every rater's.",
    )
    def my_feedback(
        self, info: Info, turn_ids: Annotated[list[str], define_argument("The turns on the page.")]
    ) -> object:
        return info.context.run_query(list_own_feedback, turn_ids)

    @define_resolver(Answer | None, "The newest answer that was recorded for the turn, or null.")
    def answer(self, info: Info, turn_id: Annotated[str, define_argument("The turn.")]) -> object:
        return info.context.run_query(get_answer, turn_id)

    @define_resolver(Report, "Totals, groups, series and hotspots.")
    def report(self, info: Info, scope: ScopeArgument = strawberry.UNSET) -> object:
        return info.context.run_query(service.Report, scope or None)

    @define_resolver(list[str], "The metadata keys in use, sorted; at most 1,000.")
    def metadata_keys(self, info: Info) -> object:
        return info.context.run_query(service.list_metadata_keys)

    @define_resolver(Comparison, "Compares the helpful rates of two scopes.")
    def compare(
        self,
        info: Info,
        a: Annotated[Scope, define_argument("Usually the old prompt set.", inputs.Scope)],
        b: Annotated[Scope, define_argument("Usually the new one.", inputs.Scope)],
    ) -> object:
        return info.context.run_query(comparison.Comparison, a, b)

    @define_resolver(list[Workload], "All workloads by key, merged ones too.")
    def workloads(self, info: Info) -> object:
        return info.context.run_query(list_workloads)
