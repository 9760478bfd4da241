"""The table registry is complete, and an archive reproduces every column that it declares."""

from sqlalchemy import select
from sqlmodel import SQLModel

from models.services.projects.provisioning import find_project
from models.storage.project_tables import PROJECT_TABLES
from tests.transfer.answer_data import populate_answers
from tests.transfer.support import download_export, download_json_lines, populate_project


def read_archived_tables(project):
    """Return the rows of each archived table, without `project_id`, by table name."""
    project.private.wait_for_rollups()
    with project.server.open_database() as database, database.read() as tx:
        project_id = find_project(tx, project.keys.id).id
        rows = {
            table.name: [
                row._asdict() | {"project_id": None}
                for row in tx.query(
                    select(table).filter_by(project_id=project_id).order_by(*table.primary_key)
                )
            ]
            for table in (entry.model.__table__ for entry in PROJECT_TABLES if entry.is_archived)
        }
    # A row whose texts were all dropped is equivalent to no row.
    rows["feedback_text"] = [
        row for row in rows["feedback_text"] if any((row | {"feedback_id": None}).values())
    ]
    return rows


def populate_mixed_authorship(project):
    api, public = project.private, project.public
    public.record_request_log(output="Public", workloadKey="public", templateKey="public")
    for surface in ("APP", "EMBED"):
        rater = {"turnId": surface, "creatorUniqueId": "dee", "context": {"surface": surface}}
        public.submit_partial("One", originalOutput="One. Two.", includeContent=True, **rater)
        project.create_rater_client("dee").submit_vote(surface, context={"surface": surface})

        parent = api.submit_vote(f"parent-{surface}", context={"surface": surface})["feedback"]
        partial = public.submit_partial("One", parentId=parent["id"], includeContent=True)
        api.update_partial(partial["partial"]["id"], sentiment="LIKE")

    api.submit_vote("shared", creatorUniqueId="eve")
    public.submit_partial("One", turnId="shared", creatorUniqueId="eve")

    api.submit_partial(
        "Filled",
        parentId=api.submit_feedback(like=True, creatorUniqueId="eve")["feedback"]["id"],
        creatorUniqueId="fay",
        fingerprintId="fay-device",
        turnId="filled",
        originalOutput="Filled in",
        requestLogId="log",
        workloadId="workload",
        providerUniqueId="provider",
        clientUniqueId="client",
        context={"subjectId": "subject", "locale": "de", "overriddenPromptIds": ["a"]},
    )


def test_every_table_is_registered():
    registered_names = [entry.model.__tablename__ for entry in PROJECT_TABLES]
    assert sorted([*registered_names, "project"]) == sorted(SQLModel.metadata.tables)


def test_archive_reproduces_every_column(server, project, importer):
    populate_project(project)
    populate_mixed_authorship(project)
    populate_answers(project)
    expected_tables = read_archived_tables(project)
    assert all(expected_tables.values())
    assert sum(row["has_public_content"] for row in expected_tables["feedback"]) == 2
    assert any(row["contributed_fields"] for row in expected_tables["feedback"])

    restored = server.create_project()
    assert importer.import_content(restored, download_export(project)).messages == []
    assert read_archived_tables(restored) == expected_tables


def test_public_placeholder_is_restored_beside_existing_api_key_record(project, importer):
    api = project.private
    api.submit_vote("shared", creatorUniqueId="eve")
    placeholder = project.public.submit_partial("One", turnId="shared", creatorUniqueId="eve")
    api.wait_for_rollups()
    expected_records, lines = api.list_feedback(), download_json_lines(project)
    assert len(expected_records) == 2
    api.delete_feedback(placeholder["feedback"]["id"])

    assert importer.import_content(project, lines).counts[2] == 0
    assert api.list_feedback() == expected_records


def test_archive_restores_public_write_restriction_and_never_lifts_it(server, project, importer):
    unrestricted_archive = download_export(project)
    project.private.update_project(allowPublicWrites=False)
    restored = server.create_project()
    for archive in (download_export(project), unrestricted_archive):
        importer.import_content(restored, archive)
        settings = restored.private.execute_query("{ project { allowPublicWrites } }")["project"]
        assert settings == {"allowPublicWrites": False}
