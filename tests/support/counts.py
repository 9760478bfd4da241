"""Converts a project's report to the format of the span data's expected.json."""

from tests.support.client import STATS


def get_span_counts(api):
    report = api.get_report(
        f"""totals {{ {STATS} }} byCapability {{ capability stats {{ {STATS} }} }}
        groups(by: [MODEL]) {{ model stats {{ {STATS} }} }}"""
    )
    return {
        "totals": _extract_counts(report["totals"]),
        **{
            f"capability:{g['capability']}": _extract_counts(g["stats"])
            for g in report["byCapability"]
        },
        **{f"model:{g['model']}": _extract_counts(g["stats"]) for g in report["groups"]},
    }


def _extract_counts(stats):
    return {
        **{name: stats[name] for name in ("feedbackCount", "helpful", "unhelpful")},
        "partials": stats["partials"]["total"],
        **{f"reason:{item['reason']['id']}": item["count"] for item in stats["reasons"]},
    }
