"""The unmodified Coolhand SDK, pointed at a live server."""

import json
import subprocess
import sys
from pathlib import Path


def test_logs_and_feedback_are_assigned_to_declared_workload(project, api):
    result = subprocess.run(
        [sys.executable, Path(__file__).with_name("sdk_application.py")],
        # The environment is not inherited, so proxy settings cannot redirect the requests.
        env={"COOLHAND_BASE_URL": project.server.url, "COOLHAND_API_KEY": project.keys.private_key},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert (result.returncode, result.stderr) == (0, "")
    feedback_before_log, feedback_after_log, partial, template, listed = json.loads(result.stdout)
    (workload,) = listed["workloads"]
    assert (workload["name"], listed["pagination"]["total_count"]) == ("Support", 1)
    assert feedback_before_log["workload_id"] is None
    assert feedback_after_log["workload_id"] == template["workload_id"] == workload["id"]
    assert (partial["id"], partial["warnings"]) == (feedback_after_log["id"], [])

    stats = "helpful unhelpful matchRate partials { negative }"
    report = api.get_report(f"groups(by: [WORKLOAD]) {{ workload {{ key }} stats {{ {stats} }} }}")
    expected = {"helpful": 1, "unhelpful": 1, "matchRate": 1, "partials": {"negative": 1}}
    assert report["groups"] == [{"workload": {"key": "support"}, "stats": expected}]
    logs = [record["requestLog"] for record in api.list_feedback()]
    assert [(log["providerUniqueId"], log["templateKey"]) for log in logs] == [
        ("chat-2", "support/reply"),
        ("chat-1", "support/reply"),
    ]
