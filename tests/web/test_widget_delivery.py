"""Request ordering, retries and rejections, with a real server and injected network faults."""

from playwright.sync_api import expect

from tests.web.widget_driver import DOWN, UP

NOT_SAVED = "Your feedback wasn’t saved."


def abort_request(route):
    route.abort()


def test_last_click_wins_when_requests_arrive_in_reverse_order(widget):
    paused_routes = widget.open_chat().pause_requests("submitVote")
    widget.page.locator("thumbnote-feedback").evaluate("""(element) => {
      const [up, down] = element.shadowRoot.querySelectorAll("button");
      for (const thumb of [up, up, down, up, down, down, up]) thumb.click();
    }""")
    widget.expect_pressed("Helpful")
    widget.wait_until_equal(lambda: len(paused_routes), 7)
    times = [vote["castAt"] for vote in widget.get_host_events("votes")]
    assert times == sorted(set(times))
    for cast_at in reversed(times):
        widget.resume_request(
            next(route for route in paused_routes if cast_at in route.request.post_data)
        )
    widget.expect_votes(UP)
    expect(widget.status).to_have_text("Thanks for your feedback")
    widget.expect_pressed("Helpful")


def test_confirmation_waits_for_the_response(widget):
    paused_routes = widget.open_chat().pause_requests("submitVote")
    widget.click_buttons("Helpful")
    widget.wait_until_equal(lambda: len(paused_routes), 1)
    expect(widget.status).to_be_empty()
    widget.resume_request(paused_routes[0])
    expect(widget.status).to_have_text("Thanks for your feedback")


def test_transient_failure_is_retried_silently(widget):
    paused_routes = widget.open_chat().pause_requests("submitVote")
    widget.click_buttons("Helpful")
    widget.wait_until_equal(lambda: len(paused_routes), 1)
    paused_routes[0].abort()
    widget.wait_until_equal(lambda: len(paused_routes), 2)
    paused_routes[1].fulfill(status=503, body="A proxy's error page")
    widget.wait_until_equal(lambda: len(paused_routes), 3)
    expect(widget.alert).to_be_empty()
    widget.resume_request(paused_routes[2])
    widget.expect_votes(UP)


def test_persistent_failure_is_shown_and_can_be_retried(widget):
    widget.open_chat().page.clock.install()
    widget.page.clock.pause_at("2100-01-01")
    widget.intercept_requests("submitVote", abort_request, times=9)

    def expect_logged_failure():
        return widget.page.expect_console_message(lambda message: "Thumbnote:" in message.text)

    with expect_logged_failure():
        widget.click_buttons("Helpful")
    for _ in range(8):
        with expect_logged_failure():
            widget.page.clock.fast_forward("02:00")
    assert widget.list_feedback() == []
    expect(widget.alert).to_have_text(NOT_SAVED)
    widget.click_buttons("Try again")
    widget.expect_votes(UP)
    expect(widget.alert).to_be_empty()
    expect(widget.get_button("Helpful")).to_be_focused()


def test_offline_vote_is_sent_after_reconnecting(widget):
    widget.open_chat().page.context.set_offline(True)
    widget.click_buttons("Not helpful")
    widget.note.fill("From the train")
    widget.click_buttons("Send")
    expect(widget.alert).to_have_text(NOT_SAVED)
    widget.page.context.set_offline(False)
    widget.expect_votes(("DISLIKE", [], "From the train"))
    expect(widget.alert).to_be_empty()


def test_retry_after_header_is_respected(widget):
    headers = {"Retry-After": "60", "Access-Control-Expose-Headers": "Retry-After"}
    widget.open_chat().page.clock.install()
    widget.intercept_requests(
        "submitVote", lambda route: route.fulfill(status=429, headers=headers), 1
    )
    widget.click_buttons("Helpful")
    expect(widget.alert).to_have_text(NOT_SAVED)
    widget.page.clock.fast_forward(20_000)
    assert sum("submitVote" in body for body in widget.requests) == 1
    widget.page.clock.fast_forward(55_000)
    widget.expect_votes(UP)


def test_rejected_vote_is_shown_and_retried_with_a_renewed_token(widget):
    token = widget.mint_rater_token("ana")
    widget.open_chat(api_key=token.rsplit(".", 1)[0] + ".outdated").click_buttons("Helpful")
    expect(widget.alert).to_have_text(NOT_SAVED)
    assert sum("submitVote" in body for body in widget.requests) == 1
    widget.set_attribute("api-key", token)
    widget.expect_votes(UP)
    expect(widget.alert).to_be_empty()


def test_an_attribute_that_contradicts_the_token_is_shown_as_a_failure(widget):
    widget.open_chat(api_key=widget.mint_turn_token(), turn_id="another").click_buttons("Helpful")
    expect(widget.alert).to_have_text(NOT_SAVED)
    assert widget.list_feedback() == []


def test_stale_vote_is_shown_as_not_saved(widget):
    widget.open_chat(creator_id="ana").click_buttons("Not helpful")
    widget.expect_votes(DOWN)
    widget.page.clock.set_fixed_time("2020-01-01")
    widget.page.reload()
    widget.click_buttons("Helpful")
    expect(widget.alert).to_have_text(NOT_SAVED)


def test_reasons_that_failed_to_load_are_fetched_again(widget):
    widget.open_chat().intercept_requests("reasons {", abort_request, times=2)
    widget.click_buttons("Not helpful", "Other", "Send")
    widget.expect_votes(("DISLIKE", ["other"], None))


def test_passage_updates_wait_for_the_first_save(widget):
    paused_routes = widget.open_chat(surface="app").pause_requests("submitPartial", times=1)
    widget.select_text("ceiling")
    widget.click_buttons("Like passage", "Dislike passage", "Remove")
    widget.select_text("policy")
    widget.click_buttons("Like passage", "Dislike passage")
    widget.wait_until_equal(lambda: len(paused_routes), 1)
    widget.resume_request(paused_routes[0])
    widget.expect_partials(("policy", "DISLIKE", None))


def test_passage_can_be_removed_after_a_lost_response(widget):
    paused_routes = widget.open_chat(surface="app").pause_requests("submitPartial", times=1)
    widget.select_text("ceiling")
    widget.click_buttons("Like passage", "Remove")
    widget.wait_until_equal(lambda: len(paused_routes), 1)
    paused_routes[0].fetch()
    widget.expect_partials(("ceiling", "LIKE", None))
    paused_routes[0].abort()
    widget.expect_partials()


def test_passage_deleted_on_the_server_is_recreated_on_update(widget):
    widget.open_chat(surface="app").select_text("ceiling")
    widget.click_buttons("Like passage")
    widget.expect_partials(("ceiling", "LIKE", None))
    widget.project.private.delete_partial(widget.list_partials()[0]["id"])
    widget.click_buttons("Dislike passage")
    widget.expect_partials(("ceiling", "DISLIKE", None))


def test_removing_a_rejected_passage_clears_the_error(widget):
    widget.open_chat(
        api_key=widget.mint_turn_token(), turn_id="another", surface="app"
    ).select_text("ceiling")
    widget.click_buttons("Like passage")
    expect(widget.alert).to_have_text(NOT_SAVED)
    widget.click_buttons("Remove")
    expect(widget.alert).to_be_empty()
    assert sum("submitPartial" in body for body in widget.requests) == 1
