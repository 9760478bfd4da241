"""`thumbnote worker`."""

import signal
from contextlib import closing
from threading import Event

from api.cli.database import open_database
from api.settings import load_settings
from models.domain.errors import UnsupportedError
from workers.runtime import Runtime


def worker() -> None:
    """Run background jobs, such as rollups, for the servers that share this database."""
    settings = load_settings()
    if settings.broker_url is None:
        raise UnsupportedError("Set THUMBNOTE_BROKER_URL. Without a broker, `serve` runs the jobs.")
    stopping = Event()
    for signal_number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(signal_number, lambda *_: stopping.set())
    with (
        open_database(settings, create=True) as database,
        closing(Runtime(database, settings.broker_url, run_jobs=True)),
    ):
        print("The worker is running.", flush=True)
        stopping.wait()
