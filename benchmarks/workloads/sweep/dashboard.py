"""Sweep cases for the dashboard: navigation to full render in Chromium, with a cold cache."""

import shutil
from collections.abc import Iterator
from functools import partial

from playwright.sync_api import sync_playwright

from benchmarks.client import HOST, TIMEOUT_SECONDS
from benchmarks.errors import BenchmarkError
from benchmarks.systems.thumbnote import PRIVATE_KEY, Thumbnote
from benchmarks.workloads.sweep.cases import SweepCase

VIEWS = {"overview": "", "compare": "?view=compare", "recent": "?view=recent"}
# Resolves to the milliseconds since navigation started, or to an error message.
WAIT_FOR_RENDER_SCRIPT = """timeoutMs => new Promise(resolve => {
    (function poll() {
        const find = selector => document.querySelector(selector);
        if (find("[role=alert]")) resolve(find("[role=alert]").textContent);
        else if (find(".view-container[aria-busy=false]") && !find(".skeleton"))
            resolve(performance.now());
        else if (performance.now() > timeoutMs) resolve("Timed out waiting for the render.");
        else requestAnimationFrame(poll);
    })();
})"""


def build_cases(system: Thumbnote) -> Iterator[SweepCase]:
    for name, query_string in VIEWS.items():
        url = f"http://{HOST}:{system.port}/{query_string}#key={PRIVATE_KEY}"
        yield SweepCase(f"dashboard: {name}", partial(_time_page_load, url), single_run=True)


def _time_page_load(url: str) -> float:
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if not chromium:
        raise BenchmarkError("Chromium is not on PATH.")
    flags = ["--disable-gpu", f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {HOST}"]
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium, args=flags).new_page()
        # Let Chromium finish its startup work.
        page.wait_for_timeout(500)
        page.goto(url, wait_until="commit")
        outcome = page.evaluate(WAIT_FOR_RENDER_SCRIPT, TIMEOUT_SECONDS * 1000)
    if isinstance(outcome, str):
        raise BenchmarkError(outcome)
    return float(outcome) / 1000
