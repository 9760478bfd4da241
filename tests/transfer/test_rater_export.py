"""An export by creatorUniqueId or fingerprintId holds what that person wrote, and nothing else."""

import pytest

from tests.transfer.support import download_export, download_json_lines

ANN = {"creatorUniqueId": "ann", "fingerprintId": "ann-device"}
BOB = {"creatorUniqueId": "BOB", "fingerprintId": "BOB-device"}


@pytest.fixture(autouse=True)
def populate_raters(api):
    """Every value that only the other rater wrote contains "BOB"."""
    api.record_request_log(output="One. Two.", clientUniqueId="BOB-chat")
    texts = {"question": "Why?", "originalOutput": "One. Two.", "revisedOutput": "ann's fix"}
    ann_id = api.submit_feedback(like=False, explanation="ann's note", **texts, **ANN)["feedback"][
        "id"
    ]
    api.submit_partial("One", parentId=ann_id, explanation="signed out", fingerprintId="ann-device")
    filled = {"turnId": "BOB-turn", "context": {"subjectId": "BOB"}}
    api.submit_partial("Two", parentId=ann_id, like=True, explanation="BOB", **filled, **BOB)

    texts = {"question": "BOB?", "originalOutput": "Dear BOB. Pay.", "revisedOutput": "BOB's fix"}
    bob_id = api.submit_feedback(like=True, explanation="BOB", turnId="BOB-2", **texts, **BOB)[
        "feedback"
    ]["id"]
    api.submit_partial("Dear BOB", parentId=bob_id, **BOB)
    api.submit_partial(
        "Pay", parentId=bob_id, explanation="under", clientUniqueId="ann-chat", **ANN
    )
    api.submit_vote("BOB-3", **BOB)


@pytest.mark.parametrize("parameter", ANN)
def test_archive_holds_own_values_and_partials_under_other_records(
    server, project, importer, parameter
):
    query = {parameter: ANN[parameter]}
    assert "BOB" not in download_export(project, **query)
    lines = download_json_lines(project, **query)
    own, parent = (line for line in lines if line["type"] == "feedback")
    assert (own["explanation"], own["revisedOutput"], own["score"]) == (
        "ann's note",
        "ann's fix",
        -1,
    )
    assert [partial["explanation"] for partial in own["partials"]] == ["signed out"]
    assert [partial["explanation"] for partial in parent["partials"]] == ["under"]
    assert (parent["clientUniqueId"], "sentiment" in parent) == ("ann-chat", False)
    assert importer.import_content(server.create_project(), lines).messages == []


@pytest.mark.parametrize(
    ("export_format", "expected_text", "line_count"),
    [("csv", "ann's note", 2), ("dpo", "ann's fix", 1), ("kto", "One. Two.", 1)],
)
def test_other_formats_hold_only_own_records(project, export_format, expected_text, line_count):
    content = download_export(project, export_format, creatorUniqueId="ann")
    assert (expected_text in content, "BOB" in content) == (True, False)
    assert content.count("\n") == line_count
