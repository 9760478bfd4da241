"""The score, its band, and the events that recalculate it."""

LIKE, NEUTRAL, DISLIKE = "LIKE", "NEUTRAL", "DISLIKE"

# (parent sentiment, partial sentiments, expected score, expected band)
SCORES = [
    (LIKE, [DISLIKE, DISLIKE], 0.0, "MIXED"),
    (None, [LIKE, LIKE, DISLIKE], 0.3333, "MIXED"),
    (LIKE, [], 1.0, "POSITIVE"),
    (DISLIKE, [LIKE], -0.3333, "NEGATIVE"),
    (NEUTRAL, [], 0.0, "MIXED"),
    (LIKE, [NEUTRAL, None], 0.6667, "POSITIVE"),
    (LIKE, [NEUTRAL, NEUTRAL], 0.5, "POSITIVE"),
    (NEUTRAL, [DISLIKE, *[NEUTRAL] * 7], -0.1, "MIXED"),
    (NEUTRAL, [DISLIKE, *[NEUTRAL] * 6], -0.1111, "NEGATIVE"),
    (None, [None], None, None),
    (None, [], None, None),
]


def make_submissions(turn, parent, partials):
    answer = {"turnId": turn, "originalOutput": "abcdefghij"}
    return [{"feedback": answer | {"sentiment": parent, "revisedOutput": "Better."}}] + [
        {"partial": answer | {"focusSection": letter, "sentiment": sentiment}}
        for letter, sentiment in zip("abcdefghij", partials, strict=False)
    ]


def get_rollup(api, id):
    api.wait_for_rollups()
    return api.get_feedback(id)["rollup"]


def test_scores_and_bands(api):
    for turn, (parent, partials, _, _) in enumerate(SCORES):
        api.submit_batch(make_submissions(str(turn), parent, partials))
    api.wait_for_rollups()
    rollups = {int(r["turnId"]): r["rollup"] for r in api.list_feedback()}
    for turn, (_, _, score, band) in enumerate(SCORES):
        assert (rollups[turn]["score"], rollups[turn]["band"]) == (score, band), SCORES[turn]
        assert not rollups[turn]["pending"]
    for band in ("POSITIVE", "MIXED", "NEGATIVE"):
        listed = {
            int(r["turnId"]) for r in api.list_feedback(filter={"band": band}, selection="turnId")
        }
        assert listed == {turn for turn, row in enumerate(SCORES) if row[3] == band}


def test_partial_counts_are_current_in_mutation_response(api):
    id = api.submit_batch(make_submissions("turn", None, [LIKE, LIKE, LIKE, DISLIKE]))[0]["id"]
    acknowledged = api.submit_partial("j", parentId=id, sentiment=NEUTRAL)["feedback"]["rollup"]
    assert acknowledged["partials"] == {"total": 5, "positive": 3, "negative": 1, "neutral": 1}
    assert acknowledged["pending"]
    assert get_rollup(api, id)["score"] == 0.4


def test_each_scoring_event_recalculates_score(api):
    id = api.submit_feedback(turnId="turn", originalOutput="a b", sentiment=LIKE)["feedback"]["id"]
    rollups = [get_rollup(api, id)]
    partial = api.submit_partial("a", parentId=id, sentiment=DISLIKE)["partial"]["id"]
    rollups.append(get_rollup(api, id))
    for event in [
        lambda: api.update_partial(partial, sentiment=NEUTRAL),
        lambda: api.update_feedback(id, sentiment=DISLIKE),
        lambda: api.submit_partial("b", parentId=id),
        lambda: api.delete_partial(partial),
        lambda: api.submit_vote("turn", None),
    ]:
        event()
        rollups.append(get_rollup(api, id))
    assert [r["score"] for r in rollups] == [1, 0.3333, 0.6667, -0.6667, -0.6667, -1, None]
    times = [r["scoreUpdatedAt"] for r in rollups]
    assert times == sorted(set(times))


def test_unrelated_writes_do_not_change_score_timestamp(api):
    id = api.submit_vote("turn", "DOWN", content={"answer": "a b"})["feedback"]["id"]
    partial = api.submit_partial("a", parentId=id, sentiment=LIKE)["partial"]["id"]
    before = get_rollup(api, id)
    for write in [
        lambda: api.submit_vote("turn", "DOWN", reasons=["other"], context={"capability": "chat"}),
        lambda: api.submit_feedback(
            turnId="turn", like=False, explanation="Bad.", revisedOutput="c"
        ),
        lambda: api.update_feedback(id, sentiment=DISLIKE),
        lambda: api.submit_partial("a", parentId=id, sentiment=LIKE),
        lambda: api.update_partial(partial, sentiment=LIKE, explanation="Good."),
    ]:
        assert write()["feedback"]["rollup"] == before
    api.record_request_log(output="a b", workloadKey="support")
    api.update_project(timeZone="Asia/Tokyo")
    assert get_rollup(api, id) == before
    assert api.get_totals(capability="chat")["matchRate"] == 1


def test_unrated_feedback_has_no_score(api):
    acknowledged = api.submit_feedback(revisedOutput="Better.")["feedback"]
    for rollup in (acknowledged["rollup"], get_rollup(api, acknowledged["id"])):
        assert (rollup["score"], rollup["scoreUpdatedAt"], rollup["pending"]) == (None, None, False)
