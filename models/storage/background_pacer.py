"""Leaves the writer idle between the steps of long background work.

Short steps alone are not enough: if they run back to back, every request waits for one or two of
them, and the backlog of a client that writes sequentially grows without bound.
"""

from time import monotonic

# Background work runs without pauses once no request has written for this long.
IDLE_AFTER_SECONDS = 1.0
MAX_PAUSE_SECONDS = 0.2


class BackgroundPacer:
    """Limits all of a process's background steps together to half of the time while it is busy."""

    def __init__(self, *, has_remote_requests: bool = False) -> None:
        # A separate worker process cannot see the servers' requests, so it always pauses.
        self._has_remote_requests = has_remote_requests
        self._busy_until = 0.0
        self._paused_at = 0.0
        self._resume_at = 0.0

    def record_request(self) -> None:
        self._busy_until = monotonic() + IDLE_AFTER_SECONDS

    def record_step(self, start_time: float) -> None:
        """Start a pause as long as the step that began at the monotonic `start_time`."""
        now = monotonic()
        if self._has_remote_requests or now < self._busy_until:
            self._paused_at = now
            self._resume_at = now + min(now - start_time, MAX_PAUSE_SECONDS)

    def record_final_step(self, start_time: float) -> None:
        """Extend the pause by twice the duration of a job's final step that overlaps it.

        A task's step enqueues rollups, which would otherwise occupy the writer for the whole
        pause. A final step starts no pause itself, so that a vote's rollup never waits.
        """
        if start_time < self._resume_at:
            used_seconds = monotonic() - max(start_time, self._paused_at)
            max_resume_at = self._paused_at + MAX_PAUSE_SECONDS
            self._resume_at = min(self._resume_at + 2 * used_seconds, max_resume_at)

    def get_pause_seconds(self) -> float:
        """Return the time left until the next step may start."""
        return max(self._resume_at - monotonic(), 0)
