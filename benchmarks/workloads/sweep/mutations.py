"""Sweep cases for each GraphQL mutation, the public key and tokens."""

from collections.abc import Callable, Iterator
from itertools import count

from benchmarks.data.generator import Answer, Json, get_utc_today
from benchmarks.systems.thumbnote import (
    BATCH_MUTATION,
    PRIVATE_KEY,
    PUBLIC_KEY,
    Thumbnote,
    build_graphql_request,
)
from benchmarks.workloads.sweep.cases import SweepCase, build_request_case, upsert_workload

ERROR_FIELDS = "userErrors { code message }"
PAYLOAD_FIELDS = f"feedback {{ id sentiment rollup {{ partials {{ total }} }} }} {ERROR_FIELDS}"
# Each mutation's argument types and selection set.
MUTATIONS = {
    "submitVote": ({"input": "VoteInput!"}, PAYLOAD_FIELDS),
    "submitFeedback": ({"input": "FeedbackInput!"}, PAYLOAD_FIELDS),
    "submitPartial": ({"input": "PartialInput!"}, f"partial {{ id anchor }} {PAYLOAD_FIELDS}"),
    "updateFeedback": ({"input": "UpdateFeedbackInput!"}, PAYLOAD_FIELDS),
    "updatePartial": ({"input": "UpdatePartialInput!"}, PAYLOAD_FIELDS),
    "deleteFeedback": ({"id": "ID!"}, ERROR_FIELDS),
    "deletePartial": ({"id": "ID!"}, ERROR_FIELDS),
    "recordRequestLog": ({"input": "RequestLogInput!"}, f"requestLog {{ id }} {ERROR_FIELDS}"),
    "upsertWorkload": ({"key": "String!"}, ERROR_FIELDS),
    "mergeWorkload": ({"id": "ID!", "into": "ID!"}, ERROR_FIELDS),
    "mintTurn": ({"input": "MintTurnInput!"}, "turnId token"),
    "eraseRater": ({"creatorUniqueId": "String", "fingerprintId": "String"}, ERROR_FIELDS),
    "updateProject": ({"input": "ProjectInput!"}, ERROR_FIELDS),
    "recordAnswer": ({"input": "AnswerInput!"}, ERROR_FIELDS),
    "deleteFeedbacks": ({"filter": "FeedbackFilter"}, f"feedbackCount {ERROR_FIELDS}"),
    "createApiKey": ({"input": "ApiKeyInput!"}, f"apiKey {{ id }} {ERROR_FIELDS}"),
    "revokeApiKey": ({"id": "ID!"}, ERROR_FIELDS),
}
MINT_RATER_TOKEN = "mutation($rater: String!) { mintRaterToken(creatorUniqueId: $rater) }"
MY_FEEDBACK_QUERY = (
    "query($turns: [String!]!) { myFeedback(turnIds: $turns) { id sentiment partials { id } } }"
)


def build_mutation(name: str, key: str = PRIVATE_KEY, /, **variables: object) -> bytes:
    arguments, fields = MUTATIONS[name]
    declarations = ", ".join(
        f"${argument}: {type_name}" for argument, type_name in arguments.items()
    )
    argument_list = ", ".join(f"{argument}: ${argument}" for argument in arguments)
    return build_graphql_request(
        f"mutation({declarations}) {{ {name}({argument_list}) {{ {fields} }} }}", key, **variables
    )


class WriteScenario:
    """The inputs of every write operation, for one rater and one new answer."""

    def __init__(self, system: Thumbnote) -> None:
        self.system = system
        generator, self.rater = system.generator, system.generator.generate_rater()
        self.answer: Answer = generator.generate_answer(get_utc_today(), passage_count=1)
        self.vote = generator.generate_vote(self.answer, self.rater)
        self.feedback = generator.generate_feedback(self.answer, self.rater)
        self.log = generator.generate_request_log(self.answer)
        (self.partial,) = generator.generate_partials(self.answer, self.rater, 1)

    def submit_vote(self) -> str:
        return self.system.submit_batch([{"vote": self.vote}])[0]

    def submit_partial(self) -> str:
        self.submit_vote()
        response = self.system.send_request(
            build_mutation("submitPartial", input=self.partial)
        ).parse_or_raise()
        return str(response["data"]["submitPartial"]["partial"]["id"])

    def build_mutation_after_vote(self, name: str, input_fields: Json) -> bytes:
        self.submit_vote()
        return build_mutation(name, input=input_fields)

    def remove_turn_id(self, input_fields: Json) -> Json:
        """Return `input_fields` with the answer text instead of turnId, to force a text match."""
        return input_fields | {"turnId": None, "originalOutput": self.answer.text}


def _build_turn_deletion(scenario: WriteScenario) -> bytes:
    scenario.submit_vote()
    return build_mutation("deleteFeedbacks", filter={"turnId": scenario.answer.turn_id})


def _build_key_creation(scenario: WriteScenario) -> bytes:
    return build_mutation("createApiKey", input={"name": scenario.answer.turn_id, "role": "VIEWER"})


def _build_key_revocation(scenario: WriteScenario) -> bytes:
    response = scenario.system.send_request(_build_key_creation(scenario)).parse_or_raise()
    return build_mutation("revokeApiKey", id=response["data"]["createApiKey"]["apiKey"]["id"])


WRITES: dict[str, Callable[[WriteScenario], bytes]] = {
    "submitVote, new": lambda scenario: build_mutation("submitVote", input=scenario.vote),
    "submitVote, public key": lambda scenario: build_mutation(
        "submitVote", PUBLIC_KEY, input=scenario.vote
    ),
    "submitVote, changed": lambda scenario: scenario.build_mutation_after_vote(
        "submitVote", scenario.vote | {"rating": "DOWN"}
    ),
    "submitVote, withdrawn": lambda scenario: scenario.build_mutation_after_vote(
        "submitVote", scenario.vote | {"rating": None}
    ),
    "submitFeedback, new": lambda scenario: build_mutation(
        "submitFeedback", input=scenario.feedback
    ),
    "submitFeedback, by text": lambda scenario: scenario.build_mutation_after_vote(
        "submitFeedback", scenario.remove_turn_id(scenario.feedback)
    ),
    "submitPartial, by turn": lambda scenario: scenario.build_mutation_after_vote(
        "submitPartial", scenario.partial
    ),
    "submitPartial, by text": lambda scenario: scenario.build_mutation_after_vote(
        "submitPartial", scenario.remove_turn_id(scenario.partial)
    ),
    "submitPartial, by parent": lambda scenario: build_mutation(
        "submitPartial", input=scenario.partial | {"parentId": scenario.submit_vote()}
    ),
    "submitPartial, wrong range": lambda scenario: scenario.build_mutation_after_vote(
        "submitPartial", scenario.partial | {"focusRange": {"start": 1, "end": 2}}
    ),
    "submitPartial, placeholder": lambda scenario: build_mutation(
        "submitPartial", input=scenario.partial | {"originalOutput": scenario.answer.text}
    ),
    "updateFeedback": lambda scenario: build_mutation(
        "updateFeedback", input={"id": scenario.submit_vote(), "sentiment": "NEUTRAL"}
    ),
    "updatePartial": lambda scenario: build_mutation(
        "updatePartial", input={"id": scenario.submit_partial(), "explanation": "Changed."}
    ),
    "deleteFeedback": lambda scenario: build_mutation("deleteFeedback", id=scenario.submit_vote()),
    "deletePartial": lambda scenario: build_mutation("deletePartial", id=scenario.submit_partial()),
    "recordRequestLog, before its vote": lambda scenario: build_mutation(
        "recordRequestLog", input=scenario.log
    ),
    "recordRequestLog, after its vote": lambda scenario: scenario.build_mutation_after_vote(
        "recordRequestLog", scenario.log
    ),
    "upsertWorkload": lambda scenario: build_mutation(
        "upsertWorkload", key=scenario.answer.turn_id
    ),
    "mergeWorkload, empty": lambda scenario: build_mutation(
        "mergeWorkload",
        id=upsert_workload(scenario.system, scenario.answer.turn_id),
        into=upsert_workload(scenario.system, "+"),
    ),
    "eraseRater, absent": lambda scenario: build_mutation(
        "eraseRater", creatorUniqueId="-", fingerprintId="-"
    ),
    "recordAnswer": lambda scenario: build_mutation(
        "recordAnswer",
        input={"turnId": scenario.answer.turn_id, "content": {"answer": scenario.answer.text}},
    ),
    "deleteFeedbacks, one turn": _build_turn_deletion,
    "createApiKey": _build_key_creation,
    "revokeApiKey": _build_key_revocation,
    "updateProject, name": lambda scenario: build_mutation(
        "updateProject", input={"name": scenario.rater}
    ),
}


def build_scenario_cases(
    system: Thumbnote, prefix: str, builders: dict[str, Callable[[WriteScenario], bytes]]
) -> list[SweepCase]:
    def build_case(name: str, build_request: Callable[[WriteScenario], bytes]) -> SweepCase:
        return build_request_case(
            system, f"{prefix}: {name}", lambda: build_request(WriteScenario(system))
        )

    return [build_case(name, build_request) for name, build_request in builders.items()]


def build_cases(system: Thumbnote) -> Iterator[SweepCase]:
    def build_batch() -> bytes:
        items = [
            item for _ in range(20) for item in system.generator.generate_vote_with_partials(4)
        ]
        return build_graphql_request(BATCH_MUTATION, items=items)

    yield from build_scenario_cases(system, "write", WRITES)
    yield build_request_case(system, "write: submitBatch, 20 votes with 80 partials", build_batch)
    yield from _build_token_cases(system)


def _build_token_cases(system: Thumbnote) -> list[SweepCase]:
    turn_counter = count()

    def build_mint_turn(scenario: WriteScenario) -> bytes:
        return build_mutation("mintTurn", input={"creatorUniqueId": scenario.rater})

    def mint_rater_token(scenario: WriteScenario) -> str:
        return str(system.execute_graphql(MINT_RATER_TOKEN, rater=scenario.rater)["mintRaterToken"])

    def build_vote_with_turn_token(scenario: WriteScenario) -> bytes:
        turn = system.send_request(build_mint_turn(scenario)).parse_or_raise()["data"]["mintTurn"]
        vote = {"turnId": turn["turnId"], "rating": "UP"}
        return build_mutation("submitVote", turn["token"], input=vote)

    def build_vote_with_rater_token(scenario: WriteScenario) -> bytes:
        vote = {"turnId": f"token-turn-{next(turn_counter)}", "rating": "UP"}
        return build_mutation("submitVote", mint_rater_token(scenario), input=vote)

    def build_my_feedback(scenario: WriteScenario) -> bytes:
        votes = [
            {
                "turnId": f"token-turn-{next(turn_counter)}",
                "rating": "UP",
                "creatorUniqueId": scenario.rater,
            }
            for _ in range(20)
        ]
        system.execute_graphql(BATCH_MUTATION, items=[{"vote": vote} for vote in votes])
        return build_graphql_request(
            MY_FEEDBACK_QUERY, mint_rater_token(scenario), turns=[vote["turnId"] for vote in votes]
        )

    builders: dict[str, Callable[[WriteScenario], bytes]] = {
        "mintTurn": build_mint_turn,
        "mintRaterToken": lambda scenario: build_graphql_request(
            MINT_RATER_TOKEN, rater=scenario.rater
        ),
        "vote with a turn token": build_vote_with_turn_token,
        "vote with a rater token": build_vote_with_rater_token,
        "myFeedback, 20 turns": build_my_feedback,
    }
    return build_scenario_cases(system, "token", builders)


def build_bulk_update_cases(system: Thumbnote) -> Iterator[SweepCase]:
    """Yield writes that affect many rows. They run last because they enqueue large rebuilds."""
    expected_counts = system.expected_counts

    def build_merge() -> bytes:
        source = expected_counts.get_least_common("capability")
        target = expected_counts.get_most_common("capability")
        ids = {"id": upsert_workload(system, source), "into": upsert_workload(system, target)}
        return build_mutation("mergeWorkload", **ids)

    rater = {system.options.shape.rater_field: expected_counts.get_most_common("rater")}
    zone = {"timeZone": "Asia/Tokyo"}
    for name, build_request in {
        "eraseRater, most active rater": lambda: build_mutation("eraseRater", **rater),
        "mergeWorkload, in use": build_merge,
        "updateProject, time zone": lambda: build_mutation("updateProject", input=zone),
    }.items():
        yield build_request_case(system, f"write: {name}", build_request, single_run=True)
