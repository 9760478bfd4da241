"""The entry point for imports, independent of the file format and the transport."""

from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass

from models.domain.auth.permissions import Permission
from models.domain.auth.principal import Principal
from models.domain.errors import InputError
from models.services.auth.authorization import require_permission
from models.services.imports.dry_run import open_scratch_database
from models.services.imports.file_index import FileIndex
from models.services.imports.importer import Importer
from models.services.imports.rows import RowReader, ignore_event
from models.services.imports.summary import ImportSummary
from models.storage.database import Database


@dataclass(frozen=True, slots=True, kw_only=True)
class ImportOptions:
    dry_run: bool = False
    # Whether the file is a version of one imported before. None infers it from the rows.
    same_file: bool | None = None
    # If false, batches are long until another writer commits.
    has_concurrent_writers: bool = True


@dataclass(frozen=True, slots=True, kw_only=True)
class ImportCallbacks:
    on_progress: Callable[[int], None] = ignore_event  # Bytes read for the import.
    on_index_progress: Callable[[int], None] = ignore_event  # Bytes read for file matching.
    on_notice: Callable[[str], None] = ignore_event
    on_row_error: Callable[[int, InputError], None] = ignore_event  # With the line number.
    on_commit: Callable[[ImportSummary], None] = ignore_event  # After each batch.


def import_rows(
    database: Database,
    principal: Principal,
    reader: RowReader,
    options: ImportOptions,
    callbacks: ImportCallbacks | None = None,
) -> ImportSummary:
    """Save the reader's rows in the principal's project, skipping those imported before."""
    require_permission(principal, Permission.FEEDBACK_IMPORT)
    callbacks = callbacks or ImportCallbacks()
    project_id = principal.project_id
    with ExitStack() as stack:
        if options.dry_run:
            database = stack.enter_context(open_scratch_database(database, project_id))
        file_index = FileIndex(
            database, project_id, reader, options.same_file, callbacks.on_index_progress
        )
        stack.callback(file_index.close)
        importer = Importer(
            database,
            principal,
            file_index,
            has_concurrent_writers=options.has_concurrent_writers,
            dry_run=options.dry_run,
        )
        rows = reader.read_rows(callbacks.on_progress, callbacks.on_notice)
        stack.enter_context(closing(rows))
        return importer.save_rows(rows, callbacks.on_row_error, callbacks.on_commit)
