"""Adapter for another Thumbnote installation, such as a release, to compare this checkout with."""

from hashlib import sha256
from itertools import batched
from pathlib import Path

from benchmarks.options import Options
from benchmarks.systems import seeding
from benchmarks.systems.thumbnote import BATCH_MUTATION, CHECKOUT, Thumbnote

# Small enough for the default limit on the request body size.
SEED_BATCH_SIZE = 100


def find_executable(installation: Path) -> Path | None:
    """Return the `thumbnote` command of a checkout or a virtual environment, if it has one."""
    candidates = (installation / ".venv/bin/thumbnote", installation / "bin/thumbnote")
    return next((path for path in candidates if path.is_file()), None)


class Baseline(Thumbnote):
    """Runs with its own code and interpreter, and is seeded through its own GraphQL API."""

    name = "baseline"

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        assert options.baseline
        self._installation = options.baseline
        self.base_command = [str(find_executable(options.baseline))]

    def get_seed_version(self) -> str:
        # The layout of another version is unknown, so the key covers its whole models package.
        sources = [
            *sorted(self._installation.glob("**/models/**/*.py")),
            *sorted(CHECKOUT.glob("benchmarks/data/*.py")),
        ]
        return sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:12]

    def build_environment(self) -> dict[str, str]:
        return super().build_environment() | {"PYTHONPATH": ""}

    def seed_database(self, size: int) -> None:
        with self.run_database():
            with self.run_server():
                for items in batched(self.generate_history(size), SEED_BATCH_SIZE, strict=False):
                    self.execute_graphql(BATCH_MUTATION, items=items)
                self.wait_for_rollups()
            if self.options.database == "postgres":
                seeding.vacuum_postgres(self.url)
