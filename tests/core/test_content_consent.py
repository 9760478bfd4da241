"""Content from the EMBED surface is stored only with consent."""

import uuid
from contextlib import suppress
from pathlib import Path

from tests.support.client import get_user_error, get_warning_codes

EMBED = {"context": {"surface": "EMBED"}}
CONTENT = {"question": "Whose claim?", "answer": "Ann's claim.", "lookups": {"claim": 7}}


def get_content(payload):
    return [payload["feedback"][name] for name in ("question", "originalOutput", "lookups")]


def read_server_files(request, server, backend):
    """Yield the bytes of the server log and database files (for PostgreSQL, the WAL)."""
    paths = [*server.directory.iterdir()]
    if backend == "postgresql":
        paths += (request.getfixturevalue("postgres").directory / "data" / "pg_wal").iterdir()
    for path in filter(Path.is_file, paths):
        with suppress(FileNotFoundError):  # PostgreSQL renames the segments that it reuses.
            yield path.read_bytes()


def test_dropped_and_rejected_content_is_not_written_to_disk(request, server, backend, project):
    secret, note = uuid.uuid4().hex, uuid.uuid4().hex
    content = {"question": secret, "answer": secret, "lookups": {secret: [secret]}}
    turn, token = project.mint_turn(**EMBED)
    token.submit_vote(turn["turnId"], content=content, includeContent=True)
    for name, api in {"public": project.public, "private": project.private}.items():
        id = api.submit_vote(name, "DOWN", note=note, content=content, **EMBED)["feedback"]["id"]
        api.submit_vote(f"{name}-withdrawn", None, content=content, castAt="2026-01-01", **EMBED)
        api.submit_feedback(turnId=name, originalOutput=secret, question=secret)
        api.submit_partial(secret, turnId=name, originalOutput=secret, expect_error=True)
        api.update_feedback(id, revisedOutput=secret, expect_error=True)
    project.private.submit_batch(
        [{"vote": {"turnId": "b", "rating": "UP", "content": content} | EMBED}]
    )
    malformed = {"turnId": "c", "rating": secret, "content": content} | EMBED
    document = "mutation($v: VoteInput!) { submitVote(input: $v) { warnings { code } } }"
    assert project.public.get_error(document, v=malformed)[0] == "INVALID"
    project.private.wait_for_rollups()

    files = read_server_files(request, server, backend)
    assert {
        text for file_bytes in files for text in (note, secret) if text.encode() in file_bytes
    } == {note}


def test_embed_vote_is_stored_without_content(api):
    context = {"surface": "EMBED", "subjectId": "claim-7"}
    payload = api.submit_vote(
        "t", "DOWN", reasons=["other"], note="No.", context=context, content=CONTENT
    )
    record = payload["feedback"]
    assert (get_warning_codes(payload), get_content(payload)) == (["CONTENT_DROPPED"], [None] * 3)
    assert (record["sentiment"], record["explanation"]) == ("DISLIKE", "No.")
    assert (record["reasons"][0]["id"], record["context"]["subjectId"]) == ("other", "claim-7")


def test_content_dropped_warning_requires_non_blank_content(api):
    assert get_warning_codes(api.submit_vote(content={"answer": " "}, **EMBED)) == []
    for name, value in CONTENT.items():
        assert get_warning_codes(api.submit_vote(content={name: value}, **EMBED)) == [
            "CONTENT_DROPPED"
        ]


def test_stored_embed_surface_also_drops_content(api):
    api.submit_vote(**EMBED)
    for context in (None, {"surface": "APP"}):
        payload = api.submit_vote(content=CONTENT, context=context)
        assert (get_warning_codes(payload), get_content(payload)) == (
            ["CONTENT_DROPPED"],
            [None] * 3,
        )


def test_partials_and_corrections_are_rejected_without_consent(api):
    id = api.submit_vote("turn", "UP", **EMBED)["feedback"]["id"]
    rejected = [
        api.submit_partial("Ann", originalOutput="Ann's claim.", expect_error=True, **EMBED),
        api.submit_partial("Ann", parentId=id, expect_error=True),
        api.submit_partial("Ann", turnId="turn", expect_error=True),
        api.submit_feedback(
            turnId="turn", like=False, revisedOutput="Bob's claim.", expect_error=True
        ),
        api.update_feedback(
            id, sentiment="DISLIKE", revisedOutput="Bob's claim.", expect_error=True
        ),
    ]
    fields = ["focusSection"] * 3 + ["revisedOutput"] * 2
    assert [get_user_error(p) for p in rejected] == [
        ("CONTENT_NOT_ALLOWED", field) for field in fields
    ]
    assert [(r["sentiment"], r["partials"]) for r in api.list_feedback()] == [("LIKE", [])]


def test_consent_persists_on_record(api):
    api.submit_vote("turn", includeContent=True, **EMBED)
    payload = api.submit_vote("turn", content=CONTENT, **EMBED)
    assert (get_warning_codes(payload), get_content(payload)) == ([], [*CONTENT.values()])
    assert api.submit_partial("Ann", turnId="turn")["partial"]["anchor"] == "EXACT"
    other_rater = api.submit_vote("turn", content=CONTENT, creatorUniqueId="bob", **EMBED)
    assert get_warning_codes(other_rater) == ["CONTENT_DROPPED"]


def test_content_stored_before_embed_surface_implies_consent(api):
    api.submit_vote("with", content={"question": "Whose claim?"})
    api.submit_vote("without", context={"surface": "APP"})
    assert get_content(api.submit_vote("with", content=CONTENT, **EMBED)) == [*CONTENT.values()]
    assert get_content(api.submit_vote("without", content=CONTENT, **EMBED)) == [None] * 3


def test_retry_matches_record_after_content_is_dropped(api):
    for _ in range(2):
        api.submit_feedback(
            like=True, originalOutput="Ann's claim.", creatorUniqueId="ann", **EMBED
        )
    assert [r["originalOutput"] for r in api.list_feedback()] == [None]
