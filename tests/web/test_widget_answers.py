"""The widget with regenerated and streamed answers, and with ids and metadata."""

from playwright.sync_api import expect

from tests.web.widget_driver import DOWN, UP


def set_answer_html(widget, html):
    widget.page.locator("#answer").evaluate("(element, html) => { element.innerHTML = html }", html)


def list_rated_answers(widget):
    return {row["originalOutput"]: row["sentiment"] for row in widget.list_feedback()}


def test_regenerated_answer_resets_the_widget_and_gets_its_own_record(widget):
    token = widget.mint_rater_token("ann")
    widget.open_chat("It is not covered.", surface="app", api_key=token)
    widget.click_buttons("Rate a passage", "Dislike passage", "Done", "Not helpful")
    widget.expect_votes(DOWN)
    widget.expect_partials(("It is not covered.", "DISLIKE", None))

    set_answer_html(widget, "It is covered.")
    widget.expect_pressed()
    widget.expect_highlights()
    expect(widget.card).to_be_hidden()
    widget.click_buttons("Helpful")
    expected_ratings = {"It is not covered.": "DISLIKE", "It is covered.": "LIKE"}
    widget.wait_until_equal(lambda: list_rated_answers(widget), expected_ratings)

    # After a reload the page shows the first text, whose record is not the newest.
    widget.page.reload()
    widget.expect_pressed("Not helpful")
    widget.click_buttons("Not helpful")
    expected_ratings["It is not covered."] = None
    widget.wait_until_equal(lambda: list_rated_answers(widget), expected_ratings)


def test_streamed_answer_keeps_the_vote_and_is_stored_whole(widget):
    widget.open_chat("The pipe is **cov", surface="app").click_buttons("Not helpful")
    widget.expect_votes(DOWN)
    for html in ("", "The pipe is <b>covered</b>▍", "The pipe is <b>covered</b> in full."):
        set_answer_html(widget, html)
        widget.expect_pressed("Not helpful")
    widget.click_buttons("Helpful")
    widget.expect_votes(UP)
    assert list_rated_answers(widget) == {"The pipe is covered in full.": "LIKE"}


def test_changed_button_label_is_not_a_new_answer(widget):
    widget.open_chat("<button>Copy</button> Run make.", surface="app").click_buttons("Helpful")
    widget.expect_votes(UP)
    set_answer_html(widget, "<button>Copied</button> Run make.")
    widget.expect_pressed("Helpful")
    widget.click_buttons("Not helpful")
    widget.expect_votes(DOWN)


def test_conversation_trace_and_metadata_are_stored(widget):
    metadata = '{"plan": "pro", "seats": 5, "team": null}'
    widget.open_chat(conversation_id="c1", trace_id="tr1", metadata=metadata)
    widget.click_buttons("Helpful")
    widget.expect_votes(UP)
    query = "{ feedbacks { nodes { context { conversationId traceId metadata { key value } } } } }"
    [record] = widget.project.private.execute_query(query)["feedbacks"]["nodes"]
    assert record["context"] == {
        "conversationId": "c1",
        "traceId": "tr1",
        "metadata": [{"key": "plan", "value": "pro"}, {"key": "seats", "value": "5"}],
    }


def test_invalid_metadata_is_logged_and_the_vote_is_saved(widget):
    with widget.page.expect_console_message(lambda message: "JSON object" in message.text):
        widget.open_chat(metadata="plan=pro")
    widget.click_buttons("Helpful")
    widget.expect_votes(UP)
