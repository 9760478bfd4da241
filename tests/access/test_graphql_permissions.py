"""Authorization of every GraphQL operation for every credential type."""

from string import Template

from api.graphql.schema import schema
from tests.access.credential_matrix import CredentialMatrix, build_expected_row

OK, FORBIDDEN, NOT_FOUND, CONFLICT = "OK", "FORBIDDEN", "NOT_FOUND", "CONFLICT"


def build_permission_row(*valid_results):
    return build_expected_row("UNAUTHENTICATED", *valid_results)


# The columns: public, token, other token, private, other private.
ANY_CREDENTIAL = build_permission_row(OK, OK, OK, OK, OK)
EITHER_KEY = build_permission_row(OK, FORBIDDEN, FORBIDDEN, OK, OK)
PRIVATE = build_permission_row(FORBIDDEN, FORBIDDEN, FORBIDDEN, OK, OK)
SUBMIT_AS_RECORD_OWNER = build_permission_row(CONFLICT, OK, CONFLICT, OK, OK)
MODIFIES_ANNS_RECORD = build_permission_row(CONFLICT, OK, NOT_FOUND, OK, NOT_FOUND)

ERRORS = "userErrors { code }"
PAYLOAD_SELECTION = f"{{ feedback {{ explanation partials {{ focusSection }} }} {ERRORS} }}"
AS_ANN = 'turnId: "$turn", creatorUniqueId: "ann"'

QUERIES = {
    "project": ("{ name }", PRIVATE),
    "apiKeys": ("{ name }", PRIVATE),
    "currentApiKey": ("{ name }", build_permission_row(NOT_FOUND, NOT_FOUND, NOT_FOUND, OK, OK)),
    "reasons": ("{ id }", ANY_CREDENTIAL),
    "feedback": (
        '(id: "$record") { explanation }',
        build_permission_row(FORBIDDEN, OK, NOT_FOUND, OK, NOT_FOUND),
    ),
    "answer": (
        '(turnId: "unrecorded") { text }',
        build_permission_row(FORBIDDEN, FORBIDDEN, FORBIDDEN, NOT_FOUND, NOT_FOUND),
    ),
    "feedbacks": ("{ nodes { explanation } }", PRIVATE),
    "myFeedback": (
        '(turnIds: ["$turn"]) { explanation }',
        build_permission_row(FORBIDDEN, OK, OK, OK, OK),
    ),
    "report": ("{ byCapability { capability } hotspots { text } }", PRIVATE),
    "compare": ("(a: {}, b: {}) { verdict }", PRIVATE),
    "metadataKeys": ("", PRIVATE),
    "workloads": ("{ key }", PRIVATE),
}
MUTATIONS = {
    "submitFeedback": (
        f"(input: {{{AS_ANN}, sentiment: LIKE}}) {PAYLOAD_SELECTION}",
        SUBMIT_AS_RECORD_OWNER,
    ),
    "submitPartial": (
        f'(input: {{{AS_ANN}, focusSection: "x"}}) {PAYLOAD_SELECTION}',
        SUBMIT_AS_RECORD_OWNER,
    ),
    "submitVote": (
        f"(input: {{{AS_ANN}, rating: UP}}) {PAYLOAD_SELECTION}",
        SUBMIT_AS_RECORD_OWNER,
    ),
    "submitBatch": (f"(items: [{{vote: {{{AS_ANN}, rating: UP}}}}]) {{ id }}", PRIVATE),
    "updateFeedback": (
        f'(input: {{id: "$record", sentiment: LIKE}}) {PAYLOAD_SELECTION}',
        MODIFIES_ANNS_RECORD,
    ),
    "updatePartial": (
        f'(input: {{id: "$partial", sentiment: LIKE}}) {PAYLOAD_SELECTION}',
        MODIFIES_ANNS_RECORD,
    ),
    "deleteFeedback": (f'(id: "$record") {PAYLOAD_SELECTION}', MODIFIES_ANNS_RECORD),
    "deletePartial": (f'(id: "$partial") {PAYLOAD_SELECTION}', MODIFIES_ANNS_RECORD),
    "recordAnswer": (f'(input: {{turnId: "recorded"}}) {{ {ERRORS} }}', PRIVATE),
    "recordRequestLog": (f'(input: {{output: "x"}}) {{ {ERRORS} }}', EITHER_KEY),
    "upsertWorkload": (f'(key: "support") {{ {ERRORS} }}', PRIVATE),
    "mergeWorkload": (
        f'(id: "$workload", into: "$into") {{ workload {{ key }} {ERRORS} }}',
        build_permission_row(FORBIDDEN, FORBIDDEN, FORBIDDEN, OK, NOT_FOUND),
    ),
    "mintTurn": ("(input: {}) { token }", PRIVATE),
    "mintRaterToken": ('(creatorUniqueId: "ann")', PRIVATE),
    "eraseRater": (f'(creatorUniqueId: "ann") {{ {ERRORS} }}', PRIVATE),
    "createApiKey": (f'(input: {{name: "x", role: VIEWER}}) {{ {ERRORS} }}', PRIVATE),
    "revokeApiKey": (
        f'(id: "none") {{ {ERRORS} }}',
        build_permission_row(FORBIDDEN, FORBIDDEN, FORBIDDEN, NOT_FOUND, NOT_FOUND),
    ),
    "deleteFeedbacks": (f'(filter: {{creatorUniqueId: "ann"}}) {{ {ERRORS} }}', PRIVATE),
    "updateProject": (f'(input: {{timeZone: "UTC"}}) {{ {ERRORS} }}', PRIVATE),
}
PERMISSION_TABLE = {"query": QUERIES, "mutation": MUTATIONS}


def make_operation_sender(operation_type, name):
    def send_request(client, ids):
        selection = Template(PERMISSION_TABLE[operation_type][name][0]).substitute(ids)
        response = client.post_query(f"{operation_type} {{ {name} {selection} }}")
        body = response.json()
        if "errors" in body:
            assert (body["data"] or {}).get(name) is None
            return body["errors"][0]["extensions"]["code"], response
        result = body["data"][name]
        if isinstance(result, dict) and result.get("userErrors"):
            return result["userErrors"][0]["code"], response
        return NOT_FOUND if result is None else OK, response

    return send_request


def test_permission_table_covers_every_operation():
    roots = {"query": schema._schema.query_type, "mutation": schema._schema.mutation_type}
    assert schema._schema.subscription_type is None
    for operation_type, root in roots.items():
        assert PERMISSION_TABLE[operation_type].keys() == root.fields.keys()


def test_operation_results_match_permission_table(project):
    matrix = CredentialMatrix(project)
    for operation_type, operations in PERMISSION_TABLE.items():
        for name, (_, expected) in operations.items():
            assert (
                matrix.run_with_each_credential(make_operation_sender(operation_type, name))
                == expected
            ), name


def test_only_introspection_is_allowed_without_credential(server):
    for client in (server.create_client(None), server.create_client("wrong")):
        assert client.execute_query("{ __schema { queryType { name } } }")
        mixed_response = client.post_query("{ __typename reasons { id } }")
        assert (mixed_response.status_code, mixed_response.json()["data"]) == (401, None)
