"""`thumbnote check`: verify the database file, and verify or repair scores and aggregates."""

from typing import Annotated

import typer

from api.cli.database import ProjectOption, open_database, open_project_as_admin
from api.cli.terminal import escape_control_characters
from models.domain.auth.principal import Principal
from models.services.integrity import consistency
from models.storage.database import Database
from models.storage.integrity import find_corruption


def check(
    project: ProjectOption = None,
    repair: Annotated[
        bool, typer.Option("--repair", help="Repair any differences, and check again.")
    ] = False,
) -> None:
    """Check the SQLite file, and recount scores and report totals. Exits with 1 on any fault."""
    _require_intact_database()
    with open_project_as_admin(project) as (database, principal):
        report = _run_consistency_check(database, principal)
        if report.differences and repair:
            print("Repairing.", flush=True)
            consistency.repair_consistency(database, principal, report)
            report = _run_consistency_check(database, principal)
    if report.differences:
        if not repair:
            print("Run this again with --repair to fix them.")
        raise typer.Exit(1)


def _require_intact_database() -> None:
    with open_database() as database:
        errors = find_corruption(database)
    if errors:
        print("The database file is corrupt:")
        for error in errors:
            print(f"  {escape_control_characters(error)}")
        print("--repair cannot fix this. Restore a backup.")
        raise typer.Exit(1)
    if errors is not None:
        print("The database file is intact.")


def _run_consistency_check(
    database: Database, principal: Principal
) -> consistency.ConsistencyReport:
    with database.read() as tx:
        report = consistency.check_consistency(tx, principal)
    print(f"Records checked: {report.records:,}. Rollups pending: {report.pending:,}.")
    for category, differences in report.differences.items():
        print(f"Differences in {category}: {differences.count:,}")
        for example in differences.examples:
            print(f"  {escape_control_characters(example)}")
    if not report.differences:
        print("No differences.")
    return report
