"""Migration 0003 moves each meaning of imported_row.line to its own column."""

from contextlib import closing

from alembic import command

from models.storage.database import Database
from models.storage.migrate import build_alembic_config


def test_line_is_split_by_meaning(tmp_path):
    file_id = 55986164007409132
    with (
        closing(Database(f"sqlite:///{tmp_path}/thumbnote.db")) as database,
        database.engine.connect() as connection,
    ):
        config = build_alembic_config(connection)
        command.upgrade(config, "0002")
        connection.exec_driver_sql(
            "INSERT INTO imported_row VALUES (1, ?, ?, ?)",
            [(file_id, 1, 7), (0, 2, 12), (0, 3, -12956995847800362), (0, 4, file_id)],
        )
        command.upgrade(config, "0003")
        rows = connection.exec_driver_sql(
            "SELECT file_id, line_number, values_hash, target_file_id"
            " FROM imported_row ORDER BY row_key"
        ).all()
    assert rows == [
        (file_id, 7, None, None),
        (0, 12, None, None),
        (0, None, -12956995847800362, None),
        (0, None, None, file_id),
    ]
