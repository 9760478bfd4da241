"""Converts metadata between dicts and GraphQL's lists of entries."""


def build_entries(**metadata):
    return [{"key": key, "value": value} for key, value in metadata.items()]


def list_metadata(api):
    """Return each record's metadata as a dict, newest record first."""
    records = api.list_feedback(selection="context { metadata { key value } }")
    return [
        {entry["key"]: entry["value"] for entry in record["context"]["metadata"]}
        for record in records
    ]
