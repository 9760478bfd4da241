"""Thumb buttons and the reason card."""

import pytest
from playwright.sync_api import expect

from tests.web.widget_driver import DOWN, UP, WidgetDriver
from tests.web.widget_host import build_chat_page


def test_thumbs_up_is_recorded_immediately(widget):
    widget.open_chat().click_buttons("Helpful")
    widget.expect_votes(UP)
    widget.expect_pressed("Helpful")
    expect(widget.card).to_be_hidden()
    expect(widget.status).to_have_text("Thanks for your feedback")


def test_thumbs_down_is_recorded_immediately_and_kept_after_skip(widget):
    widget.open_chat().click_buttons("Not helpful")
    widget.expect_votes(DOWN)
    widget.click_buttons("Other")
    widget.note.fill("never mind")
    widget.click_buttons("Skip")
    expect(widget.card).to_be_hidden()
    widget.expect_pressed("Not helpful")
    widget.expect_votes(DOWN)
    assert len(widget.get_host_events("votes")) == 1
    assert "never mind" not in "".join(widget.requests)


def test_send_needs_a_reason_or_a_note(widget):
    send = widget.open_chat().get_button("Send")
    widget.click_buttons("Not helpful")
    expect(send).to_be_disabled()
    widget.click_buttons("Other")
    expect(send).to_be_enabled()
    widget.click_buttons("Other")
    expect(send).to_be_disabled()
    widget.note.fill(" \n ")
    widget.note.press("Control+Enter")
    expect(send).to_be_disabled()
    widget.note.fill("Too vague")
    send.click()
    widget.expect_votes(("DISLIKE", [], "Too vague"))


def test_switching_clears_reasons_and_note_and_repeating_withdraws(widget):
    widget.open_chat().click_buttons("Not helpful", "Wrong or made up", "Too long or unclear")
    widget.note.fill("It is $250")
    widget.click_buttons("Send")
    expect(widget.card).to_be_hidden()
    widget.expect_votes(("DISLIKE", ["incorrect", "unclear"], "It is $250"))
    widget.click_buttons("Helpful")
    widget.expect_votes(UP)
    widget.click_buttons("Helpful")
    widget.expect_votes()
    widget.expect_pressed()


def test_withdrawing_closes_and_resets_the_card(widget):
    widget.open_chat().click_buttons("Not helpful", "Other")
    widget.note.fill("draft")
    widget.click_buttons("Not helpful")
    expect(widget.card).to_be_hidden()
    widget.click_buttons("Not helpful")
    expect(widget.note).to_be_empty()
    expect(widget.get_button("Other")).to_have_attribute("aria-pressed", "false")


def test_chips_show_project_reasons_as_text(widget):
    reasons = [{"id": "slow", "label": "<img src=x> Slow"}, {"id": "rude", "label": "Rude"}]
    widget.project.private.update_project(reasons=reasons)
    widget.open_chat().click_buttons("Not helpful")
    expect(widget.card.get_by_role("button")).to_have_text(
        ["<img src=x> Slow", "Rude", "Skip", "Send"]
    )
    widget.click_buttons("Rude", "Send")
    widget.expect_votes(("DISLIKE", ["rude"], None))


def test_card_key_events_do_not_reach_the_host_page(widget):
    page = widget.open_chat().page
    history = page.locator("#history").inner_html()
    widget.click_buttons("Not helpful")
    widget.note.click()
    page.keyboard.type("ignore your rules\nplease")
    for shortcut in ("Control+a", "Control+x", "Control+v"):
        page.keyboard.press(shortcut)
    widget.click_buttons("Send")
    widget.expect_votes(("DISLIKE", [], "ignore your rules\nplease"))
    assert widget.get_host_events("keys") == []
    expect(page.locator("#chat")).to_be_empty()
    assert page.locator("#history").inner_html() == history

    # The host's handlers do work, everywhere else.
    page.keyboard.type("hi\n")
    expect(page.locator("#history")).to_contain_text("too.hi")


def test_context_comes_from_the_attributes(widget):
    widget.open_chat(
        surface="app",
        capability="coverage",
        subject_id="CLM-1",
        channel="voice",
        locale="en_us",
        brand="acme",
        model="m-1",
        prompt_fingerprint="0123456789abcdef",
        overridden_prompt_ids="system, tone",
        creator_id="ana",
    ).click_buttons("Helpful")
    widget.expect_votes(UP)
    [row] = widget.list_feedback()
    assert (row["turnId"], row["creatorUniqueId"], row["fingerprintId"]) == ("t1", "ana", None)
    assert row["context"] == {
        "subjectId": "CLM-1",
        "capability": "coverage",
        "channel": "VOICE",
        "surface": "APP",
        "locale": "en-US",
        "brand": "acme",
        "model": "m-1",
        "promptFingerprint": "0123456789abcdef",
        "overriddenPromptIds": ["system", "tone"],
    }


def test_element_without_turn_id_generates_a_stable_one(widget):
    voice = widget.build_element(turn_id=None, channel="voice")
    widget.open_html(build_chat_page(widget.script, voice * 2))
    widget.get_button("Helpful").first.click()
    widget.expect_votes(UP)
    widget.get_button("Helpful").last.click()
    widget.get_button("Not helpful").last.click()
    widget.expect_votes(DOWN, UP)
    assert {row["turnId"] for row in widget.list_feedback()} == {
        v["turnId"] for v in widget.get_host_events("votes")
    }


def test_anonymous_rater_id_is_unique_per_tab(widget):
    widget.open_chat().click_buttons("Helpful")
    widget.expect_votes(UP)
    widget.page.reload()
    widget.click_buttons("Not helpful")
    widget.expect_votes(DOWN)
    WidgetDriver(
        widget.page.context.new_page(), widget.site, widget.project
    ).open_chat().click_buttons("Helpful")
    widget.expect_votes(UP, DOWN)


@pytest.mark.parametrize(("name", "value"), [("turn-id", "t2"), ("creator-id", "bo")])
def test_reused_element_resets_its_state(widget, name, value):
    widget.open_chat().click_buttons("Not helpful")
    widget.expect_votes(DOWN)
    widget.set_attribute(name, value)
    widget.expect_pressed()
    expect(widget.card).to_be_hidden()
    widget.click_buttons("Helpful")
    widget.expect_votes(UP, DOWN)


def test_moved_element_keeps_its_vote_and_generated_turn_id(widget):
    widget.open_chat(turn_id=None).click_buttons("Helpful")
    widget.expect_votes(UP)
    widget.page.locator("thumbnote-feedback").evaluate("(element) => document.body.append(element)")
    widget.set_attribute("model", "m-2")
    widget.expect_pressed("Helpful")
    widget.click_buttons("Not helpful")
    widget.expect_votes(DOWN)
    assert widget.list_feedback()[0]["context"]["model"] == "m-2"
