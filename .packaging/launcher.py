"""Entry point of the installed `thumbnote` package. Runs the application in `_app`."""

import sys
from pathlib import Path


def main() -> None:
    sys.path.insert(0, str(Path(__file__).with_name("_app")))
    from api.cli.main import main as run_cli

    run_cli()
