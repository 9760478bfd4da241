"""The Export menu."""

import csv
import json

import pytest
from playwright.sync_api import expect

from tests.web.dashboard_driver import (
    click_export_format,
    download_export,
    get_link,
    get_select,
    get_url_params,
    open_dashboard,
)


@pytest.fixture
def backend():
    return "sqlite"


@pytest.fixture
def feedback_ids(api):
    ids_by_turn = {}
    for turn, rating, capability in (("a", "DOWN", "x"), ("b", "UP", "x"), ("c", "DOWN", "y")):
        content = {"question": f"Q{turn}", "answer": f"A{turn}"}
        payload = api.submit_vote(turn, rating, content=content, context={"capability": capability})
        ids_by_turn[turn] = payload["feedback"]["id"]
    return ids_by_turn


def test_export_applies_the_current_filters(page, project, feedback_ids):
    requested_urls = []
    page.on("request", lambda request: requested_urls.append(request.url))
    open_dashboard(page, project, "?capability=x&days=7")
    name, text = download_export(page, "Spreadsheet")
    assert name == "thumbnote.csv"
    assert {row["id"] for row in csv.DictReader(text.splitlines())} == {
        feedback_ids["a"],
        feedback_ids["b"],
    }
    get_link(page, "Recent").click()
    _, text = download_export(page, "Spreadsheet")
    assert [row["id"] for row in csv.DictReader(text.splitlines())] == [feedback_ids["a"]]
    assert not any(project.keys.private_key in url for url in requested_urls)


def test_archive_and_training_formats_are_exported(page, project, api, feedback_ids):
    api.update_feedback(feedback_ids["a"], revisedOutput="Better")
    open_dashboard(page, project)
    _, archive = download_export(page, "Archive")
    assert all(feedback_id in archive for feedback_id in feedback_ids.values())
    _, pairs = download_export(page, "DPO pairs")
    assert json.loads(pairs) == {"prompt": "Qa", "chosen": "Better", "rejected": "Aa"}
    _, examples = download_export(page, "KTO examples")
    labels = {row["prompt"]: row["label"] for row in map(json.loads, examples.splitlines())}
    assert labels == {"Qa": False, "Qb": True, "Qc": False}


def test_empty_or_rejected_export_shows_a_message(page, project, feedback_ids):
    open_dashboard(page, project)
    click_export_format(page, "DPO pairs")
    expect(page.get_by_text("Nothing that the filters select fits this format")).to_be_visible()
    open_dashboard(page, project, "?workloadId=gone")
    click_export_format(page, "Spreadsheet")
    expect(page.get_by_text("The export failed")).to_contain_text("Workload not found")
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Spreadsheet")).to_be_hidden()


def test_credential_filter_is_kept_in_the_url_and_applies_to_export(page, project, feedback_ids):
    public_id = project.public.submit_vote("d", "DOWN", note="Anonymous")["feedback"]["id"]
    open_dashboard(page, project, "?view=recent")
    expect(page.get_by_role("article")).to_have_count(3)
    get_select(page, "Credential").select_option(label="Public key")
    assert get_url_params(page) == {"view": "recent", "credential": "PUBLIC_KEY"}
    page.reload()
    expect(page.get_by_role("article")).to_contain_text(["Anonymous"])
    expect(page.get_by_role("article")).to_have_count(1)
    _, text = download_export(page, "Spreadsheet")
    assert [row["id"] for row in csv.DictReader(text.splitlines())] == [public_id]
    get_select(page, "Credential").select_option(label="Token")
    get_link(page, "Clear filters").click()
    expect(page.get_by_role("article")).to_have_count(3)
