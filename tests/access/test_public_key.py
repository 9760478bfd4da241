"""Write permissions and response redaction for the public key."""

import json

from tests.support.client import get_user_error, get_warning_codes

ANSWER = "The PIN is 4711. Keep it safe."
RATER = {"turnId": "turn", "creatorUniqueId": "ann"}
UNREDACTED_FIELDS = {
    "id",
    "feedbackId",
    "sentiment",
    "rollup",
    "isPlaceholder",
    "createdAt",
    "updatedAt",
}


def get_disclosed_fields(record):
    """Return the non-empty fields of `record` that are not in UNREDACTED_FIELDS."""
    fields = {name: value for name, value in record.items() if name not in UNREDACTED_FIELDS}
    fields |= fields.pop("context", {})
    for partial in fields.pop("partials", []):
        fields |= {
            f"partials.{name}": value for name, value in get_disclosed_fields(partial).items()
        }
    return {name: value for name, value in fields.items() if value not in (None, [], "UNKNOWN")}


def create_full_record(project):
    """Create a fully populated record with the public key, and return it with its partial."""
    url_template = "https://example.com/{subjectId}"
    project.private.update_project(subjectUrlTemplate=url_template, replayUrlTemplate=url_template)
    project.private.record_request_log(
        output=ANSWER, providerUniqueId="r", templateKey="t", workloadKey="w"
    )
    names = ["subjectId", "capability", "locale", "brand", "model", "promptFingerprint"]
    context = dict.fromkeys(names, "x") | {"channel": "TEXT", "surface": "APP"}
    context["overriddenPromptIds"] = ["x"]
    content = {"question": "PIN?", "answer": ANSWER, "lookups": [1]}
    downvote_fields = {
        "reasons": ["unsafe"],
        "note": "Leak.",
        "context": context,
        "content": content,
    }
    project.public.submit_vote(
        "turn", "DOWN", creatorUniqueId="ann", fingerprintId="f", **downvote_fields
    )
    extra_fields = {"providerUniqueId": "r", "clientUniqueId": "c", "creatorType": "HUMAN"}
    project.public.submit_feedback(revisedOutput="No.", **extra_fields, **RATER)
    fields = {"explanation": "Secret.", "focusRange": {"start": 11, "end": 15}, "like": False}
    partial = project.public.submit_partial("4711", **fields, **RATER)["partial"]
    record = project.private.get_feedback(partial["feedbackId"])
    return record, partial


def test_response_redacts_stored_fields(project):
    record, partial = create_full_record(project)
    public = project.public
    assert len(get_disclosed_fields(record)) > 30

    unchanged = public.update_feedback(record["id"])["feedback"]
    assert get_disclosed_fields(unchanged) == {}
    assert (unchanged["sentiment"], unchanged["createdAt"]) == ("DISLIKE", record["createdAt"])
    assert [(p["id"], p["sentiment"]) for p in unchanged["partials"]] == [
        (partial["id"], "DISLIKE")
    ]
    assert unchanged["rollup"]["partials"]["negative"] == 1

    updated = public.update_partial(partial["id"], sentiment="LIKE")
    assert (
        get_disclosed_fields(updated["partial"]) == get_disclosed_fields(updated["feedback"]) == {}
    )
    assert get_disclosed_fields(public.submit_feedback(**RATER)["feedback"]) == RATER
    public.submit_vote("turn", "DOWN", creatorUniqueId="ann", note="Leak.", castAt="2026-01-02")
    stale = public.submit_vote("turn", "UP", creatorUniqueId="ann", castAt="2026-01-01")
    assert (get_warning_codes(stale), get_disclosed_fields(stale["feedback"])) == (
        ["STALE_VOTE"],
        {},
    )
    assert (
        get_disclosed_fields(public.submit_vote("turn", None, creatorUniqueId="ann")["feedback"])
        == RATER
    )
    other = public.submit_partial("safe", parentId=record["id"])["partial"]
    assert get_disclosed_fields(public.delete_partial(other["id"])["feedback"]) == {}


def test_response_includes_submitted_fields(project):
    create_full_record(project)
    fields = RATER | {"explanation": "Again.", "originalOutput": "Another text."}
    assert get_disclosed_fields(project.public.submit_feedback(**fields)["feedback"]) == fields

    repeated = project.public.submit_partial("4711", focusRange={"start": 11, "end": 15}, **RATER)
    submitted_fields = {"focusSection": "4711", "submittedRange": {"start": 11, "end": 15}}
    assert get_disclosed_fields(repeated["partial"]) == submitted_fields | {
        "creatorUniqueId": "ann"
    }
    assert "Secret" not in json.dumps(repeated)


def test_submitted_workload_and_log_expose_only_ids(project):
    log = project.private.record_request_log(
        providerUniqueId="r", templateKey="t", workloadKey="w"
    )["requestLog"]
    submitted_ids = {"requestLogId": log["id"], "workloadId": log["workload"]["id"]}
    record = project.public.submit_feedback(like=True, **submitted_ids)["feedback"]
    assert get_disclosed_fields(record["requestLog"]) == {}
    assert record["workload"] == {"id": submitted_ids["workloadId"], "key": "", "name": ""}


def test_anchor_is_reported_only_for_submitted_text(project):
    id = project.private.submit_vote(content={"answer": ANSWER})["feedback"]["id"]
    for guess in ["4711", "4712", "e"]:
        without_text = project.public.submit_partial(guess, parentId=id)
        assert (get_disclosed_fields(without_text["partial"]), get_warning_codes(without_text)) == (
            {"focusSection": guess},
            [],
        )
    stored = [partial["anchor"] for partial in project.private.get_feedback(id)["partials"]]
    assert stored == ["EXACT", "NOT_FOUND", "AMBIGUOUS"]

    for guess in ["PIN is 4711", "PIN is 4712"]:
        with_text = project.public.submit_partial(guess, parentId=id, originalOutput=guess)
        anchoring = (
            with_text["partial"]["anchor"],
            with_text["partial"]["focusRange"],
            get_warning_codes(with_text),
        )
        assert anchoring == ("EXACT", {"start": 0, "end": 11}, [])
        missing = project.public.submit_partial(guess, parentId=id, originalOutput="Other.")
        assert get_warning_codes(missing) == ["SECTION_NOT_FOUND"]


def test_partial_deduplication_does_not_leak_stored_text(project):
    id = project.private.submit_vote(content={"answer": ANSWER})["feedback"]["id"]

    def count_created_partials(guess, **text):
        ranges = [None, {"start": 0, "end": 1}, {"start": 0, "end": 1}]
        responses = [
            project.public.submit_partial(guess, parentId=id, focusRange=r, **text) for r in ranges
        ]
        return len({response["partial"]["id"] for response in responses})

    assert count_created_partials("4711") == count_created_partials("4712") == 2
    other = {"originalOutput": "PIN PUK"}
    assert count_created_partials("PIN", **other) == count_created_partials("PUK", **other) == 2
    assert count_created_partials("safe", originalOutput=f" {ANSWER}\n") == 1


def test_resubmitted_partial_timestamp_does_not_leak_stored_text(project):
    id = project.private.submit_vote(content={"answer": ANSWER})["feedback"]["id"]
    fields = {"parentId": id, "focusRange": {"start": 0, "end": 3}}
    for guess in ("The", "Teh"):
        first = project.public.submit_partial(guess, **fields)["partial"]
        repeated = project.public.submit_partial(guess, originalOutput="Other.", **fields)[
            "partial"
        ]
        assert (repeated["id"], repeated["updatedAt"]) == (first["id"], first["updatedAt"])


def test_public_key_can_modify_records_it_created(project):
    record, partial = create_full_record(project)
    project.public.update_feedback(record["id"], sentiment="LIKE")
    project.public.delete_partial(partial["id"])
    assert [(r["sentiment"], r["partials"]) for r in project.private.list_feedback()] == [
        ("LIKE", [])
    ]
    project.public.delete_feedback(record["id"])
    assert project.private.list_feedback() == []


def test_public_key_cannot_modify_token_or_private_key_records(project):
    public = project.public
    for turn, author in {
        "token": project.create_rater_client("ann"),
        "private": project.private,
    }.items():
        rater = {"creatorUniqueId": "ann"}
        id = author.submit_vote(turn, "UP", content={"answer": ANSWER}, **rater)["feedback"]["id"]
        partial = author.submit_partial("4711", turnId=turn, like=True, **rater)["partial"]["id"]
        project.private.wait_for_rollups()
        before = project.private.get_feedback(id)
        for payload in [
            public.submit_vote(turn, "DOWN", expect_error=True, **rater),
            public.submit_vote(turn, None, expect_error=True, **rater),
            public.submit_feedback(turnId=turn, like=False, expect_error=True, **rater),
            public.submit_partial("4711", turnId=turn, like=False, expect_error=True, **rater),
            public.update_feedback(id, sentiment="DISLIKE", expect_error=True),
            public.update_partial(partial, sentiment="DISLIKE", expect_error=True),
            public.delete_partial(partial, expect_error=True),
            public.delete_feedback(id, expect_error=True),
        ]:
            assert (get_user_error(payload)[0], payload["feedback"]) == ("CONFLICT", None)
        assert project.private.get_feedback(id) == before


def test_public_key_cannot_add_partial_to_token_record(project):
    id = project.create_rater_client("ann").submit_vote(fingerprintId="f")["feedback"]["id"]
    for lookup_fields in [{"parentId": id}, RATER, {"turnId": "turn", "fingerprintId": "f"}]:
        assert (
            get_user_error(project.public.submit_partial("x", expect_error=True, **lookup_fields))[
                0
            ]
            == "CONFLICT"
        )
    assert project.private.get_feedback(id)["partials"] == []


def test_public_key_partial_does_not_modify_private_key_record(project):
    id = project.private.submit_vote()["feedback"]["id"]
    project.public.submit_partial("x", parentId=id, originalOutput="x", context={"model": "m"})
    record = project.private.get_feedback(id)
    assert (record["originalOutput"], record["context"]["model"]) == (None, None)
    assert len(record["partials"]) == 1


def test_public_key_cannot_delete_record_with_private_key_partials(project):
    id = project.public.submit_vote()["feedback"]["id"]
    project.private.submit_partial("x", parentId=id)
    assert get_user_error(project.public.delete_feedback(id, expect_error=True)) == (
        "CONFLICT",
        "id",
    )


def test_token_write_protects_record_from_public_key(project):
    id = project.public.submit_vote(creatorUniqueId="ann")["feedback"]["id"]
    assert project.create_rater_client("ann").submit_vote(rating="DOWN")["feedback"]["id"] == id
    assert get_user_error(project.public.delete_feedback(id, expect_error=True)) == (
        "CONFLICT",
        "id",
    )


def test_only_private_key_can_set_created_at(project):
    for api in (project.public, project.create_rater_client("ann")):
        backdated_fields = {"createdAt": "2026-01-01", "expect_error": True}
        for payload in [
            api.submit_vote(**backdated_fields),
            api.submit_feedback(**backdated_fields),
            api.submit_partial("x", **backdated_fields),
        ]:
            assert get_user_error(payload) == ("INVALID", "createdAt")
