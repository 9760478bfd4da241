"""Precompiled statements accept only parameters that the driver can bind."""

from contextlib import closing

import pytest
from sqlalchemy import JSON, DateTime, Enum, PickleType, bindparam, column, select
from sqlmodel import AutoString

from models.storage.database import Database
from models.storage.statements import Statement

pytestmark = pytest.mark.parametrize("backend", ["sqlite", "postgresql"])


@pytest.fixture
def tx(database_url):
    with closing(Database(database_url)) as database, database.read() as tx:
        yield tx


def test_unsupported_parameters_are_rejected_at_compilation(tx):
    for expression, message in [
        (bindparam("value", type_=JSON), "'value' has type JSON"),
        (bindparam("value", type_=DateTime), "'value' has type DateTime"),
        (bindparam("value", type_=Enum("a", name="letter")), "'value' has type Enum"),
        (bindparam("value", type_=PickleType), "'value' has type PickleType"),
        (column("id").in_([1, 2]), "'id_1' is expanded"),
        (column("id").in_(bindparam("ids", expanding=True)), "'ids' is expanded"),
    ]:
        with pytest.raises(TypeError, match=message):
            Statement(select(expression)).get_sql(tx.dialect)


def test_type_decorator_without_conversion_is_accepted(tx):
    statement = Statement(select(bindparam("value", type_=AutoString)))
    assert tx.fetch_prepared(statement, {"value": "text"}) == [("text",)]
