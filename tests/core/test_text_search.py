"""The `search` filter through the API, before and after the background job has indexed."""

import sqlite3
import uuid
from contextlib import closing

import psycopg
import pytest

from models.domain.errors import UnsupportedError
from models.storage.database import Database
from tests.answers.support import record_answer
from tests.support.processes import run_thumbnote
from tests.support.search_index import wait_for_search_index
from tests.support.server import Server

SEARCH_QUERY = """query($text: String) {
    feedbacks(filter: {search: $text}) { totalCount nodes { turnId } } }"""


def search_turn_ids(api, text):
    page = api.execute_query(SEARCH_QUERY, text=text)["feedbacks"]
    assert page["totalCount"] == len(page["nodes"])
    return "".join(sorted(node["turnId"] for node in page["nodes"]))


def assert_results(project, expected_results):
    """Assert the results immediately, and again once the index has the records."""
    for _ in range(2):
        results = {text: search_turn_ids(project.private, text) for text in expected_results}
        assert results == expected_results
        wait_for_search_index(project.server, project.keys.id)


def test_search_covers_notes_passages_and_questions_in_any_script(project, api):
    api.submit_vote("a", "DOWN", note="Délai erroné", content={"question": "When is it due?"})
    api.submit_vote("b", "DOWN", note="It won’t say “why”: 50% a_b c\\d", content={"answer": "Hi"})
    api.submit_partial("Six weeks", turnId="c", originalOutput="Six weeks.", explanation="obsolete")
    api.submit_vote("d", content={"question": "退款多久到账？📦", "answer": "unsearched"})
    api.submit_vote("e", "DOWN", note="Мой счёт")
    assert_results(
        project,
        {
            "DELAI errone": "a",
            "is it due": "a",
            "won't": "b",
            '"why"': "b",
            "'": "b",
            "obsolete": "c",
            "six WEEKS": "c",
            "unsearched": "",
            "счет": "e",
            "мои": "",
            "退": "d",
            "退款": "d",
            "款退": "",
            "📦": "d",
            "?📦": "d",
            "久到账": "d",
            "w": "abc",
            # No character is a wildcard or an operator.
            "%": "b",
            "a_b": "b",
            "d_l": "",
            "c\\d": "b",
            "\\": "b",
            "del*": "",
            "6 OR six": "",
            # No match spans two fields, and an invisible term does not match everything.
            "errone when": "",
            "errone\nwhen": "",
            "ew": "",
            "\u200d": "",
        },
    )


def test_search_follows_edits_takeovers_and_deletions(project, api):
    edited = api.submit_vote("a", "DOWN", note="first")["feedback"]
    deleted = api.submit_vote("b", "DOWN", note="first")["feedback"]
    partial = api.submit_partial("passage", turnId="c", explanation="first")["partial"]
    api.submit_vote("d", note=None)
    deleted_partial = api.submit_partial("first", turnId="d")["partial"]
    embed = {"creatorUniqueId": "eve", "context": {"surface": "EMBED"}}
    project.public.submit_vote("e", content={"question": "first"}, includeContent=True, **embed)
    assert_results(project, {"first": "abcde"})

    api.update_feedback(edited["id"], explanation="second")
    api.delete_feedback(deleted["id"])
    api.update_partial(partial["id"], explanation="second")
    api.delete_partial(deleted_partial["id"])
    project.create_rater_client("eve").submit_vote("e", context={"surface": "EMBED"})
    assert_results(project, {"first": "", "second": "ac", "passage": "c"})


def test_search_follows_inherited_questions(project, api):
    record_answer(api, "a", content={"question": "Première demande"}, creatorUniqueId="eve")
    api.submit_vote("a")
    api.submit_vote("b", content={"question": "from the browser"})
    record_answer(api, "c", content={"question": "premiere"})
    api.submit_vote("c", context={"surface": "EMBED"})  # Inherits no content without consent.
    record_answer(api, "d", content={"question": "premiere, unrated"})
    assert_results(project, {"premiere": "a", "browser": "b"})

    record_answer(api, "a", content={"question": "Seconde demande"})
    record_answer(api, "b", content={"question": "Seconde question"})
    assert_results(project, {"premiere": "", "browser": "", "seconde": "ab"})

    api.execute_query('mutation { eraseRater(creatorUniqueId: "eve") { userErrors { code } } }')
    assert_results(project, {"demande": "", "seconde": "b"})


def test_search_does_not_cross_projects(server, project, api):
    other_project = server.create_project()
    other_project.private.submit_vote("x", "DOWN", note="shared words")
    api.submit_vote("a", "DOWN", note="shared text")
    wait_for_search_index(other_project.server, other_project.keys.id)
    assert_results(project, {"shared": "a", "words": "", "s": "a"})


def test_rest_predicate_searches_only_the_explanation(server, project, api):
    api.submit_vote("a", "DOWN", note="Late REFUND")
    api.submit_vote("b", content={"question": "refund?"})
    api.submit_partial("refund", turnId="c", explanation="refund")
    for _ in range(2):
        page = server.http.get(
            "/api/v2/llm_request_log_feedbacks",
            params={"q[explanation_cont]": "refund"},
            headers=api.headers,
        ).json()
        assert [item["explanation"] for item in page["feedback"]] == ["Late REFUND"]
        assert page["pagination"]["total_count"] == 1
        wait_for_search_index(project.server, project.keys.id)


def test_restored_archive_is_searchable_and_dry_run_changes_nothing(server, project, api, tmp_path):
    api.submit_vote("a", "DOWN", note="archivé")
    api.submit_partial("archive", turnId="b")
    path = tmp_path / "archive.jsonl"
    path.write_bytes(server.http.get("/export?format=jsonl", headers=api.headers).content)
    restored = server.create_project()
    restored.run_cli("import", path, "--dry-run")
    assert search_turn_ids(restored.private, "archive") == ""
    restored.run_cli("import", path)
    assert_results(restored, {"archive": "ab"})


def test_erased_text_leaves_sqlite_file_and_backup(tmp_path):
    # One trigram each. FTS5 omits the prefix that a term shares with the previous one, so the
    # file is searched for the last characters.
    note, highlight_note = "ᚠᚢᚦ", "ⴰⴱⴲ"
    traces = [note[-1].encode(), highlight_note[-1].encode(), note[1].encode()]
    database_path, backup_path = tmp_path / "thumbnote.db", tmp_path / "backup.db"

    def count_traces(path):
        return sum(path.read_bytes().count(trace) for trace in traces)

    with Server(tmp_path) as server:
        project = server.create_project()
        api = project.private
        api.submit_vote("a", "DOWN", note=note, creatorUniqueId="eve")
        parent = api.submit_vote("b", "DOWN", note="retained", creatorUniqueId="bob")["feedback"]
        api.submit_partial(
            "passage", parentId=parent["id"], explanation=highlight_note, creatorUniqueId="eve"
        )
        assert_results(project, {note: "a", highlight_note: "b"})
        api.execute_query('mutation { eraseRater(creatorUniqueId: "eve") { userErrors { code } } }')
        assert_results(project, {note: "", highlight_note: "", "retained": "b"})
        run_thumbnote("backup", backup_path, **server.settings)
    assert (count_traces(database_path), count_traces(backup_path)) == (0, 0)
    for path in (database_path, backup_path):
        output = run_thumbnote(
            "check", "--project", project.keys.id, database_url=f"sqlite:///{path}"
        ).stdout
        assert "No differences" in output


@pytest.mark.parametrize("encoding", ["UTF8", "SQL_ASCII"])
def test_search_needs_no_postgresql_privilege_or_extension(postgres, tmp_path, encoding):
    name = f"test_{uuid.uuid4().hex}"
    with psycopg.connect(postgres.get_url(), autocommit=True) as connection:
        connection.execute(f"CREATE ROLE {name} LOGIN")
        connection.execute(f"CREATE DATABASE {name} ENCODING '{encoding}' TEMPLATE template0")
    with psycopg.connect(postgres.get_url(name), autocommit=True) as connection:
        connection.execute(f"GRANT CREATE ON SCHEMA public TO {name}")
    url = postgres.get_url(name).replace("//test@", f"//{name}@")
    with psycopg.connect(url) as connection, pytest.raises(psycopg.errors.InsufficientPrivilege):
        connection.execute("CREATE EXTENSION pg_trgm")
    with Server(tmp_path, url) as server:
        project = server.create_project()
        project.private.submit_vote("a", "DOWN", note="返品できない")
        assert_results(project, {"返": "a", "返品": "a", "できない": "a", "できる": ""})


def test_sqlite_without_trigram_tokenizer_is_rejected(tmp_path, monkeypatch):
    class OldConnection(sqlite3.Connection):
        def execute(self, sql):
            return super().execute(sql.replace("trigram", "unavailable"))

    with closing(sqlite3.connect(":memory:", factory=OldConnection)) as connection:
        monkeypatch.setattr(sqlite3, "connect", lambda _: connection)
        with pytest.raises(UnsupportedError, match=r"SQLite 3\.34 or later with FTS5"):
            Database(f"sqlite:///{tmp_path}/thumbnote.db")
    assert not list(tmp_path.iterdir())
