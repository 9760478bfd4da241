"""The `thumbnote` command."""

import sys

import typer

from api.cli.commands import (
    backup,
    check,
    erase,
    export,
    import_,
    key,
    project,
    report,
    serve,
    worker,
)
from api.logging_config import configure_logging
from models.domain.errors import ApplicationError

app = typer.Typer(
    help="Collects what people think of an LLM's answers and tells the team what to fix.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command("serve")(serve.start_server)
app.command()(worker.worker)
app.command("report")(report.show_report)
app.command()(check.check)
app.command()(export.export)
app.command()(backup.backup)
app.command("erase")(erase.run_erase)
app.command("delete")(erase.run_delete)
app.command("import")(import_.import_)
app.add_typer(project.app, name="project")
app.add_typer(key.app, name="key")


def main() -> None:
    configure_logging()
    try:
        app(prog_name="thumbnote")
    except ApplicationError as error:
        sys.exit(f"Error: {error.message}")
