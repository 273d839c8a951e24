"""A note's present status is computed from the records that name it."""

import os
import re

import pytest


def status(project, note):
    return project.json("read", note)["status"]


def set_clock(project, receipt, moment):
    text = project.read(receipt["path"])
    project.write(receipt["path"], re.sub(r"(?m)^created: .*", f"created: {moment}", text))


def test_an_update_adds_a_record_and_changes_no_file(project):
    bug = project.add("bug", "Login loops")
    project.commit()
    update = project.json("update", bug["id"][:6], "--status", "resolved", "--body", "Cookie path.")
    assert project.git("status", "--porcelain", "-uall") == f"?? {update['path']}"
    assert project.titles("list", "--status", "resolved") == ["Login loops"]
    assert "Cookie path." in project.run("read", bug["id"]).stdout
    os.remove(project.root / update["path"])
    assert status(project, bug["id"]) == "open"


def test_an_unknown_status_lists_the_valid_ones(project):
    bug = project.add("bug", "Login loops")["id"]
    assert "open, resolved, dropped" in project.error("update", bug, "--status", "done")["message"]


def test_a_fast_clock_never_beats_a_later_record(project):
    task = project.add("task", "Ship")["id"]
    set_clock(project, project.json("update", task, "--status", "blocked"), "2099-01-01T00:00:00Z")
    project.json("handoff", "Shipped", "--closes", task)
    assert status(project, task) == "done"


def test_concurrent_updates_that_disagree_are_reported_until_settled(project):
    task = project.add("task", "Ship")["id"]
    project.commit()
    for branch, wanted, moment in (("a", "done", "2030-01-02"), ("b", "dropped", "2030-01-01")):
        project.git("checkout", "-qb", branch, "main")
        set_clock(project, project.json("update", task, "--status", wanted), moment)
        project.commit()
    project.git("merge", "a", "-m", "Merge")
    note = project.json("read", task)
    assert (note["status"], note["contested"]) == ("done", True)
    project.json("update", task, "--status", "dropped")
    note = project.json("read", task)
    assert (note["status"], note["contested"]) == ("dropped", False)


def test_a_proposal_supersedes_only_once_it_is_accepted(project):
    old = project.add("decision", "Poll")["id"]
    new = project.add("decision", "Push", "--supersedes", old, "--set", "status=proposed")
    assert status(project, old) == "accepted"
    project.json("update", new["id"], "--status", "accepted")
    note = project.json("read", old)
    assert (note["status"], note["successor"]) == ("superseded", new["path"])


def test_a_page_edited_by_hand_overrules_an_earlier_update(project):
    project.write(".brain/wiki/adr.md", "---\ntype: decision\nstatus: Proposed\n---\n")
    project.json("update", "adr", "--status", "rejected")
    assert status(project, "adr") == "rejected"
    project.write(".brain/wiki/adr.md", "---\ntype: decision\nstatus: accepted\n---\n")
    assert status(project, "adr") == "accepted"


def test_hand_written_notes_count_at_once(project):
    old = project.add("decision", "Poll")
    project.write(
        ".brain/records/decision/push.md", f"---\nsupersedes: {old['id'][:5]}\n---\n# Push\n"
    )
    project.write(".brain/wiki/odd.md", "---\ntype: recipe\nstatus: half-baked\nmine: [1]\n---\n")
    assert project.titles("list", "--type", "decision", "--status", "accepted") == ["Push"]
    note = project.json("read", "odd")
    assert (note["type"], note["status"], note["frontmatter"]["mine"]) == (
        "recipe",
        "half-baked",
        [1],
    )


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["--type", "bug,gotcha"], ["New", "Old"]),
        (["--tag", "Auth"], ["New", "Old"]),
        (["--tag", "auth", "--tag", "ui"], ["Old"]),
        (["--type", "bug,gotcha", "--since", "2021-01-01"], ["New"]),
        (["--branch", "main", "--limit", "1"], ["New"]),
        (["--branch", "main", "--sort", "modified"], ["Old", "New"]),
        (["--area", "work"], ["Old"]),
    ],
)
def test_list_filters(project, words, expected):
    project.add("gotcha", "New", "--tag", "auth/tokens")
    project.add(
        "bug", "Old", "--tag", "auth,ui", "--set", "created=2020-05-01", "--set", "areas=work"
    )
    assert project.titles("list", *words) == expected


def test_an_open_task_is_one_that_is_not_closed(project):
    project.add("task", "Waiting", "--set", "status=blocked")
    project.add("task", "Finished", "--set", "status=done")
    assert project.titles("list", "--type", "task,bug", "--status", "open") == ["Waiting"]


def test_one_odd_file_never_stops_a_scan(project):
    project.write(".brain/wiki/binary.md", bytes(range(256)))
    project.write(".brain/wiki/huge.md", "x" * (2 * 1024 * 1024 + 1))
    project.write(os.fsdecode(b".brain/wiki/\xff.md"), "Text")
    project.write(".brain/wiki/folder.md/inner.md", "Text")
    os.mkfifo(project.root / ".brain/wiki/pipe.md")
    listed = project.json("list")
    assert len(listed["results"]) == 6
    assert ["over 2 MB" in listed["warnings"][0], "not valid UTF-8" in listed["warnings"][1]] == [
        True,
        True,
    ]


def test_index_writes_the_views(project):
    plan = project.add("plan", "Rotate | keys", "--task", "Sign")
    project.json("update", plan["tasks"][0]["id"], "--status", "done")
    project.add("decision", "Push", "--supersedes", project.add("decision", "Poll")["id"])
    project.add("bug", "Loops", "--set", "severity=high")
    assert len(project.json("index", "--rebuild")["views"]) == 5
    assert re.search(
        r"(?s)Rotate \\\| keys.*\[Sign\]\S+ \| done", project.read(".brain/cache/plan.md")
    )
    assert "superseded by [Push]" in project.read(".brain/cache/decision-log.md")
    assert "| bug | high | open |" in project.read(".brain/cache/bugs.md")
    assert "[Loops](../records/bug/" in project.read(".brain/cache/catalogue.md")


def test_the_views_mark_a_note_while_an_audit_disputes_it(project):
    project.add("decision", "Poll")
    project.add("audit", "Wrong", "--set", "target=Poll")
    for marks in (1, 0):
        project.json("index")
        for view in ("catalogue", "decision-log"):
            assert project.read(f".brain/cache/{view}.md").count("DISPUTED") == marks
        project.json("update", "Wrong", "--status", "resolved")
