"""`thumbnote import`."""

import gc
import io
import shutil
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal

import typer

from api.cli.database import ProjectOption, open_project_as_admin
from api.cli.terminal import escape_control_characters
from api.settings import load_settings
from models.domain.errors import UnsupportedError
from models.services.imports.summary import ImportSummary


def import_(
    file: Annotated[
        Path,
        typer.Argument(help="An archive, JSON Lines of Submission, or CSV. `-` is standard input."),
    ],
    project: ProjectOption = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Report what would happen, and save nothing.")
    ] = False,
    date_order: Annotated[
        Literal["dmy", "mdy"] | None,
        typer.Option(case_sensitive=False, help="How to read dates such as 03/04/2026."),
    ] = None,
    encoding: Annotated[
        str | None, typer.Option(help="For a file that is not Unicode, such as cp1252.")
    ] = None,
    same_file: Annotated[
        bool | None,
        typer.Option(
            "--same-file/--new-file",
            help="Whether it is a version of a file imported before. Inferred by default.",
        ),
    ] = None,
) -> None:
    """Import feedback from a file. Rows that were imported before are skipped."""
    # Thousands of queued rows form no reference cycles, so frequent collections would free nothing.
    gc.freeze()
    gc.set_threshold(100_000)
    if not run_import(file, project, dry_run, date_order, encoding, same_file):
        raise typer.Exit(1)


def run_import(
    file: Path,
    project: str | None,
    dry_run: bool,
    date_order: str | None,
    encoding: str | None,
    same_file: bool | None,
) -> bool:
    """Import `file` and print the progress and summary. Return True if no row was rejected."""
    # Imported here to keep the startup of the other commands fast.
    from rich.console import Console
    from rich.progress import Progress

    from models.formats.base_reader import ReaderOptions
    from models.formats.dates import DateOrder
    from models.formats.readers import create_reader
    from models.services.imports.batch_scheduler import has_concurrent_connections
    from models.services.imports.service import ImportCallbacks, ImportOptions, import_rows

    _check_encoding_name(encoding)
    reader_options = ReaderOptions(
        encoding=encoding, date_order=DateOrder(date_order) if date_order else None
    )
    console = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)
    has_saved_rows = False

    def record_commit(summary: ImportSummary) -> None:
        nonlocal has_saved_rows
        has_saved_rows = summary.imported_count > 0 and not dry_run

    with _translate_file_errors(file), ExitStack() as stack:
        path = stack.enter_context(_ensure_regular_file(file))
        options = ImportOptions(
            dry_run=dry_run,
            same_file=same_file,
            has_concurrent_writers=has_concurrent_connections(load_settings().database_url),
        )
        database, principal = stack.enter_context(open_project_as_admin(project))
        reader = create_reader(path, reader_options)
        progress = Progress(console=console, transient=True, disable=not console.is_terminal)
        stack.enter_context(progress)
        file_size = path.stat().st_size
        import_task = progress.add_task("Checking" if dry_run else "Importing", total=file_size)
        index_task = progress.add_task("Reading", total=file_size, visible=False)
        callbacks = ImportCallbacks(
            on_progress=lambda offset: progress.update(import_task, completed=offset),
            on_index_progress=lambda offset: progress.update(
                index_task, completed=offset, visible=True
            ),
            on_notice=_print_message,
            on_row_error=lambda line, error: _print_message(f"Line {line}: {error.message}"),
            on_commit=record_commit,
        )
        try:
            summary = import_rows(database, principal, reader, options, callbacks)
        except BaseException:
            if has_saved_rows:
                _print_message("The import stopped. Saved rows are kept; run it again to resume.")
            raise
    _print_summary(summary, dry_run)
    return not summary.rejected_count


def _print_message(message: str) -> None:
    # Rich redirects stderr, so this appears above the progress bar.
    print(escape_control_characters(message), file=sys.stderr)


def _print_summary(summary: ImportSummary, dry_run: bool) -> None:
    for code, (line_number, message) in summary.first_warnings.items():
        count = summary.warning_counts[code]
        _print_message(f"Warning {code} ({count:,} in all), first on line {line_number}: {message}")
    if summary.changed_count:
        _print_message(
            f"Warning ({summary.changed_count:,} in all),"
            f" first on line {summary.first_changed_line}:"
            " The row was skipped, because a row with its id but other values was imported before."
            " If the ids only number the file's rows, remove that column."
        )
    if summary.skipped_count and summary.imported_count:
        ranges = ", ".join(
            str(first) if first == last else f"{first}-{last}"
            for first, last in summary.skipped_ranges
        )
        unlisted_count = summary.unlisted_skipped_count
        suffix = f" and {unlisted_count:,} more rows" if unlisted_count else ""
        _print_message(f"Skipped lines: {ranges}{suffix}.")
    prefix = "Dry run, nothing was saved. " if dry_run else ""
    print(
        f"{prefix}Rows: {summary.imported_count:,} imported,"
        f" {summary.skipped_count:,} skipped as already there, {summary.rejected_count:,} refused."
    )


def _check_encoding_name(encoding: str | None) -> None:
    try:
        io.TextIOWrapper(io.BytesIO(), encoding or "utf-8").close()
    except LookupError:
        raise UnsupportedError(f"There is no text encoding {encoding!r}.") from None


@contextmanager
def _translate_file_errors(file: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = escape_control_characters(f"Cannot read {file}: {error.strerror}.")
        raise UnsupportedError(message) from None
    except sqlite3.OperationalError as error:  # From the temporary database of RowStore.
        raise UnsupportedError(f"Cannot write to the temporary directory: {error}.") from None


@contextmanager
def _ensure_regular_file(file: Path) -> Iterator[Path]:
    """Yield `file`, or a temporary copy if it is a pipe, because it is read more than once."""
    if str(file) != "-" and file.is_file():
        yield file
        return
    source = nullcontext(sys.stdin.buffer) if str(file) == "-" else file.open("rb")
    with source as pipe, TemporaryDirectory(prefix="thumbnote-") as directory:
        copy_path = Path(directory, "input")
        with copy_path.open("wb") as copy:
            shutil.copyfileobj(pipe, copy)
        yield copy_path
