"""The job that resumes unfinished maintenance tasks."""

from functools import partial

from models.services.maintenance.runner import run_next_step
from models.services.tasks.repository import list_projects_with_open_tasks
from models.services.tasks.task import TASK_JOB_NAME
from workers.jobs import JobContext, JobType


def resume_tasks(context: JobContext) -> None:
    def process_step(project_id: int) -> bool:
        return run_next_step(project_id, partial(context.writer.run_blocking, project_id))

    context.drain_projects(list_projects_with_open_tasks, process_step)


JOB_TYPE = JobType(
    name=TASK_JOB_NAME, run=resume_tasks, find_pending_work=list_projects_with_open_tasks
)
