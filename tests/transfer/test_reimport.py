"""Import idempotency, dry runs and concurrent database access during imports."""

import json
import sqlite3
import subprocess
from contextlib import closing

import pytest

from models.domain.errors import InputError
from models.services.imports.batch_scheduler import BatchScheduler, has_concurrent_connections
from models.services.projects.provisioning import create_project
from models.storage.database import Database
from tests.support.processes import build_cli_command, build_environment, run_thumbnote, wait_until
from tests.transfer.support import download_export


@pytest.fixture
def backend():
    return "sqlite"


def make_anonymous_rows(*texts):
    return [{"feedback": {"like": True, "explanation": text}} for text in texts]


def make_vote_row(rating, **fields):
    return {"vote": {"turnId": "t", "creatorUniqueId": "ann", "rating": rating, **fields}}


def get_sorted_notes(project):
    return "".join(sorted(record["explanation"] for record in project.private.list_feedback()))


@pytest.mark.parametrize("backend", ["sqlite", "postgresql"])
@pytest.mark.parametrize(
    ("name", "second", "expected_notes"),
    [
        pytest.param("rows", "aabcde", "aabcde", id="again"),
        pytest.param("moved", "aabcde", "aabcde", id="moved"),
        pytest.param("moved", "aabcdeafghijklmn", "aaabcdefghijklmn", id="appended"),
        pytest.param("rows", "xyaabcde", "aabcdexy", id="prepended"),
        pytest.param("rows", "edcbaa", "aabcde", id="sorted"),
        pytest.param("rows", "aacde", "aabcde", id="a row removed"),
        pytest.param("rows", "aaBcde", "Baabcde", id="a row edited"),
        pytest.param("rows", "avwxyz", "aaabcdevwxyz", id="another file of the same name"),
    ],
)
def test_file_is_identified_by_row_contents(project, importer, name, second, expected_notes):
    assert importer.import_content(project, make_anonymous_rows(*"aabcde")).counts == (6, 0, 0)
    for _ in range(2):
        importer.import_content(project, make_anonymous_rows(*second), name)
        assert get_sorted_notes(project) == expected_notes


def test_reformatted_file_is_recognized_as_imported(project, importer):
    importer.import_content(project, 'sentiment,explanation,createdAt\nLIKE,"a\nb",2026-03-14\n')
    resaved = '\ufeffMarch\r\nDate;Rating;Note\r\n14.03.2026;Up;"a\r\nb"\r\n'
    assert importer.import_content(project, resaved).counts == (0, 1, 0)


def test_identical_rows_are_distinguished_across_batches(project, importer):
    likes = ["up"] * 3100
    assert importer.import_content(project, "\n".join(["rating", *likes, ""])).counts == (
        3100,
        0,
        0,
    )
    resaved = "\r\n".join(["March", "Rating", *likes, ""])
    assert importer.import_content(project, resaved, same_file=False).counts == (0, 3100, 0)


def test_ambiguous_overlap_requires_same_file_or_new_file_option(project, importer):
    importer.import_content(project, make_anonymous_rows(*"aabab" * 4))
    assert importer.import_content(project, make_anonymous_rows(*"aabab" * 5)).counts == (5, 20, 0)
    other = make_anonymous_rows(*"bbaba" * 4)
    with pytest.raises(InputError, match=r"--same-file.*--new-file"):
        importer.import_content(project, other)
    assert importer.import_content(project, other, same_file=False).counts == (20, 0, 0)
    assert importer.import_content(project, other, same_file=False).counts == (0, 20, 0)
    assert importer.import_content(
        project, make_anonymous_rows(*"bab" * 3), same_file=True
    ).counts == (0, 9, 0)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        pytest.param("up,", "down,slow up, down,wrong", id="one vote"),
        pytest.param("up, up, up,", "up, up, up, up,", id="only likes"),
        pytest.param("up, up, down,slow", "up, down,wrong up, down,rude down,long", id="votes"),
        pytest.param("up,good down,slow", "up,good down,wrong up,great", id="a common note"),
    ],
)
def test_coincidentally_equal_rows_are_not_skipped(project, importer, first, second):
    def import_rows(rows, **options):
        return importer.import_content(
            project, "\n".join(["rating,note", *rows.split(), ""]), **options
        )

    import_rows(first)
    with pytest.raises(InputError, match="Nothing was added"):
        import_rows(second)
    assert import_rows(second, same_file=False).counts == (len(second.split()), 0, 0)
    assert import_rows(second).counts == (0, len(second.split()), 0)
    assert len(project.private.list_feedback()) == len(first.split()) + len(second.split())


def test_file_version_is_recorded_and_skipped_lines_are_reported(project, importer):
    importer.import_content(project, make_anonymous_rows(*"abc"))
    second = make_anonymous_rows(*"xabyc")
    assert importer.import_content(project, second, same_file=True) == (
        (2, 3, 0),
        ["Skipped lines: 2-3, 5."],
    )
    for same_file in (None, False):
        assert importer.import_content(project, second, same_file=same_file).counts == (0, 5, 0)


def test_skipped_line_list_is_truncated(project, importer):
    rows = [make_vote_row("UP", turnId=str(number)) for number in range(24)]
    importer.import_content(project, rows[::2])
    expected_message = "Skipped lines: 1, 3, 5, 7, 9, 11, 13, 15, 17, 19 and 2 more rows."
    assert importer.import_content(project, rows) == ((12, 12, 0), [expected_message])


@pytest.mark.parametrize("backend", ["sqlite", "postgresql"])
def test_repeated_id_with_different_values_warns(project, importer):
    first = "id,rating,note,workload\n1,up,good,chat\n2,down,slow,chat\n"
    importer.import_content(project, first)
    assert importer.import_content(project, first) == ((0, 2, 0), [])
    other = importer.import_content(
        project, "id,rating,note\n1,down,wrong\n2,up,fine\n3,up,\n3,down,\n"
    )
    assert other.counts == (1, 3, 0)
    assert other.messages[0].startswith("Warning (3 in all), first on line 2: The row was skipped")


def test_csv_export_of_imported_archive_is_skipped_without_warning(server, project, importer):
    project.private.submit_vote("t", "UP")
    restored = server.create_project()
    importer.import_content(restored, download_export(project))
    assert importer.import_content(restored, download_export(project, "csv")) == ((0, 1, 0), [])


def test_reimport_preserves_newer_votes_and_deletions(project, importer):
    rows = [make_vote_row("UP"), *make_anonymous_rows("a")]
    importer.import_content(project, rows)
    project.private.submit_vote("t", "DOWN", creatorUniqueId="ann")
    project.private.delete_feedback(project.private.list_feedback(filter={"search": "a"})[0]["id"])

    assert importer.import_content(project, rows).counts == (0, 2, 0)
    assert [record["sentiment"] for record in project.private.list_feedback()] == ["DISLIKE"]


def test_corrected_row_is_imported_without_overriding_later_vote(project, importer):
    rows = [
        make_vote_row("DOWN", reasons=["typo"]),
        {"feedback": {"like": "?"}},
        make_vote_row("UP"),
    ]
    rows += make_anonymous_rows("a", "b")
    first = importer.import_content(project, rows)
    assert first.counts == (3, 0, 2)
    assert importer.import_content(project, rows) == ((0, 3, 2), first.messages)

    rows[:2] = [make_vote_row("DOWN", reasons=["other"]), {"feedback": {"like": True}}]
    corrected = importer.import_content(project, rows)
    assert corrected.counts == (2, 3, 0)
    assert "STALE_VOTE" in corrected.messages[0]
    assert (project.private.get_totals()["helpful"], len(project.private.list_feedback())) == (4, 4)


def test_import_applies_file_order_without_overriding_live_vote(server, importer):
    rows = [
        make_vote_row("UP", createdAt="2026-02-01"),
        make_vote_row("DOWN", createdAt="2026-01-01"),
    ]
    fresh, live = server.create_project(), server.create_project()
    live.private.submit_vote("t", "UP", creatorUniqueId="ann")
    for project, expected_sentiment in [(fresh, "DISLIKE"), (live, "LIKE")]:
        importer.import_content(project, rows)
        assert [record["sentiment"] for record in project.private.list_feedback()] == [
            expected_sentiment
        ]


@pytest.mark.parametrize("step", [1, -1], ids=["oldest first", "newest first"])
@pytest.mark.parametrize("id_column", ["turnId", "providerUniqueId", "requestLogId"])
def test_latest_csv_rating_wins_regardless_of_row_order(project, importer, step, id_column):
    rows = ["t,ann,up,2026-01-01\n", "t,ann,down,2026-02-01\n"][::step]
    importer.import_content(project, "".join([f"{id_column},creatorUniqueId,rating,date\n", *rows]))
    assert [record["sentiment"] for record in project.private.list_feedback()] == ["DISLIKE"]


def test_import_without_turn_ids_does_not_override_live_feedback(server, importer):
    shared_ids = {"providerUniqueId": "p", "creatorUniqueId": "ann"}
    rows = [
        {"feedback": {**shared_ids, "like": like, "createdAt": day}}
        for like, day in [(True, "2026-02-01"), (False, "2026-01-01")]
    ]
    fresh, live = server.create_project(), server.create_project()
    live.private.submit_feedback(like=True, **shared_ids)
    for project, expected_sentiment in [(fresh, "DISLIKE"), (live, "LIKE")]:
        importer.import_content(project, rows)
        assert [record["sentiment"] for record in project.private.list_feedback()] == [
            expected_sentiment
        ]


def test_value_equal_to_column_name_is_not_treated_as_header(project, importer):
    assert importer.import_content(project, "like,note\nlike\nlike,note\ndislike,\n").counts == (
        2,
        0,
        0,
    )


@pytest.mark.parametrize("backend", ["sqlite", "postgresql"])
def test_dry_run_reports_same_result_without_writing(project, importer):
    importer.import_content(project, make_anonymous_rows("a", "b"))
    project.private.submit_vote("stored", context={"surface": "EMBED"})
    project.private.wait_for_rollups()
    rows = [
        *make_anonymous_rows("a", "b"),
        {"vote": {"turnId": "new", "rating": "UP", "context": {"surface": "EMBED"}}},
        *make_anonymous_rows(*map(str, range(600))),
        *({"partial": {"turnId": turn, "focusSection": "x"}} for turn in ("stored", "new")),
    ]
    before = download_export(project)
    dry_run_result = importer.import_content(project, rows, dry_run=True)
    assert download_export(project) == before
    assert dry_run_result.counts == (601, 2, 2)
    assert importer.import_content(project, rows) == dry_run_result


def test_dry_run_needs_no_write_lock(server, project, importer):
    with closing(sqlite3.connect(server.directory / "thumbnote.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        assert importer.import_content(project, make_anonymous_rows("a"), dry_run=True).counts == (
            1,
            0,
            0,
        )


@pytest.mark.parametrize("backend", ["sqlite", "postgresql"])
def test_killed_import_resumes_with_concurrent_imports_and_server(project, importer):
    total, api = 6000, project.private
    path = importer.write_file(make_anonymous_rows(*(str(number // 2) for number in range(total))))

    def start_import():
        arguments = build_cli_command("import", path, "--project", project.keys.id)
        return subprocess.Popen(arguments, env=build_environment(**project.server.settings))

    def count_feedback():
        return api.execute_query("{ feedbacks { totalCount } }")["feedbacks"]["totalCount"]

    with start_import() as killed:
        wait_until(count_feedback, "the first rows")
        killed.kill()
    with start_import() as one, start_import() as other:
        api.submit_vote("live", "DOWN")
    assert (one.returncode, other.returncode) == (0, 0)
    assert (count_feedback(), api.get_totals()["helpful"]) == (total + 1, total)


def test_import_reads_stdin_and_escapes_control_characters(project):
    rows = [
        *make_anonymous_rows("a"),
        make_vote_row("DOWN", reasons=["\x1b[2J\x9b"]),
        {"vote": {"\x1b]0;x\x07": 1}},
    ]
    result = project.run_cli("import", "-", input="\n".join(map(json.dumps, rows)), check=False)
    assert result.returncode == 1
    assert result.stdout == "Rows: 1 imported, 0 skipped as already there, 2 refused.\n"
    assert [line[:7] for line in result.stderr.splitlines()] == ["Line 2:", "Line 3:"]
    assert result.stderr.replace("\n", "").isprintable()

    missing = project.run_cli("import", "absent.csv", check=False)
    assert missing.stderr == "Error: Cannot read absent.csv: No such file or directory.\n"


def test_deeply_nested_json_rejects_only_its_row(project, importer):
    nested = ["[" * depth + "]" * depth for depth in range(800, 1010, 3)]
    rows = [
        f'{{"vote": {{"turnId": "t", "rating": "UP", {field % value}}}}}\n'
        for value in nested
        for field in ('"content": {"lookups": %s}', '"note": %s')
    ]
    assert importer.import_content(project, "".join(rows)).counts == (0, 0, len(rows))


def test_repaired_text_is_imported_once(project, importer):
    rows = make_anonymous_rows("a\ud83d", "b\0")
    assert importer.import_content(project, rows).counts == (2, 0, 0)
    assert importer.import_content(project, rows).counts == (0, 2, 0)
    assert get_sorted_notes(project) == "a\ufffdb\ufffd"


def test_batch_size_shrinks_with_concurrent_writers(tmp_path):
    url = f"sqlite:///{tmp_path}/thumbnote.db"
    run_thumbnote("project", "create", "first", database_url=url)
    assert not has_concurrent_connections(url)
    scheduler, sizes = BatchScheduler(has_concurrent_writers=False), []
    with closing(Database(url)) as database:
        for batch in range(3):
            if batch == 2:
                run_thumbnote("project", "create", "second", database_url=url)
            with database.write() as tx:
                scheduler.begin_batch(tx)
                create_project(tx, f"own {batch}")
            sizes.append(scheduler.batch_size)
        assert has_concurrent_connections(url)
    assert sizes[0] == sizes[1] > sizes[2]


@pytest.mark.parametrize("backend", ["sqlite", "postgresql"])
def test_dry_run_recognizes_all_rows_when_project_is_copied_in_chunks(project, importer):
    rows = [{"vote": {"turnId": f"turn-{n}", "rating": "UP"}} for n in range(250)]
    assert importer.import_content(project, rows).counts == (250, 0, 0)
    assert importer.import_content(project, rows, dry_run=True).counts == (0, 250, 0)
