"""Another project's ids behave like ids that do not exist."""

import json

from tests.support.client import get_warning_codes

ANSWER = {"turnId": "turn", "creatorUniqueId": "ann", "originalOutput": "One. Two."}
UNKNOWN_ID = "0" * 32


def create_test_data(api):
    log = api.record_request_log(output="One. Two.", providerUniqueId="r", workloadKey="support")[
        "requestLog"
    ]
    record = api.submit_feedback(like=False, explanation="Bad.", providerUniqueId="r", **ANSWER)[
        "feedback"
    ]
    partial = api.submit_partial("Two", like=False, **ANSWER)["partial"]
    return record["id"], partial["id"], log["id"], log["workload"]["id"]


def run_operations_on_ids(api, record, partial, log, workload):
    merge_mutation = """mutation($id: ID!) {
        mergeWorkload(id: $id, into: $id) { userErrors { code field message } } }"""
    scoped_query = "query($id: ID) { feedbacks(scope: {workloadId: $id}) { totalCount } }"
    payload = api.submit_partial("x", parentId=record, requestLogId=log, workloadId=workload)
    return [
        api.get_feedback(record),
        api.update_feedback(record, sentiment="LIKE", expect_error=True),
        api.update_partial(partial, sentiment="LIKE", expect_error=True),
        api.delete_partial(partial, expect_error=True),
        api.delete_feedback(record, expect_error=True),
        json.dumps(api.execute_query(merge_mutation, id=workload)).replace(workload, UNKNOWN_ID),
        api.get_error(scoped_query, id=workload)[0],
        (
            get_warning_codes(payload),
            payload["feedback"]["workload"],
            payload["feedback"]["requestLog"],
        ),
    ]


def test_other_projects_ids_behave_like_unknown_ids(server, api):
    ids = create_test_data(api)
    before = api.get_totals(), api.list_feedback()
    other_client = server.create_project().private
    assert run_operations_on_ids(other_client, *ids) == run_operations_on_ids(
        other_client, *[UNKNOWN_ID] * 4
    )
    assert (api.get_totals(), api.list_feedback()) == before


def test_identical_data_in_two_projects_is_isolated(server, api):
    record, *_ = create_test_data(api)
    api.submit_vote("withdrawn", None, castAt="2026-06-02")
    before = (
        api.get_totals(),
        api.list_feedback(),
        api.get_feedback(record, "heatmap { start dislikes }"),
    )
    other = server.create_project()

    assert (other.private.list_feedback(), other.private.get_totals()["feedbackCount"]) == ([], 0)
    assert other.private.execute_query("{ workloads { id } }") == {"workloads": []}
    assert (
        other.create_rater_client("ann").execute_query('{ myFeedback(turnIds: ["turn"]) { id } }')[
            "myFeedback"
        ]
        == []
    )
    payload = other.private.submit_partial("Two", like=False, providerUniqueId="r", **ANSWER)
    assert (get_warning_codes(payload), payload["feedback"]["requestLog"]) == (
        ["PLACEHOLDER_CREATED"],
        None,
    )
    assert get_warning_codes(other.private.submit_vote("withdrawn", castAt="2026-06-01")) == []
    assert api.get_feedback(record, "heatmap { start dislikes }") == before[2]

    other.private.execute_query('mutation { eraseRater(creatorUniqueId: "ann") { feedbackCount } }')
    other.private.update_project(timeZone="Asia/Tokyo", reasons=[])
    other.private.wait_for_rollups()
    assert (api.get_totals(), api.list_feedback()) == before[:2]
