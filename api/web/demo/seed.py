"""Seeds the demo's temporary database through the regular write path."""

from api.web.demo import generator
from api.web.demo.routes import build_link_settings
from models.domain import timestamps
from models.domain.errors import InputError
from models.services.auth.authorization import build_admin_principal
from models.services.ingestion.batches import submit_batch
from models.services.maintenance.drain import drain_pending_work
from models.services.projects.provisioning import ProjectKeys, find_project
from models.services.projects.settings import update_project
from models.storage.database import Database


def seed_demo_database(database: Database, keys: ProjectKeys, origin: str) -> None:
    submissions = list(generator.generate_submissions(timestamps.now()))
    batch_size = database.limits.max_batch_items
    with database.write() as tx:
        principal = build_admin_principal(find_project(tx, keys.id))
        update_project(tx, principal, build_link_settings(origin))
        for start in range(0, len(submissions), batch_size):
            for result in submit_batch(tx, principal, submissions[start : start + batch_size]):
                if isinstance(result, InputError):
                    raise result
    # Drain now, so that the dashboard's aggregates are complete on first load.
    drain_pending_work(database, principal.project_id)
