"""When many notes are indexed at once, each is searched for credentials before it is first shown."""

import random
import shutil
import sqlite3
import sys
from contextlib import closing

import pytest

from project_brain.base import state_paths
from project_brain.index.catalog import Catalog
from project_brain.notes import brain
from project_brain.search.index import TextIndex
from support import credentials
from support.agent import Agent
from support.mcp_client import McpClient

VALUE = credentials.draw(random.Random(1), credentials.LETTERS, 24)
TOKEN = "ghp_" + "a1b2" * 9
TABLE = f"| User | Password |\n|---|---|\n| okapi | {VALUE} |\n"
IN_BODIES = {
    "wiki/heading.md": (
        f"---\ntags: [pinned]\n---\n# Okapi\n\nSee [[table#{TOKEN}]].\n\n## Uses {TOKEN}\n"
    ),
    # As a summary it is one line, in which nothing says that the value is a password.
    "wiki/table.md": f"---\ntype: gotcha\ncites: [db.py]\n---\n# Okapi logins\n\n{TABLE}",
    "wiki/below.md": f"---\ntags: [pinned]\n---\n# Deep\n\nPlain.\n\nOkapi DB_PASS={VALUE}\n",
    "records/rule/2026-01-01-rule.md": (
        f"---\ntype: rule\nforbid_command: [okapi drop]\n---\n# Never drop\n\npw={VALUE}\n"
    ),
}
IN_HEADERS = {
    "wiki/title.md": f"---\ntype: gotcha\ntitle: Okapi {TOKEN}\ncites: [db.py]\n---\nText.\n",
    "wiki/first-heading.md": f"# Okapi uses {TOKEN}\n\nText.\n",
    "wiki/cut-title.md": f"# Okapi {'word ' * 55} {TOKEN}\n\nText.\n",
    "wiki/field.md": f"---\ntitle: Okapi field\npassword: {VALUE}\n---\nText.\n",
    "wiki/nested.md": f"---\ntitle: Okapi nested\ndb:\n  - password: {VALUE}\n---\nText.\n",
    "wiki/level.md": f"---\ntitle: Okapi level\npriority: {TOKEN}\n---\nText.\n",
    "wiki/labels.md": f"---\ntitle: Okapi labels\ntags: [{TOKEN}]\n---\nText.\n",
    "wiki/status.md": f"---\ntitle: Okapi status\nstatus: {TOKEN}\n---\nText.\n",
    "wiki/kind.md": f"---\ntitle: Okapi kind\ntype: {TOKEN}\n---\nText.\n",
    "wiki/setting.md": "---\ntype: config\ntitle: OKAPI_PASSWORD\ndefault: swordfish\n---\nText.\n",
    "records/handoff/2026-01-01-done.md": (
        f"---\ntype: handoff\nbranch: main\nagent: cli\nnext: [Set DB_PASS={VALUE}]\n---\nDone.\n"
    ),
}


@pytest.fixture
def cloned(project):
    """A brain with no index, and too many notes to search at once."""
    project.write("db.py", "x = 1\n")
    for number in range(120):
        project.write(f".brain/wiki/page-{number}.md", f"# Page {number}\n\nNothing much.\n")
    add(project, IN_BODIES)
    return project


def add(project, notes):
    for path, text in notes.items():
        project.write(f".brain/{path}", text)
    project.commit()


def leaks_in(shown):
    return [leak for leak in (VALUE, TOKEN[:12], "swordfish") if leak in shown]


def catalog_of(project):
    return Catalog(brain.require(str(project.root)))


def connect(project):
    file = project.root / ".brain/cache" / state_paths.CATALOG
    return closing(sqlite3.connect(file, isolation_level=None))


def verdicts(project):
    with connect(project) as connection:
        return dict(connection.execute("SELECT path, has_credential FROM notes"))


def over_mcp(project):
    with McpClient(project.root) as client:
        return client.call("search", query="okapi")


def viewed(project):
    project.json("view", "--out", project.root / "page.html")
    return project.read("page.html")


def indexed(project):
    project.json("index")
    return "".join(file.read_text() for file in (project.root / ".brain/cache").glob("*.md"))


def headings_offered(project):
    hashed = project.json("read", "heading")["hash"]
    return project.run("edit", "heading", "--hash", hashed, "--section", "No", "--body", "x").stderr


def command(*words):
    return lambda project: project.run(*words).stdout


WAYS_OF_SHOWING = {
    "brief": lambda project: project.context(),
    "subagent's brief": lambda project: project.context("SubagentStart", agent_id="a"),
    "file hook": lambda project: Agent(project).tool("Read", file_path=f"{project.root}/db.py"),
    "prompt hook": lambda project: Agent(project).prompt("What are the okapi logins in db.py?"),
    "stopped command": lambda project: Agent(project).propose("Bash", command="okapi drop"),
    "brief as JSON": command("brief", "--json"),
    "list": command("list", "--limit", "200", "--json"),
    "search": command("search", "okapi", "--limit", "20", "--json"),
    "recall": command("recall", "db.py", "--json"),
    "read": command("read", "heading", "--linked", "--json"),
    "links": command("links", "heading", "--json"),
    "a wrong heading's error": headings_offered,
    "MCP": over_mcp,
    "viewer": viewed,
    "generated views": indexed,
}


@pytest.mark.parametrize("more", [{}, IN_HEADERS], ids=["in bodies", "in headers too"])
@pytest.mark.parametrize("way", WAYS_OF_SHOWING)
def test_no_credential_is_shown_from_a_new_index_nor_afterwards(cloned, way, more):
    if more:
        add(cloned, more)
    for _ in range(2):
        shutil.rmtree(cloned.root / ".git/project-brain", ignore_errors=True)  # A new conversation.
        shown = WAYS_OF_SHOWING[way](cloned)
        assert "[REDACTED:" in shown
        assert leaks_in(shown) == []


@pytest.mark.parametrize("path", IN_HEADERS)
def test_one_title_or_header_among_many_is_stored_redacted(cloned, path):
    add(cloned, {path: IN_HEADERS[path]})
    cloned.json("recall", "other.py")
    with connect(cloned) as connection:
        stored = connection.execute("SELECT * FROM notes WHERE path = ?", (path,)).fetchall()
        stored += connection.execute("SELECT * FROM labels")
    assert verdicts(cloned)[path] == 1
    assert leaks_in(repr(stored)) == []


def test_a_note_reads_the_same_whenever_it_was_searched(cloned):
    def texts(catalog):
        entries = catalog.having("path", IN_BODIES)
        return {e.path: (e.title, e.summary, e.fields, e.has_credential) for e in entries}

    cloned.json("recall", "other.py")
    assert set(verdicts(cloned).values()) == {None}
    with catalog_of(cloned) as catalog:
        late = texts(catalog)
    with catalog_of(cloned) as catalog:
        stored = texts(catalog)
        catalog.write(lambda: catalog.connection.execute("UPDATE notes SET hash = ''"))
        catalog.absorb(list(IN_BODIES))
        assert texts(catalog) == late == stored and len(late) == len(IN_BODIES)
    assert all(has_credential for *_, has_credential in late.values())


def test_only_the_notes_that_were_shown_are_searched_and_only_once(cloned):
    cloned.json("recall", "db.py")
    searched = {path: found for path, found in verdicts(cloned).items() if found is not None}
    assert searched == {"wiki/table.md": 1}


def test_a_few_new_notes_are_searched_at_once(cloned):
    cloned.json("recall", "db.py")
    cloned.write(".brain/wiki/new.md", "# New\n\nText.\n")
    cloned.json("recall", "db.py")
    assert verdicts(cloned)["wiki/new.md"] == 0


@pytest.mark.parametrize("change", ["cleaned", "removed"])
def test_a_note_that_changed_since_it_was_indexed_does_not_vouch_for_its_old_text(cloned, change):
    with catalog_of(cloned) as catalog:
        entry = catalog.by_path("wiki/table.md")
        file = cloned.write(".brain/wiki/table.md", "# Clean\n")
        if change == "removed":
            file.unlink()
        assert (entry.title, entry.summary, entry.has_credential) == ("Okapi logins", "", True)
    assert verdicts(cloned)["wiki/table.md"] is None


def test_another_writer_costs_the_answer_nothing(cloned):
    cloned.json("recall", "other.py")
    with catalog_of(cloned) as catalog, connect(cloned) as other:
        entry = catalog.by_path("wiki/table.md")
        other.execute("BEGIN IMMEDIATE")
        assert "[REDACTED:" in entry.summary
        catalog.close()
    assert verdicts(cloned)["wiki/table.md"] is None


def test_what_is_left_is_searched_at_the_end_of_a_turn(cloned):
    cloned.json("search", "page")
    assert None in verdicts(cloned).values()
    Agent(cloned).hook("Stop")
    searched = verdicts(cloned)
    assert None not in searched.values()
    assert {path for path, found in searched.items() if found} == IN_BODIES.keys()


@pytest.mark.parametrize("helper_starts", [True, False])
def test_what_is_left_is_searched_while_the_text_is_first_indexed(
    cloned, monkeypatch, helper_starts
):
    add(cloned, {f"wiki/more-{number}.md": f"# More {number}\n" for number in range(200)})
    if not helper_starts:
        monkeypatch.setattr(sys, "executable", str(cloned.root / "gone"))
    with catalog_of(cloned) as catalog, TextIndex(catalog) as index:
        assert index.has("okapi") and not index.in_memory
        assert set(verdicts(cloned).values()) == ({0, 1} if helper_starts else {None})
        assert leaks_in(catalog.by_path("wiki/table.md").summary) == []
