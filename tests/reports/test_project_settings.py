"""updateProject: the name, the time zone, the reasons and the links."""

import pytest

from tests.support.client import get_user_error

SUBJECT_TEMPLATE = "https://app.example/claims/{subjectId}"
REPLAY_TEMPLATE = "http://app.example:81/try?q={question}&s={subjectId}#{capability}"


def get_settings(api):
    return api.execute_query(
        "{ project { name timeZone subjectUrlTemplate replayUrlTemplate } reasons { id label } }"
    )


def submit_vote_and_get_urls(api, turn, question=None, **context):
    record = api.submit_vote(turn, context=context, content={"question": question})["feedback"]
    return record["subjectUrl"], record["replayUrl"]


def test_omitted_setting_is_preserved_and_null_resets_it(api, project):
    original, name = get_settings(api), f"renamed {project.keys.id}"
    api.update_project(
        name=name, timeZone="europe/berlin", subjectUrlTemplate=SUBJECT_TEMPLATE, reasons=[]
    )
    assert api.update_project(name=name, replayUrlTemplate=REPLAY_TEMPLATE, timeZone=" ")[
        "project"
    ] == {
        "name": name,
        "timeZone": "Europe/Berlin",
        "subjectUrlTemplate": SUBJECT_TEMPLATE,
        "replayUrlTemplate": REPLAY_TEMPLATE,
    }
    assert get_settings(api)["reasons"] == []
    cleared = dict.fromkeys(["timeZone", "reasons", "subjectUrlTemplate", "replayUrlTemplate"])
    api.update_project(name=original["project"]["name"], **cleared)
    assert get_settings(api) == original


def test_invalid_update_names_field_and_changes_nothing(api, server):
    existing_name = server.create_project().keys.name
    duplicate_reasons = [{"id": "slow", "label": "Slow"}] * 2
    zones = ["Mars/Olympus", "+02:00", "America", "../UTC", "localtime", "Factory"]
    templates = [
        *("javascript:alert(1)", "/claims/{subjectId}", "ftp://app.example/", "https://"),
        *("https://{subjectId}/", "https://app.example{subjectId}", "https://app.example/a\nb"),
    ]
    before = get_settings(api)
    for fields, code, field, expected_message in [
        *(({"timeZone": zone}, "INVALID", "timeZone", zone) for zone in zones),
        *(({"subjectUrlTemplate": t}, "INVALID", "subjectUrlTemplate", "http") for t in templates),
        (
            {"replayUrlTemplate": SUBJECT_TEMPLATE + "{answer}"},
            "INVALID",
            "replayUrlTemplate",
            "{answer}",
        ),
        *(
            ({"replayUrlTemplate": SUBJECT_TEMPLATE + end}, "INVALID", "replayUrlTemplate", "brace")
            for end in ("{{question}}", "{question", "question}")
        ),
        ({"reasons": duplicate_reasons}, "INVALID", "reasons.id", "slow"),
        ({"reasons": [{"id": "a\nb", "label": "x"}]}, "INVALID", "reasons.id", "printable"),
        ({"reasons": [{"id": "a", "label": " "}]}, "REQUIRED", "reasons.label", "label"),
        ({"name": existing_name}, "CONFLICT", "name", existing_name),
    ]:
        payload = api.update_project(expect_error=True, **{"timeZone": "Asia/Tokyo"} | fields)
        assert get_user_error(payload) in [(code, field), (code, f"input.{field}")]
        assert expected_message in payload["userErrors"][0]["message"]
    assert get_settings(api) == before


def test_existing_feedback_retains_removed_reasons(project, api):
    old = api.submit_vote("old", "DOWN", reasons=["unsafe", "other"])["feedback"]["id"]
    new_reasons = [{"id": "slow", "label": "Too slow"}, {"id": "other", "label": "Something else"}]
    api.update_project(reasons=new_reasons)
    assert project.public.execute_query("{ reasons { id label } }")["reasons"] == new_reasons
    assert (
        get_user_error(api.submit_vote("new", "DOWN", True, reasons=["unsafe"]))[0]
        == "UNKNOWN_REASON"
    )
    api.submit_vote("new", "DOWN", reasons=["slow"])
    retained_labels = {"Inappropriate or unsafe", "Something else"}
    assert {reason["label"] for reason in api.get_feedback(old)["reasons"]} == retained_labels
    assert {item["reason"]["label"] for item in api.get_totals()["reasons"]} == retained_labels | {
        "Too slow"
    }


def test_values_are_url_encoded_in_templates(api):
    assert submit_vote_and_get_urls(api, "before", "Why?", subjectId="1", surface="APP") == (
        None,
        None,
    )
    api.update_project(subjectUrlTemplate=SUBJECT_TEMPLATE, replayUrlTemplate=REPLAY_TEMPLATE)
    context = {"subjectId": "a/b?c", "capability": "{question}", "surface": "APP"}
    assert submit_vote_and_get_urls(api, "odd", "5% & é #1+", **context) == (
        "https://app.example/claims/a%2Fb%3Fc",
        "http://app.example:81/try?q=5%25%20%26%20%C3%A9%20%231%2B&s=a%2Fb%3Fc#%7Bquestion%7D",
    )


def test_url_is_null_when_required_context_is_missing(api):
    api.update_project(subjectUrlTemplate=SUBJECT_TEMPLATE, replayUrlTemplate=REPLAY_TEMPLATE)
    assert submit_vote_and_get_urls(
        api, "embedded", "Dropped?", subjectId="1", surface="EMBED"
    ) == (None, None)
    assert submit_vote_and_get_urls(api, "no surface", subjectId="1") == (None, None)
    assert submit_vote_and_get_urls(api, "no subject", "Hi", surface="APP") == (
        None,
        "http://app.example:81/try?q=Hi&s=#",
    )


@pytest.mark.parametrize("subject", [".", ".."])
def test_subject_id_cannot_cause_path_traversal(api, subject):
    api.update_project(
        subjectUrlTemplate=SUBJECT_TEMPLATE + "/edit", replayUrlTemplate=REPLAY_TEMPLATE
    )
    assert submit_vote_and_get_urls(api, "dots", "..", subjectId=subject, surface="APP") == (
        None,
        f"http://app.example:81/try?q=..&s={subject}#",
    )


def test_settings_and_urls_require_private_key(project):
    project.private.update_project(
        subjectUrlTemplate=SUBJECT_TEMPLATE, replayUrlTemplate=REPLAY_TEMPLATE
    )
    update = 'mutation { updateProject(input: {name: "mine"}) { project { name } } }'
    for turn, client in enumerate([project.public, project.create_rater_client("someone")]):
        assert client.get_error(update)[0] == "FORBIDDEN"
        assert submit_vote_and_get_urls(
            client, str(turn), "Why?", subjectId="1", surface="APP"
        ) == (None, None)
