"""An output with logs in too many templates is ambiguous, and its lookup is bounded."""

import pytest

from models.domain.commands import RecordRequestLog
from models.services.feedback import log_lookup
from models.services.request_logs.service import record_request_log
from models.storage.table_gateway import FEEDBACK
from models.storage.transaction import Transaction
from tests.maintenance.test_erasure_tasks import submit_like


@pytest.fixture
def limited_project(create_project, monkeypatch):
    monkeypatch.setattr(log_lookup, "MAX_TEMPLATES_PER_OUTPUT", 2)
    return create_project()


def record_log(project, template_key, output="Canned", **fields):
    command = RecordRequestLog(output=output, template_key=template_key, **fields)
    project.send(record_request_log, command, is_public=True)


@pytest.mark.parametrize("output", ["Canned", "**Canned**"])
@pytest.mark.parametrize("client_id", [None, "chat"])
def test_overflow_is_ambiguous_for_earlier_and_later_feedback(limited_project, client_id, output):
    project = limited_project

    def list_match_states():
        project.drain_pending_work()
        return [record.request_log_id is not None for record in project.load_rows(FEEDBACK)]

    record_log(project, "a", output, client_unique_id=client_id)
    record_log(project, "b", output)
    submit_like(project, "ann", original_output="Canned", is_public=True)
    assert list_match_states() == [True]
    record_log(project, "c", output)
    submit_like(project, "bob", original_output="Canned", is_public=True)
    assert list_match_states() == [False, False]


def test_query_count_does_not_grow_with_templates(limited_project, monkeypatch):
    statements, query_counts = [], []
    fetch_prepared = Transaction.fetch_prepared

    def record_statement(tx, statement, *arguments, **options):
        statements.append(statement)
        return fetch_prepared(tx, statement, *arguments, **options)

    monkeypatch.setattr(Transaction, "fetch_prepared", record_statement)
    for index in range(8):
        statements.clear()
        record_log(limited_project, f"template-{index}")
        submit_like(limited_project, f"rater-{index}", original_output="Canned")
        query_counts.append(len(statements))
    assert query_counts[-1] == query_counts[4]
