"""An in-process importer, which avoids subprocess startup time, and sample project data."""

import json
from typing import NamedTuple

from api.cli.commands.import_ import run_import
from tests.support.client import ERRORS

ANSWER = "Ship it 🚀 today. Pay 5. Pay 5."
FORMULA_LIKE_TEXTS = [
    "=1+1",
    "'=1+1",
    " -2",
    "@sum",
    'a "b", c;\r\nd\n',
    "<script>alert(1)</script>",
    "'tis",
]
FORMULA_LIKE_TEXTS += ["x;=1+1;", "x;'=1+1", 'a\t"@b\r\n- c\n- SUM(1)']


class ImportResult(NamedTuple):
    counts: tuple[int, ...]  # (imported, skipped, rejected)
    messages: list[str]


class FileImporter:
    def __init__(self, directory, capsys, monkeypatch):
        self.directory, self._capsys, self._monkeypatch = directory, capsys, monkeypatch

    def write_file(self, content, name="rows"):
        """Write `content` (bytes, text, or a list of objects as JSON Lines) and return the path."""
        if isinstance(content, list):
            content = "".join(json.dumps(item) + "\n" for item in content)
        path = self.directory / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def import_content(
        self, project, content, name="rows", dry_run=False, same_file=None, **options
    ):
        self._monkeypatch.setenv("THUMBNOTE_DATABASE_URL", project.server.database_url)
        self._capsys.readouterr()
        path = self.write_file(content, name)
        order, encoding = options.get("date_order"), options.get("encoding")
        succeeded = run_import(path, project.keys.id, dry_run, order, encoding, same_file)
        summary, messages = self._capsys.readouterr()
        words = summary.replace(",", "").split()
        counts = tuple(int(word) for word in words if word.isdigit())
        assert succeeded == (counts[2] == 0)
        return ImportResult(counts, messages.splitlines())


def download_export(project, format="jsonl", **query):
    response = project.server.http.get(
        "/export", params={"format": format, **query}, headers=project.private.headers
    )
    assert response.status_code == 200, response.text
    return response.content.decode()


def download_json_lines(project, format="jsonl", **query):
    return [json.loads(line) for line in download_export(project, format, **query).split("\n")[:-1]]


def populate_project(project):
    """Create at least one of each entity type in `project`."""
    api = project.private
    api.update_project(
        timeZone="America/Los_Angeles", subjectUrlTemplate="https://a.test/{subjectId}"
    )
    old = api.record_request_log(output=ANSWER, workloadKey="old", templateKey="tpl")["requestLog"]
    new = api.record_request_log(providerUniqueId="p1", workloadKey="new")["requestLog"]
    api.record_request_log(clientUniqueId="unmatched")
    api.submit_vote(
        "t1",
        "DOWN",
        reasons=["unclear", "other"],
        note="=1+1",
        creatorUniqueId="ann",
        content={"question": "When?", "answer": ANSWER, "lookups": {"n": 0, "big": 2**70}},
        context={"subjectId": "s", "locale": "en_us", "overriddenPromptIds": ["a,b", "c"]},
        createdAt="2026-06-28T05:00:00Z",
        castAt="2026-06-28T04:59:59.000001Z",
    )
    for passage, focus_range, sentiment in [
        ("Ship", {"start": 0, "end": 4}, "LIKE"),
        ("today", {"start": 11, "end": 16}, "DISLIKE"),
        ("it", {"start": 9, "end": 2}, "NEUTRAL"),
        ("Pay 5", None, None),
        ("absent", None, "DISLIKE"),
    ]:
        api.submit_partial(
            passage, focusRange=focus_range, sentiment=sentiment, turnId="t1", creatorUniqueId="ann"
        )
    for _ in range(2):
        project.public.submit_feedback(
            like=False, originalOutput="Anonymous", requestLogId="unknown"
        )
    api.submit_feedback(sentiment="NEUTRAL", providerUniqueId="p1", creatorType="AGENT")
    api.submit_feedback(
        question="Hi?", originalOutput="Helo", revisedOutput="Hello", workloadId="unknown"
    )
    api.submit_partial("one", originalOutput="Only one passage", fingerprintId="device")
    project.create_rater_client("bob").submit_vote(
        "t2", context={"surface": "EMBED"}, content={"answer": "SECRET"}
    )
    api.submit_vote("t3", "UP", creatorUniqueId="cy", castAt="2026-01-01T00:00:00Z")
    api.submit_vote("t3", None, creatorUniqueId="cy", castAt="2026-01-02T00:00:00Z")
    api.update_project(reasons=[{"id": "unclear", "label": "Muddled"}])
    merge = f"mutation($a: ID!, $b: ID!) {{ mergeWorkload(id: $a, into: $b) {{ {ERRORS} }} }}"
    api.execute_query(merge, a=old["workload"]["id"], b=new["workload"]["id"])
    api.wait_for_rollups()
