"""Requests and test data for recorded answers."""

from tests.access.key_helpers import mint_rater_client
from tests.support.client import ERRORS_AND_WARNINGS, FEEDBACK

ANSWER = """turnId question text lookups createdAt feedbacks { id }
    context { capability model surface conversationId metadata { key value } }"""
FEEDBACK_WITH_METADATA = f"{FEEDBACK} context {{ conversationId traceId metadata {{ key value }} }}"
ANN = {"creatorUniqueId": "ann"}
SOURCE = "Your **parcel** left on [Tuesday](https://example.com/track). Keep the `label`."
RENDERED = "Your parcel left on Tuesday. Keep the label."


def record_answer(client, turn="turn", text=None, expect_error=False, **fields):
    if text is not None:
        fields["content"] = fields.get("content", {}) | {"answer": text}
    selection = f"answer {{ {ANSWER} }} {ERRORS_AND_WARNINGS}"
    return client.execute_mutation(
        "recordAnswer", "AnswerInput", selection, {"turnId": turn, **fields}, expect_error
    )


def get_answer(client, turn="turn"):
    document = f"query($turn: String!) {{ answer(turnId: $turn) {{ {ANSWER} }} }}"
    return client.execute_query(document, turn=turn)["answer"]


def list_records(client, selection=FEEDBACK_WITH_METADATA):
    """Return the records, oldest first, once all tasks and rollups have finished."""
    client.wait_for_rollups()
    return client.list_feedback(selection=selection)[::-1]


def mint_client(project, creator="ann"):
    return mint_rater_client(project.server, project.private, creator)


def get_range(text, passage):
    start = text.index(passage)
    return {"start": start, "end": start + len(passage)}


def remove_keys(value, names):
    """Return a copy of a JSON value without the object keys in `names`, at any depth."""
    if isinstance(value, list):
        return [remove_keys(item, names) for item in value]
    if isinstance(value, dict):
        return {key: remove_keys(item, names) for key, item in value.items() if key not in names}
    return value
