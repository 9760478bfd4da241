"""Any order of answer, vote, withdrawal and partial gives the same records and reports."""

import random

import pytest

from tests.answers.support import (
    RENDERED,
    SOURCE,
    get_answer,
    get_range,
    list_records,
    remove_keys,
)
from tests.support.client import STATS

CREATED_AT = "2026-03-01T12:00:00Z"
TURNS = [f"turn-{number}" for number in range(6)]
ORDER_COUNT = 4
REPORT = f"""totals {{ {STATS} answerCount ratedShare }}
    byCapability {{ capability stats {{ {STATS} answerCount ratedShare }} }}
    byMetadata(key: "plan") {{ value stats {{ {STATS} answerCount ratedShare }} }}
    hotspots {{ text }}"""
GENERATED_KEYS = {"id", "feedbackId", "updatedAt", "scoreUpdatedAt"}


def generate_rater_items(rng, turn, rater):
    ids = {"turnId": turn, "creatorUniqueId": rater, "createdAt": CREATED_AT}
    ids["context"] = {"locale": "en", "model": "as the browser says"}
    for second in range(rng.randint(1, 3)):
        vote = {
            "rating": rng.choice(["UP", "DOWN", None]),
            "castAt": f"2026-03-01T12:00:0{second}Z",
        }
        text = rng.choice([None, SOURCE, RENDERED, RENDERED[:14]])
        yield {"vote": ids | vote | {"note": f"Note {second}", "content": {"answer": text}}}
    for passage in rng.sample(["parcel left", "Tuesday", "the label"], rng.randint(0, 2)):
        partial = {
            "focusSection": passage,
            "focusRange": get_range(RENDERED, passage),
            "originalOutput": rng.choice([None, RENDERED]),
            "sentiment": rng.choice(["LIKE", "DISLIKE"]),
        }
        yield {"partial": ids | partial}


def generate_items(rng):
    for turn in TURNS:
        answer = {
            "turnId": turn,
            "content": {"question": f"Where is {turn}?", "answer": SOURCE, "lookups": [turn]},
            "context": {
                "capability": rng.choice(["tracking", "returns"]),
                "model": "large",
                "metadata": [{"key": "plan", "value": rng.choice(["free", "pro"])}],
            },
            "workloadKey": "shipping",
            "createdAt": CREATED_AT,
        }
        yield {"answer": answer}
        for rater in ("ann", "bob"):
            yield from generate_rater_items(rng, turn, rater)


def read_state(api):
    records = list_records(api)
    records.sort(key=lambda record: (record["turnId"], record["creatorUniqueId"]))
    for record in records:
        record["partials"].sort(key=lambda partial: partial["focusSection"])
    state = [records, [get_answer(api, turn) for turn in TURNS], api.get_report(REPORT)]
    return remove_keys(state, GENERATED_KEYS)


@pytest.mark.parametrize("seed", range(3))
def test_any_order_gives_the_same_records_and_reports(server, seed):
    rng = random.Random(seed)
    items, states = list(generate_items(rng)), []
    for _ in range(ORDER_COUNT):
        api = server.create_project().private
        assert not any(result["userErrors"] for result in api.submit_batch(items))
        states.append(read_state(api))
        items = items + rng.sample(items, 5)  # Redeliveries.
        rng.shuffle(items)
    records = states[0][0]
    assert {record["originalOutput"] for record in records} == {SOURCE}
    assert {partial["anchor"] for record in records for partial in record["partials"]} == {"EXACT"}
    for state in states[1:]:
        assert state == states[0]
