import json
import os
import re

import pytest
import yaml

from project_brain.notes import names
from project_brain.notes.kinds import KINDS
from support.mcp_client import McpClient

TOKEN = "ghp_" + "a1B2" * 9


def header(project, receipt):
    return yaml.safe_load(project.read(receipt["path"]).split("---\n")[1])


def test_every_kind_can_be_added_and_read(project):
    decision = project.add("decision", "The rule")["id"]
    needs = {"drift": ["--set", f"violates={decision}"], "audit": ["--set", "target=index"]}
    for kind in KINDS.values():
        if not kind.is_personal and kind.name != "update":
            added = project.add(kind.name, f"A {kind.name}", *needs.get(kind.name, []))
            note = project.json("read", added["id"])
            assert (note["type"], note["status"]) == (kind.name, kind.statuses[0])
            assert added["path"].startswith(f".brain/{kind.folder}/")
            assert note["frontmatter"] == header(project, added)


def test_a_record_says_where_it_came_from(project):
    added = project.json("add", "decision", "Verify every key", env={"CLAUDECODE": "1"})
    assert re.fullmatch(rf".*/\d{{4}}-\d\d-\d\d-verify-every-key-{added['id']}\.md", added["path"])
    fields = header(project, added)
    assert (fields["author"], fields["agent"], fields["branch"]) == (
        "Test Author",
        "claude-code",
        "main",
    )
    assert fields["commit"] == project.git("rev-parse", "HEAD")[:12]


@pytest.mark.parametrize(
    ("words", "listed"),
    [
        (["idea-of-mine", "T"], "decision, rule, gotcha"),
        (["bug", "T", "--set", "severity=awful"], "critical, high, medium, low"),
        (["task", "T", "--set", "priority=soon"], "critical, high, medium, low"),
        (["decision", "T", "--set", "status=done"], "accepted, proposed, rejected, superseded"),
        (["drift", "T"], "--set violates=NOTE"),
        (["drift", "T", "--set", "violates=index"], "must name a decision"),
        (["task", "T", "--set", "plan=nothing"], "No note is called"),
        (["config", "T", "--set", "required=maybe"], "true, false"),
        (["decision", " "], "A title has"),
        (["decision", "T", "--set", "id=mine"], "cannot be set"),
        (["plan", "T", "--task", "Fine", "--task", "high:"], "A title has"),
    ],
)
def test_a_breach_of_the_schema_writes_nothing_and_lists_what_is_valid(project, words, listed):
    assert listed in project.error("add", *words)["message"]
    assert project.git("status", "--porcelain") == ""


def test_a_plan_and_its_tasks_are_one_call(project):
    plan = project.add("plan", "Rotate keys", "--task", "high: Sign", "--task", "Fix: verify")
    tasks = [header(project, task) for task in plan["tasks"]]
    assert [(t["title"], t["priority"], t["plan"]) for t in tasks] == [
        ("Sign", "high", plan["id"]),
        ("Fix: verify", "medium", plan["id"]),
    ]


def test_a_plan_is_taken_back_if_a_task_cannot_be_written(project):
    project.write(".brain/records/task", "a file where the folder should be")
    assert (
        project.error("add", "plan", "Rotate", "--task", "Sign", exit_code=1)["code"]
        == "file-system"
    )
    assert project.titles("list", "--type", "plan") == []


def test_a_config_page_holds_one_variable(project):
    added = project.add(
        "config", "POOL_SIZE", "--set", "type=int", "--set", "default=010", "--set", "required=yes"
    )
    fields = header(project, added)
    assert (fields["type"], fields["value_type"], fields["default"], fields["required"]) == (
        "config",
        "int",
        "010",
        True,
    )
    project.json("index")
    assert "| int | 010 | true |" in project.read(".brain/cache/config.md")


def test_a_source_brings_its_document_and_never_replaces_one(project):
    for title, text in (("First", "one"), ("Same", "one"), ("Second", f"two {TOKEN}")):
        project.write("spec.txt", text)
        project.add("source", title, "--raw", "spec.txt")
    copies = sorted(file.read_text() for file in (project.root / ".brain/raw").iterdir())
    assert copies == ["one", "two [REDACTED:github-token]"]
    assert project.json("read", "Same")["frontmatter"]["sources"] == ["raw/spec.txt"]


def test_a_near_duplicate_points_at_the_live_record(project):
    first = project.add("decision", "Use Redis for the session cache")
    assert project.add("decision", "Use Postgres for billing")["similar"] == []
    second = project.add("decision", "Using Redis for session caching")
    assert [similar["id"] for similar in second["similar"]] == [first["id"]]
    assert first["id"] in second["warnings"][0]
    project.json("update", first["id"], second["id"], "--status", "rejected")
    assert project.add("decision", "Use Redis for the session cache")["similar"] == []


def test_creating_a_page_is_exclusive(project):
    path = project.add("page", "Cache plan", "--body", "first")["path"]
    for title in ("Cache plan", "cache PLAN"):
        assert (
            project.error("add", "page", title, "--body", "second", exit_code=1)["code"] == "exists"
        )
    assert project.read(path).endswith("first\n")


def test_names_that_differ_only_in_unicode_form_collide(project):
    project.write(".brain/wiki/cafe\u0301.md", "Decomposed.")
    assert project.error("add", "page", "Caf\u00e9", exit_code=1)["code"] == "exists"
    assert project.json("read", "caf\u00e9")["body"] == "Decomposed."


def test_ids_come_from_no_counter_and_no_title(project):
    project.git("checkout", "-qb", "other")
    first = project.add("decision", "The next one")
    project.commit()
    project.git("checkout", "-q", "main")
    second = project.add("decision", "The next one")
    project.commit()
    project.git("merge", "other", "-m", "Merge")
    assert len(project.titles("list", "--type", "decision")) == 2
    os.remove(project.root / second["path"])
    assert len({first["id"], second["id"], project.add("decision", "The next one")["id"]}) == 3


@pytest.mark.parametrize(
    "title", ["Fix #12: retry", "[[a]]", "no", "1234e56", "Why?", "nul", "end.", "😀", "缓" * 100]
)
def test_any_title_comes_back_the_same_under_a_portable_name(project, title):
    project.git("checkout", "-qb", "a<b")
    for kind in ("decision", "page"):
        added = project.add(kind, title)
        assert (
            header(project, added)["title"] == project.json("read", added["path"])["title"] == title
        )
        assert names.portability_problem(added["path"]) is None
        assert 3 < len(os.path.basename(added["path"]).encode()) < 110


@pytest.mark.parametrize("tags", ['["a","b"]', "a, b", ["a", "b"], ["#a", "b,a"]])
def test_tags_arrive_in_any_shape(project, tags):
    with McpClient(project.root) as client:
        client.call("add", kind="gotcha", title="By argument", tags=tags)
        client.call("add", kind="gotcha", title="By field", set={"tags": tags})
    for title in ("By argument", "By field"):
        assert project.json("read", title)["frontmatter"]["tags"] == ["a", "b"]


def test_a_credential_is_stored_nowhere(project, home):
    page = project.add("page", "Keys", "--body", "Passwords are hashed.")
    receipts = [
        project.json(
            "handoff", f"Used {TOKEN}", "--next", TOKEN, "--blocked", TOKEN, "--purpose", TOKEN
        ),
        project.add(
            "bug", f"Leak of {TOKEN}", "--body", TOKEN, "--tag", TOKEN, "--set", f"x={TOKEN}"
        ),
        project.add("plan", "Plan", "--task", f"Revoke {TOKEN}"),
        project.add("config", "GH", "--set", f"default={TOKEN}"),
        project.add("config", "DB_PASSWORD", "--set", "default=opensesame"),
        project.json("update", "Plan", "--status", "done", "--body", TOKEN),
        project.edit("Keys", "--body", TOKEN, "--append", "--set", f"y={TOKEN}", "--title", TOKEN),
    ]
    assert all("Redacted" in receipt["warnings"][-1] for receipt in receipts)
    for words in (["brief"], ["index"], ["search", "leak"]):
        assert TOKEN not in json.dumps(project.json(*words))
    for file in [*project.root.rglob("*"), *home.rglob("*")]:
        stored = file.name.encode() + (file.read_bytes() if file.is_file() else b"")
        assert TOKEN[4:].lower().encode() not in stored.lower() and b"opensesame" not in stored
    assert "Passwords are hashed." in project.read(page["path"])


def test_a_body_file_reads_like_a_clean_one(project):
    project.write("body.txt", "Café\r\nnoir\r\n".encode("utf-16"))
    project.add("page", "From a file", "--body-file", "body.txt")
    project.json("add", "page", "From stdin", "--body-file", "-", stdin="Café\nnoir")
    assert project.json("read", "From a file")["body"] == "Café\nnoir\n"
    assert project.json("read", "From stdin")["body"] == "Café\nnoir\n"


def test_a_hub_is_bounded(project):
    assert (
        project.error("add", "hub", "Hub", "--body", "x" * 6001, exit_code=1)["code"]
        == "hub-too-long"
    )
    project.add("hub", "The project", "--body", "x" * 5990)
    assert "error" in project.edit("hub", "--body", "y" * 20, "--append", exit_code=1)
    project.edit("hub", "--body", "Rewritten.")
    assert project.json("read", "hub")["body"] == "Rewritten.\n"
