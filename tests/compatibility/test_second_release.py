"""What the real 0.2.0 amended, forgot and tidied has the same statuses here."""

from support import first_release, team
from support.upkeep import CODE, confirm_edit, statuses


def test_statuses_carry_over_after_amend_forget_and_tidy(project, tmp_path):
    plugin = first_release.unpack(tmp_path / "released", first_release.SECOND)
    project = first_release.OnFirstRelease(project.root, plugin)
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
    assert "0.2.0" in project.run("--version").stdout
    theirs = statuses(teammate)
    # The old version of a proposal was `dropped`.
    assert theirs == {**statuses(project), ids["Proposal"]: "superseded"}
    assert {title: theirs.get(key) for title, key in ids.items()} == {
        "Replaced": "superseded",
        "Wrong": None,
        "Stands": "accepted",
        "Proposal": "superseded",
        "New Proposal": "proposed",
        "Finished": "superseded",
        "New Finished": "done",
        "Fixed": "resolved",
    }
    assert [handoff["summary"] for handoff in teammate.json("brief")["handoffs"]] == ["Last"]
    assert teammate.run("check").returncode == teammate.run("lint").returncode == 0
