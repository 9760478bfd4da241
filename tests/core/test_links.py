"""The id placeholders of URL templates, traceUrl, and the links' labels."""

import pytest

from tests.support.client import get_user_error

LINK_FIELDS = ("subjectUrl", "replayUrl", "traceUrl")
DEFAULT_LABELS = {
    "subjectUrlLabel": "Open claim",
    "replayUrlLabel": "Replay in Try It",
    "traceUrlLabel": "Open trace",
}
CONTEXT = {"surface": "APP", "subjectId": "s", "traceId": "a/b", "conversationId": "c&d"}


def set_templates(api, template):
    api.update_project(**{f"{field}Template": template for field in LINK_FIELDS})


def get_links(client, payload):
    return [*client.get_feedback(payload["feedback"]["id"], " ".join(LINK_FIELDS)).values()]


def get_labels(api):
    return api.execute_query(f"{{ project {{ {' '.join(DEFAULT_LABELS)} }} }}")["project"]


def test_every_template_encodes_id_placeholders(project, api):
    set_templates(api, "https://a.test/{traceId}?c={conversationId}&t={turnId}")
    payload = api.submit_vote("t 1", creatorUniqueId="ann", context=CONTEXT)
    assert get_links(api, payload) == ["https://a.test/a%2Fb?c=c%26d&t=t%201"] * 3
    assert get_links(project.create_rater_client("ann"), payload) == [None] * 3


@pytest.mark.parametrize("placeholder", ["turnId", "traceId", "conversationId"])
def test_link_is_null_without_its_id(api, placeholder):
    set_templates(api, f"https://a.test/{{{placeholder}}}")
    payload = api.submit_feedback(like=True, context={"surface": "APP", "subjectId": "s"})
    assert get_links(api, payload) == [None] * 3


def test_trace_template_is_validated(api):
    payload = api.update_project(traceUrlTemplate="javascript:{traceId}", expect_error=True)
    assert get_user_error(payload) == ("INVALID", "traceUrlTemplate")


def test_labels_can_be_set_and_reset(api):
    assert get_labels(api) == DEFAULT_LABELS
    api.update_project(subjectUrlLabel="Open ticket", traceUrlLabel="Trace")
    api.update_project(subjectUrlLabel=" ", traceUrlLabel=None)
    payload = api.update_project(replayUrlLabel="x" * 256, expect_error=True)
    assert get_user_error(payload)[0] == "TOO_LARGE"
    assert get_labels(api) == DEFAULT_LABELS | {"subjectUrlLabel": "Open ticket"}
