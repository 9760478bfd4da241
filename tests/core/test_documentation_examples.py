"""Runs the code examples in README.md, docs/feedback.md and docs/access.md."""

import re

from tests.support.processes import ROOT


def read_code_blocks(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def test_feedback_examples_create_one_record(api):
    vote, feedback, partial, batch, listing = read_code_blocks("feedback.md", "graphql")
    for document in (vote, feedback, partial):
        (payload,) = api.execute_query(document).values()
        assert (payload["userErrors"], payload.get("warnings", [])) == ([], [])
    assert all(result["id"] for result in api.execute_query(batch)["submitBatch"])
    (record,) = api.execute_query(listing)["feedbacks"]["nodes"]
    assert [p["focusRange"] for p in record["partials"]] == [{"start": 23, "end": 41}]


def test_access_examples_sign_valid_token(project, monkeypatch):
    monkeypatch.setenv("PROJECT_ID", project.keys.id)
    monkeypatch.setenv("SIGNING_SECRET", project.keys.signing_secret)
    namespace = {}
    for code in read_code_blocks("access.md", "python"):
        exec(code, namespace)
    mint, my_feedback = read_code_blocks("access.md", "graphql")
    erase = next(code for code in read_code_blocks("erasure.md", "graphql") if "eraseRater" in code)

    assert (
        project.private.execute_query(mint)["mintTurn"]["promptFingerprint"]
        == namespace["fingerprint"]
    )
    record = project.server.create_client(namespace["token"]).submit_vote(namespace["turn_id"])[
        "feedback"
    ]
    assert (record["creatorUniqueId"], record["context"]["capability"]) == ("ann", "refunds")
    project.create_rater_client("ann").submit_vote("turn-2")
    assert [
        r["turnId"]
        for r in project.create_rater_client("ann").execute_query(my_feedback)["myFeedback"]
    ] == ["turn-2"]
    assert project.private.execute_query(erase)["eraseRater"]["feedbackCount"] == 2


def test_readme_examples_return_documented_results(api):
    write, read = read_code_blocks("../README.md", "graphql")
    assert api.execute_query(write)["submitPartial"]["partial"]["focusRange"] == {
        "start": 23,
        "end": 29,
    }
    api.wait_for_rollups()
    assert api.execute_query(read)["report"]["hotspots"] == [{"text": "Monday", "count": 1}]
