"""Request logs, templates, workloads and the matching of feedback to them."""

import random

import pytest

from tests.rest.client import RestClient
from tests.support.client import ERRORS, get_user_error, get_warning_codes
from tests.support.server import Server

WORKLOAD = f"workload {{ id key name mergedInto {{ key }} }} {ERRORS}"


def upsert_workload(api, key, name=None):
    document = f"""mutation($k: String!, $n: String) {{
        w: upsertWorkload(key: $k, name: $n) {{ {WORKLOAD} }} }}"""
    return api.execute_query(document, k=key, n=name)["w"]


def get_or_create_workload_id(api, key):
    return upsert_workload(api, key)["workload"]["id"]


def merge_workload(api, id, into):
    document = f"""mutation($a: ID!, $b: ID!) {{
        w: mergeWorkload(id: $a, into: $b) {{ {WORKLOAD} }} }}"""
    return api.execute_query(document, a=id, b=into)["w"]


def get_workload_and_log(api, payload):
    """Return the record's current workload key and request log id."""
    record = api.get_feedback(payload["feedback"]["id"])
    return (record["workload"] or {}).get("key"), (record["requestLog"] or {}).get("id")


def count_by_workload(api):
    groups = api.get_report("groups(by: [WORKLOAD]) { workload { key } stats { feedbackCount } }")
    return {(g["workload"] or {}).get("key"): g["stats"]["feedbackCount"] for g in groups["groups"]}


@pytest.fixture(params=["logs first", "feedback first"])
def submit_in_order(request, api):
    """Return a function that submits logs and one feedback record in the parametrized order, and
    returns the matched workload key and log index.
    """

    def submit_all(logs, **feedback):
        if request.param == "feedback first":
            payload = api.submit_feedback(sentiment="LIKE", **feedback)
            api.wait_for_rollups()
        ids = [api.record_request_log(**log)["requestLog"]["id"] for log in logs]
        if request.param == "logs first":
            payload = api.submit_feedback(sentiment="LIKE", **feedback)
        key, log_id = get_workload_and_log(api, payload)
        assert count_by_workload(api) == {key: 1}
        assert api.get_totals()["matchRate"] == (1 if log_id else 0)
        return key, log_id and ids.index(log_id)

    return submit_all


def make_log(key, output=None, provider=None, client=None):
    return {
        "workloadKey": key,
        "output": output,
        "providerUniqueId": provider,
        "clientUniqueId": client,
    }


MATCHES = {
    "provider id": (
        [make_log("a", provider="p"), make_log("b", provider="q")],
        {"providerUniqueId": "q"},
        1,
    ),
    "provider id before output": (
        [make_log("a", "Hi"), make_log("b", "Yo", "p")],
        {"providerUniqueId": "p", "originalOutput": "Hi"},
        1,
    ),
    "one provider id for a conversation": (
        [make_log("a", "One", "p"), make_log("b", "Two", "p")],
        {"providerUniqueId": "p", "originalOutput": "One"},
        0,
    ),
    "normalised output": (
        [make_log("a", "Caf\u00e9  open\n")],
        {"originalOutput": "Cafe\u0301 open"},
        0,
    ),
    "output of two workloads": (
        [make_log("a", "Hi"), make_log("b", "Hi")],
        {"originalOutput": "Hi"},
        None,
    ),
    "output narrowed by client": (
        [make_log("a", "Hi", client="x"), make_log("b", "Hi", client="y")],
        {"originalOutput": "Hi", "clientUniqueId": "y"},
        1,
    ),
    "output of another client": (
        [make_log("a", "Hi", client="x")],
        {"originalOutput": "Hi", "clientUniqueId": "y"},
        None,
    ),
    "output of no client": (
        [make_log("a", "Hi")],
        {"originalOutput": "Hi", "clientUniqueId": "y"},
        0,
    ),
    "client alone": ([make_log("a", "Hi", client="x")], {"clientUniqueId": "x"}, 0),
    "client of two logs": (
        [make_log("a", "One", client="x"), make_log("a", "Two", client="x")],
        {"clientUniqueId": "x"},
        None,
    ),
    "client with another output": (
        [make_log("a", "One", client="x")],
        {"clientUniqueId": "x", "originalOutput": "Two"},
        None,
    ),
}


@pytest.mark.parametrize("case", MATCHES)
def test_feedback_matches_request_log(submit_in_order, case):
    logs, feedback, index = MATCHES[case]
    assert submit_in_order(logs, **feedback) == (
        None if index is None else logs[index]["workloadKey"],
        index,
    )


def test_output_shared_by_templates_of_one_workload_matches(submit_in_order):
    logs = [make_log("a", "Hi") | {"templateKey": key} for key in ("short", "long")]
    assert submit_in_order(logs, originalOutput="Hi")[0] == "a"


def test_explicit_workload_overrides_inherited_workload(api, submit_in_order):
    explicit_workload_id = get_or_create_workload_id(api, "own")
    assert submit_in_order(
        [make_log("a", provider="p")], providerUniqueId="p", workloadId=explicit_workload_id
    ) == ("own", 0)


def test_merged_workload_resolves_to_destination(api, submit_in_order):
    merge_workload(
        api, get_or_create_workload_id(api, "old"), get_or_create_workload_id(api, "new")
    )
    assert submit_in_order([make_log("old", provider="p")], providerUniqueId="p") == ("new", 0)


def test_invalid_workload_id_prevents_inheritance(submit_in_order):
    assert submit_in_order(
        [make_log("a", provider="p")], providerUniqueId="p", workloadId="typo"
    ) == (None, 0)


def test_other_projects_ids_are_unknown(server, api):
    other_project_log = server.create_project().private.record_request_log(
        **make_log("theirs", "Hi", "p")
    )["requestLog"]
    payload = api.submit_feedback(
        workloadId=other_project_log["workload"]["id"],
        requestLogId=other_project_log["id"],
        providerUniqueId="p",
        originalOutput="Hi",
    )
    assert sorted(get_warning_codes(payload)) == ["INVALID_REQUEST_LOG", "INVALID_WORKLOAD"]
    assert get_workload_and_log(api, payload) == (None, None)
    foreign = merge_workload(
        api, get_or_create_workload_id(api, "mine"), other_project_log["workload"]["id"]
    )
    assert get_user_error(foreign) == ("NOT_FOUND", "into")


def test_request_log_id_takes_precedence_and_unknown_id_falls_back(api):
    first, second = (
        api.record_request_log(**make_log(key, provider=key))["requestLog"]["id"] for key in "ab"
    )
    assert get_workload_and_log(
        api, api.submit_feedback(requestLogId=first, providerUniqueId="b")
    ) == ("a", first)
    unknown = api.submit_feedback(requestLogId="gone", providerUniqueId="b")
    assert (get_warning_codes(unknown), get_workload_and_log(api, unknown)) == (
        ["INVALID_REQUEST_LOG"],
        ("b", second),
    )


def test_votes_and_partials_inherit_workload(api):
    api.record_request_log(**make_log("a", "Pay by card."))
    vote = api.submit_vote(content={"answer": "Pay by card."})
    partial = api.submit_partial("card", originalOutput="Pay by card.", creatorUniqueId="ann")
    assert [get_workload_and_log(api, payload)[0] for payload in (vote, partial)] == ["a", "a"]


def test_clearing_explicit_workload_restores_inheritance(api):
    api.record_request_log(**make_log("a", provider="p"))
    payload = api.submit_feedback(providerUniqueId="p", sentiment="LIKE")
    api.update_feedback(payload["feedback"]["id"], workloadId=get_or_create_workload_id(api, "own"))
    assert count_by_workload(api) == {"own": 1}
    api.update_feedback(payload["feedback"]["id"], workloadId=None)
    assert count_by_workload(api) == {"a": 1}


def test_workloads_and_templates_are_created_idempotently(api):
    first, repeated = (
        api.record_request_log(**make_log("support", "Hi", "p"))["requestLog"] for _ in range(2)
    )
    assert first == repeated
    assert first["templateKey"] == "support/default"
    assert upsert_workload(api, "support", "Support")["workload"]["id"] == first["workload"]["id"]
    api.record_request_log(workloadKey="support")
    listed = api.execute_query("{ workloads { key name } }")["workloads"]
    assert listed == [{"key": "support", "name": "Support"}]
    assert get_user_error(upsert_workload(api, " ")) == ("REQUIRED", "key")


def test_request_log_does_not_reassign_template(api):
    assert get_warning_codes(api.record_request_log(workloadKey="a", templateKey="main")) == []
    other = api.record_request_log(workloadKey="b", templateKey="main")
    assert (other["requestLog"]["workload"]["key"], get_warning_codes(other)) == (
        "a",
        ["INVALID_WORKLOAD"],
    )
    assert api.record_request_log(templateKey="main")["requestLog"]["workload"]["key"] == "a"


def test_rejected_request_log_creates_no_workload(api):
    rejected = api.record_request_log(workloadKey="new", templateKey="x" * 256, expect_error=True)
    assert get_user_error(rejected) == ("TOO_LARGE", "templateKey")
    assert api.execute_query("{ workloads { key } }")["workloads"] == []


def test_chained_merges_move_feedback_to_final_workload(api):
    ids = {key: get_or_create_workload_id(api, key) for key in "abcd"}
    for key, id in ids.items():
        api.submit_feedback(workloadId=id, turnId=key, sentiment="LIKE")
    api.wait_for_rollups()
    assert merge_workload(api, ids["a"], ids["b"])["workload"]["mergedInto"] == {"key": "b"}
    merge_workload(api, ids["b"], ids["c"])
    assert count_by_workload(api) == {"c": 3, "d": 1}
    for key in "abc":
        records = api.list_feedback({"workloadId": ids[key]})
        assert [record["workload"]["key"] for record in records] == ["c"] * 3
        assert api.get_totals(workloadId=ids[key])["helpful"] == 3
    assert merge_workload(api, ids["d"], ids["a"])["workload"]["mergedInto"] == {"key": "c"}
    assert count_by_workload(api) == {"c": 4}


def test_merge_resolves_ambiguous_log_match(api):
    for key in "abc":
        api.record_request_log(**make_log(key, "Hi"))
    payload = api.submit_feedback(originalOutput="Hi", sentiment="LIKE")
    a, b, c = (get_or_create_workload_id(api, key) for key in "abc")
    merge_workload(api, a, b)
    assert get_workload_and_log(api, payload) == (None, None)
    merge_workload(api, b, c)
    assert (count_by_workload(api), api.get_totals()["matchRate"]) == ({"c": 1}, 1)


def test_template_reassignment_resolves_and_creates_ambiguous_match(project, api):
    rest = RestClient(project.server, project.keys.private_key)
    for key in "ab":
        api.record_request_log(**make_log(key, "Hi"))
    api.submit_feedback(originalOutput="Hi", sentiment="LIKE")
    rest.put_template("b/default", 200, workload_key="a")
    assert (count_by_workload(api), api.get_totals()["matchRate"]) == ({"a": 1}, 1)
    rest.put_template("b/default", 200, workload_key="b")
    assert (count_by_workload(api), api.get_totals()["matchRate"]) == ({None: 1}, 0)


def test_cyclic_merge_is_rejected(api):
    a, b, c, d = (get_or_create_workload_id(api, key) for key in "abcd")
    merge_workload(api, a, b)
    merge_workload(api, b, c)
    for source, target in ((c, a), (c, b), (c, c), (a, a)):
        assert get_user_error(merge_workload(api, source, target)) == ("CONFLICT", "into")
    assert get_user_error(merge_workload(api, a, d)) == ("CONFLICT", "id")
    assert merge_workload(api, a, c)["userErrors"] == []


@pytest.mark.parametrize(
    "field", ["feedbacks(scope: %s) { totalCount }", "report(scope: %s) { pending }"]
)
def test_unknown_workload_in_scope_is_not_found(api, field):
    assert api.get_error("{ " + field % '{workloadId: "typo"}' + " }")[0] == "NOT_FOUND"


def test_public_key_can_record_logs_but_cannot_read_workloads(project):
    public_log = project.public.record_request_log(**make_log("a", provider="p"))["requestLog"]
    assert (public_log["workload"], public_log["templateKey"]) == (None, None)
    payload = project.public.submit_feedback(providerUniqueId="p", sentiment="LIKE")
    assert (payload["feedback"]["workload"], payload["feedback"]["requestLog"]) == (None, None)
    assert get_workload_and_log(project.private, payload) == ("a", public_log["id"])
    assert project.public.get_error("{ workloads { id } }")[0] == "FORBIDDEN"
    rename = 'mutation { upsertWorkload(key: "a") { workload { id } } }'
    assert project.public.get_error(rename)[0] == "FORBIDDEN"


@pytest.mark.parametrize("seed", range(4))
def test_matching_is_independent_of_arrival_order(server, seed):
    rng = random.Random(seed)
    outputs, clients = [None, *"ABCDEF"], [None, None, *"wxyz"]
    items = [
        {"requestLog": make_log(rng.choice("ab"), rng.choice(outputs), f"p{n}", client)}
        for n, client in enumerate(rng.choices(clients, k=12))
    ] + [
        {
            "feedback": {
                "turnId": f"turn-{n}",
                "originalOutput": rng.choice(outputs),
                "clientUniqueId": rng.choice(clients),
                "providerUniqueId": rng.choice([None, None, f"p{n}"]),
            }
        }
        for n in range(40)
    ]
    results = []
    for order in (items, items[::-1], rng.sample(items, len(items))):
        api = server.create_project().private
        assert not any(result["userErrors"] for result in api.submit_batch(order))
        records = api.list_feedback(selection="turnId workload { key }")
        results.append(({r["turnId"]: r["workload"] for r in records}, count_by_workload(api)))
    assert results[0] == results[1] == results[2]
    assert set(results[0][1]) == {"a", "b", None}


@pytest.mark.parametrize("seed", range(4))
def test_matching_is_independent_of_reassignment_and_merge_order(server, seed):
    rng = random.Random(seed)
    outputs, clients = [None, *"ABCDEFGH"], [None, None, None, *"xy"]
    logs = [
        make_log(key, rng.choice(outputs), f"p{n}", rng.choice(clients))
        for n, key in enumerate("abcde" * 4)
    ]
    feedback = [
        {
            "turnId": f"turn-{n}",
            "originalOutput": rng.choice(outputs),
            "clientUniqueId": rng.choice(clients),
            "providerUniqueId": rng.choice([None, None, f"p{n}"]),
            "workloadId": rng.choice([None, None, None, "rejected"]),
        }
        for n in range(60)
    ]
    moves = [rng.sample("abcde", 2) for _ in range(3)]

    def run_scenario(feedback_step_index):
        project = server.create_project()
        api, rest = project.private, RestClient(server, project.keys.private_key)
        steps = [
            lambda: api.submit_batch([{"requestLog": item} for item in logs]),
            lambda: merge_workload(
                api, get_or_create_workload_id(api, "a"), get_or_create_workload_id(api, "b")
            ),
            lambda: [
                rest.put_template(f"{key}/default", 200, workload_key=to) for key, to in moves
            ],
            lambda: merge_workload(
                api, get_or_create_workload_id(api, "b"), get_or_create_workload_id(api, "c")
            ),
        ]
        steps.insert(
            feedback_step_index, lambda: api.submit_batch([{"feedback": item} for item in feedback])
        )
        for step in steps:
            step()
        records = api.list_feedback(selection="turnId workload { key } requestLog { id }")
        matches = {r["turnId"]: (r["workload"], bool(r["requestLog"])) for r in records}
        return matches, count_by_workload(api), api.get_totals()["matchRate"]

    assert run_scenario(0) == run_scenario(2) == run_scenario(4)


def test_log_recorded_after_restart_is_matched(tmp_path, database_url):
    with Server(tmp_path, database_url) as server:
        api = server.create_project().private
        payload = api.submit_feedback(providerUniqueId="p", sentiment="DISLIKE")
        server.stop()
        server.start()
        log_id = api.record_request_log(**make_log("a", provider="p"))["requestLog"]["id"]
        assert get_workload_and_log(api, payload) == ("a", log_id)
        assert count_by_workload(api) == {"a": 1}
        assert (
            api.get_feedback(payload["feedback"]["id"])["updatedAt"]
            == payload["feedback"]["updatedAt"]
        )
