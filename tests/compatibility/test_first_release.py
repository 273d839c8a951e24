"""A team upgrades one person at a time, so 0.1.0 itself reads what this version writes."""

import json
import subprocess
import sys

from support import team, tools
from support.upkeep import CODE, confirm_edit, first_release, statuses


def test_it_gets_the_same_statuses_after_amend_forget_and_tidy(project, tmp_path):
    launcher = first_release(tmp_path / "released")
    if launcher is None:
        tools.unavailable("this clone's history does not reach 0.1.0")
    project.write("signer.py", CODE)
    ids = {}

    def add(kind, title, *words):
        ids[title] = project.add(kind, title, *words)["id"]

    add("decision", "Replaced")
    add("decision", "Wrong", "--supersedes", "Replaced")
    add("decision", "Stands", "--cite", "signer.py#sign", "--quote", "return 1")
    add(
        "decision", "Proposal", "--supersedes", "Stands", "--set", "status=proposed", "--cite", "./"
    )
    add("task", "Finished")
    add("bug", "Fixed")
    for turn, status in enumerate(("in-progress", "blocked", "done")):
        project.json("update", "Finished", "--status", status)
        confirm_edit(project, "Stands", turn + 10)
        project.json("handoff", f"Turn {turn}")
    closing = project.json("handoff", "Closed it", "--closes", "Fixed")["id"]
    project.json("handoff", "Last")
    project.commit()
    for title in ("Proposal", "Finished"):
        ids["New " + title] = project.json("edit", title, "--amend", "--body", "Why.")["id"]
    project.json("forget", "Wrong", closing, "--confirm")
    project.commit()
    assert len(project.json("tidy", "--older-than", "0d", "--confirm")["removed"]) >= 6
    project.commit()
    teammate = team.clone(project, "teammate")

    def released(*words):
        command = [sys.executable, "-I", "-S", launcher, *words]
        done = subprocess.run(command, cwd=teammate.root, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    assert "0.1.0" in released("--version")
    listed = json.loads(released("--json", "list", "--limit", "1000"))["results"]
    theirs = {note["id"]: note["status"] for note in listed if note["type"] != "handoff"}
    assert theirs == statuses(project)
    assert {title: theirs.get(key) for title, key in ids.items()} == {
        "Replaced": "superseded",
        "Wrong": None,
        "Stands": "accepted",
        "Proposal": "dropped",
        "New Proposal": "proposed",
        "Finished": "superseded",
        "New Finished": "done",
        "Fixed": "resolved",
    }
    assert [h["summary"] for h in json.loads(released("--json", "brief"))["handoffs"]] == ["Last"]
    released("check")
    released("lint")
