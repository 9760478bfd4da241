"""Selecting, rating, changing and removing a passage."""

import pytest
from playwright.sync_api import expect

from tests.web.widget_driver import UP, WidgetDriver
from tests.web.widget_host import ANSWER, ANSWER_HTML, build_chat_page

FIRST_SENTENCE = "Good news 🎉 the burst pipe is covered in full by your policy."


def get_utf16_length(text):
    return len(text.encode("utf-16-le")) // 2


@pytest.mark.parametrize(
    ("selection", "passage"),
    [
        (("🎉 the",), "🎉 the"),
        ((" burst ",), "burst"),
        (("pipe is", "covered"), "pipe is covered"),
        (("$500.", "Send"), "$500.\nSend"),
        (("Send two", None, 1), "Send two"),
    ],
    ids=["emoji", "padded", "across-inline", "across-blocks", "second-occurrence"],
)
def test_selection_is_stored_with_its_exact_range(widget, selection, passage):
    widget.open_chat(feedback_content="").select_text(*selection)
    widget.click_buttons("Dislike passage")
    widget.expect_partials((passage, "DISLIKE", None))
    [partial] = widget.list_partials()
    start = get_utf16_length(ANSWER[: ANSWER.rindex(passage)])
    assert partial["anchor"] == "EXACT"
    assert partial["focusRange"] == {"start": start, "end": start + get_utf16_length(passage)}
    widget.expect_highlights(dislike=[passage.replace("\n", "")])


def test_passage_can_be_rated_annotated_changed_and_removed_by_mouse(widget):
    page = widget.open_chat(surface="app").page
    widget.click_buttons("Helpful")
    box = page.locator("#answer b").bounding_box()
    middle = box["y"] + box["height"] / 2
    page.mouse.move(box["x"] + 1, middle)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] - 1, middle, steps=4)
    expect(widget.editor).to_be_hidden()
    page.mouse.up()
    expect(widget.editor).to_be_visible()
    assert page.evaluate("String(getSelection())") == "covered in full", "copying must still work"

    widget.click_buttons("Dislike passage")
    widget.expect_partials(("covered in full", "DISLIKE", None))
    widget.note.click()
    page.keyboard.type("only in part")
    widget.click_buttons("Done")
    widget.expect_partials(("covered in full", "DISLIKE", "only in part"))
    assert widget.get_host_events("keys") == []

    page.locator("#answer b").click()
    widget.click_buttons("Like passage")
    widget.note.fill("")
    page.locator("#question").click()
    expect(widget.editor).to_be_hidden()
    widget.expect_partials(("covered in full", "LIKE", None))
    widget.expect_highlights(like=["covered in full"])

    widget.click_buttons("Liked: covered in full", "Remove")
    widget.expect_partials()
    widget.expect_highlights()
    widget.expect_votes(UP)


def test_editor_is_operable_by_keyboard(widget):
    keys = widget.open_chat(surface="app").page.keyboard
    for key in ("Tab", "Tab", "Tab", "Enter"):
        keys.press(key)
    widget.expect_highlights(neutral=[FIRST_SENTENCE])
    expect(widget.editor).to_have_accessible_description(FIRST_SENTENCE)
    for key in ("ArrowRight", "ArrowRight", "ArrowLeft"):
        keys.press(key)
    widget.expect_highlights(neutral=["The excess is $500."])
    for key in ["Shift+ArrowLeft"] * 5 + ["Shift+ArrowRight"]:
        keys.press(key)
    for key in ("Tab", "Space", "Tab", "Tab", "Tab"):
        keys.press(key)
    keys.type("wat")
    for key in ("ArrowLeft", "ArrowLeft", "h", "Escape"):
        keys.press(key)
    widget.expect_partials(("The excess", "DISLIKE", "what"))
    expect(widget.get_button("Disliked: The excess")).to_be_focused()
    for key in ("Enter", "Tab", "Tab", "Tab", "Enter"):
        keys.press(key)
    widget.expect_partials()
    expect(widget.get_button("Rate a passage")).to_be_focused()


def test_editor_is_operable_by_touch(widget, new_page):
    page = new_page(has_touch=True, is_mobile=True, viewport={"width": 320, "height": 560})
    phone = WidgetDriver(page, widget.site, widget.project).open_chat(surface="app")
    phone.select_text("policy")
    phone.get_button("Like passage").tap()
    phone.expect_partials(("policy", "LIKE", None))
    expect(phone.editor).to_be_in_viewport(ratio=1)
    assert phone.get_button("Like passage").bounding_box()["height"] >= 44
    for name in ("Done", "Rate a passage", "Next sentence", "Dislike passage", "Done"):
        phone.get_button(name).tap()
    phone.expect_partials(("policy", "LIKE", None), ("The excess is $500.", "DISLIKE", None))
    phone.get_button("Not helpful").tap()
    expect(phone.get_button("Other")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_selection_is_clipped_to_the_answer(widget):
    page = widget.open_chat(surface="app").page
    page.evaluate("""getSelection().setBaseAndExtent(
      question.firstChild, 3, answer.firstChild.firstChild, 9)""")
    widget.expect_highlights(neutral=["Good news"])
    page.evaluate("getSelection().selectAllChildren(question)")
    expect(widget.editor).to_be_hidden()
    widget.expect_highlights()
    page.locator("#answer i").click(click_count=3)
    widget.expect_highlights(neutral=[ANSWER.split("\n")[1]])
    assert widget.requests == []


def test_dismissed_editor_does_not_reopen(widget):
    widget.open_chat(surface="app").select_text("Good")
    expect(widget.editor).to_be_visible()
    widget.page.keyboard.press("Escape")
    widget.click_buttons("Helpful")
    widget.expect_votes(UP)
    expect(widget.editor).to_be_hidden()


def test_highlights_do_not_mutate_the_host_dom_and_survive_rerendering(widget):
    page = widget.open_chat(surface="app").page
    page.evaluate("""() => {
      hostEvents.changes = 0;
      new MutationObserver(() => hostEvents.changes++).observe(document,
        { subtree: true, childList: true, attributes: true, characterData: true });
    }""")
    widget.select_text("pipe is", "covered")
    widget.click_buttons("Like passage", "Done")
    widget.expect_highlights(like=["pipe is covered"])
    assert widget.get_host_events("changes") == 0

    rerendered_html = f'<div id="answer"><p>Edited.</p>{ANSWER_HTML}</div>'
    page.evaluate("(html) => { answer.outerHTML = html }", rerendered_html)
    widget.expect_highlights(like=["pipe is covered"])
    page.locator("thumbnote-feedback").evaluate("(element) => element.remove()")
    widget.expect_highlights()


def test_markup_in_passage_or_note_is_rendered_as_text(widget):
    note = "<script>window.ran = true</script><img src=x onerror='window.ran = true'>"
    widget.open_chat(
        "Use &lt;img src=x&gt; here", api_key=widget.mint_rater_token("ana"), surface="app"
    )
    widget.select_text("<img src=x>")
    widget.click_buttons("Dislike passage")
    widget.note.fill(note)
    widget.click_buttons("Done")
    widget.expect_partials(("<img src=x>", "DISLIKE", note))
    widget.page.reload()
    widget.click_buttons("Disliked: <img src=x>")
    expect(widget.note).to_have_value(note)
    expect(widget.page.locator("thumbnote-feedback").locator("img, script")).to_have_count(0)
    assert widget.page.evaluate("window.ran") is None


def test_passage_rating_works_inside_a_shadow_root(widget):
    inner = f'<div id="answer">{ANSWER_HTML}</div>{widget.build_element(surface="app")}'
    shadow_host = f'<div><template shadowrootmode="open">{inner}</template></div>'
    widget.open_html(build_chat_page(widget.script, shadow_host, answer="Another answer"))
    widget.page.locator("#answer i").dblclick()
    widget.click_buttons("Like passage", "Done", "Helpful")
    widget.expect_partials(("ceiling", "LIKE", None))
    widget.expect_highlights(like=["ceiling"])
    assert widget.get_host_events("votes")[0]["content"]["answer"] == ANSWER


def test_editor_is_repositioned_on_scroll(widget):
    page = widget.open_chat(surface="app").page
    page.add_style_tag(
        content="#history { height: 200px; overflow: auto } #answer { height: 2in; padding: 40px }"
    )
    widget.select_text("Good")
    expect(widget.editor).to_be_visible()
    top = widget.editor.bounding_box()["y"]
    page.locator("#history").evaluate("(history) => history.scrollBy(0, 30)")
    widget.wait_until_equal(lambda: round(top - widget.editor.bounding_box()["y"]), 30)
