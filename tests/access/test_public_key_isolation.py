"""The public key cannot change, reveal or pre-empt what a token or an API key wrote."""

import json
from random import Random

import pytest

from tests.support.client import get_user_error, get_warning_codes
from tests.support.server import Server

ANSWER = "Refunds take five days. Keep your receipt."
ANN = {"creatorUniqueId": "ann"}
EMBED = {"surface": "EMBED"}


@pytest.fixture(params=["token", "private key"])
def stronger(request, project):
    """A client whose writes as the rater "ann" are protected from the public key."""
    return project.create_rater_client("ann") if request.param == "token" else project.private


def get_workload_key(project, record_id):
    workload = project.private.get_feedback(record_id)["workload"]
    return workload and workload["key"]


@pytest.mark.parametrize("log_ids", [{"output": ANSWER}, {"providerUniqueId": "call-1"}])
@pytest.mark.parametrize("is_public_log_first", [False, True])
def test_public_log_does_not_change_workload(project, log_ids, is_public_log_first):
    if is_public_log_first:
        project.public.record_request_log(workloadKey="forged", **log_ids)
    log = project.private.record_request_log(workloadKey="support", **log_ids)["requestLog"]
    record = project.private.submit_feedback(
        like=True, originalOutput=ANSWER, providerUniqueId="call-1"
    )["feedback"]
    forged = project.public.record_request_log(workloadKey="forged", **log_ids)["requestLog"]
    repeated = project.public.record_request_log(workloadKey="support", **log_ids)["requestLog"]

    stored = project.private.get_feedback(record["id"])
    assert (stored["workload"]["key"], stored["requestLog"]["id"]) == ("support", log["id"])
    assert log["id"] not in (forged["id"], repeated["id"])


@pytest.mark.parametrize("log_ids", [{"output": ANSWER}, {"providerUniqueId": "call-1"}])
def test_public_log_fills_only_a_missing_workload(project, log_ids):
    fields = {"like": True, "originalOutput": ANSWER, "providerUniqueId": "call-1"}
    record_id = project.private.submit_feedback(**fields)["feedback"]["id"]
    project.public.record_request_log(workloadKey="first", **log_ids)
    assert get_workload_key(project, record_id) == "first"
    project.public.record_request_log(workloadKey="second", **log_ids)
    assert get_workload_key(project, record_id) == "first"
    project.private.record_request_log(workloadKey="support", **log_ids)
    assert get_workload_key(project, record_id) == "support"


@pytest.mark.parametrize("template_key", ["reply", None])
def test_public_log_does_not_reserve_a_template(project, template_key):
    project.public.record_request_log(
        templateKey=template_key or "support/default", workloadKey="forged"
    )
    payload = project.private.record_request_log(templateKey=template_key, workloadKey="support")
    assert payload["requestLog"]["workload"]["key"] == "support"
    assert get_warning_codes(payload) == []

    payload = project.private.record_request_log(
        templateKey=template_key or "support/default", workloadKey="other"
    )
    assert get_warning_codes(payload) == ["INVALID_WORKLOAD"]


@pytest.mark.parametrize(
    ("author", "ids"),
    [("public", {"turnId": "secret"}), ("private", {"turnId": "secret"}), ("private", {})],
)
def test_text_finds_no_record_with_a_turn_or_stronger_author(project, author, ids):
    by_text = ANN | {"originalOutput": ANSWER}
    record = getattr(project, author).submit_feedback(like=False, **by_text, **ids)["feedback"]

    partial_parent = project.public.submit_partial("five", **by_text)["feedback"]
    overwritten = project.public.submit_feedback(explanation="Mine.", **by_text)["feedback"]

    assert (partial_parent["isPlaceholder"], partial_parent["sentiment"]) == (True, None)
    assert overwritten["id"] == partial_parent["id"] != record["id"]
    stored = project.private.get_feedback(record["id"])
    assert (stored["partials"], stored["explanation"]) == ([], None)


def test_takeover_drops_correction_and_consent(project, stronger):
    fields = ANN | {"turnId": "turn"}
    record_id = project.public.submit_feedback(
        like=False,
        explanation="Wrong.",
        question="When?",
        originalOutput=ANSWER,
        revisedOutput="Forged.",
        includeContent=True,
        context=EMBED,
        **fields,
    )["feedback"]["id"]
    project.public.submit_partial("five", like=False, **fields)

    payload = stronger.submit_feedback(like=False, question="Private?", **fields)

    assert get_warning_codes(payload) == ["CONTENT_DROPPED"]
    record = project.private.get_feedback(record_id)
    assert [record[name] for name in ("revisedOutput", "question", "originalOutput")] == [None] * 3
    assert (record["sentiment"], record["explanation"]) == ("DISLIKE", "Wrong.")
    assert [partial["focusSection"] for partial in record["partials"]] == ["five"]
    assert project.run_cli("export", "--format", "dpo").stdout == ""


def test_stronger_answer_replaces_the_public_keys(project, stronger):
    project.public.submit_vote(content={"answer": "Forged: five"}, context=EMBED, **ANN)
    project.public.submit_partial(
        "five", turnId="turn", originalOutput="Forged: five", includeContent=True, **ANN
    )
    stronger.submit_vote(context={"surface": "APP"}, **ANN)
    stronger.submit_vote(content={"answer": ANSWER}, **ANN)
    stronger.submit_vote(content={"answer": ANSWER[:7]}, **ANN)

    (record,) = project.private.list_feedback()
    assert record["originalOutput"] == ANSWER
    assert record["partials"][0]["focusRange"] == {"start": 13, "end": 17}


def test_unknown_public_workload_id_does_not_block_the_logs_workload(project, stronger):
    project.private.record_request_log(output=ANSWER, workloadKey="support")
    project.public.submit_feedback(turnId="turn", workloadId="unknown", like=True, **ANN)
    record = stronger.submit_vote(content={"answer": ANSWER}, **ANN)["feedback"]
    assert get_workload_key(project, record["id"]) == "support"


@pytest.mark.parametrize("public_rating", ["UP", None])
def test_public_cast_at_makes_no_stronger_vote_stale(project, stronger, public_rating):
    project.public.submit_vote(rating=public_rating, castAt="2099-01-01", **ANN)
    payload = stronger.submit_vote(rating="DOWN", castAt="2026-01-01", **ANN)
    assert (payload["feedback"]["sentiment"], get_warning_codes(payload)) == ("DISLIKE", [])


def test_only_parent_id_attaches_a_partial_to_a_private_key_record(project):
    record_id = project.private.submit_vote(content={"answer": ANSWER}, **ANN)["feedback"]["id"]
    parents = {
        project.public.submit_partial(passage, turnId="turn", like=False, **ANN)["feedback"]["id"]
        for passage in ("five", "days")
    }

    assert len(parents) == 1
    assert record_id not in parents
    record = project.private.submit_vote(rating="DOWN", **ANN)["feedback"]
    assert (record["id"], record["partials"]) == (record_id, [])
    error = get_user_error(project.public.submit_vote(expect_error=True, **ANN))
    assert error == ("CONFLICT", "turnId")


def test_public_partials_have_their_own_limit(tmp_path, database_url):
    with Server(tmp_path, database_url, max_partials=2) as server:
        project = server.create_project()
        record_id = project.private.submit_vote()["feedback"]["id"]
        for name in ("public", "private"):
            client = getattr(project, name)
            for index in range(2):
                client.submit_partial(f"{name} {index}", parentId=record_id)
            payload = client.submit_partial("extra", parentId=record_id, expect_error=True)
            assert get_user_error(payload) == ("TOO_LARGE", "focusSection")


def test_planted_placeholder_does_not_become_a_stronger_turn_record(project, stronger):
    planted = project.public.submit_partial("five", originalOutput=ANSWER, **ANN)["feedback"]
    vote = stronger.submit_vote("secret", "DOWN", content={"answer": ANSWER}, **ANN)["feedback"]
    assert vote["id"] != planted["id"]
    assert vote["partials"] == []


def test_response_omits_a_stronger_parents_rating(project):
    record_id = project.private.submit_vote(rating="DOWN")["feedback"]["id"]
    project.private.wait_for_rollups()
    parent = project.public.submit_partial("five", parentId=record_id)["feedback"]
    assert (parent["id"], parent["sentiment"], parent["rollup"]["score"]) == (record_id, None, None)


def test_takeover_drops_public_ids(project, stronger):
    project.private.record_request_log(providerUniqueId="call", workloadKey="refunds")
    forged_log = project.public.record_request_log(workloadKey="forged")["requestLog"]
    fields = ANN | {"turnId": "turn", "like": True}
    project.public.submit_feedback(
        requestLogId=forged_log["id"], fingerprintId="forged", creatorType="AGENT", **fields
    )

    stronger.submit_feedback(providerUniqueId="call", **fields)

    (record,) = project.private.list_feedback()
    assert record["workload"]["key"] == "refunds"
    assert (record["fingerprintId"], record["creatorType"]) == (None, "UNKNOWN")


def test_response_omits_stronger_partials(project):
    record_id = project.public.submit_vote()["feedback"]["id"]
    project.private.submit_partial("five", parentId=record_id, like=False)
    assert project.public.submit_vote()["feedback"]["partials"] == []


IDENTIFIERS = {
    "turnId": ["turn-1", "turn-2"],
    "creatorUniqueId": ["ann", "bob"],
    "fingerprintId": ["device-1", "device-2"],
    "providerUniqueId": ["call-1", "call-2"],
    "clientUniqueId": ["chat-1", "chat-2"],
    "originalOutput": [ANSWER, "Another answer, five words long."],
}
MUTATIONS = {
    "submitVote": ("VoteInput", "feedback { id explanation partials { id explanation } }"),
    "submitFeedback": ("FeedbackInput", "feedback { id explanation partials { id explanation } }"),
    "submitPartial": ("PartialInput", "feedback { id partials { id } } partial { id explanation }"),
    "recordRequestLog": ("RequestLogInput", "requestLog { id }"),
}


def generate_input(random, mutation, note):
    """Return an input whose identifiers come from small sets, so that they often collide."""
    ids = {name: random.choice(values) for name, values in IDENTIFIERS.items()}
    fields = {name: value for name, value in ids.items() if random.random() < 0.6}
    if mutation == "recordRequestLog":
        return {
            "output": fields.get("originalOutput"),
            "providerUniqueId": fields.get("providerUniqueId"),
            "clientUniqueId": fields.get("clientUniqueId"),
            "workloadKey": random.choice(["support", "sales", note]),
        }
    if mutation == "submitVote":
        return {
            "turnId": ids["turnId"],
            "creatorUniqueId": fields.get("creatorUniqueId"),
            "fingerprintId": fields.get("fingerprintId"),
            "rating": random.choice(["UP", "DOWN", None]),
            "note": note,
            "content": {"answer": fields.get("originalOutput")},
            "castAt": random.choice([None, "2026-01-01", "2099-01-01"]),
        }
    fields |= {"sentiment": random.choice(["LIKE", "DISLIKE"]), "explanation": note}
    if mutation == "submitPartial":
        return fields | {"focusSection": random.choice(["five", "receipt"])}
    return fields | {"revisedOutput": random.choice([None, note])}


def send_random_mutation(random, client, note):
    mutation = random.choice(list(MUTATIONS))
    input_type, selection = MUTATIONS[mutation]
    document = f"mutation($v: {input_type}!) {{ {mutation}(input: $v) {{ {selection} }} }}"
    return client.post_query(document, v=generate_input(random, mutation, note))


@pytest.mark.parametrize("seed", range(4))
def test_no_public_request_sequence_changes_or_reveals_a_stronger_record(project, seed):
    random = Random(seed)
    authors = [project.private, project.private, project.create_rater_client("ann")]
    for _ in range(40):
        send_random_mutation(random, random.choice(authors), "confidential")
    project.private.wait_for_rollups()
    expected = {record["id"]: record for record in project.private.list_feedback()}
    partial_ids = [partial["id"] for record in expected.values() for partial in record["partials"]]
    assert len(expected) > 5

    responses = [send_random_mutation(random, project.public, "forged") for _ in range(120)]

    assert all("errors" not in response.json() for response in responses)
    disclosed = json.dumps([response.json() for response in responses])
    secrets = ["confidential", *expected, *partial_ids]
    assert [secret for secret in secrets if secret in disclosed] == []
    project.private.wait_for_rollups()
    actual = {record["id"]: record for record in project.private.list_feedback()}
    assert len(actual) > len(expected)
    for record_id, record in expected.items():
        if record["workload"] is None:  # A public log may fill that in.
            record |= {name: actual[record_id][name] for name in ("workload", "requestLog")}
        assert actual[record_id] == record
