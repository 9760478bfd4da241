"""Token minting, signing and validation."""

import hashlib
import time

import jwt

from tests.access.database_dump import dump_project_rows

REASONS = "{ reasons { id } }"
MINT = "mutation($v: MintTurnInput!) { mintTurn(input: $v) { token } }"


def create_signed_client(project, secret=None, algorithm="HS256", **claims):
    claims = {"iss": project.keys.id, "exp": int(time.time()) + 600, "sub": "ann"} | claims
    non_null_claims = {name: value for name, value in claims.items() if value is not None}
    key = None if algorithm == "none" else secret or project.keys.signing_secret
    return project.server.create_client(
        jwt.encode(non_null_claims, key and jwt.Key.load(key, algorithm), algorithm)
    )


def decode_claims(project, token):
    return jwt.decode(token, jwt.Key.load(project.keys.signing_secret, "HS256"), ["HS256"])


def test_minted_turn_token_contains_claims(project):
    context = {"surface": "EMBED", "locale": "en_us", "overriddenPromptIds": ["tone"]}
    start = int(time.time())
    turn, _ = project.mint_turn(creatorUniqueId="ann", context=context, includeContent=True)
    claims = decode_claims(project, turn["token"])
    assert start <= claims.pop("exp") - 604_800 <= time.time()
    assert claims == {
        "iss": project.keys.id,
        "sub": "ann",
        "turn": turn["turnId"],
        "context": context | {"locale": "en-US"},
        "includeContent": True,
    }
    assert turn["promptFingerprint"] is None
    assert project.mint_turn()[0]["turnId"] != turn["turnId"]


def test_rater_token_expires_after_one_day(project):
    start = int(time.time())
    claims = decode_claims(project, project.create_rater_client("ann").credential)
    assert start <= claims.pop("exp") - 86_400 <= time.time()
    assert claims == {"iss": project.keys.id, "sub": "ann"}


def test_prompt_fingerprint_is_hash_of_sorted_prompts(project):
    expected = hashlib.sha256('[["system","10"],["tön","2"]]'.encode()).hexdigest()[:16]
    prompts = [{"id": "tön", "version": "2"}, {"id": "system", "version": "10"}]
    for order in (prompts, prompts[::-1]):
        turn, token = project.mint_turn(prompts=order)
        assert turn["promptFingerprint"] == expected
        assert (
            token.submit_vote(turn["turnId"])["feedback"]["context"]["promptFingerprint"]
            == expected
        )
    assert project.mint_turn(prompts=prompts[:1])[0]["promptFingerprint"] != expected


def test_minting_does_not_write_to_database(project):
    before = dump_project_rows(project)
    project.mint_turn(creatorUniqueId="ann", prompts=[{"id": "system", "version": "1"}])
    project.create_rater_client("ann")
    assert dump_project_rows(project) == before
    project.private.submit_vote()
    assert dump_project_rows(project) != before


def test_minting_rejects_invalid_input(api):
    prompts = [{"id": "system", "version": "1"}]
    for fields, code in [
        ({"expiresInSeconds": 0}, "INVALID"),
        ({"prompts": [{"id": " ", "version": "1"}]}, "REQUIRED"),
        ({"prompts": prompts, "context": {"promptFingerprint": "other"}}, "CONFLICT"),
        ({"creatorUniqueId": "x" * 256}, "TOO_LARGE"),
    ]:
        assert api.get_error(MINT, v=fields)[0] == code
    assert api.get_error('mutation { mintRaterToken(creatorUniqueId: " ") }')[0] == "REQUIRED"


def test_externally_signed_token_is_accepted(project):
    context = {"subjectId": "claim-7", "surface": "EMBED", "overriddenPromptIds": ["tone"]}
    future_timestamp = int(time.time()) + 60
    token = create_signed_client(
        project, turn="t-1", context=context, includeContent=True, iat=future_timestamp, jti="1"
    )
    record = token.submit_vote("t-1", content={"answer": "Yes."})["feedback"]
    assert (record["creatorUniqueId"], record["originalOutput"]) == ("ann", "Yes.")
    assert record["context"].items() >= context.items()


def test_invalid_token_is_rejected(project, server):
    other = server.create_project()
    assert create_signed_client(project).execute_query(REASONS)
    for overrides in [
        {"exp": int(time.time()) - 1},
        {"exp": None},
        {"exp": "soon"},
        {"exp": [1]},
        {"exp": int(time.time() * 1000)},
        {"turnId": "t-1"},
        {"surface": "EMBED"},
        {"\ud83d": 1},
        {"exp": float("inf")},
        {"nbf": int(time.time()) + 600},
        {"iss": None},
        {"iss": other.keys.id},
        {"iss": "a\0\ud83d"},
        {"secret": other.keys.signing_secret},
        {"secret": project.keys.public_key},
        {"algorithm": "none"},
        {"algorithm": "HS512"},
        {"sub": None},
        {"sub": " "},
        {"sub": 7},
        {"sub": "x" * 256},
        {"includeContent": "false"},
        {"context": {"surface": "embed"}},
        {"context": {"surfce": "EMBED"}},
        {"context": {"model": 4}},
        {"context": []},
    ]:
        response = create_signed_client(project, **overrides).post_query(REASONS)
        assert response.status_code == 401, overrides
        assert response.json()["errors"][0]["extensions"]["code"] == "UNAUTHENTICATED"
