"""Reads a project over HTTP, in the same way when fixtures are generated and when tested."""

import json

# Operations of queries.graphql whose results do not depend on the project's id, name or keys.
DATA_OPERATIONS = ("Reasons", "Records", "Filters", "Reports")


def include_agents(document):
    """Make each report count AGENT feedback, which release 0.1.0 did by default."""
    document = document.replace("report {", "report(scope: {}) {")
    return document.replace(
        "report(scope: {", "report(scope: { creatorTypes: [HUMAN, AGENT, UNKNOWN]"
    )


def run_operation(client, release_directory, name, edit_document=str, **variables):
    """Run the operation `name` of the release's queries.graphql, and return its data."""
    document = (release_directory / "queries.graphql").read_text(encoding="utf-8")
    body = {"query": edit_document(document), "operationName": name, "variables": variables}
    response = client.http.post("/graphql", json=body, headers=client.headers).json()
    assert "errors" not in response, response["errors"]
    return response["data"]


def query_project(client, release_directory, edit_document=str):
    """Return the data of each operation by name, once no rollup is pending."""
    client.wait_for_rollups()
    names = ("Project", *DATA_OPERATIONS)
    return {name: run_operation(client, release_directory, name, edit_document) for name in names}


def query_with_credentials(create_client, release_directory, credentials):
    """Return what the public key and the tokens read, by credential name."""
    turn_ids = ["turn-rater", "turn-creator", credentials["turnTokenTurnId"]]
    operations = {"publicKey": "Reasons", "raterToken": "MyFeedback", "turnToken": "MyFeedback"}
    return {
        name: run_operation(
            create_client(credentials[name]), release_directory, operation, turnIds=turn_ids
        )
        for name, operation in operations.items()
    }


def export_archive(client):
    """Return the project's archive as bytes, once no rollup is pending."""
    client.wait_for_rollups()
    response = client.http.get("/export", params={"format": "jsonl"}, headers=client.headers)
    return response.raise_for_status().content


def parse_archive(archive):
    return [json.loads(line) for line in archive.splitlines()]
