"""`thumbnote report`."""

import json
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from api.cli.main import app
from models.domain.commands import Context, SubmitFeedback, SubmitPartial, SubmitVote, UpdateProject
from models.domain.enums import CreatorType, Rating, Sentiment
from models.domain.errors import ApplicationError
from models.domain.metadata import MetadataEntry
from models.domain.reasons import Reason
from models.services.projects.settings import update_project
from tests.support import client

STATS = f"{client.STATS} answerCount ratedShare"
GROUP = f"""capability promptFingerprint model workload {{ id key name }} channel surface locale
    brand creatorType stats {{ {STATS} }}"""
SEGMENT = f"""value workload {{ id key name }} a {{ {STATS} }} b {{ {STATS} }}
    difference {{ value low high }}"""
FULL_REPORT_QUERY = f"""query($a: Scope!, $b: Scope!) {{
    project {{ id name timeZone }}
    report(scope: $a) {{
        pending totals {{ {STATS} }} byCapability {{ {GROUP} }} byPromptSet {{ {GROUP} }}
        groups(by: [WORKLOAD, CHANNEL]) {{ {GROUP} }} hotspots(sentiment: LIKE) {{ text count }}
        series(interval: WEEK) {{ date stats {{ {STATS} }} }}
        judgeAgreement {{
            creatorUniqueId turnCount disagreementCount agreementRate {{ value low high }} kappa }}
    }}
    compare(a: $a, b: $b) {{
        a {{ {STATS} }} b {{ {STATS} }} difference {{ value low high }} verdict votesNeeded
        adjustedDifference {{ value low high }} confounders unadjustedConfounders unadjustedVerdict
        isChangedByMix isChangedByRaters raterCount topRaterShare topRaterSide
        WORKLOAD: segments(by: WORKLOAD) {{ {SEGMENT} }}
        CHANNEL: segments(by: CHANNEL) {{ {SEGMENT} }}
        reasons {{ reason {{ id label }} rateA rateB }} }} }}"""


@pytest.fixture
def run_report(offline_project, monkeypatch):
    """Return a function that runs `report` in-process, avoiding subprocess startup time."""
    monkeypatch.setenv("THUMBNOTE_DATABASE_URL", offline_project.url)
    return lambda *options: CliRunner().invoke(
        app, ["report", "--project", offline_project.keys.id, *options]
    )


def make_votes(model, up, down, batch="", **context):
    return [
        SubmitVote(
            turn_id=f"{model}{batch}{n}",
            rating=Rating.UP if n < up else Rating.DOWN,
            reasons=["incorrect"],
            context=Context(model=model, **context),
        )
        for n in range(up + down)
    ]


def get_output_lines(result):
    assert result.exit_code == 0, result.output
    return [" ".join(line.split()) for line in result.stdout.splitlines()]


def test_json_output_matches_graphql_response(project, api):
    workload = api.record_request_log(workloadKey="chat")["requestLog"]["workload"]["id"]
    for n in range(12):
        context = {"model": "ab"[n % 2], "capability": f"c{n % 3}", "channel": "TEXT"}
        fields = {"context": context, "createdAt": f"2026-01-{2 * n + 1:02}T00:00:00Z"}
        api.submit_vote(f"t{n}", "UP" if n % 5 else "DOWN", reasons=["other"], **fields)
        api.submit_partial(f"p{n % 3}", turnId=f"t{n}", sentiment="LIKE", workloadId=workload)
    api.wait_for_rollups()
    scope = {"model": "a", "from": "2026-01-02", "channel": "TEXT"}
    graphql_data = api.execute_query(
        FULL_REPORT_QUERY, a=scope, b={"model": "b", "channel": "TEXT"}
    )
    options = """--json --model a --from 2026-01-02 --channel text --by workload --by channel
        --series week --sentiment like --versus model=b --versus from="""
    output = json.loads(project.run_cli("report", *options.split()).stdout)
    comparison = graphql_data["compare"]
    comparison["segments"] = {name: comparison.pop(name) for name in ("WORKLOAD", "CHANNEL")}
    assert output == graphql_data.pop("report") | graphql_data
    assert output["totals"]["feedbackCount"] == 5


def test_pending_rollups_are_processed_before_reporting(offline_project, run_report):
    offline_project.submit_batch(
        *make_votes("m", 5, 3, capability="ask", prompt_fingerprint="f00d")
    )
    lines = get_output_lines(run_report())
    assert "Helpful 62.5% of 8 votes (95% interval 30.6-86.3%)" in lines
    assert "Wrong or made up 3 37.5%" in lines
    assert "ask 8 8 62.5% 30.6-86.3% +0.25" in lines
    assert "ask f00d 8 8 62.5% 30.6-86.3% +0.25" in lines
    assert "No feedback in this scope." in get_output_lines(run_report("--model", "other"))


def test_output_notes_rollups_enqueued_after_drain(offline_project, run_report, monkeypatch):
    def drain_queue_then_vote(database, project_id):
        offline_project.drain_rollup_queue()
        offline_project.submit_batch(*make_votes("late", 2, 0))

    monkeypatch.setattr("api.cli.commands.report.drain_pending_work", drain_queue_then_vote)
    offline_project.submit_batch(*make_votes("early", 1, 0))
    lines = get_output_lines(run_report())
    assert "Newer changes to 2 records are not counted yet." in lines
    assert "Helpful 100.0% of 1 vote (95% interval 20.7-100.0%)" in lines


def test_output_includes_groups_series_and_comparison(offline_project, run_report):
    offline_project.submit_batch(
        *make_votes("old", 20, 40), *make_votes("new", 45, 5), *make_votes("tiny", 1, 1)
    )
    lines = get_output_lines(run_report("--by", "model", "--rows", "2", "--series", "month"))
    assert "old 60 60 33.3% 22.7-45.9% -0.33" in lines
    assert "The largest 2 of 3. --rows shows more." in lines
    assert "By month" in lines
    lines = get_output_lines(run_report("--model", "old", "--versus", "model=new"))
    assert {"B is better.", "Wrong or made up 66.7% 10.0%"} <= set(lines)
    assert (
        "Inconclusive. Each side needs" in run_report("--model=old", "--versus=model=tiny").stdout
    )


def test_fail_if_worse_exits_with_3_only_if_a_is_better(offline_project, run_report):
    offline_project.submit_batch(*make_votes("bad", 20, 40), *make_votes("good", 45, 5))
    for options in ([], ["--json"]):
        result = run_report("--model=good", "--versus=model=bad", "--fail-if-worse", *options)
        assert result.exit_code == 3
        assert ('"verdict": "A_BETTER"' if options else "A is better.") in result.stdout
        assert "A_BETTER" in result.stderr
    assert run_report("--model=good", "--versus=model=bad").exit_code == 0
    assert run_report("--model=bad", "--versus=model=good", "--fail-if-worse").exit_code == 0
    assert run_report("--fail-if-worse").exit_code == 2
    result = run_report("--model=good", "--versus=model=unused", "--fail-if-worse")
    assert {"Inconclusive.", "There are no votes in B."} <= set(get_output_lines(result))


def test_fail_if_worse_rejects_scopes_that_could_never_fail(offline_project, run_report):
    deploy = "2026-06-15T14:00Z"
    for options in (
        ["--model=a", "--versus=model=a"],
        ["--versus=model="],
        [f"--until={deploy}", f"--versus=since={deploy}"],
    ):
        assert run_report(*options, "--fail-if-worse").exit_code == 2, options
    options = [f"--until={deploy}", f"--versus=since={deploy}", "--versus=until=", "--json"]
    result = run_report(*options, "--fail-if-worse")
    assert result.exit_code == 0
    assert "a side has no votes" in result.stderr


def test_versus_replaces_conflicting_conditions_and_accumulates_lists(offline_project, run_report):
    metadata = [MetadataEntry(key="arm", value="test")]
    offline_project.submit_batch(
        *make_votes("plain", 1, 0),
        *make_votes("tagged", 2, 0, capability="chat", metadata=metadata),
        *(
            SubmitFeedback(turn_id=turn, sentiment=Sentiment.LIKE, creator_type=CreatorType.AGENT)
            for turn in "abcd"
        ),
    )
    for options, expected_counts in [
        ("--missing=capability --versus=capability=chat", [1, 2]),
        ("--capability=chat --versus=missing=capability", [2, 1]),
        ("--missing-metadata=arm --versus=metadata=arm=test", [1, 2]),
        ("--metadata=arm=test --versus=missing-metadata=arm", [2, 1]),
        ("--missing=creator-type --versus=creator-type=agent", [3, 4]),
        ("--creator-type=agent --versus=missing=creator-type", [4, 3]),
        ("--versus=creator-type=agent --versus=creator-type=unknown", [3, 7]),
    ]:
        comparison = json.loads(run_report(*options.split(), "--json").stdout)["compare"]
        assert [comparison[side]["helpful"] for side in "ab"] == expected_counts, options


def test_comparison_explains_the_mix_and_shows_its_segments(offline_project, run_report):
    for model, locale, up, down in [
        ("old", "en", 128, 32),
        ("old", "de", 8, 32),
        ("new", "en", 32, 8),
        ("new", "de", 32, 128),
    ]:
        votes = make_votes(model, up, down, locale, locale=locale, prompt_fingerprint=model)
        offline_project.submit_batch(*votes)
    lines = get_output_lines(run_report("--model=old", "--versus=model=new", "--fail-if-worse"))
    assert {
        "Inconclusive.",
        "The totals alone favour A, but the sides have a different mix of locale."
        " The verdict compares them at an equal mix.",
        "The sides also differ in prompt set, with no overlap to adjust by."
        " The verdict is about these changes together.",
    } <= set(lines)
    for prefix in (
        "B minus A: -36.0 points",
        "At an equal mix of locale: +0.0 points",
        "de 40 20.0% 160 20.0% +0.0",
        "en 160 80.0% 40 80.0% +0.0",
    ):
        assert any(line.startswith(prefix) for line in lines), prefix


def test_comparison_explains_repeated_raters(offline_project, run_report):
    votes = make_votes("old", 40, 10) + make_votes("new", 40, 10)
    offline_project.submit_batch(
        *(replace(vote, creator_unique_id=vote.turn_id) for vote in votes),
        *(
            replace(vote, creator_unique_id="tester")
            for vote in make_votes("new", 0, 50, "test") + make_votes("solo", 50, 0)
        ),
    )
    lines = get_output_lines(run_report("--model=old", "--versus=model=new"))
    assert (
        "The difference could be due to who voted: the votes come from 101 raters,"
        " and one rater cast 50% of B's votes."
    ) in lines
    lines = get_output_lines(run_report("--model=solo", "--versus=model=solo"))
    assert "One rater cast every vote, so the verdict reflects only that rater." in lines


def test_output_includes_judges(offline_project, run_report):
    judge = {"creator_unique_id": "[b]judge", "creator_type": CreatorType.AGENT}
    offline_project.submit_batch(
        *make_votes("m", 3, 1),
        *(SubmitFeedback(turn_id=f"m{n}", sentiment=Sentiment.LIKE, **judge) for n in range(4)),
    )
    assert "[b]judge 4 1 75.0% 30.1-95.4% 0.00" in get_output_lines(run_report())
    (agreement,) = json.loads(run_report("--json").stdout)["judgeAgreement"]
    assert agreement.pop("agreementRate")["value"] == 0.75
    assert agreement == {
        "creatorUniqueId": "[b]judge",
        "turnCount": 4,
        "disagreementCount": 1,
        "kappa": 0,
    }


def test_output_includes_answers_metadata_groups_and_creator_types(project, api):
    key = "plan"
    for n, value in enumerate(["[b]pro", "[b]pro", "[b]pro", "free"]):
        answer = {"turnId": f"t{n}", "context": {"metadata": [{"key": key, "value": value}]}}
        api.execute_mutation("recordAnswer", "AnswerInput", client.ERRORS, answer)
    api.submit_vote("t0", creatorUniqueId="person")
    api.submit_feedback(turnId="t1", sentiment="DISLIKE", creatorType="AGENT")
    options = ["report", "--by-metadata", key, "--by", "creator-type"]
    lines = [" ".join(line.split()) for line in project.run_cli(*options).stdout.splitlines()]
    assert {
        "Answers 4 (25.0% rated)",
        "plan Records Votes Helpful 95% interval Score Answers Rated",
        "[b]pro 1 1 100.0% 20.7-100.0% +1.00 3 33.3%",
        "free 0 0 - - - 1 0.0%",
    } <= set(lines)
    assert any(line.startswith("AGENT 1 1 0.0%") for line in lines)
    output = json.loads(project.run_cli(*options, "--json").stdout)
    selection = f'byMetadata(key: "{key}") {{ value stats {{ {STATS} }} }}'
    assert output["byMetadata"] == api.get_report(selection)["byMetadata"]
    assert {group["creatorType"] for group in output["groups"]} == {"AGENT", "UNKNOWN"}


def test_markup_and_control_characters_in_user_text_are_not_interpreted(
    offline_project, run_report
):
    unsafe_text = "[bold]x[/] :rocket: \x1b[2J\x9b\u202e\r!"
    offline_project.write(update_project, UpdateProject(reasons=[Reason("incorrect", unsafe_text)]))
    offline_project.write(
        update_project, UpdateProject(name=f"{offline_project.keys.id} {unsafe_text}")
    )
    offline_project.submit_batch(
        *make_votes("m", 0, 1, capability=unsafe_text, brand=unsafe_text),
        SubmitPartial(turn_id="m0", focus_section=unsafe_text, sentiment=Sentiment.DISLIKE),
    )
    for options, escaped, expected_count in [
        ([], r"\x1b[2J\x9b", 6),
        (["--json"], r"\u001b[2J\u009b", 9),
    ]:
        output = run_report("--by", "brand", *options).stdout
        assert output.count(f"[bold]x[/] :rocket: {escaped}") == expected_count
        assert not set(output) & set("\x1b\x9b\u202e\r")


@pytest.mark.parametrize(
    ("options", "expected_message"),
    [
        ("--workload-id nonesuch", "nonesuch"),
        ("--from 2026-02-02 --to 2026-02-01", "inverted"),
        ("--to yesterday", "yesterday"),
        ("--by colour", "colour"),
        ("--versus model", "OPTION=VALUE"),
        ("--versus channel=fax", "fax"),
        ("--by-metadata=", "key"),
        ("--fail-if-worse", "--versus"),
        ("--hotspots 101", "100"),
    ],
)
def test_invalid_option_error_names_value(run_report, options, expected_message):
    result = run_report(*options.split())
    assert result.exit_code != 0 and result.stdout == ""
    error = result.exception
    assert expected_message in (
        error.message if isinstance(error, ApplicationError) else result.stderr
    )
