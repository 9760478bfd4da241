"""Waits for the background job that indexes records for search."""

from models.services.projects.provisioning import find_project
from models.services.search_index.repository import list_pending_project_ids
from tests.support.processes import wait_until


def wait_for_search_index(server, project_name):
    with server.open_database() as database:

        def is_indexed():
            with database.read() as tx:
                return find_project(tx, project_name).id not in list_pending_project_ids(tx)

        wait_until(is_indexed, "the search index")
