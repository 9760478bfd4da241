"""A token can read and write only the feedback that its claims identify."""

from tests.support.client import FEEDBACK, get_user_error, get_warning_codes

CONTENT = {"question": "Count?", "answer": "One. Two."}
EMBED = {"surface": "EMBED"}


def get_my_feedback(api, *turns):
    document = f"query($t: [String!]!) {{ myFeedback(turnIds: $t) {{ {FEEDBACK} }} }}"
    return api.execute_query(document, t=turns)["myFeedback"]


def test_claims_provide_input_defaults(project):
    turn, token = project.mint_turn(
        creatorUniqueId="ann", context={"model": "m", "locale": "en-US"}
    )
    record = token.submit_feedback(like=True, context={"locale": "en_us", "brand": "b"})["feedback"]
    assert (record["turnId"], record["creatorUniqueId"]) == (turn["turnId"], "ann")
    assert record["context"].items() >= {"model": "m", "locale": "en-US", "brand": "b"}.items()
    partial = token.submit_partial("x")["partial"]
    assert (partial["feedbackId"], partial["creatorUniqueId"]) == (record["id"], "ann")


def test_input_that_contradicts_claim_is_conflict(project):
    turn, token = project.mint_turn(creatorUniqueId="ann", context=EMBED)
    for fields, field in [
        ({"turnId": "other"}, "turnId"),
        ({"creatorUniqueId": "bob"}, "creatorUniqueId"),
        ({"context": {"surface": "APP"}}, "context.surface"),
    ]:
        vote = {"turn": fields.get("turnId", turn["turnId"]), "expect_error": True} | fields
        for payload in [
            token.submit_vote(**vote),
            token.submit_feedback(expect_error=True, **fields),
            token.submit_partial("x", expect_error=True, **fields),
        ]:
            assert get_user_error(payload) == ("CONFLICT", field)
    assert project.private.list_feedback() == []


def test_token_without_creator_writes_anonymous_record(project):
    turn, token = project.mint_turn()
    id = turn["turnId"]
    project.private.submit_vote(id, fingerprintId="f")
    project.private.submit_vote(id, creatorUniqueId="ann")
    record = token.submit_vote(id, "DOWN", fingerprintId="f")["feedback"]
    assert (record["creatorUniqueId"], record["fingerprintId"]) == (None, None)
    assert token.submit_vote(id, "UP", fingerprintId="g")["feedback"]["id"] == record["id"]
    assert [item["id"] for item in get_my_feedback(token, id)] == [record["id"]]
    payload = token.submit_vote(id, creatorUniqueId="ann", expect_error=True)
    assert get_user_error(payload) == ("CONFLICT", "creatorUniqueId")


def test_content_consent_is_read_only_from_claims(project):
    turn, token_without_consent = project.mint_turn(context=EMBED)
    vote = token_without_consent.submit_vote(turn["turnId"], content=CONTENT, includeContent=True)
    assert (get_warning_codes(vote), vote["feedback"]["question"]) == (["CONTENT_DROPPED"], None)
    partial = token_without_consent.submit_partial("One", includeContent=True, expect_error=True)
    assert get_user_error(partial)[0] == "CONTENT_NOT_ALLOWED"

    turn, token_with_consent = project.mint_turn(context=EMBED, includeContent=True)
    assert (
        token_with_consent.submit_vote(turn["turnId"], content=CONTENT)["feedback"]["question"]
        == "Count?"
    )


def test_embed_claim_applies_to_updates(project):
    turn, token = project.mint_turn(context=EMBED)
    id = project.private.submit_vote(turn["turnId"])["feedback"]["id"]
    payload = token.update_feedback(id, revisedOutput="Three.", expect_error=True)
    assert get_user_error(payload) == ("CONTENT_NOT_ALLOWED", "revisedOutput")
    assert token.update_feedback(id, explanation="Fine.")["feedback"]["context"]["surface"] is None


def test_token_does_not_match_records_by_fingerprint_id(project):
    project.public.submit_vote(fingerprintId="f", content=CONTENT)
    ann = project.create_rater_client("ann")
    payload = ann.submit_partial("One", turnId="turn", fingerprintId="f")
    assert "PLACEHOLDER_CREATED" in get_warning_codes(payload)
    assert (payload["feedback"]["question"], len(project.private.list_feedback())) == (None, 2)


def test_token_cannot_access_other_raters_or_turns(project):
    ann = project.create_rater_client("ann")
    id = ann.submit_vote("turn", "UP", content=CONTENT)["feedback"]["id"]
    partial = ann.submit_partial("One", turnId="turn", like=True)["partial"]["id"]
    project.private.wait_for_rollups()
    before = project.private.get_feedback(id)
    for other in [
        project.create_rater_client("bob"),
        project.mint_turn(creatorUniqueId="ann")[1],
        project.mint_turn()[1],
    ]:
        assert (other.get_feedback(id), get_my_feedback(other, "turn")) == (None, [])
        for payload in [
            other.update_feedback(id, sentiment="DISLIKE", expect_error=True),
            other.update_partial(partial, sentiment="DISLIKE", expect_error=True),
            other.delete_partial(partial, expect_error=True),
            other.delete_feedback(id, expect_error=True),
        ]:
            assert get_user_error(payload) == ("NOT_FOUND", "id")
        foreign_parent_payload = other.submit_partial(
            "Two", parentId=id, originalOutput=CONTENT["answer"]
        )
        assert get_warning_codes(foreign_parent_payload) == [
            "INVALID_PARENT",
            "PLACEHOLDER_CREATED",
        ]
    assert project.private.get_feedback(id) == before


def test_my_feedback_returns_own_votes_and_partials(project):
    ann = project.create_rater_client("ann")
    for turn in "abc":
        ann.submit_vote(turn, "DOWN", note="No.", content=CONTENT)
        project.create_rater_client("bob").submit_vote(turn)
    own_partial = ann.submit_partial("Two", turnId="a", like=False)["partial"]
    project.private.submit_partial("One", parentId=own_partial["feedbackId"], creatorUniqueId="bob")

    records = get_my_feedback(ann, "c", "unknown", "a", "c", "")
    assert [(r["turnId"], r["explanation"]) for r in records] == [("c", "No."), ("a", "No.")]
    assert (
        records[1]["partials"]
        == ann.get_feedback(own_partial["feedbackId"])["partials"]
        == [own_partial]
    )
    assert get_my_feedback(ann) == []
    assert [r["creatorUniqueId"] for r in get_my_feedback(project.private, "a")] == ["ann", "bob"]


def test_heatmap_and_replay_url_require_private_key(project):
    project.private.update_project(replayUrlTemplate="https://example.com/?q={question}")
    ann = project.create_rater_client("ann")
    id = ann.submit_vote(content=CONTENT)["feedback"]["id"]
    ann.submit_partial("Two", parentId=id, like=False)
    selection = "heatmap { dislikes } replayUrl"
    assert all(project.private.get_feedback(id, selection).values())
    assert ann.get_feedback(id, selection) == {"heatmap": [], "replayUrl": None}
    fields = {"focusSection": "One", "originalOutput": CONTENT["answer"], "like": True}
    payload_selection = f"feedback {{ {selection} }} userErrors {{ code }}"
    response = project.public.execute_mutation(
        "submitPartial", "PartialInput", payload_selection, fields
    )
    assert response["feedback"] == {"heatmap": [], "replayUrl": None}


def test_public_key_cast_at_does_not_make_token_votes_stale(project):
    later_vote = {"creatorUniqueId": "ann", "castAt": "2026-06-28T12:00:09Z"}
    project.public.submit_vote("voted", "UP", **later_vote)
    project.public.submit_vote("withdrawn", None, **later_vote)
    ann = project.create_rater_client("ann")
    for turn in ("voted", "withdrawn"):
        for second, rating, expected in [
            (2, "DOWN", []),
            (3, "DOWN", []),
            (1, "UP", ["STALE_VOTE"]),
        ]:
            payload = ann.submit_vote(turn, rating, castAt=f"2026-06-28T12:00:0{second}Z")
            assert (get_warning_codes(payload), payload["feedback"]["sentiment"]) == (
                expected,
                "DISLIKE",
            )
