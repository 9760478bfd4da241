"""An export rejects a blank id, which an unset variable produces."""

import pytest

ID_PARAMETERS = [
    *("creatorUniqueId", "fingerprintId", "subjectId", "turnId", "conversationId", "traceId")
]


@pytest.mark.parametrize("export_format", ["jsonl", "csv"])
def test_export_endpoint_rejects_blank_id(project, api, export_format):
    api.submit_vote(creatorUniqueId="ann")
    queries = [{name: value} for name in ID_PARAMETERS for value in ("", " \t")]
    queries += [{"fingerprintId": "", "creatorUniqueId": "ann"}]
    queries += [{"metadata": value} for value in ("", "user=", "user= ")]
    for query in queries:
        response = project.server.http.get(
            "/export", params=query | {"format": export_format}, headers=api.headers
        )
        assert response.status_code == 400, query
        assert next(iter(query)) in response.json()["error"]


def test_export_command_rejects_blank_id(project, api):
    api.submit_vote(creatorUniqueId="ann")
    result = project.run_cli("export", "--creator-unique-id", "", check=False)
    assert (result.returncode, result.stdout, "is empty" in result.stderr) == (1, "", True)
