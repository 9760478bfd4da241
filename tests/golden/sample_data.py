"""Invented data that fills every table and column."""

import csv
import json

ANSWER = "Café 🚲 rental is 12 €.  Bring a lock. Bring a lock. 返却は18時まで。"
QUESTION = "Combien coûte un vélo ?"
# In the project's time zone, Asia/Tokyo, this is already the next day and month.
CREATED_AT = "2026-03-31T20:30:00.123456Z"
CONTEXT = {
    "subjectId": "booking/ü-7",
    "capability": "pricing",
    "channel": "TEXT",
    "surface": "APP",
    "locale": "fr-CA",
    "brand": "Vélo Nord",
    "model": "model-a",
    "promptFingerprint": "0123456789abcdef",
    "overriddenPromptIds": ["tone", "a,b"],
}
EMBED_CONTEXT = CONTEXT | {"capability": "routes", "channel": "VOICE", "surface": "EMBED"}
CONTENT = {
    "question": QUESTION,
    "answer": ANSWER,
    "lookups": {"tarif": [12, 0.5, None, True], "ville": "Montréal", "serial": 2**70},
}
CREATOR_VOTE = {
    "turnId": "turn-creator",
    "creatorUniqueId": "zoë",
    "fingerprintId": "device-zoë",
    "rating": "DOWN",
    "reasons": ["incorrect", "too_expensive"],
    "note": 'Straße: it\'s 15 €,\nnot "12" \\ 100%.',
    "context": CONTEXT,
    "content": CONTENT,
    "createdAt": CREATED_AT,
    "castAt": "2026-03-31T20:29:59.000001Z",
}
DEVICE_VOTE = {"turnId": "turn-device", "fingerprintId": "device-1", "rating": "UP"}
WITHDRAWN_VOTE = {
    "turnId": "turn-withdrawn",
    "creatorUniqueId": "åsa",
    "rating": "UP",
    "castAt": "2026-02-01T00:00:00Z",
}
# One partial for each anchor: EXACT, RELOCATED, AMBIGUOUS and NOT_FOUND.
PARTIALS = [
    {"turnId": "turn-creator", "creatorUniqueId": "zoë", "fingerprintId": "device-zoë"} | fields
    for fields in (
        {
            "focusSection": "12 €",
            "focusRange": {"start": 18, "end": 22},
            "sentiment": "DISLIKE",
            "explanation": "Prix périmé",
        },
        {
            "focusSection": "返却は18時まで",
            "focusRange": {"start": 0, "end": 8, "unit": "CODE_POINT"},
            "sentiment": "LIKE",
        },
        {"focusSection": "Bring a lock", "sentiment": "NEUTRAL"},
        {"focusSection": "Helmets are free", "sentiment": "DISLIKE"},
    )
]
LIKE_ROW = {"sentiment": "LIKE", "createdAt": "2026-02-11T00:00:00Z"}
LOGGED_OUTPUT = "La station ferme à 18 h."
UNLOGGED_OUTPUT = "Aucun vélo n’est disponible."
# The records that write_pending_changes creates or updates.
PENDING_TURN_IDS = ("turn-pending", "turn-creator")
REASONS = [{"id": "incorrect", "label": "Inexact ✗"}, {"id": "too_expensive", "label": "高すぎる"}]


def run_mutation(client, name, input_type, value, selection=""):
    """Run a mutation with one `input` argument, and return its payload. Fail on a user error."""
    document = f"""mutation($input: {input_type}!) {{
        {name}(input: $input) {{ userErrors {{ message }} warnings {{ code }} {selection} }} }}"""
    payload = client.execute_query(document, input=value)[name]
    assert payload["userErrors"] == [], payload
    return payload


def submit_vote(client, vote, selection="feedback { id }"):
    return run_mutation(client, "submitVote", "VoteInput", vote, selection)


def submit_feedback(client, feedback, selection="feedback { id }"):
    return run_mutation(client, "submitFeedback", "FeedbackInput", feedback, selection)


def submit_partial(client, partial):
    return run_mutation(client, "submitPartial", "PartialInput", partial, "partial { id }")


def record_request_log(client, request_log):
    selection = "requestLog { id workload { id } }"
    payload = run_mutation(client, "recordRequestLog", "RequestLogInput", request_log, selection)
    return payload["requestLog"]


def mint_tokens(client):
    """Return tokens by name, each valid for 68 years."""
    document = """mutation($lifetime: Int!, $context: ContextInput) {
        raterToken: mintRaterToken(creatorUniqueId: "björn", expiresInSeconds: $lifetime)
        turnToken: mintTurn(input: {
            creatorUniqueId: "李", context: $context, expiresInSeconds: $lifetime
        }) { turnId token }
        unusedTurnToken: mintTurn(input: {
            creatorUniqueId: "inès", context: $context, includeContent: true
            expiresInSeconds: $lifetime
        }) { turnId token } }"""
    result = client.execute_query(document, lifetime=2**31 - 1, context=EMBED_CONTEXT)
    tokens = {"raterToken": result.pop("raterToken")}
    for name, turn in result.items():
        tokens |= {name: turn["token"], f"{name}TurnId": turn["turnId"]}
    return tokens


def populate_project(create_client, credentials):
    """Write feedback under each credential, with request logs, workloads and settings."""
    private = create_client(credentials["privateKey"])
    public = create_client(credentials["publicKey"])
    private.update_project(
        timeZone="Asia/Tokyo",
        reasons=[*REASONS, {"id": "retired", "label": "Dépassé"}],
        subjectUrlTemplate="https://shop.example/bookings/{subjectId}",
        replayUrlTemplate="https://shop.example/replay?q={question}",
    )
    merged_log = record_request_log(
        private, {"output": ANSWER, "workloadKey": "tarifs", "templateKey": "tarifs/réponse"}
    )
    cited_log = record_request_log(
        private,
        {"providerUniqueId": "call-1", "clientUniqueId": "chat-1", "workloadKey": "support"},
    )
    record_request_log(public, {"output": LOGGED_OUTPUT, "templateKey": "no-workload"})
    submit_vote(private, CREATOR_VOTE)
    for partial in PARTIALS:
        submit_partial(private, partial)
    submit_vote(public, DEVICE_VOTE)
    submit_vote(private, CREATOR_VOTE | {"turnId": "turn-deleted", "creatorUniqueId": "léa"})
    submit_vote(private, WITHDRAWN_VOTE)
    submit_vote(private, WITHDRAWN_VOTE | {"rating": None, "castAt": "2026-02-02T00:00:00Z"})
    submit_vote(
        create_client(credentials["raterToken"]),
        {"turnId": "turn-rater", "rating": "DOWN", "reasons": ["retired"]},
    )
    # Without consent only the hashes of this content are stored.
    submit_vote(
        create_client(credentials["turnToken"]),
        {
            "turnId": credentials["turnTokenTurnId"],
            "rating": "UP",
            "content": {"question": "Un vélo ?", "answer": UNLOGGED_OUTPUT},
        },
    )
    submit_feedback(
        private,
        {
            "turnId": "turn-correction",
            "sentiment": "NEUTRAL",
            "creatorType": "AGENT",
            "question": "Open on Sunday?",
            "originalOutput": "Closed.",
            "revisedOutput": "Open 10–16.",
            "explanation": "=1+1",
            "requestLogId": cited_log["id"],
            "providerUniqueId": "call-1",
            "clientUniqueId": "chat-1",
            "workloadId": merged_log["workload"]["id"],
            "context": EMBED_CONTEXT | {"model": "model-b"},
            "includeContent": True,
            "createdAt": "2026-01-15T03:00:00Z",
        },
    )
    submit_partial(
        public,
        {
            "originalOutput": "Ride on the left.",
            "focusSection": "left",
            "fingerprintId": "device-2",
            "sentiment": "LIKE",
        },
    )
    private.update_project(reasons=REASONS)
    document = """mutation($id: ID!, $into: ID!) {
        upsertWorkload(key: "support", name: "Service à la clientèle") { userErrors { message } }
        mergeWorkload(id: $id, into: $into) { userErrors { message } } }"""
    result = private.execute_query(
        document, id=merged_log["workload"]["id"], into=cited_log["workload"]["id"]
    )
    assert all(payload["userErrors"] == [] for payload in result.values())


def write_pending_changes(client):
    """Create, update and delete records. Call this while no worker runs."""
    submit_vote(client, CREATOR_VOTE | {"turnId": "turn-pending", "creatorUniqueId": "noé"})
    submit_vote(client, CREATOR_VOTE | {"reasons": ["too_expensive"]})
    submit_partial(client, PARTIALS[0] | {"focusSection": "Café 🚲", "focusRange": None})
    document = '{ feedbacks(filter: {turnId: "turn-deleted"}) { nodes { id } } }'
    (record,) = client.execute_query(document)["feedbacks"]["nodes"]
    document = "mutation($id: ID!) { deleteFeedback(id: $id) { userErrors { message } } }"
    assert client.execute_query(document, id=record["id"])["deleteFeedback"]["userErrors"] == []


def write_import_files(directory):
    """Write CSV and JSON Lines files that use every field, with ids from `archive.jsonl`."""
    archive_lines = (directory / "archive.jsonl").read_bytes().splitlines()
    ids = {line["type"]: line.get("id") for line in map(json.loads, archive_lines)}
    common = {
        "creatorUniqueId": "émile",
        "fingerprintId": "device-émile",
        "context": CONTEXT,
        "includeContent": True,
        "createdAt": "2026-02-10T10:00:00Z",
    }
    opinion = common | {
        "turnId": "import-feedback",
        "sentiment": "DISLIKE",
        "like": False,
        "explanation": "Trop cher\r\nvraiment",
        "originalOutput": ANSWER,
        "requestLogId": ids["requestLog"],
        "providerUniqueId": "call-2",
        "clientUniqueId": "chat-2",
        "workloadId": ids["workload"],
        "creatorType": "HUMAN",
        "collector": "kiosk-1.0",
    }
    partial = {
        "focusSection": "rental",
        "focusRange": {"start": 7, "end": 13, "unit": "CODE_POINT"},
        "parentId": "unknown-parent",
    }
    request_log = {
        "output": "Réservé.",
        "providerUniqueId": "call-3",
        "providerRequestId": "request-3",
        "clientUniqueId": "chat-3",
        "templateId": ids["template"],
        "templateKey": "booking/confirm",
        "templateName": "Confirmation",
        "workloadId": ids["workload"],
        "workloadKey": "booking",
        "workloadName": "Réservations",
        "createdAt": "2026-02-10T09:00:00Z",
    }
    request_log_by_key = request_log | {"templateId": None, "workloadId": None}
    vote = CREATOR_VOTE | common | {"turnId": "import-vote"}
    submissions = [
        {"requestLog": request_log},
        {"requestLog": request_log_by_key},
        {"feedback": opinion | {"revisedOutput": "15 €.", "question": QUESTION}},
        {"partial": opinion | partial},
        {"vote": vote},
        # Integers above 64 bits are hashed by another serializer, so cover both.
        {"vote": vote | {"turnId": "import-small", "content": CONTENT | {"lookups": {"é": 1.5}}}},
        {"vote": {"turnId": "import-withdrawal", "rating": None}},
        {"feedback": {"sentiment": "LIKE"}},
        {"feedback": {"sentiment": "LIKE"}},
    ]
    text = "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in submissions)
    (directory / "submissions.jsonl").write_text(text, encoding="utf-8")

    row = {k: v for k, v in opinion.items() if k not in {"context", "like", "collector"}}
    row |= CONTEXT | {
        "overriddenPromptIds": json.dumps(CONTEXT["overriddenPromptIds"]),
        "explanation": 'Dit "12 €", à tort',
        "reasons": "incorrect,too_expensive",
        "question": QUESTION,
        "revisedOutput": "15 €.",
        "workload": "from-csv",
    }
    del row["workloadId"]
    files = {
        "with_ids.csv": [{"id": "row-1", **row, "turnId": "csv-1"}, {"id": "row-2", **LIKE_ROW}],
        "without_ids.csv": [row | {"turnId": "csv-2"}, LIKE_ROW, LIKE_ROW],
    }
    for name, rows in files.items():
        with (directory / name).open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
            writer.writeheader()
            writer.writerows(rows)
