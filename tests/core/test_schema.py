"""The served GraphQL schema, its snapshot, and the database migrations."""

from contextlib import closing

import graphql
import pytest
from alembic import command

from api.graphql.schema import schema
from models.storage.database import Database
from models.storage.migrate import build_alembic_config, migrate_database
from tests.golden import RELEASE_DIRECTORIES
from tests.support.processes import ROOT


@pytest.fixture(scope="module")
def served_schema(sqlite_server):
    introspection = graphql.get_introspection_query(input_value_deprecation=True)
    return graphql.build_client_schema(
        sqlite_server.create_client(None).execute_query(introspection)
    )


def iter_schema_elements(served_schema):
    for name, named_type in served_schema.type_map.items():
        if not name.startswith("__"):
            yield name, named_type
            for field_name, field in getattr(named_type, "fields", {}).items():
                yield f"{name}.{field_name}", field
                for argument_name, argument in getattr(field, "args", {}).items():
                    yield f"{name}.{field_name}({argument_name})", argument


def test_the_snapshot_is_current():
    snapshot = (ROOT / "schema.graphql").read_text(encoding="utf-8")
    assert snapshot == schema.as_str() + "\n", "Run `make schema`."


def test_every_type_field_and_argument_is_described(served_schema):
    elements = dict(iter_schema_elements(served_schema))
    assert {"Feedback", "VoteInput.castAt", "Query.feedbacks(first)"} <= elements.keys()
    assert [name for name, element in elements.items() if not element.description] == []


@pytest.mark.parametrize("release_directory", RELEASE_DIRECTORIES, ids=lambda path: path.name)
def test_schema_is_backward_compatible_with_each_release(served_schema, release_directory):
    path = release_directory / "schema.graphql"
    released_schema = graphql.build_schema(path.read_text(encoding="utf-8"))
    assert graphql.find_breaking_changes(released_schema, served_schema) == []
    changes = graphql.find_dangerous_changes(released_schema, served_schema)
    assert [change for change in changes if "DEFAULT_VALUE" in change.type.name] == []


def test_the_migrations_build_the_tables(database_url):
    with closing(Database(database_url)) as database:
        migrate_database(database)
        with database.engine.connect() as connection:
            command.check(build_alembic_config(connection))
