"""A team whose main takes only squash merges, and in which nobody runs `merged`."""

import pytest

from support.team import clone, squash


def land(project, name, *words):
    project.git("switch", "-qc", name)
    project.write(f"{name}.py", "x = 1\n")
    project.add("decision", f"Keep {name} apart", "--body", f"About {name}.")
    handoff = project.json("handoff", f"Did {name}", "--next", f"Merge the {name} PR", *words)
    project.commit()
    project.git("switch", "-q", "main")
    squash(project, name)
    project.git("branch", "-D", name)
    return handoff["id"]


def test_old_steps_are_only_counted_and_lint_asks_for_nothing(project):
    old = project.add("decision", "Use tabs")["id"]
    project.add("hub", "Shop", "--body", "Sells socks. See [[Use tabs]].")
    project.json("handoff", "Began", "--next", "The very first step")
    project.commit()
    csv = land(project, "csv")
    assert all(step in project.context() for step in ("Merge the csv PR", "The very first step"))
    for name in ("login", "mail", "tax", "cart"):
        land(project, name)
    for checkout in (project, clone(project, "fresh")):
        brief = checkout.json("brief")
        assert [each["next"] for each in brief["landed"]] == [["Merge the cart PR"]]
        assert brief["text"].count("Merge the") == 1 and "very first" not in brief["text"]
        assert brief["passed_steps"] == 5 and "5 older steps" in brief["text"]
    assert "Merge the csv PR" in project.run("read", csv).stdout
    project.git("switch", "-qc", "new")
    text = project.context()
    assert "very first" not in text and "Began" not in text and "1 older step" in text
    project.add("decision", "Indent with spaces", "--supersedes", old)
    issues = project.json("lint", "--strict")["issues"]
    assert [(each["category"], each["severity"]) for each in issues] == [("stale-hub", "info")] * 2


def test_a_blocker_stays_on_every_branch_until_any_branch_clears_it(project):
    blocked = land(project, "csv", "--blocked", "No vendor schema")
    assert project.context(session_id="a").count("No vendor schema") == 1
    land(project, "login")
    assert "No vendor schema" in project.context(session_id="b")
    project.git("switch", "-qc", "schema")
    project.json("handoff", "Asked the vendor")
    assert f"No vendor schema (csv) [{blocked}]" in project.context()
    project.json("update", blocked, "--status", "retired")
    project.commit()
    assert "No vendor schema" not in project.context()
    project.git("switch", "-q", "main")
    squash(project, "schema")
    assert project.json("brief")["other_blockers"] == []


@pytest.mark.parametrize("chore", [("merged", "csv"), ("handoff", "On main")])
def test_taking_over_a_landed_branch_clears_no_blocker(project, chore):
    land(project, "csv", "--blocked", "No vendor schema")
    project.json(*chore)
    text = project.context()
    assert "No vendor schema" in text and "Merge the csv PR" not in text


def test_a_blocker_that_a_handoff_on_main_carries_on_is_listed_once(project):
    land(project, "csv", "--blocked", "No vendor schema")
    project.json("handoff", "On main", "--blocked", "No vendor schema")
    assert project.context().count("No vendor schema") == 1


def test_commits_straight_to_main_leave_its_own_steps(project):
    project.json("handoff", "Began", "--next", "Go on")
    for number in range(4):
        project.write("app.py", f"x = {number}\n")
        project.commit()
    assert project.json("brief")["next"] == ["Go on"]


def test_a_merge_can_be_settled_on_a_branch_of_its_own(project):
    land(project, "csv")
    project.git("switch", "-qc", "settle")
    receipt = project.json("merged", "csv")
    assert (receipt["into"], receipt["files"]) == ("main", ["csv.py"])
