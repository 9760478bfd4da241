"""`thumbnote erase` and `thumbnote delete`."""

from typing import Annotated

import typer

from api.cli.database import ProjectOption, open_project_as_admin
from api.cli.scope_options import with_filter_options, with_scope_options
from models.domain.auth.principal import Principal
from models.domain.commands import FeedbackFilter, Scope
from models.services.erasure.raters import erase_rater
from models.services.erasure.selections import count_deletion, delete_feedbacks
from models.services.maintenance.drain import drain_pending_work
from models.services.maintenance.runner import advance_task
from models.services.rollups.drain import run_until_done
from models.services.tasks.task import TaskHandle, TaskResult
from models.storage.database import Database
from models.storage.transaction import Transaction


def run_erase(
    creator_unique_id: Annotated[
        str | None, typer.Option(help="Everything with this creator id.")
    ] = None,
    fingerprint_id: Annotated[
        str | None, typer.Option(help="Everything with this fingerprint.")
    ] = None,
    project: ProjectOption = None,
) -> None:
    """Erase what a rater wrote, and the answers given to them. The server may keep running."""
    with open_project_as_admin(project) as (database, principal):
        with database.write() as tx:
            handle = erase_rater(tx, principal, creator_unique_id, fingerprint_id)
        result = _finish_task(database, principal, handle)
    print(f"Records erased: {result['feedback_count']:,}. Partials: {result['partial_count']:,}.")
    if result["answer_count"]:
        print(f"Answers erased: {result['answer_count']:,}.")


@with_scope_options
@with_filter_options
def run_delete(
    scope: Scope,
    feedback_filter: FeedbackFilter,
    include_answers: Annotated[
        bool,
        typer.Option("--include-answers", help="Also delete the selected turns' recorded answers."),
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Count the records, and delete nothing.")
    ] = False,
    project: ProjectOption = None,
) -> None:
    """Delete the feedback that matches the options, of which one is required."""
    with open_project_as_admin(project) as (database, principal):
        if dry_run:
            with database.read() as tx:
                result = count_deletion(tx, principal, scope, feedback_filter, include_answers)
        else:
            with database.write() as tx:
                handle = delete_feedbacks(tx, principal, scope, feedback_filter, include_answers)
            result = _finish_task(database, principal, handle)
    outcome = "that would be deleted" if dry_run else "deleted"
    print(f"Records {outcome}: {result['feedback_count']:,}.")
    if result["partial_count"]:
        print(f"Partials under other records {outcome}: {result['partial_count']:,}.")
    if include_answers:
        print(f"Answers {outcome}: {result['answer_count']:,}.")


def _finish_task(database: Database, principal: Principal, handle: TaskHandle) -> TaskResult:
    result = handle.result

    def run_task_step(tx: Transaction, _project_id: int) -> bool:
        nonlocal result
        result = result or advance_task(tx, principal, handle.id)
        return result is None

    run_until_done(database, principal.project_id, run_task_step)
    drain_pending_work(database, principal.project_id)
    assert result is not None
    return result
