"""`thumbnote backup`."""

from pathlib import Path
from typing import Annotated

import typer

from api.settings import load_settings
from models.storage.backup import back_up_database


def backup(
    file: Annotated[Path, typer.Argument(help="The output file, which must not exist.")],
) -> None:
    """Copy the SQLite database, with all its projects. The server may keep running."""
    back_up_database(load_settings().database_url, file)
    print(f"Saved {file} ({file.stat().st_size:,} bytes).")
