"""Renames internal tables and columns. No value changes."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_TABLES = {
    "debt": "pending_rollup",
    "total": "feedback_aggregate",
    "reason_total": "reason_aggregate",
    "passage_total": "passage_aggregate",
    "vote_marker": "vote_tombstone",
}
_AGGREGATE_KEY = {"grain": "grouping_set", "slice_hash": "group_hash"}
_COLUMNS = {
    "pending_rollup": {"since": "enqueued_at", "counted": "previous_contribution"},
    "feedback_aggregate": _AGGREGATE_KEY,
    "reason_aggregate": _AGGREGATE_KEY | {"times": "occurrence_count"},
    "passage_aggregate": _AGGREGATE_KEY | {"times": "occurrence_count"},
    "feedback": {
        "cited_log_id": "submitted_log_id",
        "cited_workload_id": "submitted_workload_id",
        "id_kinds": "answer_id_mask",
    },
    "partial": {
        "start_at": "start_offset",
        "end_at": "end_offset",
        "sent_start": "submitted_start",
        "sent_end": "submitted_end",
        "sent_unit": "submitted_unit",
        "place_hash": "span_hash",
    },
}


def upgrade() -> None:
    for old_name, new_name in _TABLES.items():
        op.rename_table(old_name, new_name)
        if op.get_bind().dialect.name == "postgresql":
            op.execute(f"ALTER INDEX {old_name}_pkey RENAME TO {new_name}_pkey")
    for table, columns in _COLUMNS.items():
        for old_name, new_name in columns.items():
            # Alembic's batch mode would copy the whole table on SQLite.
            op.execute(f'ALTER TABLE "{table}" RENAME COLUMN {old_name} TO {new_name}')

    op.drop_index("feedback_by_cited_log", "feedback")
    condition = sa.text("submitted_log_id IS NOT NULL")
    op.create_index(
        "feedback_by_submitted_log",
        "feedback",
        ["submitted_log_id", "project_id"],
        sqlite_where=condition,
        postgresql_where=condition,
    )
