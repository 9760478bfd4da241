"""The submitBatch mutation."""

from tests.support.client import ERRORS_AND_WARNINGS, get_user_error, get_warning_codes

ANSWER = {"turnId": "a", "originalOutput": "One. Two.", "creatorUniqueId": "ann"}
ITEMS = [
    {"partial": ANSWER | {"focusSection": "Two", "like": False}},
    {"vote": {"turnId": "a", "rating": "DOWN", "reasons": ["other"], "creatorUniqueId": "ann"}},
    {"partial": ANSWER | {"focusSection": "Three", "like": True}},
    {"feedback": ANSWER | {"revisedOutput": "One."}},
    {"vote": {"turnId": "b", "rating": "UP", "castAt": "2026-06-28T05:00:00Z"}},
    {"vote": {"turnId": "b", "rating": None, "castAt": "2026-06-28T05:00:01Z"}},
    {"vote": {"turnId": "c", "rating": "UP", "context": {"capability": "chat"}}},
    {"requestLog": {"output": "One. Two.", "providerUniqueId": "r1", "workloadKey": "support"}},
]
MUTATIONS = {
    "vote": ("submitVote", "VoteInput"),
    "feedback": ("submitFeedback", "FeedbackInput"),
    "partial": ("submitPartial", "PartialInput"),
    "requestLog": ("recordRequestLog", "RequestLogInput"),
}


def make_vote_item(turn, **fields):
    return {"vote": {"turnId": turn, "rating": "DOWN", **fields}}


def get_project_state(api):
    selection = """turnId sentiment reasons { id } revisedOutput workload { key } rollup { score }
        partials { focusSection anchor sentiment }"""
    return api.get_totals(), api.list_feedback(selection=selection)


def test_batch_equals_individual_submissions_and_is_idempotent(server):
    single, batched = server.create_project().private, server.create_project().private
    for _ in range(2):
        individual_payloads = [
            single.execute_mutation(*MUTATIONS[k], ERRORS_AND_WARNINGS, v)
            for i in ITEMS
            for k, v in i.items()
        ]
        assert [*map(get_warning_codes, batched.submit_batch(ITEMS))] == [
            *map(get_warning_codes, individual_payloads)
        ]
        assert get_project_state(batched) == get_project_state(single)
        assert [record["turnId"] for record in get_project_state(batched)[1]] == ["c", "a"]


def test_batch_results_contain_written_ids(api):
    ids = [result["id"] for result in api.submit_batch(ITEMS)]
    record = api.get_feedback(ids[1])
    assert [partial["id"] for partial in record["partials"]] == [ids[0], ids[2]]
    assert (ids[3], ids[5], ids[7]) == (record["id"], None, record["requestLog"]["id"])


def test_rejected_item_is_not_saved_and_does_not_abort_batch(api):
    embedded = {"focusSection": "x", "turnId": "d", "context": {"surface": "EMBED"}}
    items = [
        make_vote_item("a"),
        make_vote_item("b", reasons=["rude"]),
        make_vote_item(" "),
        {"partial": embedded},
        make_vote_item("c"),
    ]
    first, *rejected, last = api.submit_batch(items)
    assert [(result["id"], *get_user_error(result)) for result in rejected] == [
        (None, "UNKNOWN_REASON", "reasons"),
        (None, "REQUIRED", "turnId"),
        (None, "CONTENT_NOT_ALLOWED", "focusSection"),
    ]
    assert [record["id"] for record in api.list_feedback()] == [last["id"], first["id"]]


def test_text_repair_affects_only_its_own_item(api):
    results = api.submit_batch(
        [make_vote_item("a", note="Fine."), make_vote_item("b", note="N\0L"), make_vote_item("c")]
    )
    assert [*map(get_warning_codes, results)] == [[], ["TEXT_REPAIRED"], []]
    assert [record["explanation"] for record in api.list_feedback()] == [None, "N\ufffdL", "Fine."]


def test_batch_item_requires_exactly_one_submission(api):
    document = "mutation($v: [Submission!]!) { submitBatch(items: $v) { id } }"
    for item in [{}, {"vote": None}, make_vote_item("b") | {"feedback": {}}]:
        assert api.get_error(document, v=[make_vote_item("a"), item])[0] == "INVALID"
    assert (api.submit_batch([]), api.list_feedback()) == ([], [])
