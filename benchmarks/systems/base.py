"""The interface that every system under test implements."""

import os
import shutil
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, ClassVar

from benchmarks import client
from benchmarks.data.expected_counts import ExpectedCounts
from benchmarks.data.generator import FeedbackGenerator, Json
from benchmarks.options import Options, format_size, log_progress
from benchmarks.processes import ManagedProcess, find_free_port, run_in_background

PAGE_PARENTS = 25
PAGE_CHILDREN = 10


def ensure_cached_directory(directory: Path, build: Callable[[Path], None]) -> Path:
    """Call `build` on an empty `directory`, unless an earlier build completed. Return it."""
    if not (directory / "complete").exists():
        log_progress(f"Preparing {directory}")
        shutil.rmtree(directory, ignore_errors=True)
        directory.mkdir(parents=True)
        build(directory)
        (directory / "complete").touch()
    return directory


class System(ABC):
    name: ClassVar[str]
    workloads: ClassVar[frozenset[str]]

    # Set by open_seed_copy() and while seeding.
    directory: Path
    expected_counts: ExpectedCounts

    def __init__(self, options: Options) -> None:
        self.options = options
        self.generator = FeedbackGenerator(options.shape, "live")
        self.port = 0
        self._log_name = self.name

    # Lifecycle

    def install(self) -> None:  # noqa: B027
        """Install dependencies. Runs before the network is isolated."""

    def get_skip_reason(self) -> str | None:
        """Return why the system cannot run on this machine, or None if it can."""
        return None

    def get_seed_name(self) -> str:
        return self.name

    @abstractmethod
    def get_seed_version(self) -> str:
        """Return the cache key of the seeded database."""

    @abstractmethod
    def seed_database(self, size: int) -> None:
        """Write `size` records to a database in `directory`, and update `expected_counts`."""

    @abstractmethod
    def build_command(self) -> list[str]: ...

    @abstractmethod
    def build_environment(self) -> dict[str, str]: ...

    def ensure_seeded(self, size: int) -> Path:
        def build(directory: Path) -> None:
            for outdated in set(directory.parent.iterdir()) - {directory}:
                shutil.rmtree(outdated)
            self.directory, self.expected_counts = directory, ExpectedCounts(self.options.shape)
            self.seed_database(size)
            self.expected_counts.save(directory)

        seed_name = f"{self.get_seed_name()}-{self.options.shape.name}-{format_size(size)}"
        return ensure_cached_directory(
            self.options.work_directory / "seeds" / seed_name / self.get_seed_version(), build
        )

    @contextmanager
    def open_seed_copy(self, size: int) -> Iterator[None]:
        """Open a temporary copy of the seeded database, so that all runs start from equal data."""
        seed_directory = self.ensure_seeded(size)
        self._log_name = f"{self.name}-{format_size(size)}"  # Several sizes are open at once.
        with TemporaryDirectory(
            prefix="run-", dir=self.options.work_directory
        ) as temporary_directory:
            self.directory = Path(
                shutil.copytree(seed_directory, temporary_directory, dirs_exist_ok=True)
            )
            self.expected_counts = ExpectedCounts.load(self.options.shape, seed_directory)
            with self.run_database():
                # Flush the copy now, or the first commits would wait for it.
                os.sync()
                yield

    @contextmanager
    def run_database(self) -> Iterator[None]:
        """Run the database server for `directory`, if the system needs one."""
        yield

    def create_log_path(self) -> Path:
        logs = self.options.work_directory / "logs"
        logs.mkdir(parents=True, exist_ok=True)
        path = logs / f"{self._log_name}.log"
        path.unlink(missing_ok=True)
        return path

    def launch_process(
        self, command: list[str], **options: Any
    ) -> AbstractContextManager[ManagedProcess]:
        return run_in_background(
            command, self.build_environment(), self.create_log_path(), cwd=self.directory, **options
        )

    @contextmanager
    def run_server(self) -> Iterator[ManagedProcess]:
        self.port = find_free_port()
        with self.launch_process(self.build_command()) as server:
            server.wait_until_ready(
                lambda: self.send_request(self.build_readiness_request()).status == 200
            )
            yield server

    def send_request(self, request: bytes) -> client.Response:
        return client.send_request(self.port, request)

    # Requests

    @abstractmethod
    def build_readiness_request(self) -> bytes: ...

    @abstractmethod
    def build_vote_request(self, vote: Json) -> bytes: ...

    def build_batch_request(self, votes: list[Json]) -> bytes:
        raise NotImplementedError(f"{self.name} does not support batch writes.")

    @abstractmethod
    def build_page_request(self) -> bytes: ...

    @abstractmethod
    def build_totals_request(self) -> bytes: ...

    @abstractmethod
    def build_series_request(self) -> bytes: ...

    def prepare_page(self) -> None:  # noqa: B027
        """Ensure that the newest PAGE_PARENTS records have PAGE_CHILDREN children each."""

    def wait_for_rollups(self) -> None:  # noqa: B027
        """Wait until the background work for acknowledged writes is complete."""

    def is_report_current(self, report: Any) -> bool:
        return True

    # Response checks

    @abstractmethod
    def count_children_per_parent(self, page: Any) -> list[int]: ...

    @abstractmethod
    def check_totals(self, totals: Any) -> None: ...

    @abstractmethod
    def check_series(self, series: Any) -> None: ...

    @abstractmethod
    def check_stored_data(self) -> None:
        """Raise BenchmarkError unless every acknowledged write is in the database."""
