"""Only an API key that may read sees what feedback inherits."""

import pytest

from tests.access.key_helpers import create_key_client
from tests.answers.support import (
    ANN,
    FEEDBACK_WITH_METADATA,
    RENDERED,
    SOURCE,
    get_answer,
    get_range,
    list_records,
    mint_client,
    record_answer,
    remove_keys,
)

# These differ between two runs of the same requests.
VARYING_KEYS = {
    *("id", "feedbackId", "turnId", "createdAt", "updatedAt", "timestamp", "message", "rollup"),
    *("turn_id", "llm_request_log_feedback_id", "created_at", "updated_at"),
    *("computed_sentiment_score", "computed_sentiment_updated_at"),
}


def record_private_answer(api, turn):
    api.record_request_log(providerUniqueId=turn, workloadKey="logged")
    record_answer(
        api,
        turn,
        content={"question": "Private?", "answer": SOURCE, "lookups": ["private"]},
        context={"model": "private", "traceId": "t", "metadata": [{"key": "k", "value": "v"}]},
        providerUniqueId=turn,
        workloadKey="private",
    )


def create_client(project, credential):
    if credential == "token":
        return mint_client(project)
    return project.public if credential == "public" else create_key_client(project, "INGEST")


def collect_responses(client, turn, can_read):
    """Return the responses to requests that would reveal inherited values."""
    ids = {"turnId": turn, **ANN}
    responses = [
        client.submit_vote(turn, context={"model": "own"}, **ANN),
        client.submit_partial("Tuesday", **ids),
        client.submit_partial("Tuesday", focusRange=get_range(RENDERED, "Tuesday"), **ids),
        client.submit_partial("Friday", **ids),
        client.submit_vote(turn, content={"answer": "Your"}, **ANN),
        client.submit_partial("label", originalOutput=RENDERED, **ids),
    ]
    body = {"llm_request_log_feedback": {"turn_id": turn, "creator_unique_id": "ann", "like": True}}
    path = "/api/v2/llm_request_log_feedbacks"
    responses.append(
        client.http.post(path, json=body, headers=client.headers).raise_for_status().json()
    )
    if can_read:
        record_id = responses[0]["feedback"]["id"]
        responses += [
            client.update_partial(responses[1]["partial"]["id"], sentiment="LIKE"),
            client.get_feedback(record_id, FEEDBACK_WITH_METADATA),
            client.http.get(f"{path}/{record_id}", headers=client.headers)
            .raise_for_status()
            .json(),
        ]
    return remove_keys(responses, VARYING_KEYS)


@pytest.mark.parametrize("credential", ["public", "token", "ingest"])
def test_responses_do_not_depend_on_the_recorded_answer(project, api, credential):
    record_private_answer(api, "recorded")
    client, can_read = create_client(project, credential), credential == "token"
    responses = collect_responses(client, "recorded", can_read)
    assert responses == collect_responses(client, "unrecorded", can_read)
    assert [record["question"] for record in list_records(api)] == ["Private?", None]


def test_token_reads_back_what_it_submitted(project, api):
    token, focus_range = mint_client(project), get_range(RENDERED, "Keep")
    token.submit_vote(content={"question": "Private?"}, context={"model": "own"})
    token.submit_partial("Keep", turnId="turn", originalOutput=RENDERED, focusRange=focus_range)
    document = f'{{ myFeedback(turnIds: ["turn"]) {{ {FEEDBACK_WITH_METADATA} }} }}'
    api.wait_for_rollups()
    expected = token.execute_query(document)
    assert expected["myFeedback"][0]["partials"][0]["focusRange"] == focus_range

    record_private_answer(api, "turn")
    assert list_records(api)[0]["partials"][0]["focusRange"] == get_range(SOURCE, "Keep")
    assert token.execute_query(document) == expected

    record_answer(api, content={"question": "Corrected?"})
    assert list_records(api)[0]["question"] == "Corrected?"
    assert token.execute_query(document) == expected


def test_lookup_by_text_does_not_reveal_inherited_context(project, api):
    record_private_answer(api, "turn")
    token = mint_client(project)
    record_id = token.submit_vote(content={"answer": "Own text."})["feedback"]["id"]
    payload = token.submit_partial("Own", originalOutput="Own text.", context={"model": "guess"})
    assert payload["feedback"]["id"] == record_id


def test_ingest_key_sees_only_the_answer_values_that_it_submitted(project, api):
    record_private_answer(api, "turn")
    api.submit_vote()
    ingest = create_key_client(project, "INGEST")
    for text in ("Your", "Another text."):
        payload = record_answer(ingest, text=text)
        expected = record_answer(ingest, f"unrecorded {text}", text)
        assert remove_keys(payload, VARYING_KEYS) == remove_keys(expected, VARYING_KEYS)
        assert payload["answer"]["text"] == text
    assert get_answer(api)["text"] == "Another text."


@pytest.mark.parametrize("is_takeover", [True, False])
def test_record_ids_do_not_reveal_a_prefix_of_a_regenerated_answer(project, api, is_takeover):
    for text in ("Old private text.", "New private text."):
        record_answer(api, text=text)

    def find_updated_index(rater, guesses):
        """Return the index of the guess whose record a vote without text updates, or None."""
        payloads = [
            project.public.submit_vote(creatorUniqueId=rater, content={"answer": guess})
            for guess in guesses
        ]
        record_ids = [payload["feedback"]["id"] for payload in payloads]
        client = mint_client(project, rater) if is_takeover else project.public
        record_id = client.submit_vote(creatorUniqueId=rater)["feedback"]["id"]
        return record_ids.index(record_id) if record_id in record_ids else None

    correct, incorrect = (["Old p"], ["Old x"])
    if not is_takeover:
        correct, incorrect = (["New p", "Old"], ["New x", "Old"])
    assert find_updated_index("ann", correct) == find_updated_index("bob", incorrect)
