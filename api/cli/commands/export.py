"""`thumbnote export`."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkstemp
from typing import Annotated, BinaryIO

import typer

from api.cli.database import ProjectOption, open_project_as_admin
from api.cli.scope_options import with_filter_options, with_scope_options
from api.cli.terminal import escape_export_chunk
from api.settings import load_settings
from models.domain.commands import FeedbackFilter, Scope
from models.domain.errors import UnsupportedError
from models.formats.writers import WRITERS, ExportFormat
from models.services.maintenance.drain import drain_search_queue
from models.storage.sqlite_path import get_existing_sqlite_path


@with_scope_options
@with_filter_options
def export(
    scope: Scope,
    feedback_filter: FeedbackFilter,
    export_format: Annotated[
        ExportFormat | None,
        typer.Option(
            "--format",
            case_sensitive=False,
            help="jsonl: the full archive. csv: for spreadsheets. dpo, kto: training data.",
            show_default="csv for an output named .csv, else jsonl",
        ),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", dir_okay=False, help="Write to this file, not stdout."),
    ] = None,
    project: ProjectOption = None,
) -> None:
    """Write a project's feedback as an archive, a spreadsheet or training data."""
    if export_format is None:
        has_csv_suffix = output is not None and output.suffix.lower() == ".csv"
        export_format = ExportFormat.CSV if has_csv_suffix else ExportFormat.JSONL
    writer = WRITERS[export_format](scope, feedback_filter)
    try:
        with (
            open_project_as_admin(project) as (database, principal),
            _open_output(output) as stream,
        ):
            if feedback_filter.search:  # Otherwise each page would read the whole queue.
                drain_search_queue(database, principal.project_id)
            while not writer.is_finished:
                with database.read() as tx:
                    chunk = writer.read_next_chunk(tx, principal)
                stream.write(escape_export_chunk(chunk) if stream.isatty() else chunk)
            stream.flush()
    except BrokenPipeError:
        raise  # For example after `| head`. Typer exits without a message.
    except OSError as error:
        raise UnsupportedError(
            f"Cannot write {output or 'the export'}: {error.strerror}."
        ) from None
    print(writer.format_summary(), file=sys.stderr)


@contextmanager
def _open_output(path: Path | None) -> Iterator[BinaryIO]:
    """Open the output. A regular file is replaced atomically and gets mode 0600."""
    if path is None or str(path) == "-":
        yield sys.stdout.buffer
    elif path.exists() and not path.is_file():  # A pipe or a device.
        with path.open("wb") as stream:
            yield stream
    else:
        path = path.resolve()
        database_path = get_existing_sqlite_path(load_settings().database_url)
        if database_path and str(path).removesuffix("-wal") == str(database_path.resolve()):
            raise UnsupportedError(f"{path} is the database itself. Choose another name.")
        descriptor, temporary_path = mkstemp(".part", path.name, path.parent)
        try:
            with os.fdopen(descriptor, "wb") as stream:
                yield stream
                os.fsync(descriptor)
            Path(temporary_path).replace(path)
        finally:
            Path(temporary_path).unlink(missing_ok=True)
