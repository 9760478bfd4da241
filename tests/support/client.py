"""GraphQL test client that selects every field by default."""

import json

from tests.support.processes import wait_until

PARTIAL = """id feedbackId focusSection anchor sentiment explanation creatorUniqueId createdAt
    updatedAt focusRange { start end } codePoints: focusRange(unit: CODE_POINT) { start end }
    submittedRange { start end }"""
FEEDBACK = f"""id turnId sentiment reasons {{ id label }} explanation question originalOutput
    revisedOutput lookups creatorUniqueId creatorType fingerprintId providerUniqueId clientUniqueId
    isPlaceholder subjectUrl replayUrl createdAt updatedAt
    context {{ subjectId capability channel surface locale brand model promptFingerprint
        overriddenPromptIds }}
    workload {{ id key name }} requestLog {{ id providerUniqueId templateKey }}
    rollup {{ partials {{ total positive negative neutral }} score band scoreUpdatedAt pending }}
    partials {{ {PARTIAL} }}"""
STATS = """feedbackCount helpful unhelpful neutral helpfulRate { value low high } meanScore
    partials { total positive negative neutral } reasons { reason { id label } count } matchRate"""
ERRORS = "userErrors { code field message }"
ERRORS_AND_WARNINGS = f"{ERRORS} warnings {{ code message timestamp }}"
FEEDBACK_PAYLOAD = f"feedback {{ {FEEDBACK} }} {ERRORS_AND_WARNINGS}"
PARTIAL_PAYLOAD = f"partial {{ {PARTIAL} }} {FEEDBACK_PAYLOAD}"


def get_warning_codes(payload):
    return [warning["code"] for warning in payload["warnings"]]


def get_user_error(payload):
    """Return the code and dotted field path of the payload's only user error."""
    (error,) = payload["userErrors"]
    return error["code"], ".".join(error["field"])


class Client:
    """Mutations return their payload and assert that user errors match `expect_error`."""

    def __init__(self, http, credential):
        self.http = http
        self.credential = credential
        self.headers = {"Authorization": f"Bearer {credential}"} if credential else {}

    def post_query(self, document, **variables):
        body = json.dumps({"query": document, "variables": variables})
        headers = self.headers | {"Content-Type": "application/json"}
        return self.http.post("/graphql", content=body, headers=headers)

    def execute_query(self, document, **variables):
        response = self.post_query(document, **variables).json()
        assert "errors" not in response, response["errors"]
        return response["data"]

    def get_error(self, document, **variables):
        """Return the code and message of the first top-level error."""
        error = self.post_query(document, **variables).json()["errors"][0]
        return error["extensions"]["code"], error["message"]

    def execute_mutation(
        self, name, input_type, selection, value, expect_error=False, argument="input"
    ):
        document = f"mutation($v: {input_type}!) {{ {name}({argument}: $v) {{ {selection} }} }}"
        payload = self.execute_query(document, v=value)[name]
        assert bool(payload["userErrors"]) == expect_error, payload
        return payload

    def submit_vote(self, turn="turn", rating="UP", expect_error=False, **fields):
        fields |= {"turnId": turn, "rating": rating}
        return self.execute_mutation(
            "submitVote", "VoteInput", FEEDBACK_PAYLOAD, fields, expect_error
        )

    def submit_feedback(self, expect_error=False, **fields):
        return self.execute_mutation(
            "submitFeedback", "FeedbackInput", FEEDBACK_PAYLOAD, fields, expect_error
        )

    def submit_partial(self, passage, expect_error=False, **fields):
        fields |= {"focusSection": passage}
        return self.execute_mutation(
            "submitPartial", "PartialInput", PARTIAL_PAYLOAD, fields, expect_error
        )

    def update_feedback(self, id, expect_error=False, **fields):
        input_type = "UpdateFeedbackInput"
        return self.execute_mutation(
            "updateFeedback", input_type, FEEDBACK_PAYLOAD, {"id": id, **fields}, expect_error
        )

    def update_partial(self, id, expect_error=False, **fields):
        input_type = "UpdatePartialInput"
        return self.execute_mutation(
            "updatePartial", input_type, PARTIAL_PAYLOAD, {"id": id, **fields}, expect_error
        )

    def delete_feedback(self, id, expect_error=False):
        return self.execute_mutation(
            "deleteFeedback", "ID", FEEDBACK_PAYLOAD, id, expect_error, "id"
        )

    def delete_partial(self, id, expect_error=False):
        return self.execute_mutation("deletePartial", "ID", PARTIAL_PAYLOAD, id, expect_error, "id")

    def record_request_log(self, expect_error=False, **fields):
        selection = f"""requestLog {{ id providerUniqueId templateKey workload {{ id key }} }}
            {ERRORS_AND_WARNINGS}"""
        return self.execute_mutation(
            "recordRequestLog", "RequestLogInput", selection, fields, expect_error
        )

    def update_project(self, expect_error=False, **fields):
        selection = f"project {{ name timeZone subjectUrlTemplate replayUrlTemplate }} {ERRORS}"
        return self.execute_mutation(
            "updateProject", "ProjectInput", selection, fields, expect_error
        )

    def submit_batch(self, items):
        document = f"""mutation($v: [Submission!]!) {{
            submitBatch(items: $v) {{ id {ERRORS_AND_WARNINGS} }} }}"""
        return self.execute_query(document, v=items)["submitBatch"]

    def get_feedback(self, id, selection=FEEDBACK):
        document = f"query($id: ID!) {{ feedback(id: $id) {{ {selection} }} }}"
        return self.execute_query(document, id=id)["feedback"]

    def list_feedback(self, scope=None, filter=None, selection=FEEDBACK):
        """Return the feedback records from all pages."""
        document = f"""query($scope: Scope, $filter: FeedbackFilter, $after: String) {{
            feedbacks(scope: $scope, filter: $filter, first: 100, after: $after) {{
                nodes {{ {selection} }} pageInfo {{ hasNextPage endCursor }} }} }}"""
        records, after = [], None
        while True:
            page = self.execute_query(document, scope=scope, filter=filter, after=after)[
                "feedbacks"
            ]
            records += page["nodes"]
            if not page["pageInfo"]["hasNextPage"]:
                return records
            after = page["pageInfo"]["endCursor"]

    def wait_for_rollups(self):
        """Wait until the project has no pending rollups."""
        wait_until(
            lambda: self.execute_query("{ report { pending } }")["report"]["pending"] == 0,
            "rollups",
        )

    def get_report(self, selection, **scope):
        """Wait for pending rollups, then return the report."""
        self.wait_for_rollups()
        document = f"query($scope: Scope) {{ report(scope: $scope) {{ {selection} }} }}"
        return self.execute_query(document, scope=scope)["report"]

    def get_totals(self, **scope):
        return self.get_report(f"totals {{ {STATS} }}", **scope)["totals"]
