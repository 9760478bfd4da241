"""Heatmaps that aggregate all raters' highlights on one answer."""

ANSWER = "Ship it 🚀 today. Pay 5. Pay 5."


def get_heatmap(api, record_id, unit="CODE_POINT"):
    selection = f"heatmap(unit: {unit}) {{ start end likes dislikes neutrals }}"
    return [
        tuple(segment.values()) for segment in api.get_feedback(record_id, selection)["heatmap"]
    ]


def submit_highlight(api, rater, passage, sentiment="DISLIKE", answer=ANSWER, start=None, **fields):
    if start is not None:
        fields["focusRange"] = {"start": start, "end": start + len(passage), "unit": "CODE_POINT"}
    fields = {"creatorUniqueId": rater, "originalOutput": answer, "sentiment": sentiment} | fields
    return api.submit_partial(passage, **fields)["feedback"]["id"]


def test_overlaps_are_split_into_segments_in_both_units(api):
    first = submit_highlight(api, "a", "it 🚀 today")
    submit_highlight(api, "b", "🚀", "LIKE")
    submit_highlight(api, "c", "today.", "NEUTRAL")
    last = submit_highlight(api, "d", "it 🚀 today")
    submit_highlight(api, "e", "Ship", None)
    submit_highlight(api, "e", "Pay 5")  # Ambiguous.
    submit_highlight(api, "e", "Pay 6")
    counts = [(0, 2, 0), (1, 2, 0), (0, 2, 0), (0, 2, 1), (0, 0, 1)]
    boundaries = {"CODE_POINT": [5, 8, 9, 10, 15, 16], "UTF16": [5, 8, 10, 11, 16, 17]}
    for unit, offsets in boundaries.items():
        expected = [(offsets[n], offsets[n + 1], *counts[n]) for n in range(5)]
        assert get_heatmap(api, first, unit) == get_heatmap(api, last, unit) == expected


def test_highlights_are_mapped_across_white_space_differences(api):
    spaced = "\n  Ship   it 🚀\n\ntoday.       Pay  5.  Pay  5.\n"
    plain = submit_highlight(api, "a", "Ship", "LIKE")
    other = submit_highlight(api, "b", "Pay  5", answer=spaced, start=spaced.index("Pay"))
    assert get_heatmap(api, plain) == [(0, 4, 1, 0, 0), (17, 22, 0, 1, 0)]
    start = spaced.index("Pay")
    assert get_heatmap(api, other) == [(3, 7, 1, 0, 0), (start, start + 6, 0, 1, 0)]


def test_partials_without_text_are_anchored_in_requested_record(api):
    with_text = submit_highlight(api, "a", "Ship", "LIKE", turnId="t")
    without_text = submit_highlight(api, "b", "today", answer=None, turnId="t")
    submit_highlight(api, "b", "Pay 5", answer=None, turnId="t", start=24)
    submit_highlight(api, "c", "Pay 5", answer=None, turnId="t")
    assert get_heatmap(api, with_text) == [(0, 4, 1, 0, 0), (10, 15, 0, 1, 0), (24, 29, 0, 1, 0)]
    assert get_heatmap(api, without_text) == []


def test_other_answers_and_projects_are_excluded(api, server):
    record = submit_highlight(api, "a", "Ship", turnId="t", context={"subjectId": "1"})
    submit_highlight(api, "b", "Ship", turnId="another")
    submit_highlight(api, "c", "Ship", context={"subjectId": "2"})
    submit_highlight(api, "d", "Ship", answer="Ship it tomorrow.")
    submit_highlight(server.create_project().private, "e", "Ship", turnId="t")
    assert get_heatmap(api, record) == [(0, 4, 0, 1, 0)]


def test_token_cannot_read_heatmap(project):
    rater = project.create_rater_client("a")
    record = submit_highlight(rater, "a", "Ship")
    submit_highlight(project.private, "b", "today")
    assert len(get_heatmap(project.private, record)) == 2
    assert get_heatmap(rater, record) == []
