"""Reads a project's rows directly from the database."""

from sqlalchemy import select
from sqlmodel import SQLModel

from models.services.projects.provisioning import find_project


def dump_project_rows(project):
    """Return the project's rows from all tables as text."""
    with project.server.open_database() as database, database.read() as tx:
        id = find_project(tx, project.keys.id).id
        return "\n".join(
            repr(tuple(row))
            for table in SQLModel.metadata.sorted_tables
            for row in tx.query(
                select(table).where(table.c.get("project_id", table.c.get("id")) == id)
            )
        )
