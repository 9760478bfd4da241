"""`thumbnote report`: prints the report as tables or JSON."""

import json
import sys
from typing import Annotated, Any

import typer

from api.cli.database import JsonOption, ProjectOption, open_project_as_admin
from api.cli.scope_options import apply_scope_overrides, parse_scope_override, with_scope_options
from models.domain.commands import Scope
from models.domain.dimensions import Dimension
from models.domain.enums import Interval, Sentiment, Verdict
from models.services.maintenance.drain import drain_pending_work
from models.services.rollups.processor import ROLLUP_BATCH_SIZE
from models.services.rollups.queue import count_pending_work
from models.storage.database import Database

# 1 is an error and 2 a usage error.
_A_BETTER_EXIT_STATUS = 3

_DIMENSIONS_BY_OPTION_VALUE = {
    dimension.name.lower().replace("_", "-"): dimension for dimension in Dimension
}
_DIMENSION_CHOICES = ", ".join(_DIMENSIONS_BY_OPTION_VALUE)


def _parse_dimension(text: str) -> Dimension:
    if dimension := _DIMENSIONS_BY_OPTION_VALUE.get(text.lower()):
        return dimension
    raise typer.BadParameter(f"{text!r} is not one of {_DIMENSION_CHOICES}.")


@with_scope_options
def show_report(
    scope: Scope,
    project: ProjectOption = None,
    as_json: JsonOption = False,
    by: Annotated[
        list[Dimension] | None,
        typer.Option(
            parser=_parse_dimension,
            metavar="DIMENSION",
            help=f"Also group by one of {_DIMENSION_CHOICES}. May be repeated.",
        ),
    ] = None,
    by_metadata: Annotated[
        str | None, typer.Option(metavar="KEY", help="Also group by this metadata key's values.")
    ] = None,
    series: Annotated[
        Interval | None, typer.Option(help="Also show a time series.", case_sensitive=False)
    ] = None,
    versus: Annotated[
        list[Any] | None,
        typer.Option(
            parser=parse_scope_override,
            metavar="OPTION=VALUE",
            help="Compare with this scope with one option changed: model=small. May be repeated.",
        ),
    ] = None,
    fail_if_worse: Annotated[
        bool,
        typer.Option(
            "--fail-if-worse",
            help=f"Exit with {_A_BETTER_EXIT_STATUS} if the --versus scope is significantly worse.",
        ),
    ] = False,
    hotspots: Annotated[int, typer.Option(min=0, help="The number of passages.")] = 10,
    sentiment: Annotated[
        Sentiment, typer.Option(help="The sentiment of the hotspots.", case_sensitive=False)
    ] = Sentiment.DISLIKE,
    rows: Annotated[int, typer.Option(min=1, help="Rows per table; not applied to JSON.")] = 20,
) -> None:
    """Show how helpful the answers are, and what is wrong with them."""
    # Imported late, so that the other commands start without loading them.
    from api.cli.report_data import ReportOptions, read_report_data
    from api.cli.report_tables import print_report

    versus_scope = apply_scope_overrides(scope, versus) if versus else None
    if fail_if_worse:
        _validate_sides(scope, versus_scope)
    options = ReportOptions(scope, by or [], by_metadata, series, versus_scope, sentiment, hotspots)
    with open_project_as_admin(project) as (database, principal):
        _process_pending_rollups(database, principal.project_id)
        with database.read() as tx:
            report_data = read_report_data(tx, principal, options)
    if as_json:
        print(json.dumps(report_data))
    else:
        print_report(report_data, options, rows)
    if fail_if_worse:
        _exit_if_worse(report_data["compare"])


def _validate_sides(a: Scope, b: Scope | None) -> None:
    """Reject the scopes for which no votes could make --fail-if-worse fail."""
    if b is None:
        raise typer.BadParameter("It requires --versus.", param_hint="--fail-if-worse")
    if a == b:
        raise typer.BadParameter("It leaves the scope unchanged.", param_hint="--versus")
    for side, scope in (("A", a), ("B", b)):
        if scope.since is not None and scope.since == scope.until:
            raise typer.BadParameter(
                f"The time range of {side} is empty: since equals until."
                " B inherits both unless cleared, as with --versus until="
            )


def _exit_if_worse(comparison: dict[str, Any]) -> None:
    if comparison["difference"] is None:
        print("--fail-if-worse compared nothing: a side has no votes.", file=sys.stderr)
    if comparison["verdict"] is Verdict.A_BETTER:
        print("The verdict is A_BETTER: the --versus scope is worse.", file=sys.stderr)
        raise typer.Exit(_A_BETTER_EXIT_STATUS)


def _process_pending_rollups(database: Database, project_id: int) -> None:
    """Drain the project's rollup queue, since no server or worker may be running."""
    with database.read() as tx:
        pending_count = count_pending_work(tx, project_id)
    if pending_count > ROLLUP_BATCH_SIZE:
        print(f"Processing {pending_count:,} pending rollups first.", file=sys.stderr)
    if pending_count:
        drain_pending_work(database, project_id)
