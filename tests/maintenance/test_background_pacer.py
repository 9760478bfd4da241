"""Background steps pause only while requests may be waiting for the writer."""

import pytest

from models.storage.background_pacer import BackgroundPacer


@pytest.mark.parametrize(
    ("has_remote_requests", "request_age", "step_seconds", "expected_pause"),
    [
        (False, 0.5, 0.04, 0.04),
        (False, 0.5, 3.0, 0.2),
        (False, 1.5, 0.04, 0),
        (True, 1.5, 0.04, 0.04),
    ],
)
def test_pause_follows_step_duration_while_busy(
    monkeypatch, has_remote_requests, request_age, step_seconds, expected_pause
):
    def set_clock(seconds):
        monkeypatch.setattr("models.storage.background_pacer.monotonic", lambda: seconds)

    pacer = BackgroundPacer(has_remote_requests=has_remote_requests)
    set_clock(100 - request_age)
    pacer.record_request()
    set_clock(100)
    pacer.record_step(100 - step_seconds)
    assert pacer.get_pause_seconds() == pytest.approx(expected_pause)
    set_clock(101)
    assert pacer.get_pause_seconds() == 0


@pytest.mark.parametrize(
    ("start_time", "end_time", "expected_pause"),
    [
        pytest.param(100.01, 100.03, 0.05, id="within the pause"),
        pytest.param(99.9, 100.02, 0.06, id="started before the pause"),
        pytest.param(100.01, 100.15, 0.05, id="limited to the maximum"),
        pytest.param(100.05, 100.08, 0, id="after the pause"),
    ],
)
def test_final_step_extends_only_a_running_pause(monkeypatch, start_time, end_time, expected_pause):
    monkeypatch.setattr("models.storage.background_pacer.monotonic", lambda: 100)
    pacer = BackgroundPacer(has_remote_requests=True)
    pacer.record_step(99.96)
    monkeypatch.setattr("models.storage.background_pacer.monotonic", lambda: end_time)
    pacer.record_final_step(start_time)
    assert pacer.get_pause_seconds() == pytest.approx(expected_pause)
