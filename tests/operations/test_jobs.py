"""Job types on the in-memory broker and on Redis: isolation, retries and scheduling."""

import itertools
import time
from contextlib import ExitStack, closing
from threading import Event

import pytest

from models.storage.database import Database
from models.storage.migrate import migrate_database
from tests.support.processes import wait_until
from workers.jobs import MIN_RETRY_SECONDS, JobType
from workers.runtime import Runtime


@pytest.fixture(params=["memory", "redis"])
def broker_url(request):
    return request.getfixturevalue("redis").url if request.param == "redis" else None


@pytest.fixture
def database(database_url):
    with closing(Database(database_url)) as database:
        migrate_database(database)
        yield database


@pytest.fixture
def start_runtime(database, broker_url):
    with ExitStack() as stack:

        def start(*job_types, run_jobs=True):
            runtime = Runtime(database, broker_url, run_jobs=run_jobs, job_types=job_types)
            return stack.enter_context(closing(runtime))

        yield start


def declare_job(name, run, **options):
    return JobType(name, run, redis_poll_seconds=0.02, **options)


def notify_job(runtime, name):
    runtime.writer.run_blocking(1, lambda tx: tx.notify_job(name))


def assert_job_runs(runtime, name, runs):
    run_count = len(runs)
    notify_job(runtime, name)
    wait_until(lambda: len(runs) > run_count, f"job {name} to run")


def test_slow_job_does_not_delay_other_job_types(start_runtime, caplog):
    slow_runs, fast_runs = [], []

    def run_until_shutdown(context):
        slow_runs.append(context)
        context.stopping.wait()

    runtime = start_runtime(
        declare_job("slow", run_until_shutdown), declare_job("fast", fast_runs.append)
    )
    assert_job_runs(runtime, "slow", slow_runs)
    for _ in range(5):
        notify_job(runtime, "slow")
        assert_job_runs(runtime, "fast", fast_runs)
    assert len(slow_runs) == 1
    assert caplog.messages == []


def test_failing_job_is_retried_with_backoff_and_delays_no_other(start_runtime, caplog):
    attempt_times, fast_runs, is_fixed, has_succeeded = [], [], Event(), Event()

    def fail_until_fixed(_context):
        attempt_times.append(time.monotonic())
        if not is_fixed.is_set():
            raise RuntimeError
        has_succeeded.set()

    runtime = start_runtime(
        declare_job("failing", fail_until_fixed), declare_job("fast", fast_runs.append)
    )
    notify_job(runtime, "failing")
    wait_until(lambda: len(attempt_times) >= 2, "a retry without a new notification")
    while len(attempt_times) < 3:
        notify_job(runtime, "failing")  # Must not shorten the backoff.
        assert_job_runs(runtime, "fast", fast_runs)
    is_fixed.set()
    wait_until(has_succeeded.is_set, "a successful retry")
    for index, (earlier, later) in enumerate(itertools.pairwise(attempt_times[:3])):
        assert later - earlier >= MIN_RETRY_SECONDS * 2**index
    assert "Job 'failing' failed" in caplog.text


def test_failing_project_is_retried_and_delays_no_other(start_runtime):
    remaining_batches, attempts = {1: 1, 2: 3}, []

    def list_project_ids(_tx):
        return [project_id for project_id, count in remaining_batches.items() if count]

    def process_batch(project_id):
        attempts.append(project_id)
        if attempts == [1]:
            raise RuntimeError
        remaining_batches[project_id] -= 1
        return remaining_batches[project_id] > 0

    def drain_projects(context):
        context.drain_projects(list_project_ids, process_batch)

    start_runtime(declare_job("batches", drain_projects, find_pending_work=list_project_ids))
    wait_until(lambda: not list_project_ids(None), "all batches")
    assert sorted(attempts) == [1, 1, 2, 2, 2]
    assert attempts[:2] == [1, 2]


def test_sweep_finds_work_without_a_notification(start_runtime):
    sweeps, pending_work = [], []

    def find_pending_work(tx):
        sweeps.append(tx)
        return pending_work

    start_runtime(
        declare_job("swept", lambda _: pending_work.clear(), find_pending_work=find_pending_work)
    )
    wait_until(lambda: sweeps, "the first sweep")
    pending_work.append("item")
    wait_until(lambda: not pending_work, "the sweep to wake the job")


def test_periodic_job_runs_at_start_and_at_its_interval(start_runtime):
    frequent_runs, hourly_runs = [], []
    start_runtime(
        declare_job("frequent", frequent_runs.append, interval_seconds=0.05),
        declare_job("hourly", hourly_runs.append, interval_seconds=3600),
    )
    wait_until(lambda: len(frequent_runs) >= 5 and hourly_runs, "periodic runs")
    assert len(hourly_runs) == 1


def test_rolled_back_transaction_wakes_no_job(start_runtime, database):
    aborted_runs, committed_runs = [], []
    runtime = start_runtime(
        declare_job("aborted", aborted_runs.append), declare_job("committed", committed_runs.append)
    )
    with pytest.raises(RuntimeError), database.write() as tx:
        tx.notify_job("aborted")
        raise RuntimeError
    for _ in range(3):
        assert_job_runs(runtime, "committed", committed_runs)
    assert aborted_runs == []


@pytest.mark.parametrize("broker_url", ["redis"], indirect=True)
def test_notification_reaches_another_runtime_after_redis_outage(start_runtime, redis, caplog):
    server_runs, worker_runs = [], []
    server = start_runtime(declare_job("remote", server_runs.append), run_jobs=False)
    redis.kill()
    notify_job(server, "remote")
    wait_until(lambda: "Cannot enqueue job 'remote'" in caplog.text, "the failed send")
    redis.start()
    start_runtime(declare_job("remote", worker_runs.append))
    wait_until(lambda: worker_runs, "the job to run")
    assert server_runs == []
