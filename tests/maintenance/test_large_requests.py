"""Requests whose work exceeds one transaction, through a running server."""

from tests.rest.client import FEEDBACKS
from tests.support.server import Server

LONG_TEXT = "é " * 20_000


def test_batch_with_offloaded_items_keeps_its_order(api):
    items = [
        {"feedback": {"turnId": turn_id, "sentiment": "LIKE", "originalOutput": output}}
        for turn_id, output in [("a", "Short"), ("b", LONG_TEXT), ("c" * 999, "Short"), ("d", "Ok")]
    ]
    results = api.submit_batch(items)
    turn_ids = {record["id"]: record["turnId"] for record in api.list_feedback()}
    assert [turn_ids.get(result["id"]) for result in results] == ["a", "b", None, "d"]


def test_partials_are_anchored_in_a_long_answer_and_deleted_with_it(api):
    passages = [f"<{number}>" for number in range(100, 160)]
    api.submit_batch([{"partial": {"turnId": "turn", "focusSection": text}} for text in passages])
    answer = LONG_TEXT + "".join(passages)
    payload = api.submit_partial(passages[-1], turnId="turn", originalOutput=answer)
    assert payload["partial"]["anchor"] == "EXACT"
    api.wait_for_rollups()
    record = api.get_feedback(payload["feedback"]["id"])
    starts = [partial["focusRange"]["start"] for partial in record["partials"]]
    assert starts == [*map(answer.index, passages)]
    api.delete_feedback(record["id"])
    assert api.list_feedback() == []


def test_logs_rematch_many_records_in_order(project, api):
    feedback = {"providerUniqueId": "call", "sentiment": "LIKE"}
    api.submit_batch([{"feedback": feedback | {"turnId": str(number)}} for number in range(300)])
    for workload_key in ("first", "second"):
        project.public.record_request_log(providerUniqueId="call", workloadKey=workload_key)
    api.wait_for_rollups()
    records = api.list_feedback(selection="workload { key }")
    assert records == [{"workload": {"key": "first"}}] * 300


def test_rest_write_is_saved_if_its_parents_partials_exceed_the_response_limit(
    tmp_path, database_url
):
    with Server(tmp_path, database_url, max_response_bytes=10_000) as server:
        api = server.create_project().private
        api.submit_batch([{"partial": {"turnId": "turn", "focusSection": LONG_TEXT}}])
        body = {"llm_request_log_feedback": {"turn_id": "turn", "like": True}}
        response = api.http.post(FEEDBACKS, json=body, headers=api.headers)
        assert response.status_code == 201
        feedback = response.json()
        assert (feedback["feedback_partials"], feedback["partial_feedback_count"]) == ([], 1)
        assert [warning["code"] for warning in feedback["warnings"]] == ["TOO_LARGE"]
        assert api.list_feedback(selection="sentiment") == [{"sentiment": "LIKE"}]
