"""The job that stores scores and updates the report aggregates."""

from models.services.rollups.processor import (
    list_projects_with_pending_rollups,
    process_rollup_batch,
)
from workers.jobs import JobContext, JobType


def recalculate_rollups(context: JobContext) -> None:
    def process_batch(project_id: int) -> bool:
        return context.writer.run_blocking(
            project_id, lambda tx: process_rollup_batch(tx, project_id)
        )

    context.drain_projects(list_projects_with_pending_rollups, process_batch)


JOB_TYPE = JobType(
    name="rollups",
    run=recalculate_rollups,
    find_pending_work=list_projects_with_pending_rollups,
    redis_poll_seconds=0.1,
)
