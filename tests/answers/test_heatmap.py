"""Heatmaps of recorded, rendered and regenerated answers."""

import pytest

from tests.answers.support import RENDERED, SOURCE, get_range, list_records, record_answer


def submit_dislike(api, rater, passage, **fields):
    api.submit_partial(passage, creatorUniqueId=rater, sentiment="DISLIKE", **fields)


def list_heatmaps(api):
    return [record["heatmap"] for record in list_records(api, "heatmap { start end dislikes }")]


def test_highlights_are_counted_in_the_recorded_text(api):
    source = "**Yes** or no? I say no, and no again."
    rendered = source.replace("*", "")
    record_answer(api, text=source)
    for rater, text in (("ann", source), ("bob", rendered), ("cyd", None)):
        start = (text or source).index("no,")
        focus_range = {"start": start, "end": start + 2}
        submit_dislike(api, rater, "no", turnId="turn", originalOutput=text, focusRange=focus_range)
    start = source.index("no,")
    assert list_heatmaps(api) == [[{"start": start, "end": start + 2, "dislikes": 3}]] * 3


@pytest.mark.parametrize("is_recorded", [True, False])
def test_highlights_on_another_text_of_the_turn_are_excluded(api, is_recorded):
    texts = {"ann": "The capital is Sydney.", "bob": "Canberra is the capital."}
    for rater, text in texts.items():
        if is_recorded:
            record_answer(api, text=text)
        own_text = None if is_recorded else text
        submit_dislike(api, rater, "capital", turnId="turn", originalOutput=own_text)
    assert list_heatmaps(api) == [
        [get_range(text, "capital") | {"dislikes": 1}] for text in texts.values()
    ]


def test_source_and_rendering_share_highlights_without_a_turn_id(api):
    texts = {"ann": SOURCE, "bob": RENDERED}
    for rater, text in texts.items():
        submit_dislike(api, rater, "Keep", originalOutput=text)
    assert list_heatmaps(api) == [
        [get_range(text, "Keep") | {"dislikes": 2}] for text in texts.values()
    ]
