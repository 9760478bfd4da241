"""Which content the widget sends, with the public key and with tokens."""

import pytest
from playwright.sync_api import expect

from tests.web.widget_driver import DOWN, UP
from tests.web.widget_host import ANSWER, LOOKUPS, QUESTION, build_chat_page

CONTENT = {"question": QUESTION, "answer": ANSWER, "lookups": LOOKUPS}


def get_stored_content(widget):
    [row] = widget.list_feedback()
    return {"question": row["question"], "answer": row["originalOutput"], "lookups": row["lookups"]}


def expect_no_content_sent(widget):
    widget.select_text("burst pipe")
    widget.click_buttons("Not helpful", "Other", "Send")
    widget.expect_votes(("DISLIKE", ["other"], None))
    request_bodies = "".join(widget.requests)
    assert "submitVote" in request_bodies
    for content_word in ("burst", "photos", "marker"):
        assert content_word not in request_bodies
    expect(widget.get_button("Rate a passage")).to_have_count(0)
    assert widget.get_host_events("votes")[-1]["content"] == CONTENT


@pytest.mark.parametrize("attributes", [{}, {"surface": "kiosk"}, {"feedback_content": "false"}])
def test_embed_surface_sends_no_content(widget, attributes):
    expect_no_content_sent(widget.open_chat(**attributes))
    assert widget.list_feedback()[0]["context"]["surface"] == "EMBED"


@pytest.mark.parametrize(
    ("claims", "attributes"),
    [
        ({"includeContent": True}, {}),
        ({"context": {"surface": "APP"}}, {}),
        ({}, {"feedback_content": ""}),
    ],
)
def test_token_and_page_must_both_allow_content(widget, claims, attributes):
    token = widget.mint_turn_token(**claims)
    expect_no_content_sent(widget.open_chat(api_key=token, turn_id=None, **attributes))


@pytest.mark.parametrize(
    ("claims", "attributes"),
    [
        (None, {"surface": "app"}),
        (None, {"feedback_content": ""}),
        ({}, {"surface": "app"}),
        ({"includeContent": True}, {"feedback_content": ""}),
        ({"context": {"surface": "APP"}}, {"feedback_content": ""}),
    ],
)
def test_content_is_stored_where_allowed(widget, claims, attributes):
    if claims is not None:
        attributes = attributes | {"api_key": widget.mint_turn_token(**claims), "turn_id": None}
    widget.open_chat(**attributes).click_buttons("Helpful")
    widget.expect_votes(UP)
    assert get_stored_content(widget) == CONTENT


def test_event_contains_every_vote_with_content(widget):
    widget.open_chat(capability="coverage").click_buttons("Not helpful", "Other")
    widget.note.fill("Why?")
    widget.click_buttons("Send", "Not helpful")
    votes = widget.get_host_events("votes")
    assert [(vote["rating"], vote["reasons"], vote["note"]) for vote in votes] == [
        ("DOWN", [], ""),
        ("DOWN", ["other"], "Why?"),
        (None, [], ""),
    ]
    for vote in votes:
        assert (vote["turnId"], vote["content"]) == ("t1", CONTENT)
        assert vote["context"] == {"capability": "coverage", "surface": "EMBED"}


def test_answer_is_the_rendered_text(widget):
    answer = """
      <h3>Steps</h3><style>p {}</style><p hidden>draft</p><ol><li>One<br>two</li><li>3</li></ol>"""
    widget.open_chat(answer, surface="app").click_buttons("Helpful")
    widget.expect_votes(UP)
    assert get_stored_content(widget)["answer"] == "Steps\nOne\ntwo\n3"


def test_html_indentation_is_not_part_of_the_answer(widget):
    answer = """
      <p>
        One sentence,
        on <b> two </b>  lines. Another.
      </p>
      <pre>if x:\n    y  = 1</pre>
    """
    widget.open_chat(answer, surface="app").click_buttons("Rate a passage", "Like passage", "Done")
    widget.select_text("wo", "line")
    widget.click_buttons("Dislike passage", "Done")
    widget.expect_partials(
        ("One sentence, on two lines.", "LIKE", None), ("wo line", "DISLIKE", None)
    )
    widget.expect_highlights(
        like=["One sentence,\n        on  two   lines."], dislike=["wo   line"]
    )
    assert get_stored_content(widget)["answer"] == (
        "One sentence, on two lines. Another.\nif x:\n    y  = 1"
    )


def test_unknown_answer_id_logs_a_warning_and_vote_is_saved(widget):
    widget.open_chat(surface="app", **{"for": "anwser"})
    with widget.page.expect_console_message(lambda message: '"anwser"' in message.text):
        widget.click_buttons("Helpful")
    widget.expect_votes(UP)


def test_private_key_is_rejected(widget):
    widget.open_chat(api_key=widget.project.keys.private_key)
    with widget.page.expect_console_message(lambda message: "private key" in message.text):
        widget.click_buttons("Helpful")
    expect(widget.alert).to_be_visible()
    assert widget.requests == []


def test_host_click_handler_does_not_take_focus_from_the_note(widget):
    widget.open_chat(surface="app").page.evaluate("""() => {
      for (const type of ["mouseup", "click"]) addEventListener(type, () => chat.focus());
    }""")
    widget.click_buttons("Not helpful")
    widget.note.click()
    widget.page.keyboard.type("Wrong")
    widget.click_buttons("Send")
    widget.expect_votes(("DISLIKE", [], "Wrong"))
    expect(widget.page.get_by_label("Message")).to_have_value("")


def test_vote_is_saved_without_oversized_lookups(widget):
    widget.open_chat(surface="app")
    widget.page.locator("thumbnote-feedback").evaluate("(e) => { e.lookups = ['x'.repeat(3e5)] }")
    widget.click_buttons("Helpful")
    widget.expect_votes(UP)
    assert get_stored_content(widget)["lookups"] is None


def test_a_turn_token_supplies_turn_creator_and_context(widget):
    context = {"capability": "dégâts ✓", "surface": "APP", "channel": "TEXT"}
    turn, _ = widget.project.mint_turn(creatorUniqueId="zoë", context=context)
    widget.open_chat(api_key=turn["token"], turn_id=None).click_buttons("Helpful")
    widget.expect_votes(UP)
    [row] = widget.list_feedback()
    assert (row["turnId"], row["creatorUniqueId"]) == (turn["turnId"], "zoë")
    assert row["fingerprintId"] is None
    assert context.items() <= row["context"].items()
    assert context.items() <= widget.get_host_events("votes")[0]["context"].items()


def test_thumbs_and_highlights_are_restored_with_a_token(widget):
    widget.open_chat(api_key=widget.mint_rater_token("ana"), surface="app").click_buttons(
        "Not helpful", "Skip"
    )
    widget.select_text("Send two photos", nth=1)
    widget.click_buttons("Like passage")
    widget.note.fill("Clear")
    widget.click_buttons("Done")
    widget.expect_partials(("Send two photos", "LIKE", "Clear"))
    widget.expect_votes(DOWN)

    widget.page.reload()
    widget.expect_pressed("Not helpful")
    widget.expect_highlights(like=["Send two photos"])
    assert widget.page.evaluate("[...CSS.highlights.get('thumbnote-like')][0].startOffset") == 17
    expect(widget.card).to_be_hidden()
    assert widget.get_host_events("votes") == []
    widget.click_buttons("Liked: Send two photos")
    expect(widget.note).to_have_value("Clear")
    widget.click_buttons("Remove")
    widget.expect_partials()

    widget.set_attribute("api-key", widget.mint_rater_token("bo"))
    widget.expect_pressed()


def test_long_conversation_is_restored_in_batches(widget):
    token = widget.mint_rater_token("ana")
    widget.open_chat(api_key=token, turn_id="t119").click_buttons("Helpful")
    widget.expect_votes(UP)
    widget.requests.clear()
    elements = "".join(widget.build_element(api_key=token, turn_id=f"t{n}") for n in range(120))
    widget.open_html(build_chat_page(widget.script, elements))
    expect(widget.get_button("Helpful").last).to_have_attribute("aria-pressed", "true")
    expect(widget.page.get_by_role("button", pressed=True)).to_have_count(1)
    assert len(widget.requests) == 2


def test_click_takes_precedence_over_a_slow_restore(widget):
    widget.open_chat(api_key=widget.mint_rater_token("ana"), surface="app").click_buttons("Helpful")
    widget.select_text("ceiling")
    widget.click_buttons("Like passage")
    widget.expect_votes(UP)
    widget.expect_partials(("ceiling", "LIKE", None))
    restore_routes = widget.pause_requests("myFeedback")
    widget.page.reload()
    widget.wait_until_equal(lambda: len(restore_routes), 1)
    stale_response = restore_routes[0].fetch()
    widget.click_buttons("Not helpful")
    restore_routes[0].fulfill(response=stale_response)
    widget.expect_highlights(like=["ceiling"])
    widget.expect_pressed("Not helpful")
