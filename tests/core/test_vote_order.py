"""`castAt` orders one rater's votes on a turn, whichever request arrives first."""

from datetime import UTC, datetime, timedelta
from itertools import permutations

from tests.support.client import get_warning_codes


def format_timestamp(second):
    return f"2026-06-28T12:00:{second:02}Z"


def format_future_timestamp(**duration):
    return (datetime.now(UTC) + timedelta(**duration)).isoformat()


def get_sentiments_by_turn(api):
    return {r["turnId"]: r["sentiment"] for r in api.list_feedback(selection="turnId sentiment")}


def test_latest_cast_at_wins_in_any_arrival_order(api):
    items, expected = [], {}
    for ratings in permutations(["UP", "DOWN", None]):
        for arrival_order in permutations(range(3)):
            turn = f"{ratings} {arrival_order}"
            items += [
                {"vote": {"turnId": turn, "rating": ratings[n], "castAt": format_timestamp(n)}}
                for n in arrival_order
            ]
            if ratings[-1]:
                expected[turn] = {"UP": "LIKE", "DOWN": "DISLIKE"}[ratings[-1]]
    for _ in range(2):
        api.submit_batch(items)
        assert get_sentiments_by_turn(api) == expected


def test_stale_vote_changes_nothing(api):
    id = api.submit_vote("turn", "UP", castAt=format_timestamp(2))["feedback"]["id"]
    api.wait_for_rollups()
    before = api.get_feedback(id)
    fields = {"note": "No.", "context": {"model": "m"}, "content": {"answer": "Hello."}}
    stale = api.submit_vote("turn", "DOWN", castAt=format_timestamp(1), **fields)
    assert (get_warning_codes(stale), stale["feedback"], api.get_feedback(id)) == (
        ["STALE_VOTE"],
        before,
        before,
    )


def test_vote_arriving_after_its_withdrawal_is_stale(api):
    api.submit_vote("turn", None, castAt=format_timestamp(2), fingerprintId="f")
    stale = api.submit_vote("turn", "DOWN", castAt=format_timestamp(1), fingerprintId="f")
    assert (get_warning_codes(stale), stale["feedback"], api.list_feedback()) == (
        ["STALE_VOTE"],
        None,
        [],
    )


def test_redelivered_vote_does_not_undo_withdrawal_or_deletion(api):
    removals = {
        "timed": lambda _: api.submit_vote("timed", None, castAt=format_timestamp(2)),
        "untimed": lambda _: api.submit_vote("untimed", None),
        "deleted": api.delete_feedback,
    }
    for turn, remove in removals.items():
        remove(api.submit_vote(turn, "DOWN", castAt=format_timestamp(1))["feedback"]["id"])
        assert get_warning_codes(api.submit_vote(turn, "DOWN", castAt=format_timestamp(1))) == [
            "STALE_VOTE"
        ], turn
        assert turn not in get_sentiments_by_turn(api)
        assert (
            api.submit_vote(turn, "UP", castAt=format_timestamp(3))["feedback"]["sentiment"]
            == "LIKE"
        )


def test_withdrawal_persists_after_last_partial_is_deleted(api):
    api.submit_vote("turn", "DOWN", castAt=format_timestamp(1), content={"answer": "One. Two."})
    partial = api.submit_partial("Two", turnId="turn")["partial"]
    api.submit_vote("turn", None, castAt=format_timestamp(2))
    assert api.delete_partial(partial["id"])["feedback"] is None
    assert get_warning_codes(api.submit_vote("turn", "DOWN", castAt=format_timestamp(1))) == [
        "STALE_VOTE"
    ]


def test_ordering_is_per_rater_and_turn(api):
    api.submit_vote("turn", None, castAt=format_timestamp(9), creatorUniqueId="ann")
    assert (
        get_warning_codes(
            api.submit_vote("turn", castAt=format_timestamp(1), creatorUniqueId="bob")
        )
        == []
    )
    assert get_warning_codes(api.submit_vote("turn", castAt=format_timestamp(1))) == []
    assert (
        get_warning_codes(
            api.submit_vote("other", castAt=format_timestamp(1), creatorUniqueId="ann")
        )
        == []
    )


def test_equal_or_missing_cast_at_is_not_stale(api):
    api.submit_vote("turn", "DOWN", castAt=format_timestamp(5))
    same_instant = api.submit_vote("turn", "DOWN", castAt="2026-06-28T14:00:05+02:00", note="Why.")
    assert same_instant["feedback"]["explanation"] == "Why."
    assert api.submit_vote("turn", "UP")["feedback"]["sentiment"] == "LIKE"


def test_cast_at_is_trusted_up_to_one_day_in_future(api):
    api.submit_vote("fast", "UP", castAt=format_future_timestamp(hours=23))
    assert get_warning_codes(
        api.submit_vote("fast", "DOWN", castAt=format_future_timestamp(hours=22))
    ) == ["STALE_VOTE"]
    api.submit_vote("broken", "UP", castAt="9999-12-31T23:59:59-12:00")
    assert (
        get_warning_codes(
            api.submit_vote("broken", "DOWN", castAt=format_future_timestamp(minutes=1))
        )
        == []
    )
    assert get_warning_codes(
        api.submit_vote("broken", "UP", castAt="0001-01-01T00:00:00+12:00")
    ) == ["STALE_VOTE"]


def test_stale_vote_from_before_sign_in_creates_no_record(api):
    device, ann = {"fingerprintId": "f"}, {"fingerprintId": "f", "creatorUniqueId": "ann"}
    sign_in_actions = {
        "vote": lambda turn: api.submit_vote(turn, "UP", castAt=format_timestamp(3), **ann),
        "withdrawal": lambda turn: api.submit_vote(turn, None, castAt=format_timestamp(3), **ann),
        "partial": lambda turn: api.submit_partial("One", turnId=turn, **ann),
    }
    for turn, sign_in in sign_in_actions.items():
        api.submit_vote(turn, "UP", castAt=format_timestamp(2), **device)
        sign_in(turn)
        assert get_warning_codes(
            api.submit_vote(turn, "DOWN", castAt=format_timestamp(1), **device)
        ) == ["STALE_VOTE"], turn
    assert get_warning_codes(
        api.submit_vote("vote", "UP", castAt=format_timestamp(2), **device)
    ) == ["STALE_VOTE"]
    assert get_warning_codes(api.submit_vote("vote", "UP", castAt=format_timestamp(3), **ann)) == []
    assert [r["turnId"] for r in api.list_feedback(selection="turnId")] == ["partial", "vote"]


def test_ordering_is_independent_for_creators_sharing_fingerprint(api):
    api.submit_vote("turn", castAt=format_timestamp(1), fingerprintId="f")
    api.submit_vote("turn", castAt=format_timestamp(3), fingerprintId="f", creatorUniqueId="ann")
    assert (
        get_warning_codes(
            api.submit_vote(
                "turn", castAt=format_timestamp(2), fingerprintId="f", creatorUniqueId="bob"
            )
        )
        == []
    )


def test_public_key_cast_at_applies_to_keys_but_not_tokens(project):
    ann = project.create_rater_client("ann")
    fields = {"creatorUniqueId": "ann", "castAt": format_timestamp(9)}
    for turn, editor in {"staff": project.private, "token": ann}.items():
        id = project.public.submit_vote(turn, "DOWN", **fields)["feedback"]["id"]
        editor.submit_vote(turn, "UP", creatorUniqueId="ann")
        assert get_warning_codes(ann.submit_vote(turn, "DOWN", castAt=format_timestamp(1))) == [], (
            turn
        )
        project.private.delete_feedback(id)
        assert get_warning_codes(project.public.submit_vote(turn, "DOWN", **fields)) == [
            "STALE_VOTE"
        ], turn


def test_erasure_deletes_tombstones_from_before_sign_in(api):
    api.submit_vote("turn", "UP", castAt=format_timestamp(2), fingerprintId="f")
    api.submit_vote(
        "turn", "UP", castAt=format_timestamp(3), fingerprintId="f", creatorUniqueId="ann"
    )
    api.execute_query('mutation { eraseRater(creatorUniqueId: "ann") { feedbackCount } }')
    assert (
        get_warning_codes(
            api.submit_vote("turn", "DOWN", castAt=format_timestamp(1), fingerprintId="f")
        )
        == []
    )
