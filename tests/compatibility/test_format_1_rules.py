"""A brain with the kind, keys and stamps that 0.3 added to format 1. Never change its files.

Its code was edited after the notes were written, and it has no history, so stamps alone decide.
"""

import shutil
from pathlib import Path

import pytest

from support.agent import Agent
from support.project import Project

FROZEN = Path(__file__).with_name("format-1") / "added-in-0.3"


@pytest.fixture
def frozen(tmp_path):
    root = Path(shutil.copytree(FROZEN, tmp_path / "project"))
    for name in ("brain", "cursor"):
        (root / f"dot-{name}").rename(root / f".{name}")
    project = Project(root)
    project.git("init", "-q", "-b", "main")
    project.commit()
    return project


def notes(project):
    return {note["title"]: note for note in project.json("list", "--limit", "100")["results"]}


def test_rules_stop_the_same_calls(frozen):
    agent = Agent(frozen)
    assert "Use pnpm" in agent.propose("Bash", command="npm install left-pad")
    assert agent.propose("Bash", command="npm install -g pnpm") == ""
    assert "Staging sends mail" in agent.propose("Bash", command="make deploy")
    assert "is generated" in agent.propose("Write", file_path=str(frozen.root / "client/api.py"))


def test_stamps_give_the_same_verdicts_and_the_old_marker_is_spared(frozen):
    report = frozen.json("check", exit_code=1)
    changed = {c["cite"]: c["concern"] for c in report["citations"] if c["state"] != "fresh"}
    assert changed == {
        "src/access.py#allowed": "high",
        "src/access.py#limit": "low",
        "migrations/0001.sql#users.email": "high",
    }
    assert len(report["citations"]) == 9 and report["unchecked"] == []
    assert [use["path"] for use in report["broken"]] == ["src/new.ts"]
    (moved,) = [c for c in report["citations"] if c["cite"] == "src/steps.py:7-9"]
    assert "src/steps.py:12-14" in moved.values()


def test_the_drift_excuses_its_own_change_and_no_other(frozen):
    excused = frozen.read("src/models.py")
    frozen.write("src/models.py", 'COLUMNS = ["id"]\n')
    frozen.commit()
    words = ("check", "--base", "HEAD", "--fail-on", "never")
    frozen.write("src/models.py", excused)
    assert frozen.json(*words)["unmet"] == []
    frozen.write("src/models.py", 'COLUMNS = ["id", "email"]\n')
    assert [rule["title"] for rule in frozen.json(*words)["unmet"]] == ["Models need migrations"]


def test_successors_amendments_and_stand_ins_keep_their_effects(frozen):
    listed = notes(frozen)
    closed = {title for title, note in listed.items() if note["status"] == "superseded"}
    assert closed == {"Use tabs", "Sign comits", "Use queues", "Use cron"}
    assert [title for title in listed if title.startswith("Squash")] == ["Squash every merge"]
    assert listed["Use spaces"]["path"] in frozen.run("read", "Use tabs").stdout


def test_sources_are_still_followed(frozen):
    assert [title for title, note in notes(frozen).items() if note.get("source_doubt")] == [
        "Store cents"
    ]
    assert "Annotate functions" in frozen.titles("recall", "src/access.py")
    assert "Annotate functions" not in frozen.titles("recall", "src/steps.py")
    frozen.json("import", ".cursor/rules", "--confirm")
    assert frozen.git("status", "--short") == ""
    returned = "# 2. Use cron\n\nDate: 2024-03-02\n\n## Status\n\nProposed\n\n"
    frozen.write("docs/adr/0002-use-cron.md", returned + "## Decision\n\nRun jobs nightly.\n")
    frozen.json("import", "docs/adr", "--confirm")
    assert notes(frozen)["Use cron"]["status"] == "proposed"


def test_the_merged_branch_keeps_its_blocker(frozen):
    brief = frozen.json("brief")
    assert brief["next"] == ["Finish the draft"]
    assert "No vendor schema" in str(brief["other_blockers"])


def test_lint_finds_no_error(frozen):
    assert frozen.json("lint")["counts"]["error"] == 0
