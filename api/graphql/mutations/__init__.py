"""The Mutation root type, with one module for each group of fields."""

import strawberry

from api.graphql.mutations.answers import AnswerMutations
from api.graphql.mutations.api_keys import ApiKeyMutations
from api.graphql.mutations.batches import BatchMutations
from api.graphql.mutations.erasure import ErasureMutations
from api.graphql.mutations.feedback import FeedbackMutations
from api.graphql.mutations.projects import ProjectMutations
from api.graphql.mutations.tokens import TokenMutations
from api.graphql.mutations.workloads import WorkloadMutations


@strawberry.type(description="Write operations. Each is durable before its response is sent.")
class Mutation(
    FeedbackMutations,
    AnswerMutations,
    BatchMutations,
    WorkloadMutations,
    TokenMutations,
    ErasureMutations,
    ProjectMutations,
    ApiKeyMutations,
):
    pass
